#include "native/export.h"

#include <algorithm>
#include <bitset>

namespace {

using Bits = std::uint64_t;  // a bit for each row

// Half the F1 of each set of `selected` rows, narrowed by each of the `conditions`. The rule's
// other clauses bring so many `hits`, and `total` counts their rows and the target's.
void score_conditions(Matrix<const Bits> selected, Matrix<const Bits> conditions,
                      Vector<const Bits> target, double hits, double total, Matrix<double> scores) {
  for (Index set = 0; set < selected.rows; set++) {
    for (Index condition = 0; condition < conditions.rows; condition++) {
      std::size_t added = 0, added_hits = 0;
      for (Index word = 0; word < target.size; word++) {
        const Bits rows = selected[set][word] & conditions[condition][word];
        added += std::bitset<64>(rows).count();
        added_hits += std::bitset<64>(rows & target[word]).count();
      }
      scores[set][condition] = (hits + added_hits) / std::max(total + added, 1.0);
    }
  }
}
EXPORT(score_conditions, score_conditions);

}  // namespace
