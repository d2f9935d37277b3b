// Products through BLAS. Where distances tie, its rounding decides scikit-learn's choice, and so
// the same calls give the same choice.
#pragma once

#include "native/arrays.h"

double dot(const double* a, const double* b, Index size);

// The product of each row with `x`.
void products(Matrix<const double> rows, const double* x, double* out);

// The product of each row of `a` with each of `b`, by the rows of `a`.
void products(Matrix<const double> a, Matrix<const double> b, double* out);
void products(Matrix<const float> a, Matrix<const float> b, float* out);
