// Eight float32 at a time. Left to itself a compiler vectorizes only an innermost loop, and so
// cannot keep several running sums in registers.
#pragma once

#include "native/arrays.h"

constexpr Index LANES = 8;

#ifdef __AVX2__
#include <immintrin.h>

struct Lanes {
  __m256 values;
};

inline Lanes load(const float* place) { return {_mm256_loadu_ps(place)}; }
inline Lanes repeat(float value) { return {_mm256_set1_ps(value)}; }
inline void store(float* place, Lanes a) { _mm256_storeu_ps(place, a.values); }
inline Lanes operator+(Lanes a, Lanes b) { return {_mm256_add_ps(a.values, b.values)}; }
inline Lanes operator-(Lanes a, Lanes b) { return {_mm256_sub_ps(a.values, b.values)}; }
inline Lanes least(Lanes a, Lanes b) { return {_mm256_min_ps(a.values, b.values)}; }
inline Lanes most(Lanes a, Lanes b) { return {_mm256_max_ps(a.values, b.values)}; }

inline Lanes add_product(Lanes sums, Lanes a, Lanes b) {
  return {_mm256_fmadd_ps(a.values, b.values, sums.values)};
}

// A bit for each lane in which a <= b.
inline unsigned at_most(Lanes a, Lanes b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a.values, b.values, _CMP_LE_OQ));
}

inline void prefetch(const void* place) {
  _mm_prefetch(static_cast<const char*>(place), _MM_HINT_T1);
}

#else

struct Lanes {
  float values[LANES];
};

template <class Value>
inline Lanes by_lane(Value value) {
  Lanes made;
  for (Index i = 0; i < LANES; i++) made.values[i] = value(i);
  return made;
}

inline Lanes load(const float* place) {
  return by_lane([&](Index i) { return place[i]; });
}

inline Lanes repeat(float value) {
  return by_lane([&](Index) { return value; });
}

inline void store(float* place, Lanes a) {
  for (Index i = 0; i < LANES; i++) place[i] = a.values[i];
}

inline Lanes operator+(Lanes a, Lanes b) {
  return by_lane([&](Index i) { return a.values[i] + b.values[i]; });
}

inline Lanes operator-(Lanes a, Lanes b) {
  return by_lane([&](Index i) { return a.values[i] - b.values[i]; });
}

inline Lanes least(Lanes a, Lanes b) {
  return by_lane([&](Index i) { return a.values[i] < b.values[i] ? a.values[i] : b.values[i]; });
}

inline Lanes most(Lanes a, Lanes b) {
  return by_lane([&](Index i) { return a.values[i] > b.values[i] ? a.values[i] : b.values[i]; });
}

inline Lanes add_product(Lanes sums, Lanes a, Lanes b) {
  return by_lane([&](Index i) { return sums.values[i] + a.values[i] * b.values[i]; });
}

inline unsigned at_most(Lanes a, Lanes b) {
  unsigned bits = 0;
  for (Index i = 0; i < LANES; i++) bits |= unsigned{a.values[i] <= b.values[i]} << i;
  return bits;
}

inline void prefetch(const void*) {}

#endif

inline Lanes add_square(Lanes sums, Lanes a) { return add_product(sums, a, a); }

inline float total(Lanes a) {
  float v[LANES];
  store(v, a);
  return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

// Call `visit` with the number of each lane whose bit is set.
template <class Visit>
inline void for_lanes(unsigned bits, Visit visit) {
  for (Index lane = 0; bits; lane++, bits >>= 1) {
    if (bits & 1) visit(lane);
  }
}

constexpr Index SCANNED_AT_ONCE = 4 * LANES;

// Call `visit` with each place that `test` passes, where few do. `test` gives the bits of the lanes
// from a place on, and `count` is a multiple of SCANNED_AT_ONCE.
template <class Test, class Visit>
inline void for_passing(Index count, Test test, Visit visit) {
  for (Index start = 0; start < count; start += SCANNED_AT_ONCE) {
    unsigned bits = 0;
    for (Index at = 0; at < SCANNED_AT_ONCE; at += LANES) bits |= test(start + at) << at;
    for_lanes(bits, [&](Index lane) { visit(start + lane); });
  }
}
