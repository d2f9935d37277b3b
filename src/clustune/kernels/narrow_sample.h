// Greedy k-means++ on a sample of rows with few features, in float32 and in the unit ball.
//
// Products rank the candidates, at one operation a feature. Squared differences take two, but keep
// their precision however near two rows are, so they decide. The points come in an order that
// keeps near ones together, so a new centre is nearer to the rows of only a few blocks.
#pragma once

#include <utility>

#include "kernels/draws.h"
#include "native/lanes.h"

class NarrowSample {
 public:
  explicit NarrowSample(Matrix<const float> points) : points(points), features(points.columns) {}

  void take(Vector<const Index> sample) {
    place_of.assign(points.rows, 0);
    for (const Index row : sample) place_of[row]++;  // It counts, until the places are known.
    rows.resize(sample.size + 1);
    Index distinct = 0;
    for (Index row = 0; row < points.rows; row++) {
      rows[distinct] = row;
      distinct += place_of[row] > 0;
    }
    size = round_up(distinct, BLOCK);
    weights.assign(size, 0);
    norms.assign(size, 0);
    blocks.resize(size * features);
    for (Index place = 0; place < distinct; place++) {
      const float* values = points[rows[place]];
      weights[place] = float(std::exchange(place_of[rows[place]], std::int32_t(place)));
      float* column = &blocks[place / BLOCK * BLOCK * features + place % BLOCK];
      for (Index f = 0; f < features; f++) column[f * BLOCK] = values[f];
      norms[place] = norm(values);
    }
    places.clear();
    for (const Index row : sample) places.push_back(place_of[row]);
    everywhere.assign(size / BLOCK, true);
  }

  // `centres` starts with the first. `draws` has uniform numbers, by centre and candidate.
  void seed(Vector<Index> centres, const double* draws, Index tries) {
    closest.assign(size, FAR);
    offer(centres[0], everywhere.data(), true);
    std::vector<Index> candidates(tries);
    for (Index centre = 1; centre < centres.size; centre++, draws += tries) {
      draw<float, std::int32_t>(closest.data(), {places.data(), Index(places.size())},
                                {draws, tries}, candidates.data());
      for (Index& candidate : candidates) candidate = rows[candidate];
      centres[centre] = accept_best(candidates);
    }
  }

  double inertia(Vector<Index> centres) {
    const Centres given = as_factors({centres.begin(), centres.end()});
    double found = 0;
    for (Index start = 0; start < size; start += BLOCK) {
      Lanes best[2] = {repeat(FAR), repeat(FAR)};
      multiply(start, given, [&](Index, Lanes left, Lanes right) {
        best[0] = least(best[0], left);
        best[1] = least(best[1], right);
      });
      const Lanes left = add_product(repeat(0), best[0], load(&weights[start]));
      found += total(add_product(left, best[1], load(&weights[start + LANES])));
    }
    if (found > PRECISE_ABOVE * places.size()) return found;
    closest.assign(size, FAR);
    for (const Index centre : centres) offer(centre, everywhere.data(), true);
    return sum_of(size, [&](Index place) { return double{weights[place]} * closest[place]; });
  }

 private:
  using Flag = std::uint16_t;  // A char could be anything to the compiler, and so slow the loops.
  static constexpr Index BLOCK = 2 * LANES;
  static constexpr Index AT_ONCE = 6;  // centres: their sums for a block fill the registers
  static constexpr float FAR = 1e9f;
  static constexpr double PRECISE_ABOVE = 0.003;  // a mean squared distance, by products
  const Matrix<const float> points;
  const Index features;
  std::vector<std::int32_t> place_of;  // each point's, among `rows`
  std::vector<std::int32_t> places;    // the sample's, in its order
  std::vector<Index> rows;             // its distinct ones
  Index size = 0;                      // of those, padded
  std::vector<float> weights;          // how often each was drawn
  std::vector<float> blocks;  // their values: block by block, and in each feature by feature
  std::vector<float> norms, closest;      // both squared
  std::vector<Flag> reached, everywhere;  // by block; the first for each candidate

  // From x to c, the squared distance is |x|² + |c|² plus the product of x with -2c.
  struct Centres {
    std::vector<float> factors;  // feature by feature
    std::vector<float> norms;
  };

  float norm(const float* values) const {
    return sum_of(features, [&](Index f) { return squared(values[f]); });
  }

