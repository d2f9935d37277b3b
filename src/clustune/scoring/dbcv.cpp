// Density-based clustering validation (Moulavi et al. 2014): the one index that judges clusters by
// their density, whatever their shape.

#include "native/export.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

using Members = std::vector<Index>;

// By squaring, which is several times as fast as std::pow.
double whole_power(double base, Index exponent) {
  double power = 1;
  for (; exponent; exponent /= 2, base *= base) power *= exponent % 2 ? base : 1;
  return power;
}

double core_distance(const double* row, const Members& members, Index features) {
  double nearest = infinite<double>;
  for (const Index j : members) {
    if (row[j] > 0) nearest = std::min(nearest, row[j]);
  }
  const double reach =
      nearest * std::pow(1e9, 1.0 / features);  // Farther points add next to nothing.
  double total = 0;
  for (const Index j : members) {
    // Relative, or a high power would overflow.
    if (row[j] > 0 && row[j] <= reach) total += whole_power(nearest / row[j], features);
  }
  return total ? nearest * std::pow(total / (members.size() - 1), -1.0 / features) : 0;
}

// The longest inner edge of a cluster's spanning tree. Its inner points are added to `inner`.
double sparseness(Matrix<const double> D, const Members& members, const std::vector<double>& core,
                  Members& inner) {
  const Index size = members.size();
  std::vector<double> reach(size, infinite<double>);
  std::vector<Index> source(size), degree(size);
  std::vector<char> joined(size);
  for (Index step = 1, last = 0; step < size; step++) {
    const Index i = members[last];
    joined[last] = true;
    double best = infinite<double>;
    Index following = 0;
    for (Index place = 0; place < size; place++) {
      if (joined[place]) continue;
      const double weight = std::max({D[i][members[place]], core[i], core[members[place]]});
      if (weight < reach[place]) std::tie(reach[place], source[place]) = std::tuple{weight, last};
      if (reach[place] < best) std::tie(best, following) = std::tuple{reach[place], place};
    }
    last = following;
    degree[last]++;
    degree[source[last]]++;
  }
  double longest = 0, longest_inner = -1;
  for (Index place = 0; place < size; place++) {
    if (degree[place] > 1 || size <= 2) inner.push_back(members[place]);
    if (place == 0) continue;
    longest = std::max(longest, reach[place]);
    if (degree[place] > 1 && degree[source[place]] > 1) {
      longest_inner = std::max(longest_inner, reach[place]);
    }
  }
  return longest_inner < 0 ? longest : longest_inner;
}

// `D` has all distances. Noise is labelled -1, and the clusters count up from 0.
double dbcv(Matrix<const double> D, Vector<const Index> labels, Index features) {
  std::vector<Members> clusters(1 + *std::max_element(labels.begin(), labels.end()));
  for (Index i = 0; i < labels.size; i++) {
    if (labels[i] >= 0) clusters[labels[i]].push_back(i);
  }
  std::vector<double> core(labels.size), within;
  Members inner;
  for (const Members& members : clusters) {
    for (const Index i : members) core[i] = core_distance(D[i], members, features);
    within.push_back(sparseness(D, members, core, inner));
  }
  std::vector<double> between(clusters.size(), infinite<double>);
  for (const Index i : inner) {
    double& least = between[labels[i]];
    for (const Index j : inner) {
      if (labels[i] != labels[j]) least = std::min(least, std::max({D[i][j], core[i], core[j]}));
    }
  }
  double total = 0;
  for (std::size_t c = 0; c < clusters.size(); c++) {
    const double validity = (between[c] - within[c]) / std::max({between[c], within[c], 1e-300});
    total += clusters[c].size() * validity;
  }
  return total / labels.size;
}
EXPORT(dbcv, dbcv);

}  // namespace
