// Euclidean distances.
#pragma once

#include <cmath>

#include "native/arrays.h"

// In a condensed matrix of n points, the pair i < j is at `row_start(n, i) + j`.
constexpr Index row_start(Index n, Index i) { return n * i - i * (i + 1) / 2 - i - 1; }

// Points in tiles: so many side by side, feature by feature. The last tile is padded.
constexpr Index TILE = 32;

// From x to the points of a tile. Vectorized across pairs, which leaves each sum in scipy's order.
template <class Real>
inline void tile_distances(const double* x, const double* tile, Index features, Real* out) {
  double sums[TILE];
  for (Index j = 0; j < TILE; j++) sums[j] = squared(x[0] - tile[j]);
  for (Index f = 1; f < features; f++) {
    for (Index j = 0; j < TILE; j++) sums[j] += squared(x[f] - tile[f * TILE + j]);
  }
  for (Index j = 0; j < TILE; j++) out[j] = static_cast<Real>(std::sqrt(sums[j]));
}

inline void fill_tile(Matrix<const double> X, Index start, double* tile) {
  for (Index j = 0; j < TILE && start + j < X.rows; j++) {
    for (Index f = 0; f < X.columns; f++) tile[f * TILE + j] = X[start + j][f];
  }
}

constexpr Index ASSIGNED_AT_ONCE = 256;  // rows, as in scikit-learn

// Each row's nearest centre, the first of any that tie, by scikit-learn's arithmetic.
void assign(Matrix<const double> X, Matrix<const double> centres, Vector<Index> labels);
