// Sums in a fixed order, which vectorizes and gives the same bits on every processor.
#pragma once

#include "native/arrays.h"

template <class Term>
inline auto sum_of(Index count, Term term) {
  constexpr Index AT_ONCE = 16;
  using Real = decltype(term(0));
  const Index whole = count - count % AT_ONCE;
  Real rest = 0;
  for (Index i = whole; i < count; i++) rest += term(i);
  if (!whole) return rest;
  Real partial[AT_ONCE];
  for (Index i = 0; i < AT_ONCE; i++) partial[i] = term(i);
  for (Index start = AT_ONCE; start < whole; start += AT_ONCE) {
    for (Index i = 0; i < AT_ONCE; i++) partial[i] += term(start + i);
  }
  Real quarters[4];
  for (Index i = 0; i < 4; i++) {
    quarters[i] = (partial[i] + partial[i + 8]) + (partial[i + 4] + partial[i + 12]);
  }
  return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]) + rest;
}

template <class Real>
inline Real squared_distance(const Real* a, const Real* b, Index features) {
  return sum_of(features, [&](Index f) { return squared(a[f] - b[f]); });
}

// Of the values at these places. Each sum waits for its last term, so several go side by side.
template <class Sum, class Real, class Place>
inline Sum scattered_sum(const Real* values, const Place* places, Index count) {
  Sum sums[4] = {};
  Index done = 0;
  for (; done + 4 <= count; done += 4) {
    for (Index n = 0; n < 4; n++) sums[n] += values[places[done + n]];
  }
  for (; done < count; done++) sums[0] += values[places[done]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
