// Which part of a full convolution is wanted, and which way to it is faster.
#pragma once

#include <devarray/backend/convolution_costs.hpp>
#include <devarray/core/layout.hpp>
#include <devarray/fft/lengths.hpp>
#include <devarray/signal/options.hpp>

#include <algorithm>
#include <cmath>

namespace devarray::detail {

inline void require_cover(std::string_view name, const dims& a, const dims& b, const dims& axes) {
  const auto covers = [&](const dims& large, const dims& small) {
    return std::all_of(axes.begin(), axes.end(),
                       [&](int64_t axis) { return large[axis] >= small[axis]; });
  };
  if (!covers(a, b) && !covers(b, a)) {
    fail<shape_error>(name, ": for the valid mode, one of the shapes ", a, " and ", b,
                      " must cover the other");
  }
}

/// The result is the box of `shape` that begins at `start` in the full convolution.
struct convolution_plan {
  dims start;
  dims shape;
  dims fft_axes;  ///< Where neither input has length 1. Along the rest, they broadcast.
  dims fft_lengths;

  /// For a direct sum.
  convolution_plan(const dims& first, const dims& extents) : start(first), shape(extents) {}

  /// SciPy's modes, for inputs that are not empty.
  [[gnu::noinline]] convolution_plan(std::string_view name, const dims& a, const dims& b,
                                     convolve_mode mode, const dims& axes) {
    if (a.rank() != b.rank())
      fail<shape_error>(name, ": shapes ", a, " and ", b, " differ in rank");
    for (int axis = 0; axis < a.rank(); ++axis) {
      const int64_t shorter = std::min(a[axis], b[axis]);
      const int64_t longer = std::max(a[axis], b[axis]);
      const bool is_summed = shorter > 1 && std::find(axes.begin(), axes.end(), axis) != axes.end();
      if (!is_summed && shorter != 1 && shorter != longer) {
        fail<shape_error>(name, ": shapes ", a, " and ", b, " do not broadcast along axis ", axis);
      }
      const int64_t full = is_summed ? longer + shorter - 1 : longer;
      const int64_t valid = is_summed ? longer - shorter + 1 : longer;
      shape.push_back(mode == convolve_mode::full   ? full
                      : mode == convolve_mode::same ? a[axis]
                                                    : valid);
      start.push_back((full - shape.back()) / 2);
      if (!is_summed) continue;
      fft_axes.push_back(axis);
      // The transform may be shorter than `full`, since what wraps round lands before `start`.
      // An even length suits real transforms.
      fft_lengths.push_back(2 * fast_fft_length(ceil_div(full - start.back(), 2), true));
    }
    if (mode == convolve_mode::valid) require_cover(name, a, b, fft_axes);
  }

  /// Where a short input slides along a long one, transforms of a few times its length are faster.
  struct blocks {
    int index = -1;  ///< In `fft_axes`, or −1 for one transform of everything.
    int64_t length = 0;
  };

  blocks choose_blocks(const dims& a, const dims& b) const {
    blocks best;
    int64_t most = 4;
    for (int k = 0; k < fft_axes.rank() && a.rank() < max_rank; ++k) {
      const int64_t taps = std::min(a[fft_axes[k]], b[fft_axes[k]]);
      int64_t length = 256;
      while (length < (taps > 1024 ? 3 : 6) * taps) length *= 2;
      if (fft_lengths[k] / length < most) continue;
      most = fft_lengths[k] / length;
      best = {k, length};
    }
    return best;
  }

  layout wanted_part(layout full) const {
    for (int axis = 0; axis < full.rank(); ++axis) full.offset += start[axis] * full.strides[axis];
    full.shape = shape;
    return full;
  }

  /// `sum_size` and `fft_size` are the bytes of the real numbers that each method computes in.
  bool prefers_fft(const dims& a, const dims& b, int sum_size, int fft_size,
                   bool is_complex) const {
    if (fft_axes.empty()) return false;
    double outputs = 1;
    double taps = 1;
    dims padded = shape;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      outputs *= static_cast<double>(shape[axis]);
      taps *= static_cast<double>(std::min(a[axis], b[axis]));
    }
    for (int k = 0; k < fft_axes.rank(); ++k) padded[fft_axes[k]] = fft_lengths[k];
    double points = 1;
    for (const int64_t length : padded) points *= static_cast<double>(length);

