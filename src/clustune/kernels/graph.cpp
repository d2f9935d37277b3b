#include "native/export.h"

#include <algorithm>

namespace {

using Values = Vector<const double>;

// A step of Prim's algorithm under squared mutual reachability. `products` are those of the joining
// `members` with the points outside, whose `reach` and `source` they may lower.
void relax(Matrix<const double> products, Vector<const Index> members, Values norms, Values floor,
           Values their_norms, Values their_floor, Vector<double> reach, Vector<Index> source) {
  for (Index place = 0; place < members.size; place++) {
    const Index i = members[place];
    const double* row = products[place];
    const double norm = norms[i];
    const double own_floor = floor[i];
    for (Index j = 0; j < products.columns; j++) {
      const double square = norm + their_norms[j] - 2 * row[j];
      const double weight = std::max(std::max(square, own_floor), double{their_floor[j]});
      const double before = reach[j];
      const Index origin = source[j];
      source[j] = weight < before ? i : origin;
      reach[j] = std::min(weight, before);
    }
  }
}
EXPORT(relax, relax);

}  // namespace
