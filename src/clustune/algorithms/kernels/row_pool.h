// Room for the rows of some clusters. Freed room is used first: untouched pages cost no memory.
#pragma once

#include <vector>

#include "native/arrays.h"

// A chain of nearest neighbours keeps the rows of its last so many single points. With a row for
// each merged cluster, that sets a pool's size; see `row_pool` in linkage.py.
constexpr Index SPARE_ROWS = 64;

template <class Real>
class RowPool {
 public:
  RowPool(Matrix<Real> room, Index clusters) : rows(clusters, nullptr) {
    for (Index place = room.rows - 1; place >= 0; place--) unused.push_back(room[place]);
  }

  // Null if the cluster has none.
  Real* operator[](Index cluster) const { return rows[cluster]; }

  Real* claim(Index cluster) {
    rows[cluster] = unused.back();
    unused.pop_back();
    return rows[cluster];
  }

  void release(Index cluster) {
    if (rows[cluster]) unused.push_back(rows[cluster]);
    rows[cluster] = nullptr;
  }

 private:
  std::vector<Real*> rows;
  std::vector<Real*> unused;
};
