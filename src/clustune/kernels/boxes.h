// Points in an order that keeps near ones together, with boxes around runs of them.
#pragma once

#include "kernels/union_find.h"
#include "native/lanes.h"

constexpr Index BOXED_AXES = 16;  // as in screening.py
constexpr float FAR = 1e15f;      // where padding lies

// A squared distance is within reach if it is at most `slope * weight + offset`.
struct Reach {
  float slope;
  float offset;

  Lanes at(const float* weights) const {
    return add_product(repeat(offset), repeat(slope), load(weights));
  }
};

// Halve along the widest axis, as a k-d tree does, down to runs of `run` points.
inline void sort_by_place(Matrix<const float> points, Index* order, Index count, Index run) {
  if (count <= run) return;
  const Index axes = std::min(points.columns, BOXED_AXES);
  float sums[BOXED_AXES] = {}, squares[BOXED_AXES] = {};
  float looked_at = 0;
  for (Index place = 0; place < count; place += 1 + count / 64, looked_at++) {
    for (Index f = 0; f < axes; f++) {
      const float offset = points[order[place]][f] - points[order[0]][f];
      sums[f] += offset;
      squares[f] += squared(offset);
    }
  }
  for (Index f = 0; f < axes; f++) squares[f] -= squared(sums[f]) / looked_at;
  const Index widest = std::max_element(squares, squares + axes) - squares;
  const Index half = round_up(count / 2, count > run * LANES ? run * LANES : run);
  std::nth_element(order, order + half, order + count,
                   [&](Index a, Index b) { return points[a][widest] < points[b][widest]; });
  sort_by_place(points, order, half, run);
  sort_by_place(points, order + half, count - half, run);
}

// A box on the leading axes for each `run` of the ordered points, with their largest weight.
class Boxes {
 public:
  const Index count;

  Boxes(Matrix<const float> points, Vector<const double> point_weights,
        const std::vector<Index>& order, Index run)
      : count(round_up(points.rows, run * LANES) / run),
        axes(std::min(points.columns, BOXED_AXES)),
        low(count * axes, FAR),
        high(count * axes, -FAR),
        weights(count) {
    for (Index place = 0; place < points.rows; place++) {
      const Index box = place / run;
      weights[box] = std::max(weights[box], float(point_weights[order[place]]));
      for (Index f = 0; f < axes; f++) {
        const Index at = (box / LANES * axes + f) * LANES + box % LANES;
        low[at] = std::min(low[at], points[order[place]][f]);
        high[at] = std::max(high[at], points[order[place]][f]);
      }
    }
  }

  // A bit for each of the boxes from `first` that may hold a point within reach.
  unsigned within(Index first, const float* query, Reach reach) const {
    Lanes sums = repeat(0);
    for (Index f = 0; f < axes; f++) {
      const Index at = first * axes + f * LANES;
      const Lanes own = repeat(query[f]);
      sums = add_square(sums, own - least(most(own, load(&low[at])), load(&high[at])));
    }
    return at_most(sums, reach.at(&weights[first]));
  }

 private:
  const Index axes;
  std::vector<float> low, high;  // LANES boxes side by side, axis by axis
  std::vector<float> weights;
};
