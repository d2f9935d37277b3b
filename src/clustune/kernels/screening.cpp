#include "native/export.h"

#include "kernels/blas.h"
#include "kernels/boxes.h"
#include "native/sums.h"

namespace {

// The search as it is decided. A screen offers it the targets that it cannot rule out.
struct Search {
  Matrix<const double> queries;
  Vector<const double> own;
  Matrix<const double> targets;
  Vector<const double> theirs;
  Vector<const Index> near;
  bool avoid_near;
  Matrix<const float> coarse_queries;  // in the unit ball
  Matrix<const float> coarse_targets;
  double scale;
  Vector<Index> chosen;
  std::vector<double> cost = std::vector<double>(queries.rows, infinite<double>);

  void offer(Index i, Index j) {
    if (avoid_near && j == near[i]) return;
    const double square = squared_distance(queries[i], targets[j], queries.columns);
    const double offered = square / (own[i] + theirs[j]);
    if (offered < cost[i] || (offered == cost[i] && j < chosen[i])) {
      cost[i] = offered;
      chosen[i] = j;
    }
  }

  // What a coarse squared distance must be within, given how far float32 can be off.
  Reach reach(Index i, double relative_error, double error) const {
    const double slope = std::min(cost[i] * squared(scale) * (1 + relative_error), 1e20);
    return {float(slope), float(slope * own[i] + error)};
  }
};

void by_products(Search search) {
  constexpr Index QUERIES = 256, TARGETS = 512;  // in one product
  const Index features = search.targets.columns;
  const Index count = search.targets.rows;
  auto norm = [&](const float* x) {
    return sum_of(features, [&](Index f) { return x[f] * x[f]; });
  };
  std::vector<float> norms(round_up(count, LANES), infinite<float>), weights(norms.size());
  for (Index j = 0; j < count; j++) {
    norms[j] = norm(search.coarse_targets[j]);
    weights[j] = float(search.theirs[j]);
  }
  const double error = 4e-7 * (features + 8);
  const Index tiles = round_up(count, TARGETS) / TARGETS;
  std::vector<float> tile(std::min(QUERIES, search.queries.rows) * std::min(TARGETS, count) +
                          LANES);
  for (Index first = 0; first < search.queries.rows; first += QUERIES) {
    const auto batch =
        search.coarse_queries.slice(first, std::min(QUERIES, search.queries.rows - first));
    std::vector<float> lengths(batch.rows);
    for (Index row = 0; row < batch.rows; row++) lengths[row] = norm(batch[row]);
    for (Index turn = 0; turn < tiles; turn++) {
      const Index start = (search.near[first] / TARGETS + turn) % tiles * TARGETS;
      const Index width = std::min(TARGETS, count - start);
      products(batch, search.coarse_targets.slice(start, width), tile.data());
      for (Index row = 0; row < batch.rows; row++) {
        const Index i = first + row;
        Reach reach = search.reach(i, 1e-6, error - lengths[row]);
        for (Index j = start; j < start + width; j += LANES) {
          const Lanes product = load(&tile[row * width + j - start]);
          const Lanes costs = add_product(load(&norms[j]), repeat(-2), product);
          if (const unsigned bits = at_most(costs, reach.at(&weights[j]))) {
            for_lanes(bits, [&](Index lane) { search.offer(i, j + lane); });
            reach = search.reach(i, 1e-6, error - lengths[row]);
          }
        }
      }
    }
  }
}

class BoxedTargets {
 public:
  explicit BoxedTargets(Search& search)
      : search(search),
        features(search.targets.columns),
        order(ordered(search.coarse_targets)),
        place_of(order.size()),
        blocks(search.coarse_targets, search.theirs, order, BLOCK),
        groups(search.coarse_targets, search.theirs, order, BLOCK * LANES),
        values(round_up(order.size(), BLOCK) * features, FAR),
        weights(round_up(order.size(), BLOCK)) {
    for (Index place = 0; place < search.targets.rows; place++) {
      place_of[order[place]] = place;
      weights[place] = float(search.theirs[order[place]]);
      float* column = &values[place / BLOCK * BLOCK * features + place % BLOCK];
      for (Index f = 0; f < features; f++)
        column[f * BLOCK] = search.coarse_targets[order[place]][f];
    }
  }