  Centres as_factors(const std::vector<Index>& centres) const {
    Centres made;
    for (const Index centre : centres) made.norms.push_back(norm(points[centre]));
    for (Index f = 0; f < features; f++) {
      for (const Index centre : centres) made.factors.push_back(-2 * points[centre][f]);
    }
    return made;
  }

  // Call `use` with the squared distances from each centre to the two halves of a block.
  template <Index count = AT_ONCE, class Use>
  void multiply(Index start, const Centres& centres, Use use, Index first = 0) const {
    const Index all = centres.norms.size();
    for (; first + count <= all; first += count) {
      Lanes left[count], right[count];
      for (Index c = 0; c < count; c++) {
        left[c] = load(&norms[start]) + repeat(centres.norms[first + c]);
        right[c] = load(&norms[start + LANES]) + repeat(centres.norms[first + c]);
      }
      const float* factors = &centres.factors[first];
      const float* column = &blocks[start * features];
      for (Index f = 0; f < features; f++, column += BLOCK, factors += all) {
        const Lanes left_values = load(column), right_values = load(column + LANES);
        for (Index c = 0; c < count; c++) {
          const Lanes factor = repeat(factors[c]);
          left[c] = add_product(left[c], factor, left_values);
          right[c] = add_product(right[c], factor, right_values);
        }
      }
      for (Index c = 0; c < count; c++) use(first + c, left[c], right[c]);
    }
    if constexpr (count > 1) multiply<count - 1>(start, centres, use, first);
  }

  // How much a centre lowers the inertia of the blocks that it `reaches`.
  float offer(Index centre, const Flag* reaches, bool accept) {
    const float* values = points[centre];
    Lanes gains = repeat(0);
    for (Index start = 0; start < size; start += BLOCK) {
      if (!reaches[start / BLOCK]) continue;
      Lanes squares[2] = {repeat(0), repeat(0)};
      const float* column = &blocks[start * features];
      for (Index f = 0; f < features; f++, column += BLOCK) {
        squares[0] = add_square(squares[0], repeat(values[f]) - load(column));
        squares[1] = add_square(squares[1], repeat(values[f]) - load(column + LANES));
      }
      for (Index half = 0; half < 2; half++) {
        const Index at = start + half * LANES;
        const Lanes before = load(&closest[at]), after = least(squares[half], before);
        if (accept) store(&closest[at], after);
        gains = add_product(gains, load(&weights[at]), before - after);
      }
    }
    return total(gains);
  }

  // The most that a squared distance by products is off.
  float error() const { return 2.5e-7f * (features + 4); }

  // It also notes the blocks that each candidate may reach.
  std::vector<float> rough_gains(const std::vector<Index>& candidates) {
    const Centres given = as_factors(candidates);
    const Index count = size / BLOCK;
    const Lanes none = repeat(0), nearly_none = repeat(-error());
    std::vector<Lanes> sums(candidates.size(), none);
    reached.resize(candidates.size() * count);
    for (Index start = 0; start < size; start += BLOCK) {
      const float *now = &closest[start], *weight = &weights[start];
      Flag* reaches = &reached[start / BLOCK];
      multiply(start, given, [=, sum = sums.data()](Index c, Lanes left, Lanes right) {
        const Lanes left_saved = load(now) - left, right_saved = load(now + LANES) - right;
        reaches[c * count] = Flag(at_most(nearly_none, most(left_saved, right_saved)));
        const Lanes partial = add_product(sum[c], load(weight), most(left_saved, none));
        sum[c] = add_product(partial, load(weight + LANES), most(right_saved, none));
      });
    }
    std::vector<float> gains;
    for (const Lanes& sum : sums) gains.push_back(total(sum));
    return gains;
  }

  // Make a centre of the candidate that lowers the inertia most, the first of any that tie.
  Index accept_best(const std::vector<Index>& candidates) {
    std::vector<float> gains = rough_gains(candidates);
    auto reach = [&](Index c) { return &reached[c * (size / BLOCK)]; };
    auto best = [&] { return std::max_element(gains.begin(), gains.end()) - gains.begin(); };
    const float enough = gains[best()] * 0.9999f - 2 * error() * places.size();
    auto in_doubt = [&](float gain) { return gain >= enough; };
    if (std::count_if(gains.begin(), gains.end(), in_doubt) > 1) {
      for (std::size_t c = 0; c < gains.size(); c++) {
        gains[c] = in_doubt(gains[c]) ? offer(candidates[c], reach(c), false) : -1;
      }
    }
    offer(candidates[best()], reach(best()), true);
    return candidates[best()];
  }
};
