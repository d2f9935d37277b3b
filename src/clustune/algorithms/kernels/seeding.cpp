#include "native/export.h"

#include <algorithm>
#include <vector>

#include "native/lanes.h"
#include "native/sums.h"

namespace {

// Draw from the sample in proportion to `closest`, by sums of runs: a cumulative sum is serial.
template <class Real, class Place>
void draw(const Real* closest, Vector<const Place> sample, Vector<const double> uniform,
          Index* drawn) {
  constexpr Index RUN = 64;
  std::vector<double> before(sample.size / RUN + 1);  // the sum before each run
  double total = 0;
  for (Index run = 0; run < Index(before.size()); run++) {
    const Place* members = sample.data + run * RUN;
    before[run] = total;
    total += sum_of(std::min(RUN, sample.size - run * RUN),
                    [&](Index i) { return closest[members[i]]; });
  }
  for (const double share : uniform) {
    const double target = share * total;
    const Index run = std::lower_bound(before.begin() + 1, before.end(), target) - before.begin() - 1;
    Index place = std::min(run * RUN, sample.size - 1);
    double reached = before[run] + closest[sample[place]];
    while (reached < target && place + 1 < sample.size) reached += closest[sample[++place]];
    *drawn++ = sample[place];
  }
}

// Take the centres from `start` to `stop` of every restart, and draw the next one's candidates.
// `rows` has squared distances to all points: from each point, or else from each candidate.
template <class Real>
void choose_centres(Matrix<const Real> rows, bool by_point, Index start, Index stop,
                    Matrix<const Index> samples, Matrix<const double> draws,
                    Matrix<const Real> weights, Matrix<Real> closest, Matrix<Index> centres,
                    Matrix<Index> candidates) {
  const Index n = rows.columns, tries = candidates.columns;
  for (Index restart = 0; restart < samples.rows; restart++) {
    Real* now = closest[restart];
    const Real* weight = weights[restart];
    auto row_of = [&](Index slot) {
      return rows[by_point ? candidates[restart][slot] : restart * tries + slot];
    };
    for (Index centre = start; centre < stop; centre++) {
      Index winner = 0;
      double best = 0;
      for (Index slot = 0; centre && slot < tries; slot++) {
        const Real* row = row_of(slot);
        const double gain =
            sum_of(n, [&](Index i) { return weight[i] * std::max(now[i] - row[i], Real{0}); });
        // Rounding must not unseat the first of equals.
        if (gain > best * (1 + 1e-12)) std::tie(best, winner) = std::tuple{gain, slot};
      }
      centres[restart][centre] = candidates[restart][winner];
      const Real* row = row_of(winner);
      for (Index i = 0; i < n; i++) now[i] = std::max(std::min(Real{now[i]}, Real{row[i]}), Real{0});
      if (centre + 1 == centres.columns) break;
      draw<Real, Index>(now, {samples[restart], samples.columns},
                        {draws[restart] + centre * tries, tries}, candidates[restart]);
    }
  }
}
EXPORT(choose_centres, choose_centres<double>, choose_centres<float>);

// The distinct rows of a sample of narrow points. Squared differences, unlike products, keep their
// precision however near two rows are.
class Sample {
 public:
  explicit Sample(Matrix<const float> points) : points(points), place_of(points.rows, ABSENT) {}

  void take(Vector<const Index> sample) {
    for (const Index row : rows) place_of[row] = ABSENT;
    rows.clear();
    weights.clear();
    places.clear();
    for (const Index row : sample) {
      if (place_of[row] == ABSENT) {
        place_of[row] = std::int32_t(rows.size());
        rows.push_back(row);
        weights.push_back(0);
      }
      places.push_back(place_of[row]);
      weights[place_of[row]]++;
    }
    size = round_up(rows.size(), BLOCK);
    weights.resize(size);
    blocks.resize(size * points.columns);
    for (std::size_t place = 0; place < rows.size(); place++) {
      float* column = &blocks[place / BLOCK * BLOCK * points.columns + place % BLOCK];
      for (Index f = 0; f < points.columns; f++) column[f * BLOCK] = points[rows[place]][f];
    }
  }

