// Views of contiguous arrays. They own nothing, and check no bounds.
#pragma once

#include <cstdint>
#include <limits>

using Index = std::int64_t;

template <class Real>
constexpr Real infinite = std::numeric_limits<Real>::infinity();

template <class T>
constexpr T squared(T value) {
  return value * value;
}

constexpr Index round_up(Index count, Index step) { return (count + step - 1) / step * step; }

template <class T>
struct Vector {
  T* data;
  Index size;

  T& operator[](Index place) const { return data[place]; }
  T* begin() const { return data; }
  T* end() const { return data + size; }
};

// Row by row, so that `matrix[row][column]` is one value.
template <class T>
struct Matrix {
  T* data;
  Index rows;
  Index columns;

  T* operator[](Index row) const { return data + row * columns; }
  Matrix slice(Index first, Index count) const { return {(*this)[first], count, columns}; }
  operator Matrix<const T>() const { return {data, rows, columns}; }
};
