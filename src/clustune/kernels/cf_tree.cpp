#include "native/export.h"

#include <algorithm>

#include "kernels/blas.h"
#include "kernels/cf_tree.h"

namespace {

// Clustering features, by scikit-learn's arithmetic to the last bit.
class Features {
 public:
  struct Entry {
    double count;
    double squares;  // the sum of its rows' squared norms
    std::vector<double> total;
    Index first_row;
  };

  struct Entries : std::vector<Entry> {
    std::vector<double> centroids;  // side by side, for BLAS
    std::vector<double> norms;      // theirs, squared
  };

  // `home` gets the first row of each row's subcluster.
  Features(Matrix<const double> X, double threshold, Vector<Index> home)
      : X(X), features(X.columns), limit(squared(threshold)), home(home), mean(features) {}

  Index closest(const Entries& entries, Index row) {
    scratch.resize(entries.size());
    products(centroids(entries), X[row], scratch.data());
    double best = infinite<double>;
    Index chosen = 0;
    for (std::size_t place = 0; place < entries.size(); place++) {
      const double cost = entries.norms[place] - 2 * scratch[place];
      chosen = cost < best ? place : chosen;
      best = std::min(best, cost);
    }
    return chosen;
  }

  void append(Entries& entries, Index row) {
    entries.push_back({1, norm(X[row]), {X[row], X[row] + features}, row});
    set_centroid(entries, entries.size() - 1, X[row]);
    home[row] = row;
  }

  bool absorb(Entries& entries, Index place, Index row) {
    Entry& entry = entries[place];
    const double share = 1 / (entry.count + 1);
    for (Index f = 0; f < features; f++) mean[f] = share * (entry.total[f] + X[row][f]);
    const double square = norm(X[row]);
    if ((entry.squares + square) / (entry.count + 1) - norm(mean.data()) > limit) return false;
    add(entry, 1, square, X[row]);
    set_centroid(entries, place, mean.data());
    home[row] = entry.first_row;
    return true;
  }

  void update(Entries& entries, Index place, Index row) {
    add(entries[place], 1, norm(X[row]), X[row]);
    recentre(entries, place);
  }

  std::vector<bool> sides(const Entries& entries) {
    const Index count = entries.size();
    scratch.resize(count * count);
    const Matrix<double> gaps{scratch.data(), count, count};
    products(centroids(entries), centroids(entries), gaps.data);
    Index first = 0, second = 0;
    double widest = 0;
    for (Index i = 0; i < count; i++) {
      gaps[i][i] = 0;
      for (Index j = i + 1; j < count; j++) {
        const double one = -2 * gaps[i][j] + entries.norms[i] + entries.norms[j];
        const double other = -2 * gaps[j][i] + entries.norms[j] + entries.norms[i];
        gaps[i][j] = gaps[j][i] = std::max(std::min(one, other), 0.0);
        if (gaps[i][j] > widest) std::tie(first, second, widest) = std::tuple{i, j, gaps[i][j]};
      }
    }
    std::vector<bool> stays(count);
    for (Index i = 0; i < count; i++) stays[i] = i == first || gaps[first][i] < gaps[second][i];
    return stays;
  }

  void move(Entries& from, Index place, Entries& to) {
    const double* centroid = centroids(from)[place];
    to.push_back(std::move(from[place]));
    to.centroids.insert(to.centroids.end(), centroid, centroid + features);
    to.norms.push_back(from.norms[place]);
  }

  void summarize(const Entries& below, Entries& above, std::size_t place) {
    above.resize(std::max(above.size(), place + 1));
    above[place] = {0, 0, std::vector<double>(features), 0};
    for (const Entry& entry : below)
      add(above[place], entry.count, entry.squares, entry.total.data());
    recentre(above, place);
  }

 private:
  const Matrix<const double> X;
  const Index features;
  const double limit;
  const Vector<Index> home;
  std::vector<double> mean, scratch;

  double norm(const double* x) const { return dot(x, x, features); }

  Matrix<const double> centroids(const Entries& entries) const {
    return {entries.centroids.data(), Index(entries.norms.size()), features};
  }

  void add(Entry& entry, double count, double squares, const double* total) const {
    entry.count += count;
    entry.squares += squares;
    for (Index f = 0; f < features; f++) entry.total[f] += total[f];
  }

  void recentre(Entries& entries, Index place) {
    const double count = entries[place].count;
    for (Index f = 0; f < features; f++) mean[f] = entries[place].total[f] / count;
    set_centroid(entries, place, mean.data());
  }

  void set_centroid(Entries& entries, Index place, const double* centroid) const {
    entries.centroids.resize(entries.size() * features);
    entries.norms.resize(entries.size());
    std::copy_n(centroid, features, &entries.centroids[place * features]);
    entries.norms[place] = norm(centroid);
  }
};

// Returns their number.
Index subclusters(Matrix<const double> X, double threshold, Index branching,
                  Matrix<double> centroids, Vector<Index> home) {
  Features features(X, threshold, home);
  Tree<Features> tree(features, branching);
  for (Index row = 0; row < X.rows; row++) tree.insert(row);
  std::vector<Index> number(X.rows);  // by a subcluster's first row
  Index count = 0;
  tree.for_leaves([&](const Features::Entries& entries) {
    std::copy(entries.centroids.begin(), entries.centroids.end(), centroids[count]);
    for (const auto& entry : entries) number[entry.first_row] = count++;
  });
  for (Index& subcluster : home) subcluster = number[subcluster];
  return count;
}
EXPORT(subclusters, subclusters);

}  // namespace
