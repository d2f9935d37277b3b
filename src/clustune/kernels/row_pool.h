// Room for the rows of some clusters. Freed room is used first: untouched pages cost no memory.
#pragma once

#include <vector>

#include "native/lanes.h"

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

// Call `apply` with each step from `first` on and its entry in `log`. Entries are read a few ahead,
// or each read would wait to learn where the step before it writes.
template <class Entry, class Apply>
inline void replay(const std::vector<Entry>& log, std::size_t first, Apply apply) {
  const Entry* entries = log.data();
  const std::size_t count = log.size();
  std::size_t step = first;
  for (; step + 4 <= count; step += 4) {
    const Entry a = entries[step], b = entries[step + 1], c = entries[step + 2],
                d = entries[step + 3];
    apply(step, a);
    apply(step + 1, b);
    apply(step + 2, c);
    apply(step + 3, d);
  }
  for (; step < count; step++) apply(step, entries[step]);
}

// Fetch a whole row into the cache, which is quicker than missing it at so many scattered places.
template <class Real>
inline void warm(const Real* row, Index size, Index places) {
  constexpr Index LINE = 64 / sizeof(Real);
  if (4 * places < size / LINE) return;
  for (Index j = 0; j < size; j += LINE) prefetch(row + j);
}
