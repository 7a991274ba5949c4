// Convolution and correlation: SciPy's in any number of dimensions, and NumPy's in one.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/scalar/option_value.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/rearranging.hpp>
#include <devarray/signal/direct_convolution.hpp>
#include <devarray/signal/fft_convolution.hpp>
#include <devarray/signal/lines.hpp>

namespace devarray::detail {

struct energy_op {
  template <class T>
  DEVARRAY_FN double operator()(T value) const {
    const auto z = convert<complex<double>>(value);
    return (z.real() * z.real()) + (z.imag() * z.imag());
  }
};

/// False for NaN. Adding 1 to each energy means that a tiny one cannot hide a huge one.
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
                                 const device_view<const T>& b, signal::convolve_options options) {
  using enum signal::convolve_method;
  const signal::convolve_method method = options.method;
  bool by_fft = method == fft && !plan.fft_axes.empty();
  // Integers are exact either way, so only speed matters for them.
  if (method == automatic &&
      (std::integral<T> || scipy_takes_fft(a.shape(), b.shape(), options.mode))) {
    by_fft = plan.prefers_fft(a.shape(), b.shape(), sizeof(real_t<product_sum_t<T>>),
                              sizeof(fft_real_t<device_array<T>>), complex_number<T>);
  }
  if (!by_fft) return convolved_directly(plan, a, b);
  using computed = std::conditional_t<complex_number<T>, T, fft_real_t<device_array<T>>>;
  device_array<T> result;
  auto transformed = convolve_by_fft(plan, contiguous<computed>(a), contiguous<computed>(b));
  if constexpr (std::same_as<computed, T>) {
    result = std::move(transformed);
  } else {
    result = fuse(from_fft_op<T>{}, transformed);
  }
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

template <class A, class B>
auto scipy_convolve(std::string_view name, const A& a, const B& b,
                    signal::convolve_options options) {
  using T = promote_t<value_type_t<A>, value_type_t<B>>;
  const convolution_plan plan = plan_scipy_convolution(name, a.shape(), b.shape(), options.mode);
  return convolve_planned(plan, contiguous<T>(a), contiguous<T>(b), options);
}

template <class A, class B>
auto numpy_convolve(std::string_view name, const A& a, const B& b, convolve_mode mode,
                    bool is_correlation) {
  using T = promote_t<value_type_t<A>, value_type_t<B>>;
  const convolution_plan plan =
      plan_numpy_convolution(name, a.shape(), b.shape(), mode, is_correlation);
  return convolved_directly(plan, contiguous<T>(a).reshape({-1}), contiguous<T>(b).reshape({-1}));
}

template <class A, class B>
auto fft_convolve(std::string_view name, const A& a, const B& b,
                  const signal::fftconvolve_options& options) {
  using real = fft_real_t<A, B>;
  constexpr bool is_complex = complex_number<value_type_t<A>> || complex_number<value_type_t<B>>;
  using T = std::conditional_t<is_complex, complex<real>, real>;
  if (a.ndim() == b.ndim() && (a.size() == 0 || b.size() == 0)) return device_array<T>();
  const dims axes = options.axes.resolve(name, a.ndim());
  if (axes.empty() && a.ndim() > 0) fail<value_error>(name, ": the list of axes is empty");
  const convolution_plan plan(name, a.shape(), b.shape(), options.mode, axes);
  const auto first = contiguous<T>(a);
  const auto second = contiguous<T>(b);
  if (!plan.fft_axes.empty()) return convolve_by_fft(plan, first, second);
  return rearranged(first * second, [&](const layout& of) { return plan.wanted_part(of); }).eval();
}

template <class T>
device_array<T> convolved_image(device_view<const T> image, const device_view<const T>& kernel,
                                const signal::convolve2d_options& options) {
  if (image.ndim() != 2 || kernel.ndim() != 2)
    fail<shape_error>("convolve2d: shapes ", image.shape(), " and ", kernel.shape(),
                      " must have two axes");
  convolution_plan plan =
      plan_scipy_convolution("convolve2d", image.shape(), kernel.shape(), options.mode);
  const bool is_filled = options.boundary == signal::boundary2d::fill;
  if (is_filled && !suits<T>(options.fillvalue.value))
    fail<value_error>("convolve2d: fillvalue, ", options.fillvalue.value, ", does not fit ",
                      dtype_name<T>());
  if (options.mode != convolve_mode::valid && (!is_filled || options.fillvalue != 0)) {
    const signal::padtype mode = is_filled ? signal::padtype::constant
                                 : options.boundary == signal::boundary2d::wrap
                                     ? signal::padtype::wrap
                                     : signal::padtype::symmetric;
    for (int axis = 0; axis < 2; ++axis) {
      const line_shape lines("convolve2d", image.shape(), axis);
      const int64_t reach = kernel.shape(axis) - 1;
      const int64_t before = reach - plan.start[axis];
      const int64_t length = plan.shape[axis] + reach;
      image = device_view<const T>(extended(lines.fold<T>(image), before,
                                            length - before - lines.length, mode,
                                            convert<T>(options.fillvalue.value))
                                       .reshape(lines.unfolded(length)));
      plan.start[axis] = reach;
    }
  }
  return convolved_directly(plan, image, kernel);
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