  // `centres` starts with the first. `draws` has uniform numbers, by centre and candidate.
  void seed(Vector<Index> centres, const double* draws, Index tries) {
    closest.assign(size, FAR);
    offers.resize(size * tries);
    std::vector<Index> candidates{centres[0]};
    std::vector<float> gains(tries);
    for (Index centre = 0; centre < centres.size; centre++) {
      const Index count = candidates.size();
      const Index passes = round_up(count, AT_ONCE) / AT_ONCE;
      for (Index pass = 0; pass < passes; pass++) {
        const Index first = pass * count / passes;
        offer((pass + 1) * count / passes - first, &candidates[first], &offers[first * size],
              &gains[first]);
      }
      const Index winner = std::max_element(&gains[0], &gains[0] + count) - &gains[0];
      centres[centre] = candidates[winner];
      if (centre + 1 == centres.size) break;
      std::copy_n(&offers[winner * size], size, closest.begin());
      candidates.resize(tries);
      draw<float, std::int32_t>(closest.data(), {places.data(), Index(places.size())},
                                {draws + centre * tries, tries}, candidates.data());
      for (Index& candidate : candidates) candidate = rows[candidate];
    }
  }

  double inertia(Vector<Index> centres) const {
    std::vector<Index> padded(centres.begin(), centres.end());
    padded.resize(round_up(centres.size, AT_ONCE), centres[0]);
    double found = 0;
    for (Index start = 0; start < size; start += BLOCK) {
      Lanes best[2] = {repeat(FAR), repeat(FAR)};
      for (std::size_t first = 0; first < padded.size(); first += AT_ONCE) {
        measure<AT_ONCE>(start, &padded[first], [&](Index, Index half, Lanes squares) {
          best[half] = least(best[half], squares);
        });
      }
      const Lanes left = add_product(repeat(0), best[0], load(&weights[start]));
      found += total(add_product(left, best[1], load(&weights[start + LANES])));
    }
    return found;
  }

 private:
  static constexpr Index BLOCK = 2 * LANES;
  static constexpr Index AT_ONCE = 6;  // centres: their sums for a block fill the registers
  static constexpr std::int32_t ABSENT = -1;
  static constexpr float FAR = 1e9f;
  const Matrix<const float> points;
  std::vector<std::int32_t> place_of;  // each point's, among `rows`
  std::vector<std::int32_t> places;    // the sample's, in its order
  std::vector<Index> rows;
  Index size = 0;              // of those, padded
  std::vector<float> weights;  // how often each was drawn
  std::vector<float> blocks;   // their values: block by block, and in each feature by feature
  std::vector<float> closest, offers;

  // Call `use` with the squared distances from each of the centres to each half of a block.
  template <Index count, class Use>
  void measure(Index start, const Index* centres, Use use) const {
    Lanes left[count], right[count];
    const float* centre[count];
    for (Index c = 0; c < count; c++) {
      left[c] = right[c] = repeat(0);
      centre[c] = points[centres[c]];
    }
    const float* column = &blocks[start * points.columns];
    for (Index f = 0; f < points.columns; f++, column += BLOCK) {
      const Lanes left_values = load(column), right_values = load(column + LANES);
      for (Index c = 0; c < count; c++) {
        const Lanes value = repeat(centre[c][f]);
        left[c] = add_square(left[c], value - left_values);
        right[c] = add_square(right[c], value - right_values);
      }
    }
    for (Index c = 0; c < count; c++) {
      use(c, 0, left[c]);
      use(c, 1, right[c]);
    }
  }

  // For each candidate: what `closest` would become, and how much the inertia would fall.
  template <Index count = AT_ONCE>
  void offer(Index wanted, const Index* candidates, float* lowered, float* gains) const {
    if constexpr (count > 1) {
      if (wanted < count) return offer<count - 1>(wanted, candidates, lowered, gains);
    }
    Lanes sums[count];
    for (Lanes& sum : sums) sum = repeat(0);
    const float *now = closest.data(), *weight = weights.data();
    const Index stride = size;
    for (Index start = 0; start < stride; start += BLOCK) {
      measure<count>(start, candidates, [&](Index c, Index half, Lanes squares) {
        const Index at = start + half * LANES;
        const Lanes lower = least(squares, load(now + at));
        store(lowered + c * stride + at, lower);
        sums[c] = add_product(sums[c], load(weight + at), load(now + at) - lower);
      });
    }
    for (Index c = 0; c < count; c++) gains[c] = total(sums[c]);
  }
};

// `costs` gets each restart's inertia on the rows of `validation`.
void seed_narrow(Matrix<const float> points, Matrix<const Index> samples, Matrix<const double> draws,
                 Index tries, Vector<const Index> validation, Matrix<Index> centres,
                 Vector<double> costs) {
  Sample sample(points), checked(points);
  checked.take(validation);
  for (Index restart = 0; restart < samples.rows; restart++) {
    sample.take({samples[restart], samples.columns});
    sample.seed({centres[restart], centres.columns}, draws[restart], tries);
    costs[restart] = checked.inertia({centres[restart], centres.columns});
  }
}
EXPORT(seed_narrow, seed_narrow);

}  // namespace
