// Sums in a fixed order, which vectorizes and gives the same bits on every processor.
#pragma once

#include "native/arrays.h"

template <class Term>
inline auto sum_of(Index count, Term term) {
  constexpr Index AT_ONCE = 16;
  using Real = decltype(term(0));
  Real partial[AT_ONCE] = {};
  const Index whole = count - count % AT_ONCE;
  for (Index start = 0; start < whole; start += AT_ONCE) {
    for (Index i = 0; i < AT_ONCE; i++) partial[i] += term(start + i);
  }
  Real rest = 0;
  for (Index i = whole; i < count; i++) rest += term(i);
  for (Index half = AT_ONCE / 2; half; half /= 2) {
    for (Index i = 0; i < half; i++) partial[i] += partial[i + half];
  }
  return partial[0] + rest;
}

template <class Real>
inline Real squared_distance(const Real* a, const Real* b, Index features) {
  return sum_of(features, [&](Index f) { return squared(a[f] - b[f]); });
}
