// Ward's merges of subclusters for table_birch.py, by chains of nearest neighbours.
//
// A cluster's row holds, for each other cluster, the sum of the squared distances between their
// points, each weighted by 1 over the size of its subcluster. To merge two clusters is then to add
// their rows, and their columns. As in rows.h, a row catches up on columns only when it is used.

#include "native/export.h"

#include "kernels/row_pool.h"
#include "kernels/table.h"
#include "kernels/union_find.h"
#include "native/lanes.h"

namespace {

constexpr Index NONE = -1;

// Of one column into another. It is small, so that a row stays in the cache beside them all.
struct Fold {
  std::uint16_t into, from;
};

// A cluster goes by its first point. Its others follow in a linked list, which only ever grows at
// its end: so a copy of this still says which points the cluster had.
struct Cluster {
  Index first, last;
  Index points;
  double size;    // in subclusters
  double radius;  // squared
  Index depth;    // the most additions in a row that made it
};

struct Merge {
  Cluster a, b;
  Rough cost;
};

class Ward {
 public:
  Ward(Table& table, Vector<const Index> home, Vector<const double> radii, Matrix<float> room)
      : table(table), n(home.size), pool(room, n) {
    std::vector<std::vector<Index>> members(radii.size);
    for (Index point = 0; point < n; point++) members[home[point]].push_back(point);
    for (Index subcluster = 0; subcluster < radii.size; subcluster++) {
      gather(members[subcluster], radii[subcluster]);
    }
    subclusters = clusters;
  }

  void merge_all(Index count) {
    std::vector<Index> chain;
    Index first = 0;
    while (Index(merges.size()) + 1 < count) {
      while (sizes[first] == 0) first++;
      if (chain.empty()) chain.push_back(first);
      const Index length = chain.size();
      const Index before = length > 1 ? chain[length - 2] : NONE;
      const Index partner = cheapest_partner(chain.back(), before);
      if (partner == before) {
        merge(std::min(chain.back(), before), std::max(chain.back(), before));
        chain.resize(length - 2);
        continue;
      }
      chain.push_back(partner);
      if (length >= SPARE_ROWS && sizes[chain[length - SPARE_ROWS]] == 1) {
        pool.release(chain[length - SPARE_ROWS]);
      }
    }
  }

  // The clusters of the points' nearest subclusters.
  void cut(Index clusters_left, Vector<Index> labels) {
    const Index made = std::max(Index(merges.size()) + 1 - clusters_left, Index{0});
    sort_merges();
    if (made) settle_order_around(made);
    Sets sets(n);
    for (Index step = 0; step < made; step++) sets.join(merges[step].a.first, merges[step].b.first);
    for (Index point = 0; point < n; point++) labels[point] = sets.find(nearest[point]);
  }

 private:
  Table& table;
  const Index n;
  const Index width = round_up(n, SCANNED_AT_ONCE);
  RowPool<float> pool;
  std::vector<Merge> merges;
  std::vector<Fold> folds;
  Index deepest = 0;

  // By a cluster's first point:
  std::vector<Cluster> clusters = std::vector<Cluster>(n), subclusters;
  std::vector<std::size_t> folds_seen = std::vector<std::size_t>(n);
  std::vector<float> sizes = std::vector<float>(width);
  std::vector<float> spreads = std::vector<float>(width, -infinite<float>);  // size times radius

  // By point:
  std::vector<Index> next = std::vector<Index>(n);
  std::vector<float> weights = std::vector<float>(n);
  std::vector<Index> home = std::vector<Index>(n), nearest = home;
  std::vector<Rough> to_nearest = std::vector<Rough>(n, {infinite<double>, 0});
  std::vector<float> nearer_below = std::vector<float>(width, -infinite<float>);
  std::vector<double> scratch = std::vector<double>(n);

