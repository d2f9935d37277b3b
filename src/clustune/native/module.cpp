// The extension module, with all that the other files export. The build defines INITIALIZER.

#include "native/export.h"

#include <vector>

static std::vector<PyMethodDef>& functions() {
  static std::vector<PyMethodDef> exported;
  return exported;
}

bool exporting::add_to_module(const char* name, PyCFunction function) {
  functions().push_back({name, function, METH_VARARGS, nullptr});
  return true;
}

PyMODINIT_FUNC INITIALIZER() {
  static PyModuleDef module{};
  functions().push_back({});  // marks the end
  module.m_base = PyModuleDef_HEAD_INIT;
  module.m_name = "compiled";
  module.m_methods = functions().data();
  return PyModuleDef_Init(&module);
}
