// EXPORT(name, function) makes a C++ function `compiled.name` in Python. It runs without the GIL.
//
// Only Python's stable interface is used, so that one build serves every version from 3.11 on: a
// job under `--sdm conda` imports the host's package into a Python of its own.
#pragma once

#include <Python.h>

#include <cstring>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

#include "native/arrays.h"

// The address of something in another extension, such as a routine of BLAS.
struct Capsule {
  void* address;
};

struct PythonError {};

// A Python function of no arguments.
struct Callback {
  PyObject* function;

  void operator()() const {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject* result = PyObject_CallNoArgs(function);
    Py_DecRef(result);
    PyGILState_Release(state);
    if (!result) throw PythonError{};
  }
};

namespace exporting {

// `load` fills `value`, or says that the object is of another type.
template <class Number>
struct Argument {
  Number value;

  bool load(PyObject* object) {
    if constexpr (std::is_integral_v<Number>) {
      value = static_cast<Number>(PyLong_AsLongLong(object));
    } else {
      value = PyFloat_AsDouble(object);
    }
    return !PyErr_Occurred();
  }
};

template <>
struct Argument<Capsule> {
  Capsule value;

  bool load(PyObject* object) {
    value.address = PyCapsule_GetPointer(object, PyCapsule_GetName(object));
    return value.address != nullptr;
  }
};

template <>
struct Argument<Callback> {
  Callback value;

  bool load(PyObject* object) {
    value.function = object;
    return PyCallable_Check(object);
  }
};

template <class T>
struct Buffer {
  Py_buffer view{};

  ~Buffer() { PyBuffer_Release(&view); }

  bool acquire(PyObject* object, int dimensions) {
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (std::is_const_v<T> ? 0 : PyBUF_WRITABLE);
    if (PyObject_GetBuffer(object, &view, flags) < 0) return false;
    const char* formats = std::is_floating_point_v<T> ? "fd" : std::is_signed_v<T> ? "hilq" : "?LQ";
    return view.ndim == dimensions && view.itemsize == sizeof(T) &&
           std::strchr(formats, view.format[0]);
  }
};

template <class T>
struct Argument<Vector<T>> : Buffer<T> {
  Vector<T> value;

  bool load(PyObject* object) {
    if (!this->acquire(object, 1)) return false;
    value = {static_cast<T*>(this->view.buf), this->view.shape[0]};
    return true;
  }
};

template <class T>
struct Argument<Matrix<T>> : Buffer<T> {
  Matrix<T> value;

  bool load(PyObject* object) {
    if (!this->acquire(object, 2)) return false;
    value = {static_cast<T*>(this->view.buf), this->view.shape[0], this->view.shape[1]};
    return true;
  }
};

template <class Work>
auto without_gil(Work work) {
  struct Released {
    PyThreadState* state = PyEval_SaveThread();
    ~Released() { PyEval_RestoreThread(state); }
  } released;
  return work();
}

template <class Work>
PyObject* result_of(Work work) {
  using Result = decltype(work());
  try {
    if constexpr (std::is_void_v<Result>) {
      without_gil(work);
      return Py_BuildValue("");
    } else if constexpr (std::is_integral_v<Result>) {
      return PyLong_FromLongLong(without_gil(work));
    } else {
      return PyFloat_FromDouble(without_gil(work));
    }
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const PythonError&) {
    return nullptr;
  }
}

// False if the function does not take what is `given`.
template <class Result, class... Types>
bool try_call(Result (*function)(Types...), PyObject* given, PyObject*& result) {
  auto load_and_call = [&](Argument<Types>&... arguments) {
    Py_ssize_t place = 0;
    if (!(arguments.load(PyTuple_GetItem(given, place++)) && ...)) return false;
    result = result_of([&] { return function(arguments.value...); });
    return true;
  };
  PyErr_Clear();  // from the overload before this one
  std::tuple<Argument<Types>...> arguments;
  return PyTuple_Size(given) == sizeof...(Types) && std::apply(load_and_call, arguments);
}

template <auto... overloads>
PyObject* call(PyObject*, PyObject* given) {
  PyObject* result = nullptr;
  if (!(try_call(overloads, given, result) || ...)) {
    PyErr_SetString(PyExc_TypeError, "a compiled function got the wrong types, or a strided array");
  }
  return result;
}

bool add_to_module(const char* name, PyCFunction function);

}  // namespace exporting

// With several functions, the first that takes the arguments' types is called.
#define EXPORT(name, ...) \
  static const bool exported_##name = exporting::add_to_module(#name, exporting::call<__VA_ARGS__>)
