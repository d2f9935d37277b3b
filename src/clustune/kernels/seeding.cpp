#include "native/export.h"

#include "kernels/narrow_sample.h"

namespace {

// The row of distances that would lower the inertia most. They are read side by side, a run at a
// time, since memory serves several streams faster than one.
template <class Real>
Index best_offer(const std::vector<const Real*>& offers, const Real* closest, const Real* weights,
                 Index n) {
  constexpr Index RUN = 128, LINE = 64 / sizeof(Real);
  std::vector<double> gains(offers.size());
  for (Index start = 0; start < n; start += RUN) {
    const Real *now = closest + start, *weight = weights + start;
    const Index count = std::min(RUN, n - start);
    for (std::size_t slot = 0; slot < offers.size(); slot++) {
      const Real* row = offers[slot] + start;
      for (Index i = RUN; i < std::min(2 * RUN, n - start); i += LINE) prefetch(row + i);
      gains[slot] +=
          sum_of(count, [&](Index i) { return weight[i] * std::max(now[i] - row[i], Real{0}); });
    }
  }
  Index winner = 0;
  for (std::size_t slot = 1; slot < offers.size(); slot++) {
    // Rounding must not unseat the first of equals.
    if (gains[slot] > gains[winner] * (1 + 1e-12)) winner = slot;
  }
  return winner;
}

// Take the centres from `start` to `stop` of every restart, and draw the next one's candidates.
// `rows` has squared distances to all points: from each point, or else from each candidate.
template <class Real>
void choose_centres(Matrix<const Real> rows, bool by_point, Index start, Index stop,
                    Matrix<const Index> samples, Matrix<const double> draws,
                    Matrix<const Real> weights, Matrix<Real> closest, Matrix<Index> centres,
                    Matrix<Index> candidates) {
  const Index n = rows.columns, tries = candidates.columns;
  std::vector<const Real*> offers(tries);
  for (Index restart = 0; restart < samples.rows; restart++) {
    Real* now = closest[restart];
    auto row_of = [&](Index slot) {
      return rows[by_point ? candidates[restart][slot] : restart * tries + slot];
    };
    for (Index centre = start; centre < stop; centre++) {
      for (Index slot = 0; slot < tries; slot++) offers[slot] = row_of(slot);
      const Index winner = centre ? best_offer(offers, now, weights[restart], n) : 0;
      centres[restart][centre] = candidates[restart][winner];
      const Real* row = offers[winner];
      for (Index i = 0; i < n; i++)
        now[i] = std::max(std::min(Real{now[i]}, Real{row[i]}), Real{0});
      if (centre + 1 == centres.columns) break;
      draw<Real, Index>(now, {samples[restart], samples.columns},
                        {draws[restart] + centre * tries, tries}, candidates[restart]);
    }
  }
}
EXPORT(choose_centres, choose_centres<double>, choose_centres<float>);

// `costs` gets each restart's inertia on the rows of `validation`.
void seed_narrow(Matrix<const float> points, Matrix<const Index> samples,
                 Matrix<const double> draws, Index tries, Vector<const Index> validation,
                 Matrix<Index> centres, Vector<double> costs) {
  NarrowSample sample(points), checked(points);
  checked.take(validation);
  for (Index restart = 0; restart < samples.rows; restart++) {
    sample.take({samples[restart], samples.columns});
    sample.seed({centres[restart], centres.columns}, draws[restart], tries);
    costs[restart] = checked.inertia({centres[restart], centres.columns});
  }
}
EXPORT(seed_narrow, seed_narrow);

}  // namespace
