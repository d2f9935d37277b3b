#include "native/export.h"

#include "kernels/union_find.h"

namespace {

using Rows = Matrix<const std::int32_t>;  // edges, or each point's neighbours
constexpr Index NONE = -1;

void dbscan(Rows edges, Vector<const bool> is_core, Rows neighbours, Matrix<const double> distances,
            double eps, Vector<Index> labels) {
  Sets sets(labels.size);
  for (Index edge = 0; edge < edges.rows; edge++) {
    const Index a = edges[edge][0];
    const Index b = edges[edge][1];
    if (sets.parent[a] != sets.parent[b] && is_core[a] && is_core[b]) sets.join(a, b);
  }
  Index clusters = 0;
  for (Index i = 0; i < labels.size; i++) {
    if (!is_core[i]) continue;
    const Index root = sets.find(i);
    labels[i] = root == i ? clusters++ : labels[root];
  }
  // scikit-learn grows one cluster at a time, so a border point goes to the earliest in reach.
  for (Index i = 0; i < labels.size; i++) {
    if (is_core[i]) continue;
    for (Index place = 0; place < neighbours.columns && distances[i][place] <= eps; place++) {
      const Index j = neighbours[i][place];
      if (is_core[j] && (labels[i] == NONE || labels[j] < labels[i])) labels[i] = labels[j];
    }
  }
}
EXPORT(dbscan, dbscan);

// Returns the number of merges.
Index wake_and_join(Rows edges, Vector<const double> lengths, Rows neighbours,
                    Vector<const double> core, Index k, Vector<const Index> order,
                    Matrix<double> merges) {
  Sets sets(core.size);
  std::vector<char> awake(core.size);
  Index done = 0;
  Index edge = 0;
  auto join = [&](Index a, Index b, double level) {
    if (sets.parent[a] != sets.parent[b] && awake[a] && awake[b] && sets.join(a, b)) {
      write_merge(merges[done++], a, b, level);
    }
  };
  auto rise_to = [&](double level) {
    for (; edge < edges.rows && lengths[edge] < level && done < merges.rows; edge++) {
      join(edges[edge][0], edges[edge][1], lengths[edge]);
    }
  };
  for (const Index i : order) {
    rise_to(core[i]);
    awake[i] = true;
    for (Index place = 0; place < k; place++) join(i, neighbours[i][place], core[i]);
  }
  rise_to(infinite<double>);
  return done;
}
EXPORT(wake_and_join, wake_and_join);

struct Cluster {
  Index parent = NONE;
  double birth = 0;  // the height at which it splits off
  double stability = 0;
};

// Children precede their parents. `owner` gets the cluster of each node that is large enough.
std::vector<Cluster> condense(Matrix<const double> tree, Index min_size,
                              std::vector<Index>& owner) {
  const Index points = tree.rows + 1;
  auto size = [&](Index node) { return node < points ? 1.0 : tree[node - points][3]; };
  std::vector<Cluster> clusters;
  for (Index step = 0; step < tree.rows; step++) {
    const Index a = Index(tree[step][0]);
    const Index b = Index(tree[step][1]);
    const Index node = points + step;
    if (size(node) < min_size) continue;
    const double density = 1 / tree[step][2];
    if ((owner[a] == NONE) != (owner[b] == NONE)) {
      owner[node] = std::max(owner[a], owner[b]);
      clusters[owner[node]].stability += density * size(owner[a] == NONE ? a : b);
      continue;
    }
    owner[node] = clusters.size();
    clusters.push_back({NONE, 0, density * size(node)});
    for (const Index child : {a, b}) {
      if (owner[child] == NONE) continue;
      Cluster& below = clusters[owner[child]];
      below.parent = owner[node];
      below.birth = tree[step][2];
      below.stability -= density * size(child);
    }
  }
  return clusters;
}

// Each cluster's label. The root is last, and never chosen.
std::vector<Index> select_clusters(const std::vector<Cluster>& clusters, double epsilon) {
  const Index root = Index(clusters.size()) - 1;
  std::vector<double> below(clusters.size());
  std::vector<char> chosen(clusters.size());
  for (Index c = 0; c < root; c++) {
    chosen[c] = !(below[c] > clusters[c].stability);
    below[clusters[c].parent] += chosen[c] ? clusters[c].stability : below[c];
  }
  // A cluster that splits off below epsilon gives way to its first ancestor from above it.
  for (Index c = 0; c < root; c++) {
    if (!chosen[c] || clusters[c].birth >= epsilon) continue;
    Index above = c;
    while (clusters[above].parent != root && clusters[above].birth <= epsilon) {
      above = clusters[above].parent;
    }
    chosen[above] = true;
  }
  std::vector<Index> labels(clusters.size(), NONE);
  Index count = 0;
  for (Index c = root - 1; c >= 0; c--) {
    labels[c] = labels[clusters[c].parent];
    if (chosen[c] && labels[c] == NONE) labels[c] = count++;
  }
  return labels;
}

void hdbscan(Matrix<const double> tree, Index min_size, double epsilon, Vector<Index> labels) {
  const Index points = labels.size;
  std::vector<Index> owner(2 * points - 1, NONE);
  const std::vector<Index> label_of = select_clusters(condense(tree, min_size, owner), epsilon);
  std::vector<Index> handed_down(2 * points - 1, NONE);
  for (Index step = tree.rows - 1; step >= 0; step--) {
    const Index node = points + step;
    const Index label = owner[node] == NONE ? handed_down[node] : label_of[owner[node]];
    handed_down[Index(tree[step][0])] = handed_down[Index(tree[step][1])] = label;
  }
  std::copy_n(handed_down.begin(), points, labels.begin());
}
EXPORT(hdbscan, hdbscan);

}  // namespace