  // Make a subcluster of its points, two parts at a time, which keeps the sums shallow.
  void gather(const std::vector<Index>& points, double radius) {
    const Index count = points.size();
    for (const Index point : points) {
      clusters[point] = {point, point, 1, 1, radius, 0};
      weights[point] = 1.0f / count;
      nearest[point] = home[point] = points[0];
      if (count > 1) nearer_below[point] = infinite<float>;  // A lone point is its own nearest.
    }
    for (Index step = 1; step < count; step *= 2) {
      for (Index i = 0; i + step < count; i += 2 * step) link(points[i], points[i + step]);
    }
    publish(clusters[points[0]]);
  }

  void link(Index into, Index from) {
    Cluster& cluster = clusters[into];
    next[cluster.last] = from;
    cluster.last = clusters[from].last;
    cluster.points += clusters[from].points;
    cluster.depth = 1 + std::max(cluster.depth, clusters[from].depth);
    deepest = std::max(deepest, cluster.depth);
    folds.push_back({std::uint16_t(into), std::uint16_t(from)});
    sizes[from] = 0;
    spreads[from] = -infinite<float>;
  }

  void publish(const Cluster& cluster) {
    sizes[cluster.first] = float(cluster.size);
    spreads[cluster.first] = float(cluster.size * cluster.radius);
  }

  void merge(Index into, Index from) {
    float* row = current(into);
    const float* other = current(from);
    const Cluster a = clusters[into], b = clusters[from];
    merges.push_back({a, b, cost(a, b, row[from])});
    clusters[into].size = a.size + b.size;
    const double pairs = squared(a.size) * a.radius + squared(b.size) * b.radius + row[from];
    clusters[into].radius = pairs / squared(a.size + b.size);
    for (Index j = 0; j < n; j++) row[j] += other[j];
    pool.release(from);
    link(into, from);
    publish(clusters[into]);
  }

  float* current(Index x) {
    if (pool[x]) {
      warm(pool[x], n, folds.size() - folds_seen[x]);
    } else {
      fetch(clusters[x], pool.claim(x));
      folds_seen[x] = 0;
    }
    float* row = pool[x];
    replay(folds, folds_seen[x],
           [row](std::size_t, Fold fold) { row[fold.into] += row[fold.from]; });
    folds_seen[x] = folds.size();
    return row;
  }

  void fetch(const Cluster& subcluster, float* row) {
    const float* means = table.squares[subcluster.first];
    if (subcluster.points > 1) {
      std::fill(scratch.begin(), scratch.end(), 0);
      for_points(subcluster, [&](Index point, double weight) {
        for (Index j = 0; j < n; j++) scratch[j] += weight * table.squares[point][j];
      });
      std::copy(scratch.begin(), scratch.end(), row);
    } else {
      std::copy_n(means, n, row);
    }
    std::fill(row + n, row + width, 0.0f);
    offer_as_nearest(subcluster, row);
    for (Index j = 0; j < n; j++) row[j] *= weights[j];
  }

  // `means` are of the squared distances from each point to the subcluster's.
  void offer_as_nearest(const Cluster& subcluster, const float* means) {
    constexpr double ROUNDINGS = 2, ROOM = 8 * ROUNDING;
    const Lanes shrink = repeat(float(1 - ROOM));
    const Lanes radius = repeat(float(-subcluster.radius * (1 + ROOM) - table.tie));
    auto may_be_nearer = [&](Index at) {
      return at_most(add_product(radius, shrink, load(means + at)), load(&nearer_below[at]));
    };
    for_passing(width, may_be_nearer, [&](Index point) {
      const Rough distance = table.difference(means[point], subcluster.radius, ROUNDINGS);
      auto exact = [&](const Cluster& to) {
        return table.exact(table.points[point], centroid(to).data());
      };
      auto exact_gap = [&] {
        const Cluster& rival = subclusters[nearest[point]];
        return exact(rival) - exact(subcluster);
      };
      if (nearest[point] == subcluster.first ||
          table.is_less(distance, to_nearest[point], exact_gap)) {
        nearest[point] = subcluster.first;
        to_nearest[point] = distance;
        nearer_below[point] = float(distance.value + 2 * distance.slack);
      }
    });
  }

