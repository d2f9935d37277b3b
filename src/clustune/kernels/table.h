// Choices by a float32 table of squared distances, which the features check when they are close.
#pragma once

#include <cmath>
#include <vector>

#include "native/sums.h"

constexpr double ROUNDING = 6.1e-8;  // the most that one float32 is off, relatively

struct Rough {
  double value;
  double slack;  // the most that it is off
};

struct Table {
  Matrix<const float> squares;
  Matrix<const double> points;
  double tie;  // Within this, the library's rounding decides.
  Index ties = 0;

  // `plus - minus`, of sums of the table's numbers that were each rounded so many times.
  Rough difference(double plus, double minus, double roundings) const {
    return {plus - minus, roundings * ROUNDING * (plus + minus) + tie};
  }

  // Of two that tie, neither is less. `exact_gap` gives b - a from the features.
  template <class Gap>
  bool is_less(Rough a, Rough b, Gap exact_gap) {
    if (std::abs(a.value - b.value) > a.slack + b.slack) return a.value < b.value;
    const double gap = exact_gap();
    ties += std::abs(gap) <= tie;
    return gap > tie;
  }

  // `for_rows` calls its argument with each row and its weight.
  template <class ForRows>
  std::vector<double> centroid(ForRows for_rows) const {
    std::vector<double> mean(points.columns);
    double total = 0;
    for_rows([&](Index row, double weight) {
      for (Index f = 0; f < points.columns; f++) mean[f] += weight * points[row][f];
      total += weight;
    });
    for (double& value : mean) value /= total;
    return mean;
  }

  double exact(const double* a, const double* b) const {
    return squared_distance(a, b, points.columns);
  }
};
