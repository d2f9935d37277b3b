// Sums over the rows of many partitions. Each adds to the zeros that it is given.

#include "native/export.h"

#include <algorithm>

namespace {

using Label = std::int16_t;
using Partitions = Matrix<const Label>;

// The pairs of rows that `labels` and each of `others` both join. `counts` are the others' sizes.
void shared_pairs(Vector<const Label> labels, Partitions others, Vector<const Label> counts,
                  Vector<std::int32_t> cells, Vector<double> out) {
  constexpr Index CLEARED_AT_ONCE = 8;  // cells in a row, in the time that it takes to look one up
  const Index own_count = 1 + *std::max_element(labels.begin(), labels.end());
  for (Index other = 0; other < others.rows; other++) {
    const Label* theirs = others[other];
    const Index width = counts[other];
    Index pairs = 0;
    for (Index i = 0; i < labels.size; i++) pairs += cells[labels[i] * width + theirs[i]]++;
    out[other] = double(pairs);
    if (own_count * width < CLEARED_AT_ONCE * labels.size) {
      std::fill_n(cells.data, own_count * width, 0);
    } else {
      for (Index i = 0; i < labels.size; i++) cells[labels[i] * width + theirs[i]] = 0;
    }
  }
}
EXPORT(shared_pairs, shared_pairs);

// For each row and each of the `others`, the weights of the partitions that join the two.
void weigh_pairs(Partitions labels, Partitions others, Vector<const float> weights,
                 Matrix<float> out) {
  for (Index i = 0; i < out.rows; i++) {
    float* total = out[i];
    for (Index partition = 0; partition < labels.rows; partition++) {
      const Label own = labels[partition][i];
      const Label* theirs = others[partition];
      const float weight = weights[partition];
      for (Index j = 0; j < out.columns; j++) total[j] += theirs[j] == own ? weight : 0;
    }
  }
}
EXPORT(weigh_pairs, weigh_pairs);

// `clusters` has a row for each partition, and numbers the clusters of all of them through.
void sum_by_cluster(Matrix<const std::int32_t> clusters, Matrix<const float> values,
                    Matrix<float> out) {
  for (Index partition = 0; partition < clusters.rows; partition++) {
    for (Index i = 0; i < values.rows; i++) {
      float* total = out[clusters[partition][i]];
      for (Index f = 0; f < values.columns; f++) total[f] += values[i][f];
    }
  }
}
EXPORT(sum_by_cluster, sum_by_cluster);

// The edges between each cluster, numbered through, and each label of its partition.
void count_links(Matrix<const std::int32_t> clusters, Partitions labels,
                 Matrix<const std::int32_t> neighbours, Matrix<float> out) {
  for (Index partition = 0; partition < labels.rows; partition++) {
    const std::int32_t* number = clusters[partition];
    const Label* label = labels[partition];
    for (Index i = 0; i < neighbours.rows; i++) {
      const Vector<const std::int32_t> near{neighbours[i], neighbours.columns};
      const Label own = label[i];
      Index within = 0;
      for (const Index j : near) within += label[j] == own;
      out[number[i]][own] += 2 * within;
      if (within == near.size) continue;
      for (const Index j : near) {
        const float crossing = label[j] != own;
        out[number[i]][label[j]] += crossing;
        out[number[j]][own] += crossing;
      }
    }
  }
}
EXPORT(count_links, count_links);

}  // namespace
