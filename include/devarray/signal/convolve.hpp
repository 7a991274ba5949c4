// Convolution and correlation: SciPy's in any number of dimensions, and NumPy's in one.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/reduce.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/rearranging.hpp>
#include <devarray/signal/direct_convolution.hpp>

namespace devarray::signal {

/// How to convolve. `automatic` takes the faster way, and keeps NaN and infinities as local as
/// `direct` does.
enum class convolve_method : std::uint8_t { automatic, direct, fft };

/// The options of `signal::convolve` and `signal::correlate`.
struct convolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the shape of the first input.
  convolve_method method = convolve_method::automatic;
};

/// The options of `fftconvolve`.
struct fftconvolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the shape of the first input.
  axis_list axes = _;                        ///< Along the others, the inputs broadcast.
};

}  // namespace devarray::signal

namespace devarray::detail {

/// The wanted part of the convolution, as a view of a circular one.
template <class T>
auto convolve_by_fft(const convolution_plan& plan, const device_view<const T>& a,
                     const device_view<const T>& b) {
  const fft::nd_options over{.s = plan.fft_lengths, .axes = plan.fft_axes};
  auto circular = [&] {
    if constexpr (complex_number<T>) {
      return fft::ifftn(fft::fftn(a, over) * fft::fftn(b, over), over);
    } else {
      return fft::irfftn(fft::rfftn(a, over) * fft::rfftn(b, over), over);
    }
  }();
  return rearranged(circular, [&](const layout& of) { return plan.wanted_part(of); });
}

struct energy_op {
  template <class T>
  DEVARRAY_FN double operator()(T value) const {
    const auto z = convert<complex<double>>(value);
    return (z.real() * z.real()) + (z.imag() * z.imag());
  }
};

/// False for NaN. Each energy counts as at least 1, which bounds each transform on its own too.
struct energies_below {
  double limit;

  DEVARRAY_FN bool operator()(double a, double b) const { return (a + 1) * (b + 1) < limit; }
};

template <class T>
struct from_fft_op {
  template <class From>
  DEVARRAY_FN T operator()(From value) const {
    if constexpr (std::integral<T>) {
      return static_cast<T>(convert<int64_t>(std::rint(value)));
    } else {
      return convert<T>(value);
    }
  }
};

/// The largest product of the inputs' norms that transforms can be trusted with. Their error is
/// under 13 log₂ n roundings of it (Percival, 2003), which for integers must stay below ½. Floating
/// values only must not overflow.
template <class T>
double trusted_norm(const convolution_plan& plan) {
  if constexpr (std::integral<T>) {
    return 0x1p42;
  } else {
    const auto points = static_cast<double>(product(plan.fft_lengths));
    return std::numeric_limits<real_t<compute_t<T>>>::max() / (points * points);
  }
}

template <class T>
device_array<T> convolve_planned(const convolution_plan& plan, const device_view<const T>& a,
                                 const device_view<const T>& b, signal::convolve_method method) {
  using enum signal::convolve_method;
  const bool by_fft = method == automatic
                          ? plan.prefers_fft(a.shape(), b.shape(), sizeof(real_t<product_sum_t<T>>),
                                             sizeof(fft_real_t<device_array<T>>), complex_number<T>)
                          : method == fft && !plan.fft_axes.empty();
  if (!by_fft) {
    auto result = empty<T>(plan.shape);
    convolve_directly(plan, a, b, result, nullptr);
    return result;
  }
  device_array<T> result = fuse(from_fft_op<T>{}, convolve_by_fft(plan, a, b));
  if (method == automatic || std::integral<T>) {
    // The device decides whether to sum directly after all, so the host does not wait.
    const double limit = trusted_norm<T>(plan);
    const auto is_right = fuse(energies_below{limit * limit}, devarray::sum(fuse(energy_op{}, a)),
                               devarray::sum(fuse(energy_op{}, b)))
                              .eval();
    convolve_directly(plan, a, b, result, read_pointer(is_right));
  }
  return result;
}

inline void require_samples(std::string_view name, const dims& a, const dims& b) {
  if (product(a) == 0 || product(b) == 0) {
    fail<value_error>(name, ": an input is empty: the shapes are ", a, " and ", b);
  }
}

template <class A, class B>
auto scipy_convolve(std::string_view name, const A& a, const B& b,
                    signal::convolve_options options) {
  using T = promote_t<value_type_t<A>, value_type_t<B>>;
  require_samples(name, a.shape(), b.shape());
  const convolution_plan plan(name, a.shape(), b.shape(), options.mode, all_axes(a.ndim()));
  if (options.mode == convolve_mode::valid)
    require_cover(name, a.shape(), b.shape(), all_axes(a.ndim()));
  return convolve_planned(plan, contiguous<T>(a), contiguous<T>(b), options.method);
}

/// NumPy's `same` has the length of the longer input. Where that is the second, its `correlate`
/// centres the result from the other end.
template <class A, class B>
auto numpy_convolve(std::string_view name, const A& a, const B& b, convolve_mode mode,
                    bool is_correlation) {
  using T = promote_t<value_type_t<A>, value_type_t<B>>;
  if (a.ndim() > 1 || b.ndim() > 1) {
    fail<shape_error>(name, ": shapes ", a.shape(), " and ", b.shape(),
                      " must have one axis; signal::", name, " takes more");
  }
  require_samples(name, a.shape(), b.shape());
  auto first = contiguous<T>(a).reshape({-1});
  auto second = contiguous<T>(b).reshape({-1});
  const bool swaps = first.size() < second.size();
  if (swaps) std::swap(first, second);
  convolution_plan plan(name, first.shape(), second.shape(), mode, {0});
  if (swaps && is_correlation && mode == convolve_mode::same && second.size() % 2 == 0) {
    plan = convolution_plan(name, first.shape(), second.shape(), convolve_mode::full, {0});
    plan.start = {second.size() / 2};
    plan.shape = first.shape();
  }
  return convolve_planned(plan, first, second, signal::convolve_method::automatic);
}

template <array_like X>
auto reversed_conjugate(const X& x) {
  if constexpr (complex_number<value_type_t<X>>) {
    return devarray::conj(flip(x));
  } else {
    return flip(x);
  }
}

}  // namespace devarray::detail

