#include "native/export.h"

#include "kernels/blas.h"

namespace {

// On a little-endian machine, this reads alike as BLAS's 32-bit or 64-bit integer.
using Size = const Index*;
using Flag = const char*;
constexpr Index STRIDE = 1;

template <class Real>
using Gemm = void (*)(Flag, Flag, Size, Size, Size, const Real*, const Real*, Size, const Real*,
                      Size, const Real*, Real*, Size);

double (*ddot)(Size, const double*, Size, const double*, Size);
void (*dgemv)(Flag, Size, Size, const double*, const double*, Size, const double*, Size,
              const double*, double*, Size);
Gemm<double> dgemm;
Gemm<float> sgemm;

void use_blas(Capsule dot, Capsule gemv, Capsule gemm, Capsule single_gemm) {
  ddot = reinterpret_cast<decltype(ddot)>(dot.address);
  dgemv = reinterpret_cast<decltype(dgemv)>(gemv.address);
  dgemm = reinterpret_cast<Gemm<double>>(gemm.address);
  sgemm = reinterpret_cast<Gemm<float>>(single_gemm.address);
}
EXPORT(use_blas, use_blas);

// BLAS goes by columns, so it is asked for the transpose.
template <class Real>
void multiply(Gemm<Real> gemm, Matrix<const Real> a, Matrix<const Real> b, Real* out) {
  const Real one = 1, zero = 0;
  gemm("t", "n", &b.rows, &a.rows, &a.columns, &one, b.data, &b.columns, a.data, &a.columns, &zero,
       out, &b.rows);
}

}  // namespace

double dot(const double* a, const double* b, Index size) {
  return ddot(&size, a, &STRIDE, b, &STRIDE);
}

void products(Matrix<const double> rows, const double* x, double* out) {
  const double one = 1, zero = 0;
  dgemv("t", &rows.columns, &rows.rows, &one, rows.data, &rows.columns, x, &STRIDE, &zero, out,
        &STRIDE);
}

void products(Matrix<const double> a, Matrix<const double> b, double* out) {
  if (a.rows == 1 && b.rows == 1) {
    *out = dot(a.data, b.data, a.columns);
  } else if (b.rows == 1) {
    products(a, b.data, out);
  } else if (a.rows == 1) {
    products(b, a.data, out);
  } else {
    multiply(dgemm, a, b, out);
  }
}

void products(Matrix<const float> a, Matrix<const float> b, float* out) {
  multiply(sgemm, a, b, out);
}
