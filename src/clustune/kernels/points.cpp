// Distances, merges and k-means. Points also come as `columns`, so that loops run along rows.

#include "native/export.h"

#include "kernels/union_find.h"
#include "native/lanes.h"

#include <cmath>

namespace {

enum Rule { WARD, AVERAGE, SINGLE };  // as in trees.py
constexpr float FAR = 1e30f;

void squares_to(Matrix<const float> columns, const float* point, float* out) {
  constexpr Index RUN = 4 * LANES;  // Their sums stay in registers.
  Index start = 0;
  for (; start + RUN <= columns.columns; start += RUN) {
    float sums[RUN] = {};
    for (Index f = 0; f < columns.rows; f++) {
      for (Index i = 0; i < RUN; i++) sums[i] += squared(columns[f][start + i] - point[f]);
    }
    std::copy_n(sums, RUN, out + start);
  }
  for (Index i = start; i < columns.columns; i++) {
    float sum = 0;
    for (Index f = 0; f < columns.rows; f++) sum += squared(columns[f][i] - point[f]);
    out[i] = sum;
  }
}

// Fill in all distances, and each row's nearest: itself first.
void find_neighbours(Matrix<const float> points, Matrix<const float> columns,
                     Matrix<float> distances, Matrix<std::int32_t> neighbours) {
  const Index last = neighbours.columns - 1;
  for (Index i = 0; i < points.rows; i++) {
    float* row = distances[i];
    std::int32_t* near = neighbours[i];
    squares_to(columns, points[i], row);
    for (Index j = 0; j < points.rows; j++) row[j] = std::sqrt(row[j]);
    near[0] = std::int32_t(i);
    Index filled = 0;
    float bound = FAR;
    for (Index j = 0; j < points.rows; j++) {
      if (!(row[j] < bound) || j == i) continue;
      filled += filled < last;
      Index place = filled;
      for (; place > 1 && row[near[place - 1]] > row[j]; place--) near[place] = near[place - 1];
      near[place] = std::int32_t(j);
      if (filled == last) bound = row[near[last]];
    }
  }
}
EXPORT(find_neighbours, find_neighbours);

// The first of the nearest clusters. `floor` is infinite where there is none, and else 0.
Index nearest_in(const float* row, const std::vector<float>& floor) {
  const Index count = floor.size();
  Index chosen = 0;
  float best = infinite<float>;
  auto offer = [&](Index j) {
    if (row[j] + floor[j] < best) best = row[chosen = j];
  };
  Index start = 0;
  for (; start + LANES <= count; start += LANES) {
    const unsigned bits = at_most(load(row + start) + load(&floor[start]), repeat(best));
    for_lanes(bits, [&](Index lane) { offer(start + lane); });
  }
  for (; start < count; start++) offer(start);
  return chosen;
}

// Row a becomes that of a and b together.
void join_rows(Matrix<float> table, Index a, Index b, Index rule, const float* sizes) {
  float* one = table[a];
  const float* two = table[b];
  const float height = one[b], first = sizes[a], second = sizes[b];
  auto fill = [&](auto joined) {
    for (Index j = 0; j < table.rows; j++) {
      one[j] = std::max(float{height}, joined(j));  // whatever rounding does
    }
  };
  if (rule == WARD) {
    fill([&](Index j) {
      const float both = (first + sizes[j]) * one[j] + (second + sizes[j]) * two[j];
      return (both - sizes[j] * height) / (first + second + sizes[j]);
    });
  } else if (rule == AVERAGE) {
    fill([&](Index j) { return (first * one[j] + second * two[j]) / (first + second); });
  } else {
    fill([&](Index j) { return std::min(float{one[j]}, float{two[j]}); });
  }
  one[a] = FAR;
}

// Chains of nearest neighbours, which use `table` up: distances, squared for Ward's rule. Its
// diagonal is far. The merges are not yet in order.
void merge_table(Matrix<float> table, Index rule, Matrix<double> merges) {
  std::vector<float> sizes(table.rows, 1), floor(table.rows);
  std::vector<Index> chain, alive = numbers_below(table.rows);
  for (Index step = 0; step < merges.rows; step++) {
    if (chain.empty()) chain.push_back(alive.front());
    while (true) {
      const float* row = table[chain.back()];
      const Index nearest = nearest_in(row, floor);
      if (chain.size() > 1 && !(row[nearest] < row[chain[chain.size() - 2]])) break;
      chain.push_back(nearest);
    }
    const Index a = chain.back();
    const Index b = chain[chain.size() - 2];
    chain.resize(chain.size() - 2);
    write_merge(merges[step], a, b, table[a][b]);
    join_rows(table, a, b, rule, sizes.data());
    sizes[a] += sizes[b];
    sizes[b] = 0;
    floor[b] = infinite<float>;
    alive.erase(std::lower_bound(alive.begin(), alive.end(), b));
    for (const Index j : alive) table[j][a] = table[a][j];
  }
}
EXPORT(merge_table, merge_table);

// Where each node of a linkage matrix starts, when its points are listed from left to right.
void start_branches(Matrix<const double> tree, Vector<Index> starts) {
  const Index points = tree.rows + 1;
  for (Index step = tree.rows - 1; step >= 0; step--) {
    const Index left = Index(tree[step][0]);
    const Index left_size = left < points ? 1 : Index(tree[left - points][3]);
    starts[left] = starts[points + step];
    starts[Index(tree[step][1])] = starts[left] + left_size;
  }
}
EXPORT(start_branches, start_branches);

// Prim's shortest spanning tree from row 0. `lengths` start infinite.
void span(Matrix<const float> table, Vector<float> lengths, Vector<Index> parents) {
  std::vector<float> floor(table.rows);  // infinite for the rows that have joined
  Index newest = 0;
  for (Index step = 1; step < table.rows; step++) {
    const float* row = table[newest];
    floor[newest] = infinite<float>;
    for (Index j = 0; j < table.rows; j++) {
      const float offered = row[j] + floor[j], before = lengths[j];
      const Index parent = parents[j];
      parents[j] = offered < before ? newest : parent;
      lengths[j] = std::min(before, offered);
    }
    newest = nearest_in(lengths.data, floor);
  }
}
EXPORT(span, span);

// It stops once fewer than one row in a thousand moves.
void lloyd(Matrix<const float> points, Matrix<const float> columns, Vector<Index> labels,
           Index count, Index rounds) {
  const Index rows = points.rows, width = points.columns;
  std::vector<float> gaps(rows);
  std::vector<std::int32_t> nearest(rows);
  for (Index round = 0; round < rounds; round++) {
    std::vector<float> sums(count * width), sizes(count), closest(rows, FAR);
    for (Index i = 0; i < rows; i++) {
      for (Index f = 0; f < width; f++) sums[labels[i] * width + f] += points[i][f];
      sizes[labels[i]]++;
    }
    for (std::int32_t label = 0; label < count; label++) {
      if (!sizes[label]) continue;
      float* centre = &sums[label * width];
      for (Index f = 0; f < width; f++) centre[f] /= sizes[label];
      squares_to(columns, centre, gaps.data());
      for (Index i = 0; i < rows; i++) {
        const float gap = gaps[i], best = closest[i];
        const std::int32_t before = nearest[i];
        nearest[i] = gap < best ? label : before;
        closest[i] = std::min(best, gap);
      }
    }
    Index moved = 0;
    for (Index i = 0; i < rows; i++) moved += labels[i] != nearest[i];
    std::copy(nearest.begin(), nearest.end(), labels.begin());
    if (moved * 1000 < rows) return;
  }
}
EXPORT(lloyd, lloyd);

}  // namespace
