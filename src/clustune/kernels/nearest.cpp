#include "native/export.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

constexpr Index RUN = 32;

// The columns of each row's least costs, in any order. Row i leaves out column `start + i`.
void select_nearest(Matrix<const double> products, Vector<const double> norms, Index start,
                    Matrix<std::int32_t> found) {
  const std::size_t k = found.columns;
  std::vector<std::pair<double, std::int32_t>> kept;  // cut back to k whenever it has doubled
  auto cut_back = [&] {
    std::nth_element(kept.begin(), kept.begin() + (k - 1), kept.end());
    kept.resize(k);
    return kept.back().first;
  };
  for (Index i = 0; i < products.rows; i++) {
    const double* row = products[i];
    double bound = infinite<double>;
    kept.clear();
    for (Index run = 0; run < norms.size; run += RUN) {
      const Index stop = std::min(run + RUN, norms.size);
      Index lower = 0;  // Counted without a branch, so that it vectorizes.
      for (Index j = run; j < stop; j++) lower += norms[j] - 2 * row[j] < bound;
      if (!lower) continue;
      for (Index j = run; j < stop; j++) {
        const double cost = norms[j] - 2 * row[j];
        if (cost < bound && j != start + i) kept.emplace_back(cost, std::int32_t(j));
      }
      if (kept.size() >= 2 * k) bound = cut_back();
    }
    // Costs that overflowed were never kept.
    kept.resize(std::max(kept.size(), k), {infinite<double>, 0});
    cut_back();
    for (std::size_t place = 0; place < k; place++) found[i][place] = kept[place].second;
  }
}
EXPORT(select_nearest, select_nearest);

// Squared distances, summed in scipy's order. Several at a time, as each sum waits for its last.
void measure_pairs(Matrix<const double> queries, Matrix<const double> X,
                   Matrix<const std::int32_t> neighbours, Matrix<double> squares) {
  constexpr Index AT_ONCE = 4;
  const Index last = neighbours.columns - 1;
  for (Index i = 0; i < neighbours.rows; i++) {
    const double* own = queries[i];
    for (Index first = 0; first <= last; first += AT_ONCE) {
      const double* others[AT_ONCE];
      double sums[AT_ONCE] = {};
      for (Index n = 0; n < AT_ONCE; n++) others[n] = X[neighbours[i][std::min(first + n, last)]];
      for (Index f = 0; f < X.columns; f++) {
        for (Index n = 0; n < AT_ONCE; n++) sums[n] += squared(own[f] - others[n][f]);
      }
      for (Index n = 0; n < AT_ONCE; n++) squares[i][std::min(first + n, last)] = sums[n];
    }
  }
}
EXPORT(measure_pairs, measure_pairs);

}  // namespace