    using costs = backend::convolution_costs;
    const double rows = outputs / static_cast<double>(shape.back());
    const double products =
        std::min(outputs * taps, static_cast<double>(product(a)) * static_cast<double>(product(b)));
    const double direct = std::max(products * costs::product_byte * sum_size * (is_complex ? 4 : 1),
                                   taps * std::max(costs::serial_tap, rows * costs::row_tap));
    auto each = static_cast<double>(product(fft_lengths));
    if (const blocks cut = choose_blocks(a, b); cut.index >= 0)
      each *= static_cast<double>(cut.length) / static_cast<double>(fft_lengths[cut.index]);
    const double fft_byte = each > costs::cached_points ? costs::large_fft_byte : costs::fft_byte;
    return costs::fft_setup +
               (points * std::log2(each) * fft_byte * fft_size * (is_complex ? 2 : 1)) <
           direct;
  }
};

/// Whether SciPy's `choose_conv_method` takes the FFT. It compares two estimates in seconds, with
/// these rates. Elsewhere its users get exact zeros and signs, and so must ours.
inline bool scipy_takes_fft(const dims& a, const dims& b, convolve_mode mode) {
  struct rates {
    double fft;
    double product;
    double offset;
  };
  // In the order of `convolve_mode`.
  constexpr rates for_one_axis[] = {{1.7649070e-9, 2.1414831e-10, -1e-3},
                                    {3.2646654e-9, 2.8478277e-10, -1e-3},
                                    {1.89095737e-9, 2.1364985e-10, -1e-3}};
  constexpr rates for_more_axes[] = {{1.99817e-9, 1.66174e-8, -1e-4},
                                     {2.04735e-9, 1.55367e-8, -1e-4},
                                     {1.85927e-9, 2.11242e-8, -1e-4}};
  rates rate = (a.rank() == 1 ? for_one_axis : for_more_axes)[static_cast<int>(mode)];

  double full = 1;
  double valid = 1;
  for (int axis = 0; axis < a.rank(); ++axis) {
    full *= static_cast<double>(a[axis] + b[axis] - 1);
    valid *= static_cast<double>(std::abs(a[axis] - b[axis]) + 1);
  }
  const auto n = static_cast<double>(product(a));
  const auto m = static_cast<double>(product(b));
  double products = n * m;
  if (mode == convolve_mode::valid) {
    products = std::min(n, m) * valid;
  } else if (a.rank() > 1) {
    if (mode == convolve_mode::full) products = std::min(n, m) * full;
  } else if (mode == convolve_mode::same && m > n) {
    rate = {3.21635404e-9, 1.1773253e-8, -1e-5};
  } else if (mode == convolve_mode::same) {
    products -= std::floor(m / 2) * std::ceil(m / 2);
  }
  return rate.fft * 3 * full * std::log(full) < (rate.product * products) + rate.offset;
}

inline void require_samples(std::string_view name, const dims& a, const dims& b) {
  if (product(a) == 0 || product(b) == 0) {
    fail<value_error>(name, ": an input is empty: the shapes are ", a, " and ", b);
  }
}

inline convolution_plan plan_scipy_convolution(std::string_view name, const dims& a, const dims& b,
                                               convolve_mode mode) {
  require_samples(name, a, b);
  const convolution_plan plan(name, a, b, mode, all_axes(a.rank()));
  if (mode == convolve_mode::valid) require_cover(name, a, b, all_axes(a.rank()));
  return plan;
}

/// NumPy's `same` has the length of the longer input. Where that is the second, its `correlate`
/// centres the result from the other end.
inline convolution_plan plan_numpy_convolution(std::string_view name, const dims& a, const dims& b,
                                               convolve_mode mode, bool is_correlation) {
  if (a.rank() > 1 || b.rank() > 1) {
    fail<shape_error>(name, ": shapes ", a, " and ", b, " must have one axis; signal::", name,
                      " takes more");
  }
  require_samples(name, a, b);
  const int64_t shorter = std::min(product(a), product(b));
  convolution_plan plan(name, {std::max(product(a), product(b))}, {shorter}, mode, {0});
  if (product(a) < product(b) && is_correlation && mode == convolve_mode::same)
    plan.start = {shorter / 2};
  return plan;
}

}  // namespace devarray::detail
