// Each row's nearest centre, as `assign` finds it, while the centres move a few at a time.
//
// Wide rows are screened in float32. Centres that this cannot tell apart are compared in float64,
// and if they tie even so, `assign` decides.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/distances.h"
#include "native/lanes.h"
#include "native/sums.h"

class NearestCentres {
 public:
  // `points` are the rows less `origin` and over `radius`, padded to whole lanes; or none.
  NearestCentres(Matrix<const double> X, Matrix<const float> points, Vector<const double> origin,
                 double radius, Matrix<const double> centres)
      : X(X), points(points), origin(origin), radius(radius), centres(centres) {
    const double offset =
        std::sqrt(sum_of(origin.size, [&](Index f) { return squared(origin[f]); }));
    tie = 1e-12 * squared(offset + radius);
  }

  void moved(Index centre) { stale[centre] = true; }

  void find(Vector<const Index> rows, Index* labels) {
    for (Index start = 0; start < rows.size; start += ASSIGNED_AT_ONCE) {
      const Vector<const Index> some{&rows[start], std::min(ASSIGNED_AT_ONCE, rows.size - start)};
      if (points.rows && screen(some, labels + start)) continue;
      gathered.clear();
      for (const Index row : some) gathered.insert(gathered.end(), X[row], X[row] + X.columns);
      assign({gathered.data(), some.size, X.columns}, centres, {labels + start, some.size});
    }
  }

 private:
  static constexpr Index ROWS = 3, CENTRES = 4;  // Their sums fill the registers.
  const Matrix<const double> X;
  const Matrix<const float> points;
  const Vector<const double> origin;
  const double radius;
  const Matrix<const double> centres;
  const Index padded = round_up(centres.rows, CENTRES);
  double tie;
  std::vector<double> gathered;
  std::vector<bool> stale = std::vector<bool>(centres.rows, true);
  std::vector<float> coarse = std::vector<float>(padded * points.columns);
  std::vector<float> norms = std::vector<float>(padded);
  std::vector<float> costs = std::vector<float>(ROWS * padded);

  // False at a tie.
  bool screen(Vector<const Index> rows, Index* labels) {
    refresh();
    Index start = 0;
    for (; start + ROWS <= rows.size; start += ROWS) {
      if (!screen<ROWS>(&rows[start], labels + start)) return false;
    }
    for (; start < rows.size; start++) {
      if (!screen<1>(&rows[start], labels + start)) return false;
    }
    return true;
  }

  template <Index count>
  bool screen(const Index* rows, Index* labels) {
    const Index width = points.columns;
    for (Index first = 0; first < padded; first += CENTRES) {
      Lanes sums[count][CENTRES];
      for (auto& of_row : sums) std::fill_n(of_row, CENTRES, repeat(0));
      const float* centre = &coarse[first * width];
      for (Index f = 0; f < width; f += LANES) {
        for (Index c = 0; c < CENTRES; c++) {
          const Lanes values = load(centre + c * width + f);
          for (Index r = 0; r < count; r++) {
            sums[r][c] = add_product(sums[r][c], load(points[rows[r]] + f), values);
          }
        }
      }
      for (Index r = 0; r < count; r++) {
        for (Index c = 0; c < CENTRES; c++) {
          costs[r * padded + first + c] = norms[first + c] - 2 * total(sums[r][c]);
        }
      }
    }
    for (Index r = 0; r < count; r++) {
      if (!decide(X[rows[r]], &costs[r * padded], labels[r])) return false;
    }
    return true;
  }

  bool decide(const double* x, const float* cost, Index& label) const {
    const double error = 6 * 6.1e-8 * (points.columns / LANES + 8) + tie / squared(radius);
    const Index cheapest = label = std::min_element(cost, cost + centres.rows) - cost;
    for (Index rival = 0; rival < centres.rows; rival++) {
      if (rival == cheapest || cost[rival] > cost[cheapest] + error) continue;
      const double gap = squared_distance(x, centres[label], X.columns) -
                         squared_distance(x, centres[rival], X.columns);
      if (std::abs(gap) <= tie) return false;
      if (gap > 0) label = rival;
    }
    return true;
  }

  void refresh() {
    const double shrink = 1 / radius;
    for (Index c = 0; c < centres.rows; c++) {
      if (!stale[c]) continue;
      float* values = &coarse[c * points.columns];
      for (Index f = 0; f < X.columns; f++) values[f] = float((centres[c][f] - origin[f]) * shrink);
      norms[c] = sum_of(points.columns, [&](Index f) { return squared(values[f]); });
      stale[c] = false;
    }
  }
};
