// The kernels that run beside the library's transforms: scaled copies, and making a spectrum
// Hermitian.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/backend/for_each.hpp>
#include <devarray/fft/passes.hpp>

#include <algorithm>
#include <utility>

namespace devarray::detail {

/// `for_each` for a function object that holds its own pointers, with no arguments to check.
template <class... Index, class Function>
void fft_for_each(const dims& shape, const Function& function) {
  if (product(shape) == 0) return;
  backend::for_each<Index...>(shape, function);
  count_launch();
}

/// Converts, scales and perhaps conjugates. Any copy on the way does this at no extra cost.
template <class T>
struct fft_scale_op {
  real_t<T> real_factor;
  real_t<T> imag_factor;

  template <class From>
  DEVARRAY_FN T operator()(From given) const {
    const T value = convert<T>(given);
    if constexpr (complex_number<T>) {
      return {value.real() * real_factor, value.imag() * imag_factor};
    } else {
      return value * real_factor;
    }
  }
};

/// The change of layout that keeps the leading part.
struct leading_part {
  const dims& shape;

  layout operator()(const layout& of) const { return cut_to(of, shape); }
};

template <class T, class Formula>
void store_scaled(const region& target, lazy<Formula>&& value, double scale, bool conjugates) {
  const auto factor = static_cast<real_t<T>>(scale);
  store(target,
        apply_lazily(fft_scale_op<T>{factor, conjugates ? -factor : factor}, std::move(value)));
}

/// An `fft_store` whose source is a region of `T`.
template <class T>
void store_scaled_region(const void* source, const region& target, double scale, bool conjugates) {
  const region& from = *static_cast<const region*>(source);
  store_scaled<T>(target, lazy_input<T>(from.with(cut_to(from.elements, target.shape()))), scale,
                  conjugates);
}

/// An `fft_store` whose source is an `X`: any array, view or expression.
template <class T, class X>
void store_scaled_array(const void* source, const region& target, double scale, bool conjugates) {
  auto value = to_lazy(*static_cast<const X*>(source));
  if (value.shape != target.shape())
    rearrange(value.operands, value.shape, leading_part{target.shape()});
  store_scaled<T>(target, std::move(value), scale, conjugates);
}

/// A half spectrum holds both X[k] and X[−k] in its planes at zero and Nyquist frequency. cuFFT's
/// result is undefined unless they are conjugate. Averaging each pair gives NumPy's result, which
/// drops the imaginary parts there after transforming the other axes.
template <class Real>
struct average_mirrored_bins {
  complex<Real>* spectrum;
  int64_t nyquist_offset;
  int rank;
  int64_t extents[max_rank];
  int64_t strides[max_rank];
  unsigned transformed;  // A bit for each axis.

  DEVARRAY_FN void operator()(int64_t plane, int64_t position) const {
    int64_t here = plane * nyquist_offset;
    int64_t opposite = here;
    for (int axis = rank - 1; axis >= 0; position /= extents[axis--]) {
      const int64_t k = position % extents[axis];
      const bool is_mirrored = k > 0 && ((transformed >> axis) & 1U) != 0;
      here += k * strides[axis];
      opposite += (is_mirrored ? extents[axis] - k : k) * strides[axis];
    }
    if (here == opposite) spectrum[here].imag(0);
    if (here >= opposite) return;
    const complex<Real> a = spectrum[here] / 2;
    const complex<Real> b = spectrum[opposite] / 2;
    spectrum[here] = {a.real() + b.real(), a.imag() - b.imag()};
    spectrum[opposite] = {a.real() + b.real(), b.imag() - a.imag()};
  }
};

template <class Real>
void make_hermitian(const fft_job& pass, const region& spectrum) {
  const int64_t halved = pass.axes.back();
  const int64_t length = pass.shape[halved];
  const dims& strides = spectrum.elements.strides;
  dims plane = pass.shape;
  plane[halved] = 1;
  average_mirrored_bins<Real> op{reinterpret_cast<complex<Real>*>(spectrum.order_write()),
                                 length / 2 * strides[halved],
                                 plane.rank(),
                                 {},
                                 {},
                                 0};
  std::copy(plane.begin(), plane.end(), op.extents);
  std::copy(strides.begin(), strides.end(), op.strides);
  for (const int64_t axis : pass.axes) op.transformed |= 1U << axis;
  fft_for_each<int64_t, int64_t>({length % 2 == 0 ? 2 : 1, product(plane)}, op);
}

}  // namespace devarray::detail