  // Of any that tie, it is `favourite`, so that a chain ends.
  Index cheapest_partner(Index x, Index favourite) {
    const float* row = current(x);
    const Cluster& own = clusters[x];
    Index best = favourite;
    Rough least = best == NONE ? Rough{FAR, 0} : cost(own, clusters[best], row[best]);
    // A rival's cost may be as low if: sum + by_spread * spread + by_size * size <= bound.
    const double room = 1 + 4 * roundings() * ROUNDING;
    const Lanes by_spread = repeat(float(-own.size * room));
    Lanes by_size, bound;
    auto tighten = [&] {
      const double highest = (least.value + least.slack + table.tie) * room;
      by_size = repeat(float(-own.size * own.radius * room - highest));
      bound = repeat(float(own.size * highest));
    };
    tighten();
    auto may_be_as_cheap = [&](Index at) {
      const Lanes partial = add_product(load(row + at), by_spread, load(&spreads[at]));
      return at_most(add_product(partial, by_size, load(&sizes[at])), bound);
    };
    for_passing(width, may_be_as_cheap, [&](Index rival) {
      if (rival == x || rival == best) return;
      const Rough offered = cost(own, clusters[rival], row[rival]);
      auto exact_gap = [&] {
        return exact_cost(own, clusters[best]) - exact_cost(own, clusters[rival]);
      };
      if (!table.is_less(offered, least, exact_gap)) return;
      best = rival;
      least = offered;
      tighten();
    });
    return best;
  }

  static constexpr double FAR = 1e20;

  double roundings() const { return 2.0 * deepest + 6; }

  // How much the sum of squares rises if they merge.
  Rough cost(const Cluster& a, const Cluster& b, double sum) const {
    const double own = a.size * b.size * (a.radius + b.radius);
    return table.difference(sum / (a.size + b.size), own / (a.size + b.size), roundings());
  }

  double exact_cost(const Cluster& a, const Cluster& b) const {
    const double square = table.exact(centroid(a).data(), centroid(b).data());
    return a.size * b.size / (a.size + b.size) * square;
  }

  template <class Visit>
  void for_points(const Cluster& cluster, Visit visit) const {
    Index point = cluster.first;
    for (Index seen = 0; seen < cluster.points; seen++, point = next[point]) {
      visit(point, 1.0 / subclusters[home[point]].points);
    }
  }

  std::vector<double> centroid(const Cluster& cluster) const {
    return table.centroid([&](auto add) { for_points(cluster, add); });
  }

  void sort_merges() {
    std::stable_sort(merges.begin(), merges.end(),
                     [](const Merge& a, const Merge& b) { return a.cost.value < b.cost.value; });
  }

  // Give their exact costs to the merges that could be on either side of the cut.
  void settle_order_around(Index made) {
    double highest_made = -FAR, lowest_left = FAR;
    for (Index step = 0; step < Index(merges.size()); step++) {
      const Rough cost = merges[step].cost;
      if (step < made) highest_made = std::max(highest_made, cost.value + cost.slack);
      if (step >= made) lowest_left = std::min(lowest_left, cost.value - cost.slack);
    }
    if (highest_made < lowest_left) return;
    for (auto& [a, b, cost] : merges) {
      if (cost.value + cost.slack >= lowest_left && cost.value - cost.slack <= highest_made) {
        cost = {exact_cost(a, b), 0};
      }
    }
    sort_merges();
    table.ties += merges[made].cost.value - merges[made - 1].cost.value <= table.tie;
  }
};

// Returns the number of ties that it met.
Index ward_by_table(Matrix<const float> squares, Matrix<const double> points, double tie,
                    Vector<const Index> home, Vector<const double> radii, Index n_clusters,
                    Matrix<float> room, Vector<Index> labels) {
  Table table{squares, points, tie};
  Ward ward(table, home, radii, room);
  ward.merge_all(radii.size);
  ward.cut(n_clusters, labels);
  return table.ties;
}
EXPORT(ward_by_table, ward_by_table);

}  // namespace
