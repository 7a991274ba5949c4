// The NUFFT's spreading kernel, exp(β √(1 − z²)), and its Fourier transform, as polynomials.
#pragma once

#include <devarray/core/dims.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <type_traits>

namespace devarray::detail {

inline constexpr int widest_nufft_kernel = 14;

/// The kernel that spans `width` cells, at a distance in cells from its middle.
inline double nufft_kernel_at(int width, double distance) {
  const double z = 2 * distance / width;
  return std::exp(2.3 * width * (std::sqrt(1 - (z * z)) - 1));
}

/// Each cell of width gives about one digit, after the first two. There are only a few widths,
/// because each has kernels of its own.
inline int nufft_width(double tolerance) {
  if (tolerance >= 1e-2) return 4;
  if (tolerance >= 1e-4) return 6;
  if (tolerance >= 1e-6) return 8;
  return tolerance >= 1e-9 ? 12 : widest_nufft_kernel;
}

/// Calls `use` with a width as a compile-time constant.
template <class Real, class Use>
void with_nufft_width(int width, const Use& use) {
  if (width == 4) use(std::integral_constant<int, 4>{});
  if (width == 6) use(std::integral_constant<int, 6>{});
  if (width == 8) use(std::integral_constant<int, 8>{});
  if constexpr (std::is_same_v<Real, double>) {
    if (width == 12) use(std::integral_constant<int, 12>{});
    if (width == widest_nufft_kernel) use(std::integral_constant<int, widest_nufft_kernel>{});
  }
}

using nufft_polynomial = std::array<double, widest_nufft_kernel + 2>;  // From the constant term up.

/// The polynomial in t, from −1 to 1, through the kernel at Chebyshev's nodes within one cell.
inline nufft_polynomial fit_nufft_kernel(int width, int cell, std::size_t terms) {
  nufft_polynomial nodes{};
  nufft_polynomial result{};
  for (std::size_t i = 0; i < terms; ++i) {
    nodes[i] =
        std::cos(std::numbers::pi * (static_cast<double>(i) + 0.5) / static_cast<double>(terms));
    result[i] = nufft_kernel_at(width, cell + ((1 - nodes[i] - width) / 2));
  }
  // Newton's divided differences, then multiplied out.
  for (std::size_t order = 1; order < terms; ++order) {
    for (std::size_t i = terms - 1; i >= order; --i) {
      result[i] = (result[i] - result[i - 1]) / (nodes[i] - nodes[i - order]);
    }
  }
  for (std::size_t node = terms - 1; node-- > 0;) {
    for (std::size_t i = node; i + 1 < terms; ++i) result[i] -= nodes[node] * result[i + 1];
  }
  return result;
}

/// The kernel's weights on the `Width` cells around a point. There is a polynomial for each cell,
/// and all take the same argument, so they are evaluated side by side.
template <class Real, int Width>
class nufft_kernel {
 public:
  static const nufft_kernel& instance() {
    static const nufft_kernel fitted;
    return fitted;
  }

  /// `fraction`, from 0 to 1, is how far the point is past the cell numbered `Width / 2 − 1`.
  DEVARRAY_FN void evaluate(Real fraction, Real (&weights)[Width]) const {
    const Real t = (2 * fraction) - 1;
    const Real square = t * t;
    // The kernel is symmetric: a cell and its mirror image differ in the sign of the odd terms.
    Real even[half] = {};
    Real odd[half] = {};
    for (int power = terms - 2; power >= 0; power -= 2) {
      for (int cell = 0; cell < half; ++cell) {
        even[cell] = (even[cell] * square) + coefficients_[power][cell];
        odd[cell] = (odd[cell] * square) + coefficients_[power + 1][cell];
      }
    }
    for (int cell = 0; cell < half; ++cell) {
      weights[cell] = even[cell] + (t * odd[cell]);
      weights[Width - 1 - cell] = even[cell] - (t * odd[cell]);
    }
  }

 private:
  static constexpr int half = Width / 2;
  static constexpr int terms = Width + 2;

  nufft_kernel() {
    for (int cell = 0; cell < half; ++cell) {
      const nufft_polynomial fit = fit_nufft_kernel(Width, cell, terms);
      for (std::size_t power = 0; power < terms; ++power) {
        coefficients_[power][cell] = static_cast<Real>(fit[power]);
      }
    }
  }

  Real coefficients_[terms][half] = {};
};

/// The reciprocal of the kernel's Fourier transform at a mode, which undoes the spreading. Up to a
/// quarter of a cycle per cell, Taylor's series of the transform converges quickly.
template <class Real>
class nufft_correction {
 public:
  nufft_correction(int width, int64_t cells)
      : step_(2 * std::numbers::pi / static_cast<double>(cells)) {
    // The kernel all but vanishes at its ends, which makes the midpoint rule converge fast.
    constexpr int nodes_per_cell = 8;
    for (int node = 0; node < nodes_per_cell * width / 2; ++node) {
      const double distance = (node + 0.5) / nodes_per_cell;
      double term = 2 * nufft_kernel_at(width, distance) / nodes_per_cell;
      for (int k = 0; k < terms; ++k) {
        series_[k] += term;
        term *= -distance * distance / (((2 * k) + 1) * ((2 * k) + 2));
      }
    }
  }

  DEVARRAY_FN Real operator()(int64_t mode) const {
    const double angle = static_cast<double>(mode) * step_;
    double sum = 0;
    for (int k = terms - 1; k >= 0; --k) sum = (sum * (angle * angle)) + series_[k];
    return static_cast<Real>(1 / sum);
  }

 private:
  static constexpr int terms = 22;

  double step_;
  double series_[terms] = {};
};

}  // namespace devarray::detail
