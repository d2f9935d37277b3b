// Lay a graph out, and find its communities.

#include "native/export.h"

#include <vector>

namespace {

constexpr Index DIMENSIONS = 4;  // A constant, so that a point stays in one register.
using Nodes = Vector<const std::int32_t>;

struct Gap {
  float along[DIMENSIONS];
  float square;

  Gap(const float* a, const float* b) {
    for (Index f = 0; f < DIMENSIONS; f++) along[f] = a[f] - b[f];
    square = (squared(along[0]) + squared(along[2])) + (squared(along[1]) + squared(along[3]));
  }

  void move(float* point, float share) const {
    for (Index f = 0; f < DIMENSIONS; f++) point[f] += share * along[f];
  }
};

// UMAP's descent with a Cauchy kernel: an edge pulls its ends, and three random rows push.
void lay_out(Matrix<float> Y, Nodes heads, Nodes tails, Vector<const double> weights,
             Index epochs) {
  constexpr float SOFT = 0.05f;  // bounds the push between near rows
  std::uint64_t state = 1;       // of Knuth's linear congruential generator
  std::vector<Index> due(heads.size);
  for (Index epoch = 0; epoch < epochs; epoch++) {
    const float pace = 2 * float(1 - double(epoch) / epochs);
    Index count = 0;  // Listed first, without a branch, as there is no guessing which are due.
    for (Index edge = 0; edge < heads.size; edge++) {
      due[count] = edge;
      count += Index((epoch + 1) * weights[edge]) != Index(epoch * weights[edge]);
    }
    for (const Index edge : Vector<Index>{due.data(), count}) {
      float* head = Y[heads[edge]];
      float* tail = Y[tails[edge]];
      const Gap pull(head, tail);
      pull.move(head, -pace / (1 + pull.square));
      pull.move(tail, pace / (1 + pull.square));
      for (int pushes = 0; pushes < 3; pushes++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        const Gap push(head, Y[((state >> 32) * Y.rows) >> 32]);
        push.move(head, pace / ((SOFT + push.square) * (1 + push.square)));
      }
    }
  }
}
EXPORT(lay_out, lay_out);

// Louvain's first phase on a CSR graph: move nodes for as long as modularity rises.
void move_nodes(Nodes starts, Nodes ends, Vector<const double> weights,
                Vector<const double> degrees, double penalty, Vector<Index> labels) {
  std::vector<double> volumes(labels.size), links(labels.size);  // by label
  for (Index i = 0; i < labels.size; i++) volumes[labels[i]] += degrees[i];
  for (bool moved = true; moved;) {
    moved = false;
    for (Index i = 0; i < labels.size; i++) {
      const Index own = labels[i];
      volumes[own] -= degrees[i];
      for (Index edge = starts[i]; edge < starts[i + 1]; edge++) {
        if (ends[edge] != i) links[labels[ends[edge]]] += weights[edge];
      }
      auto gain = [&](Index label) { return links[label] - penalty * degrees[i] * volumes[label]; };
      double best = gain(own) + 1e-9;
      Index chosen = own;
      for (Index edge = starts[i]; edge < starts[i + 1]; edge++) {
        const Index label = labels[ends[edge]];
        if (links[label] > 0 && gain(label) > best) {
          best = gain(label);
          chosen = label;
        }
        links[label] = 0;
      }
      labels[i] = chosen;
      volumes[chosen] += degrees[i];
      moved |= chosen != own;
    }
  }
}
EXPORT(move_nodes, move_nodes);

}  // namespace
