#include "native/export.h"

#include "kernels/nearest_centres.h"
#include "kernels/numpy_random.h"

namespace {

// Counts the steps since a moving average of the batches' inertia last reached a new low.
struct Patience {
  double weight;
  Index limit;
  bool started = false;
  double average = 0;
  double lowest = infinite<double>;
  Index waited = 0;

  bool runs_out(double cost) {
    average = started ? average * (1 - weight) + cost * weight : cost;
    started = true;
    waited = average < lowest ? 0 : waited + 1;
    lowest = std::min(lowest, average);
    return waited >= limit;
  }
};

// Each is the running mean of the rows that it has attracted.
class Centres {
 public:
  Centres(Matrix<const double> X, Matrix<double> values, Vector<double> counts,
          NearestCentres& nearest)
      : X(X), values(values), counts(counts), nearest(nearest) {}

  // Returns the batch's inertia under the centres as they were.
  double absorb(const std::vector<Index>& batch) {
    std::vector<Index> labels(batch.size());
    nearest.find({batch.data(), Index(batch.size())}, labels.data());
    std::vector<double> arrivals(values.rows);
    double inertia = 0;
    for (std::size_t i = 0; i < batch.size(); i++) {
      const Index label = labels[i];
      const double* x = X[batch[i]];
      double* centre = to_change(label);
      inertia += squared_distance(x, &before[label * X.columns], X.columns);
      const double weight = arrivals[label]++ ? 1 : counts[label];
      for (Index f = 0; f < X.columns; f++) centre[f] = centre[f] * weight + x[f];
    }
    for (Index label = 0; label < values.rows; label++) {
      if (!arrivals[label]) continue;
      const double share = 1 / (counts[label] += arrivals[label]);
      for (Index f = 0; f < X.columns; f++) values[label][f] *= share;
    }
    return inertia;
  }

  // Move those that attract few rows onto rows of the batch, at most half of those.
  void reassign(const std::vector<Index>& batch, double ratio, const BitGenerator& random,
                Callback sort_counts, Vector<const Index> by_count) {
    const double enough = ratio * *std::max_element(counts.begin(), counts.end());
    std::vector<bool> starved(counts.size);
    for (Index c = 0; c < counts.size; c++) starved[c] = counts[c] < enough;
    const Index most = batch.size() / 2;
    if (std::count(starved.begin(), starved.end(), true) > most) {
      sort_counts();
      for (Index place = most; place < counts.size; place++) starved[by_count[place]] = false;
    }
    if (!std::count(starved.begin(), starved.end(), true)) return;
    double least = infinite<double>;
    for (Index c = 0; c < counts.size; c++) least = starved[c] ? least : std::min(least, counts[c]);
    const std::vector<Index> order = random.permutation(batch.size());
    for (Index c = 0, taken = 0; c < counts.size; c++) {
      if (!starved[c]) continue;
      std::copy_n(X[batch[order[taken++]]], X.columns, to_change(c));
      counts[c] = least;
    }
  }

  // The sum of the squared distances that they have moved since the last call.
  double shift() {
    double total = 0;
    for (Index c = 0; c < values.rows; c++) {
      if (changed[c]) total += squared_distance(values[c], &before[c * X.columns], X.columns);
      changed[c] = false;
    }
    return total;
  }

 private:
  const Matrix<const double> X;
  const Matrix<double> values;
  const Vector<double> counts;
  NearestCentres& nearest;
  std::vector<bool> changed = std::vector<bool>(values.rows);
  std::vector<double> before = std::vector<double>(values.rows * X.columns);  // of those changed

  double* to_change(Index centre) {
    if (!changed[centre]) std::copy_n(values[centre], X.columns, &before[centre * X.columns]);
    changed[centre] = true;
    nearest.moved(centre);
    return values[centre];
  }
};

// numpy's searchsorted from the right, in a cumulative sum of equal shares.
Index place_in(Vector<const double> cdf, double share) {
  Index place = std::min(Index(share * cdf.size), cdf.size - 1);
  while (place && cdf[place - 1] > share) place--;
  while (cdf[place] <= share) place++;
  return place;
}

void mini_batches(Matrix<const double> X, Vector<const double> cdf, Matrix<const float> points,
                  Vector<const double> origin, double radius, Index batch_size, Index steps,
                  double least_shift, Index most_waited, double ratio, Capsule generator,
                  Matrix<double> values, Vector<double> counts, Callback sort_counts,
                  Vector<const Index> by_count, Vector<Index> labels) {
  const auto& random = *static_cast<BitGenerator*>(generator.address);
  NearestCentres nearest(X, points, origin, radius, values);
  Centres centres(X, values, counts, nearest);
  Patience patience{std::min(batch_size * 2.0 / (X.rows + 1), 1.0), most_waited};
  std::vector<Index> batch(batch_size);
  Index since_reassigning = 0;
  for (Index step = 0; step < steps; step++) {
    for (Index& row : batch) row = place_in(cdf, random.uniform());
    since_reassigning += batch_size;
    const bool some_empty = std::count(counts.begin(), counts.end(), 0.0);
    const double cost = centres.absorb(batch) / batch_size;
    if (some_empty || since_reassigning >= 10 * counts.size) {
      since_reassigning = 0;
      centres.reassign(batch, ratio, random, sort_counts, by_count);
    }
    const bool settled = centres.shift() <= least_shift;
    if (step && (settled || patience.runs_out(cost))) break;
  }
  const std::vector<Index> everyone = numbers_below(X.rows);
  nearest.find({everyone.data(), X.rows}, labels.data);
}
EXPORT(mini_batches, mini_batches);

}  // namespace
