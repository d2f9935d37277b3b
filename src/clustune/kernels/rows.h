// A cluster's distances to all others, worked out only when they are asked for.
//
// A matrix that is updated in place needs a column written for each merge, at a cache miss a
// number. Here a row is brought up to date by replaying the merges since it was last used. That
// takes the same sums in the same order, so every distance is scipy's to the last bit. Only merged
// clusters keep a row, and with few features there is no matrix at all.
#pragma once

#include <algorithm>
#include <functional>

#include "kernels/distances.h"
#include "kernels/row_pool.h"

enum Rule { SINGLE, COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN };  // as in linkage.py

// Writes the distances from point x to those from `first` on. A row has room for whole tiles.
template <class Real>
using Source = std::function<void(Index x, Index first, Real* row)>;

template <class Real>
Source<Real> from_points(Matrix<const double> X) {
  std::vector<double> tiles(round_up(X.rows, TILE) * X.columns);
  for (Index start = 0; start < X.rows; start += TILE) {
    fill_tile(X, start, &tiles[start * X.columns]);
  }
  return [X, tiles = std::move(tiles)](Index x, Index first, Real* row) {
    for (Index start = first - first % TILE; start < X.rows; start += TILE) {
      tile_distances(X[x], &tiles[start * X.columns], X.columns, row + start);
    }
  };
}

template <class Real>
Source<Real> from_condensed(Vector<const Real> condensed, Index n) {
  return [=](Index x, Index first, Real* row) {
    for (Index j = first; j < x; j++) row[j] = condensed[row_start(n, j) + x];
    std::copy_n(condensed.data + (row_start(n, x) + x + 1), n - x - 1, row + x + 1);
  };
}

template <class Real>
Source<Real> from_square(Matrix<const Real> square) {
  return [=](Index x, Index first, Real* row) {
    std::copy(square[x] + first, square[x] + square.columns, row + first);
  };
}

struct Pair {
  std::uint32_t x, y;  // x went into y
};

struct Merge {
  double gap;
  double x_size, y_size;
};

// Lance and Williams: from z, of size nz, to x and y together, given a and b to each.
template <Rule rule>
inline double joined(double a, double b, const Merge& merge, double nz) {
  const double nx = merge.x_size, ny = merge.y_size, gap = merge.gap;
  if constexpr (rule == COMPLETE) {
    return std::max(a, b);
  } else if constexpr (rule == AVERAGE) {
    return (nx * a + ny * b) / (nx + ny);
  } else if constexpr (rule == WEIGHTED) {
    return 0.5 * (a + b);
  } else if constexpr (rule == WARD) {
    const double t = 1.0 / (nx + ny + nz);
    return std::sqrt((nz + nx) * t * a * a + (nz + ny) * t * b * b - nz * t * gap * gap);
  } else if constexpr (rule == CENTROID) {
    const double spread = nx * a * a + ny * b * b - nx * ny * gap * gap / (nx + ny);
    return std::sqrt(std::max(spread / (nx + ny), 0.0));
  } else {
    return std::sqrt(std::max(0.5 * (a * a + b * b) - 0.25 * gap * gap, 0.0));
  }
}

template <class Real, Rule rule>
class Rows {
 public:
  std::vector<double> size;  // 0 once a cluster has gone into another
  std::vector<Pair> pairs;
  std::vector<Merge> merges;

  Rows(const Source<Real>& source, Index n, Matrix<Real> room)
      : size(n, 1), source(source), pool(room, n), seen(n) {}

  // It is infinite at x, and where no cluster is.
  const Real* current(Index x) {
    if (pool[x]) {
      warm(pool[x], size.size(), merges.size() - seen[x]);
    } else {
      source(x, 0, pool.claim(x));
      pool[x][x] = infinite<Real>;
      seen[x] = 0;
    }
    Real* row = pool[x];
    const double own = size[x];
    replay(pairs, seen[x], [row, own, facts = merges.data()](std::size_t step, Pair pair) {
      row[pair.y] = static_cast<Real>(joined<rule>(row[pair.x], row[pair.y], facts[step], own));
      row[pair.x] = infinite<Real>;
    });
    seen[x] = merges.size();
    return row;
  }

  // x goes into y.
  void merge(Index x, Index y) {
    const Real* to_x = current(x);
    current(y);
    Real* to_y = pool[y];
    const Merge merge{to_x[y], size[x], size[y]};
    for (std::size_t z = 0; z < size.size(); z++) {
      to_y[z] = static_cast<Real>(joined<rule>(to_x[z], to_y[z], merge, size[z]));
    }
    pairs.push_back({std::uint32_t(x), std::uint32_t(y)});
    merges.push_back(merge);
    seen[y] = merges.size();
    size[y] += size[x];
    size[x] = 0;
    pool.release(x);
  }

  // A single point's row can be made again.
  void spare(Index x) {
    if (size[x] == 1) pool.release(x);
  }

 private:
  const Source<Real>& source;
  RowPool<Real> pool;
  std::vector<std::size_t> seen;  // the merges that each cluster's row knows of
};
