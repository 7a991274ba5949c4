// The functions of numpy.fft, SciPy's cosine transforms, and non-uniform FFTs.
#pragma once

#include <devarray/fft/cosine.hpp>
#include <devarray/fft/frequencies.hpp>
#include <devarray/fft/lengths.hpp>
#include <devarray/fft/nufft.hpp>
#include <devarray/fft/options.hpp>
#include <devarray/fft/plan_cache.hpp>
#include <devarray/fft/run.hpp>

namespace devarray::fft {

/// The discrete Fourier transform along one axis.
template <array_like X>
auto fft(const X& x, const options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::forward>("fft", x, how);
}
template <array_like X, detail::fft_length N>
auto fft(const X& x, N n, integer axis = -1) {
  return devarray::fft::fft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The inverse of `fft`.
template <array_like X>
auto ifft(const X& x, const options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::backward>("ifft", x, how);
}
template <array_like X, detail::fft_length N>
auto ifft(const X& x, N n, integer axis = -1) {
  return devarray::fft::ifft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The transform of a real signal of length n: its n/2 + 1 non-negative frequencies.
template <array_like X>
auto rfft(const X& x, const options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::from_real>("rfft", x, how);
}
template <array_like X, detail::fft_length N>
auto rfft(const X& x, N n, integer axis = -1) {
  return devarray::fft::rfft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The inverse of `rfft`. From m frequencies, `n` defaults to 2(m − 1).
template <array_like X>
auto irfft(const X& x, const options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::to_real>("irfft", x, how);
}
template <array_like X, detail::fft_length N>
auto irfft(const X& x, N n, integer axis = -1) {
  return devarray::fft::irfft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The real spectrum of a Hermitian signal, from its first half. `n` defaults as in `irfft`.
template <array_like X>
auto hfft(const X& x, const options& how = {}) {
  return detail::hermitian_transform<detail::fft_kind::to_real>("hfft", x, how);
}
template <array_like X, detail::fft_length N>
auto hfft(const X& x, N n, integer axis = -1) {
  return devarray::fft::hfft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The inverse of `hfft`.
template <array_like X>
auto ihfft(const X& x, const options& how = {}) {
  return detail::hermitian_transform<detail::fft_kind::from_real>("ihfft", x, how);
}
template <array_like X, detail::fft_length N>
auto ihfft(const X& x, N n, integer axis = -1) {
  return devarray::fft::ihfft(x, options{.n = detail::optional_length(n), .axis = axis});
}

/// The transform along two axes, by default the last two.
template <array_like X>
auto fft2(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::forward>("fft2", x, how, 2);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto fft2(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::fft2(x, nd_options{.s = s, .axes = axes});
}

/// The inverse of `fft2`.
template <array_like X>
auto ifft2(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::backward>("ifft2", x, how, 2);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto ifft2(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::ifft2(x, nd_options{.s = s, .axes = axes});
}

/// The transform of a real signal along two axes, of which the second is halved.
template <array_like X>
auto rfft2(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::from_real>("rfft2", x, how, 2);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto rfft2(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::rfft2(x, nd_options{.s = s, .axes = axes});
}

/// The inverse of `rfft2`.
template <array_like X>
auto irfft2(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::to_real>("irfft2", x, how, 2);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto irfft2(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::irfft2(x, nd_options{.s = s, .axes = axes});
}

/// The transform along any axes, by default all.
template <array_like X>
auto fftn(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::forward>("fftn", x, how);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto fftn(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::fftn(x, nd_options{.s = s, .axes = axes});
}

/// The inverse of `fftn`.
template <array_like X>
auto ifftn(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::backward>("ifftn", x, how);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto ifftn(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::ifftn(x, nd_options{.s = s, .axes = axes});
}

/// The transform of a real signal along any axes, of which the last listed is halved.
template <array_like X>
auto rfftn(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::from_real>("rfftn", x, how);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto rfftn(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::rfftn(x, nd_options{.s = s, .axes = axes});
}

/// The inverse of `rfftn`.
template <array_like X>
auto irfftn(const X& x, const nd_options& how = {}) {
  return detail::fourier_transform<detail::fft_kind::to_real>("irfftn", x, how);
}
template <array_like X, std::convertible_to<dims> Shape = detail::braced_axes>
auto irfftn(const X& x, const Shape& s, const dims& axes = {}) {
  return devarray::fft::irfftn(x, nd_options{.s = s, .axes = axes});
}

/// The discrete cosine transform along one axis, as in `scipy.fft`.
template <array_like X>
auto dct(const X& x, const dct_options& how = {}) {
  return detail::cosine_transform("dct", x, how, false);
}

/// The inverse of `dct` with the same options.
template <array_like X>
auto idct(const X& x, const dct_options& how = {}) {
  return detail::cosine_transform("idct", x, how, true);
}

/// The frequency of each bin of `fft`, for `n` samples that are `d` apart.
template <class T = double>
device_array<T> fftfreq(integer n, double d = 1) {
  return detail::bin_frequencies<T>("fftfreq", n, d, false);
}

/// The frequency of each bin of `rfft`, for `n` samples that are `d` apart.
template <class T = double>
device_array<T> rfftfreq(integer n, double d = 1) {
  return detail::bin_frequencies<T>("rfftfreq", n, d, true);
}

/// Moves the zero frequency to the middle of the axes, by default all.
template <array_like X>
auto fftshift(const X& x, const axis_list& axes = _) {
  return detail::swap_halves("fftshift", x, axes, false);
}

/// The inverse of `fftshift`, from which it differs at odd lengths.
template <array_like X>
auto ifftshift(const X& x, const axis_list& axes = _) {
  return detail::swap_halves("ifftshift", x, axes, true);
}

/// The smallest length from `target` up with no prime factor above 7.
inline int64_t next_fast_len(integer target, next_fast_len_options options = {}) {
  return detail::fast_fft_length(target, options.real);
}

/// Points, sorted once for any number of non-uniform transforms between them and `modes`.
///
/// Points are angles, with a period of 2π. The plan keeps its own copy, and threads may share it.
template <class Real, int Rank = 1>
class nufft_plan {
  static_assert(detail::one_of<Real, float, double> && (Rank == 1 || Rank == 2),
                "a nufft_plan is in float or double, and in 1 or 2 dimensions");

 public:
  /// Plans for the points `x` in one dimension.
  template <array_like X>
    requires(Rank == 1)
  nufft_plan(const X& x, const dims& modes, const nufft_options& how = {})
      : engine_(detail::nufft_argument<Real>(x), modes, how) {}

  /// Plans in two dimensions. `x` goes with the first axis of the modes, and `y` with the second.
  template <array_like X, array_like Y>
    requires(Rank == 2)
  nufft_plan(const X& x, const Y& y, const dims& modes, const nufft_options& how = {})
      : engine_(detail::nufft_argument<Real>(x), detail::nufft_argument<Real>(y), modes, how) {}

  /// Type 1: f[k] = Σ c[j] exp(+i k·x[j]). Axes of `c` before its last are a batch.
  template <array_like C>
  device_array<complex<Real>> nufft1(const C& c) const {
    return engine_.type_1(detail::nufft_argument<complex<Real>>(c));
  }

  /// Type 2: c[j] = Σ f[k] exp(−i k·x[j]). Axes of `f` before those of the modes are a batch.
  template <array_like F>
  device_array<complex<Real>> nufft2(const F& f) const {
    return engine_.type_2(detail::nufft_argument<complex<Real>>(f));
  }

 private:
  detail::nufft_engine<Real, Rank> engine_;
};

template <array_like X>
nufft_plan(const X&, const dims&, const nufft_options& = {})
    -> nufft_plan<detail::fft_real_t<X>, 1>;
template <array_like X, array_like Y>
nufft_plan(const X&, const Y&, const dims&, const nufft_options& = {})
    -> nufft_plan<detail::fft_real_t<X, Y>, 2>;

/// The type 1 NUFFT: from strengths `c` at the angles `x` to `modes` Fourier coefficients.
///
/// f[k] = Σ c[j] exp(+i k x[j]), for k from −(modes / 2) up.
template <array_like X, array_like C>
auto nufft1(const X& x, const C& c, const dims& modes, const nufft_options& how = {}) {
  return nufft_plan<detail::fft_real_t<X, C>, 1>(x, modes, how).nufft1(c);
}

/// The type 1 NUFFT in two dimensions: f[k, l] = Σ c[j] exp(+i (k x[j] + l y[j])).
template <array_like X, array_like Y, array_like C>
auto nufft1(const X& x, const Y& y, const C& c, const dims& modes, const nufft_options& how = {}) {
  return nufft_plan<detail::fft_real_t<X, Y, C>, 2>(x, y, modes, how).nufft1(c);
}

/// The type 2 NUFFT: from Fourier coefficients `f` to values at the angles `x`.
///
/// c[j] = Σ f[k] exp(−i k x[j]).
template <array_like X, array_like F>
auto nufft2(const X& x, const F& f, const nufft_options& how = {}) {
  const dims modes = detail::last_axes_as_modes(f.shape(), 1);
  return nufft_plan<detail::fft_real_t<X, F>, 1>(x, modes, how).nufft2(f);
}

/// The type 2 NUFFT in two dimensions: c[j] = Σ f[k, l] exp(−i (k x[j] + l y[j])).
template <array_like X, array_like Y, array_like F>
auto nufft2(const X& x, const Y& y, const F& f, const nufft_options& how = {}) {
  const dims modes = detail::last_axes_as_modes(f.shape(), 2);
  return nufft_plan<detail::fft_real_t<X, Y, F>, 2>(x, y, modes, how).nufft2(f);
}

/// Sets how later calls, on all threads, are planned.
inline void set_planning(planning effort) { detail::fft_plan_cache::instance().planning = effort; }

/// What the plan cache holds, how often it has served, and its limits.
inline plan_cache_state plan_cache_info() { return detail::fft_plan_cache::instance().state(); }

/// Drops every cached plan, on all devices.
inline void clear_plan_cache() { detail::fft_plan_cache::instance().clear(); }

/// Bounds the plan cache, dropping plans if need be. `{}` restores the defaults.
inline void set_plan_cache_limits(plan_cache_limits limits) {
  detail::fft_plan_cache::instance().set_limits(limits);
}

}  // namespace devarray::fft
