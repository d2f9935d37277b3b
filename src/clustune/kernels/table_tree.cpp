// The tree of table_birch.py.

#include "native/export.h"

#include <algorithm>

#include "kernels/cf_tree.h"
#include "kernels/table.h"
#include "native/lanes.h"

namespace {

// From x to a centroid, the squared distance is the mean of those to its rows, less their squared
// radius. That radius is the sum over their pairs, over the square of their number.
class RowLists {
 public:
  struct Entry {
    std::vector<std::int32_t> rows;
    double pairs = 0;
    double from_newest = 0;  // the sum from the row that is being inserted
    Index place = 0;         // in the node that was last split

    double count() const { return double(rows.size()); }
    double radius() const { return pairs / squared(count()); }
  };

  using Entries = std::vector<Entry>;

  RowLists(Table& table, double limit) : table(table), limit(limit) {}

  // Call it before each row is inserted. In order, the row is read faster than entry by entry.
  void look_up(Index row) { newest.assign(table.squares[row], table.squares[row] + row); }

  Index closest(Entries& entries, Index row) {
    auto exact = [&](Index place) {
      return table.exact(table.points[row], centroid(entries[place]).data());
    };
    Index chosen = 0;
    Rough best{};
    for (Index place = 0; place < Index(entries.size()); place++) {
      Entry& entry = entries[place];
      entry.from_newest = sum_over(newest.data(), entry);
      const Rough cost = table.difference(entry.from_newest / entry.count(), entry.radius(), 1);
      if (!place || table.is_less(cost, best, [&] { return exact(chosen) - exact(place); })) {
        chosen = place;
        best = cost;
      }
    }
    return chosen;
  }

  void append(Entries& entries, Index row) { entries.push_back({{std::int32_t(row)}}); }

  bool absorb(Entries& entries, Index place, Index row) {
    const Entry& entry = entries[place];
    const double radius = (entry.pairs + entry.from_newest) / squared(entry.count() + 1);
    auto exact_gap = [&] { return exact_radius(entry, row) - limit; };
    if (table.is_less({limit, 0}, table.difference(radius, 0, 1), exact_gap)) return false;
    update(entries, place, row);
    return true;
  }

  void update(Entries& entries, Index place, Index row) {
    entries[place].rows.push_back(std::int32_t(row));
    entries[place].pairs += entries[place].from_newest;
  }

  std::vector<bool> sides(Entries& entries) {
    const Index count = entries.size();
    sum_between(entries);
    auto gap = [&](Index i, Index j) {
      const double mean = between[i][j] / (entries[i].count() * entries[j].count());
      return table.difference(mean, entries[i].radius() + entries[j].radius(), 1);
    };
    auto exact = [&](Index i, Index j) {
      return table.exact(centroid(entries[i]).data(), centroid(entries[j]).data());
    };
    Index first = 0, second = 1;
    Rough widest = gap(first, second);
    for (Index i = 0; i < count; i++) {
      for (Index j = std::max(i + 1, Index{2}); j < count; j++) {
        if (table.is_less(widest, gap(i, j), [&] { return exact(i, j) - exact(first, second); })) {
          std::tie(first, second, widest) = std::tuple{i, j, gap(i, j)};
        }
      }
    }
    std::vector<bool> stays(count);
    for (Index i = 0; i < count; i++) {
      auto exact_gap = [&] { return exact(second, i) - exact(first, i); };
      stays[i] =
          i == first || (i != second && table.is_less(gap(first, i), gap(second, i), exact_gap));
    }
    return stays;
  }

  void move(Entries& from, Index place, Entries& to) {
    from[place].place = place;
    to.push_back(std::move(from[place]));
  }

  void summarize(const Entries& below, Entries& above, std::size_t place) {
    Entry all;
    for (const Entry& entry : below) {
      all.rows.insert(all.rows.end(), entry.rows.begin(), entry.rows.end());
      all.pairs += entry.pairs;
      for (const Entry& other : below) all.pairs += between[entry.place][other.place] / 2;
    }
    above.resize(std::max(above.size(), place + 1));
    above[place] = std::move(all);
  }

 private:
  Table& table;
  const double limit;
  std::vector<float> newest;                 // its part of the table
  std::vector<std::vector<double>> between;  // sums, for the entries of the node last split

  static double sum_over(const float* squares, const Entry& entry) {
    return scattered_sum<double>(squares, entry.rows.data(), entry.rows.size());
  }

  // For entries of many rows, their centroids are less to read than their part of the table.
  void sum_between(const Entries& entries) {
    constexpr std::size_t MANY_ROWS = 3;
    std::size_t rows = 0;
    for (const Entry& entry : entries) rows += entry.rows.size();
    std::vector<std::vector<double>> means;
    if (rows > MANY_ROWS * entries.size()) {
      for (const Entry& entry : entries) means.push_back(centroid(entry));
    } else {
      for (const Entry& a : entries) {
        for (const Entry* b = entries.data(); b < &a; b++)
          prefetch(table.squares[a.rows[0]] + b->rows[0]);
      }
    }
    between.assign(entries.size(), std::vector<double>(entries.size()));
    for (std::size_t i = 0; i < entries.size(); i++) {
      for (std::size_t j = 0; j < i; j++) {
        const Entry &a = entries[i], &b = entries[j];
        double sum = 0;
        if (means.empty()) {
          for (const Index row : a.rows) sum += sum_over(table.squares[row], b);
        } else {
          const double gap = table.exact(means[i].data(), means[j].data());
          sum = a.count() * b.count() * (gap + a.radius() + b.radius());
        }
        between[i][j] = between[j][i] = sum;
      }
    }
  }

  std::vector<double> centroid(const Entry& entry) const {
    return table.centroid([&](auto add) {
      for (const Index row : entry.rows) add(row, 1);
    });
  }

  double exact_radius(Entry entry, Index new_row) const {
    entry.rows.push_back(std::int32_t(new_row));
    const std::vector<double> mean = centroid(entry);
    double total = 0;
    for (const Index row : entry.rows) total += table.exact(table.points[row], mean.data());
    return total / entry.count();
  }
};

// Returns their number, or 0 at the first tie.
Index subclusters_by_table(Matrix<const float> squares, Matrix<const double> points, double tie,
                           double limit, Index branching, Vector<Index> home,
                           Vector<double> radii) {
  Table table{squares, points, tie};
  RowLists lists(table, limit);
  Tree<RowLists> tree(lists, branching);
  for (Index row = 0; row < points.rows; row++) {
    lists.look_up(row);
    tree.insert(row);
    if (table.ties) return 0;
  }
  Index count = 0;
  tree.for_leaves([&](const RowLists::Entries& entries) {
    for (const auto& entry : entries) {
      for (const Index row : entry.rows) home[row] = count;
      radii[count++] = entry.radius();
    }
  });
  return count;
}
EXPORT(subclusters_by_table, subclusters_by_table);

}  // namespace
