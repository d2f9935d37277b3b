// k-means++ draws its candidates in proportion to their squared distance from the centres so far.
#pragma once

#include <algorithm>
#include <vector>

#include "native/sums.h"

// `sample` lists places in `closest`. It goes by sums of runs, as a cumulative sum is serial.
template <class Real, class Place>
void draw(const Real* closest, Vector<const Place> sample, Vector<const double> uniform,
          Index* drawn) {
  constexpr Index RUN = 64;
  std::vector<double> before(sample.size / RUN + 1);  // the sum before each run
  double total = 0;
  for (Index run = 0; run < Index(before.size()); run++) {
    const Place* members = sample.data + run * RUN;
    const Index count = std::min(RUN, sample.size - run * RUN);
    before[run] = total;
    total += scattered_sum<Real>(closest, members, count);
  }
  for (const double share : uniform) {
    const double target = share * total;
    const Index run =
        std::lower_bound(before.begin() + 1, before.end(), target) - before.begin() - 1;
    Index place = std::min(run * RUN, sample.size - 1);
    double reached = before[run] + closest[sample[place]];
    while (reached < target && place + 1 < sample.size) reached += closest[sample[++place]];
    *drawn++ = sample[place];
  }
}
