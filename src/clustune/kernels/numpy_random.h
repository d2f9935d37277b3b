// Draws that numpy's RandomState would make, from its bit generator's capsule.
#pragma once

#include "kernels/union_find.h"

// As numpy documents it, under the name bitgen_t.
struct BitGenerator {
  void* state;
  std::uint64_t (*next_uint64)(void*);
  std::uint32_t (*next_uint32)(void*);
  double (*next_double)(void*);

  double uniform() const { return next_double(state); }

  std::uint32_t up_to(std::uint32_t most) const {
    std::uint32_t mask = most;
    for (int shift = 1; shift < 32; shift *= 2) mask |= mask >> shift;
    while (true) {
      const std::uint32_t drawn = next_uint32(state) & mask;
      if (drawn <= most) return drawn;
    }
  }

  std::vector<Index> permutation(Index count) const {
    std::vector<Index> order = numbers_below(count);
    for (Index i = count - 1; i > 0; i--) std::swap(order[i], order[up_to(std::uint32_t(i))]);
    return order;
  }
};