  // Queries go by their place too, so that one finds in the cache what the last one used.
  void answer_all() {
    std::vector<std::pair<Index, Index>> turns;
    for (Index i = 0; i < search.queries.rows; i++) turns.emplace_back(place_of[search.near[i]], i);
    std::sort(turns.begin(), turns.end());
    for (const auto& [place, i] : turns) answer(i, place / BLOCK);
  }

 private:
  static constexpr Index BLOCK = 2 * LANES;
  static constexpr double RELATIVE_ERROR = 2e-4, ERROR_NEAR_ZERO = 1e-9;
  Search& search;
  const Index features;
  const std::vector<Index> order;
  std::vector<Index> place_of;
  const Boxes blocks, groups;  // A group is LANES blocks.
  std::vector<float> values;   // block by block, and in each feature by feature
  std::vector<float> weights;

  static std::vector<Index> ordered(Matrix<const float> points) {
    std::vector<Index> order = numbers_below(points.rows);
    sort_by_place(points, order.data(), points.rows, BLOCK);
    return order;
  }

  void answer(Index i, Index own_block) {
    const float* query = search.coarse_queries[i];
    Reach reach = search.reach(i, RELATIVE_ERROR, ERROR_NEAR_ZERO);
    auto visit_group = [&](Index group) {
      for_lanes(blocks.within(group * LANES, query, reach), [&](Index lane) {
        if (group * LANES + lane != own_block) visit_block(i, group * LANES + lane, reach);
      });
    };
    const Index own_group = own_block / LANES;
    visit_block(i, own_block, reach);
    visit_group(own_group);
    for (Index turn = 0; turn < groups.count; turn += LANES) {
      const Index first = (own_group / LANES * LANES + turn) % groups.count;
      for_lanes(groups.within(first, query, reach), [&](Index lane) {
        if (first + lane != own_group) visit_group(first + lane);
      });
    }
  }

  void visit_block(Index i, Index block, Reach& reach) {
    const float* query = search.coarse_queries[i];
    const Index start = block * BLOCK;
    const Lanes left_limit = reach.at(&weights[start]);
    const Lanes right_limit = reach.at(&weights[start + LANES]);
    Lanes left = repeat(0), right = repeat(0);
    unsigned bits = 0;
    for (Index first = 0; first < features; first += BOXED_AXES) {
      for (Index f = first; f < std::min(first + BOXED_AXES, features); f++) {
        const float* column = &values[start * features + f * BLOCK];
        left = add_square(left, repeat(query[f]) - load(column));
        right = add_square(right, repeat(query[f]) - load(column + LANES));
      }
      bits = at_most(left, left_limit) | at_most(right, right_limit) << LANES;
      if (!bits) return;
    }
    for_lanes(bits, [&](Index lane) { search.offer(i, order[start + lane]); });
    reach = search.reach(i, RELATIVE_ERROR, ERROR_NEAR_ZERO);
  }
};

void by_boxes(Search search) { BoxedTargets(search).answer_all(); }

template <void (*screen)(Search)>
void cheapest(Matrix<const double> queries, Vector<const double> own, Matrix<const double> targets,
              Vector<const double> theirs, Vector<const Index> near, bool avoid_near,
              Matrix<const float> coarse_queries, Matrix<const float> coarse_targets, double scale,
              Vector<Index> chosen) {
  screen({queries, own, targets, theirs, near, avoid_near, coarse_queries, coarse_targets, scale,
          chosen});
}
EXPORT(cheapest_by_products, cheapest<by_products>);
EXPORT(cheapest_by_boxes, cheapest<by_boxes>);

}  // namespace
