// Disjoint sets.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "native/arrays.h"

// 0, 1, 2 and so on.
inline std::vector<Index> numbers_below(Index count) {
  std::vector<Index> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

struct Sets {
  std::vector<Index> parent;

  explicit Sets(Index count) : parent(numbers_below(count)) {}

  Index find(Index item) {
    while (parent[item] != item) item = parent[item] = parent[parent[item]];
    return item;
  }

  // Whether they were apart. A set's root stays its first item.
  bool join(Index a, Index b) {
    if (parent[a] == parent[b]) return false;
    const Index first = find(a);
    const Index second = find(b);
    parent[a] = parent[b] = parent[std::max(first, second)] = std::min(first, second);
    return first != second;
  }
};

// A merge is a row of three numbers: a point of each side, and the height.
inline void write_merge(double* merge, Index a, Index b, double height) {
  merge[0] = static_cast<double>(a);
  merge[1] = static_cast<double>(b);
  merge[2] = height;
}
