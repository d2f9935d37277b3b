#include "native/export.h"

#include <algorithm>
#include <vector>

#include "kernels/blas.h"
#include "kernels/distances.h"

namespace {

// The distances from all earlier points to those from `start` to `stop`.
void exact_columns(Matrix<const double> X, Index start, Index stop, Vector<double> condensed) {
  stop = std::min(stop, X.rows);
  std::vector<double> tiles(round_up(stop - start, TILE) * X.columns);
  auto tile = [&](Index first) { return &tiles[(first - start) * X.columns]; };
  for (Index first = start; first < stop; first += TILE) fill_tile(X, first, tile(first));
  for (Index i = 0; i + 1 < stop; i++) {
    for (Index first = start; first < stop; first += TILE) {
      double distances[TILE];
      tile_distances(X[i], tile(first), X.columns, distances);
      for (Index j = std::max(first, i + 1); j < std::min(first + TILE, stop); j++) {
        condensed[row_start(X.rows, i) + j] = distances[j - first];
      }
    }
  }
}
EXPORT(exact_columns, exact_columns);

// `products` are of some points from `start` on, with all from there on.
void coarse_rows(Matrix<const float> products, Vector<const float> norms, Index start,
                 Vector<float> condensed) {
  for (Index i = start; i < start + products.rows; i++) {
    const Index row = row_start(norms.size, i);
    const float norm = norms[i];
    for (Index j = i + 1; j < norms.size; j++) {
      const float square = norm + norms[j] - 2 * products[i - start][j - start];
      condensed[row + j] = std::sqrt(std::max(square, 0.0f));
    }
  }
}
EXPORT(coarse_rows, coarse_rows);

// `products` are of some points from `start` on, with all up to the last of them.
void table_rows(Matrix<const double> products, Vector<const double> norms, Index start,
                Matrix<float> table) {
  for (Index first = 0; first < products.columns; first += TILE) {
    for (Index i = start; i < start + products.rows; i++) {
      for (Index j = first; j < std::min(first + TILE, i); j++) {
        const double square = norms[i] + norms[j] - 2 * products[i - start][j];
        table[i][j] = table[j][i] = static_cast<float>(std::max(square, 0.0));
      }
    }
  }
}
EXPORT(table_rows, table_rows);

Index cheapest(const std::vector<double>& norms, const double* products) {
  constexpr Index RUN = 32;
  const Index count = norms.size();
  double best = infinite<double>;
  Index chosen = 0;
  for (Index run = 0; run < count; run += RUN) {
    const Index stop = std::min(run + RUN, count);
    Index lower = 0;  // Counted without a branch, so that it vectorizes.
    for (Index j = run; j < stop; j++) lower += norms[j] - 2 * products[j] < best;
    for (Index j = run; lower && j < stop; j++) {
      const double cost = norms[j] - 2 * products[j];
      chosen = cost < best ? j : chosen;
      best = std::min(best, cost);
    }
  }
  return chosen;
}

}  // namespace

void assign(Matrix<const double> X, Matrix<const double> centres, Vector<Index> labels) {
  std::vector<double> norms(centres.rows);
  for (Index f = 0; f < centres.columns; f++) {
    for (Index j = 0; j < centres.rows; j++) norms[j] += squared(centres[j][f]);
  }
  std::vector<double> block(std::min(X.rows, ASSIGNED_AT_ONCE) * centres.rows);
  for (Index start = 0; start < X.rows; start += ASSIGNED_AT_ONCE) {
    const Index count = std::min(X.rows - start, ASSIGNED_AT_ONCE);
    products(X.slice(start, count), centres, block.data());
    for (Index i = 0; i < count; i++) labels[start + i] = cheapest(norms, &block[i * centres.rows]);
  }
}
EXPORT(assign, assign);
