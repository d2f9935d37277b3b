#include "native/export.h"

#include "kernels/heap.h"
#include "kernels/rows.h"

namespace {

template <class Real>
Index first_minimum(const Real* row, Index start, Index stop) {
  constexpr Index RUN = 256;
  Index chosen = start;
  for (Index run = start; run < stop; run += RUN) {
    const Index end = std::min(run + RUN, stop);
    const Real best = row[chosen];
    Index lower = 0;  // Counted without a branch, so that it vectorizes.
    for (Index j = run; j < end; j++) lower += row[j] < best;
    if (lower) chosen = std::min_element(row + run, row + end) - row;
  }
  return chosen;
}

template <class Real>
void spanning_tree(const Source<Real>& source, Real* row, Matrix<double> merges) {
  const Index n = merges.rows + 1;
  std::vector<double> reach(n, infinite<double>);
  std::vector<double> floor(n);  // infinite for the points that have joined
  Index x = 0;
  for (Index step = 0; step < merges.rows; step++) {
    source(x, 0, row);
    floor[x] = infinite<double>;
    for (Index j = 0; j < n; j++) {
      reach[j] = std::max(double{floor[j]}, std::min(double{reach[j]}, double{row[j]}));
    }
    const Index y = first_minimum(reach.data(), 0, n);
    write_merge(merges[step], x, y, reach[y]);
    x = y;
  }
}

template <class Clusters>
void neighbour_chain(Clusters& rows, Index n) {
  std::vector<Index> chain;
  Index first = 0;
  for (Index step = 0; step + 1 < n; step++) {
    while (rows.size[first] == 0) first++;
    if (chain.empty()) chain.push_back(first);
    for (Index length = chain.size();; length++) {
      const auto* row = rows.current(chain.back());
      const Index nearest = first_minimum(row, 0, n);
      if (length > 1 && row[chain[length - 2]] <= row[nearest]) break;
      chain.push_back(nearest);
      if (length >= SPARE_ROWS) rows.spare(chain[length - SPARE_ROWS]);
    }
    const auto [x, y] = std::minmax({chain.back(), chain[chain.size() - 2]});
    chain.resize(chain.size() - 2);
    rows.merge(x, y);
  }
}

// For rules under which a merge can bring clusters closer. Each cluster has a later one as its
// partner. The heap holds a lower bound of their distance, which is checked only at its top.
template <class Real, class Clusters>
void closest_pairs(const Source<Real>& source, Real* scratch, Clusters& rows, Index n) {
  std::vector<Index> partner(n - 1);
  std::vector<double> actual(n - 1);
  auto find_partner = [&](Index x, const Real* row) {
    partner[x] = first_minimum(row, x + 1, n);
    return actual[x] = row[partner[x]];
  };
  for (Index x = 0; x + 1 < n; x++) {
    source(x, x + 1, scratch);
    find_partner(x, scratch);
  }
  Heap bounds(actual);
  for (Index step = 0; step + 1 < n; step++) {
    Index x = bounds.top();
    for (; bounds.value(x) != actual[x]; x = bounds.top()) {
      bounds.change(x, find_partner(x, rows.current(x)));
      if (bounds.top() != x) rows.spare(x);
    }
    const Index y = partner[x];
    bounds.pop();
    rows.merge(x, y);
    const Real* to_y = rows.current(y);
    for (Index z = 0; z < y; z++) {
      const bool closer = to_y[z] < bounds.value(z);
      if (!closer && partner[z] != x && partner[z] != y) continue;
      partner[z] = y;
      actual[z] = to_y[z];
      if (closer) bounds.change(z, actual[z]);
    }
    if (y + 1 < n) bounds.change(y, find_partner(y, to_y));
  }
}

template <Rule rule, class Real>
void merge_by(const Source<Real>& source, Matrix<Real> room, Matrix<double> merges) {
  const Index n = merges.rows + 1;
  Rows<Real, rule> rows(source, n, room);
  if constexpr (rule == CENTROID || rule == MEDIAN) {
    closest_pairs(source, room[0], rows, n);
  } else {
    neighbour_chain(rows, n);
  }
  for (Index step = 0; step < merges.rows; step++) {
    write_merge(merges[step], rows.pairs[step].x, rows.pairs[step].y, rows.merges[step].gap);
  }
}

template <class Real>
void merge_all(const Source<Real>& source, Index rule, Matrix<Real> room, Matrix<double> merges) {
  switch (rule) {
    case SINGLE: return spanning_tree(source, room[0], merges);
    case COMPLETE: return merge_by<COMPLETE>(source, room, merges);
    case AVERAGE: return merge_by<AVERAGE>(source, room, merges);
    case WEIGHTED: return merge_by<WEIGHTED>(source, room, merges);
    case WARD: return merge_by<WARD>(source, room, merges);
    case CENTROID: return merge_by<CENTROID>(source, room, merges);
    case MEDIAN: return merge_by<MEDIAN>(source, room, merges);
  }
}

template <class Real>
void of_points(Matrix<const double> X, Index rule, Matrix<Real> room, Matrix<double> merges) {
  merge_all(from_points<Real>(X), rule, room, merges);
}
EXPORT(merge_points, of_points<double>, of_points<float>);

template <class Real>
void of_condensed(Vector<const Real> condensed, Index rule, Matrix<Real> room,
                  Matrix<double> merges) {
  merge_all(from_condensed(condensed, merges.rows + 1), rule, room, merges);
}

void of_square(Matrix<const double> square, Index rule, Matrix<double> room,
               Matrix<double> merges) {
  merge_all(from_square(square), rule, room, merges);
}
EXPORT(merge_distances, of_square, of_condensed<double>, of_condensed<float>);

}  // namespace