namespace devarray::signal {

/// The convolution of two arrays of the same rank. Exact for integers, by any method.
template <detail::array_like A, detail::array_like B>
auto convolve(const A& a, const B& b, convolve_options options = {}) {
  return detail::scipy_convolve("convolve", a, b, options);
}

/// The cross-correlation: the convolution with `b` reversed and conjugated.
template <detail::array_like A, detail::array_like B>
auto correlate(const A& a, const B& b, convolve_options options = {}) {
  return detail::scipy_convolve("correlate", a, detail::reversed_conjugate(b), options);
}

/// The convolution by FFT, along any axes. Integers give `double`.
template <detail::array_like A, detail::array_like B>
auto fftconvolve(const A& a, const B& b, const fftconvolve_options& options = {}) {
  using real = detail::fft_real_t<A, B>;
  constexpr bool is_complex = detail::complex_number<detail::value_type_t<A>> ||
                              detail::complex_number<detail::value_type_t<B>>;
  using T = std::conditional_t<is_complex, complex<real>, real>;
  if (a.ndim() == b.ndim() && (a.size() == 0 || b.size() == 0)) return device_array<T>();
  const dims axes = options.axes.resolve("fftconvolve", a.ndim());
  if (axes.empty() && a.ndim() > 0)
    detail::fail<value_error>("fftconvolve: the list of axes is empty");
  const detail::convolution_plan plan("fftconvolve", a.shape(), b.shape(), options.mode, axes);
  const auto first = detail::contiguous<T>(a);
  const auto second = detail::contiguous<T>(b);
  if (!plan.fft_axes.empty()) return detail::convolve_by_fft(plan, first, second).copy();
  return detail::rearranged(first * second,
                            [&](const detail::layout& of) { return plan.wanted_part(of); })
      .eval();
}

}  // namespace devarray::signal

namespace devarray::inline DEVARRAY_ABI {

/// The options of `convolve`.
struct convolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the length of the longer input.
};

/// The options of `correlate`.
struct correlate_options {
  convolve_mode mode = convolve_mode::valid;  ///< `same` gives the length of the longer input.
};

/// The convolution of two sequences, directly or by FFT, whichever is faster.
template <detail::array_like A, detail::array_like V>
auto convolve(const A& a, const V& v, convolve_options options = {}) {
  return detail::numpy_convolve("convolve", a, v, options.mode, false);
}

/// The cross-correlation of two sequences: the sums of `a[n + k] * conj(v[n])`.
template <detail::array_like A, detail::array_like V>
auto correlate(const A& a, const V& v, correlate_options options = {}) {
  return detail::numpy_convolve("correlate", a, detail::reversed_conjugate(v), options.mode, true);
}

}  // namespace devarray::inline DEVARRAY_ABI
