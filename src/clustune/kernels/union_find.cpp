#include "native/export.h"

#include "kernels/union_find.h"

namespace {

void link_merges(Matrix<const double> merges, Matrix<double> tree) {
  const Index points = merges.rows + 1;
  Sets nodes(2 * points - 1);
  std::vector<double> size(2 * points - 1, 1);
  for (Index step = 0; step < merges.rows; step++) {
    const Index a = nodes.find(Index(merges[step][0]));
    const Index b = nodes.find(Index(merges[step][1]));
    const Index node = points + step;
    nodes.parent[a] = nodes.parent[b] = node;
    write_merge(tree[step], std::min(a, b), std::max(a, b), merges[step][2]);
    tree[step][3] = size[node] = size[a] + size[b];
  }
}
EXPORT(link_merges, link_merges);

void unite(Matrix<const double> merges, Vector<Index> component) {
  Sets sets(component.size);
  for (Index step = 0; step < merges.rows; step++) {
    const Index root = sets.find(Index(merges[step][1]));
    sets.parent[sets.find(Index(merges[step][0]))] = root;
  }
  for (Index point = 0; point < component.size; point++) component[point] = sets.find(point);
}
EXPORT(unite, unite);

}  // namespace
