// SciPy's discrete cosine transforms, each as one FFT between a step before and a step after.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/fft/run.hpp>

#include <cmath>
#include <numbers>

namespace devarray::detail {

/// exp(−i (first + k · step)).
template <class Real>
struct twiddle_op {
  double first;
  double step;

  DEVARRAY_FN complex<Real> operator()(int64_t k) const {
    const double angle = first + (static_cast<double>(k) * step);
    return {std::cos(angle), -std::sin(angle)};
  }
};

/// The steps of a DCT of length n. Each gives element k of one line of its result, from a line `x`
/// whose elements are `step` apart.
template <class Real>
struct cosine_steps {
  int type;
  int64_t n;
  int64_t step;
  Real scale;
  Real end_weight;  // √2 if orthogonalised, else 1.
  const complex<Real>* twiddles;

  /// Types 2 to 4 use Makhoul's order: the even elements, then the odd ones backwards.
  DEVARRAY_FN int64_t source_of(int64_t k) const { return 2 * k < n ? 2 * k : (2 * (n - k)) - 1; }
  DEVARRAY_FN int64_t place_of(int64_t k) const { return k % 2 == 0 ? k / 2 : n - 1 - (k / 2); }

  /// Types 1 and 2 go through a transform from real; type 1 of the signal and its mirror image.
  DEVARRAY_FN void before(const Real* x, int64_t k, Real& result) const {
    if (type == 2) {
      result = x[source_of(k) * step];
    } else {
      result = x[(k < n ? k : (2 * (n - 1)) - k) * step] * (k == 0 || k == n - 1 ? end_weight : 1);
    }
  }

  /// Type 3 undoes type 2's steps, to real. Type 4 is a complex transform, with a half-bin shift.
  DEVARRAY_FN void before(const Real* x, int64_t k, complex<Real>& result) const {
    const complex<Real> twiddle = twiddles[k];
    if (type == 4) {
      result = twiddle * (2 * k < n ? x[source_of(k) * step] : -x[source_of(k) * step]);
    } else if (k == 0) {
      result = x[0] * end_weight;
    } else {
      result = complex<Real>(twiddle.real(), -twiddle.imag()) *
               complex<Real>(x[k * step], -x[(n - k) * step]);
    }
  }

  DEVARRAY_FN void after(const Real* x, int64_t k, Real& result) const {
    result = scale * x[place_of(k) * step];
  }

  DEVARRAY_FN void after(const complex<Real>* x, int64_t k, Real& result) const {
    if (type == 1) {
      result = scale * x[k * step].real() / (k == 0 || k == n - 1 ? end_weight : 1);
    } else if (type == 4) {
      result = 2 * scale * (twiddles[n + k] * x[k * step]).real();
    } else if (2 * k <= n) {
      result = 2 * scale * (twiddles[k] * x[k * step]).real() / (k == 0 ? end_weight : 1);
    } else {
      result = -2 * scale * (twiddles[n - k] * x[(n - k) * step]).imag();
    }
  }
};

/// One of those steps over arrays of shape (lines, length, step).
template <bool IsBefore, class From, class To>
struct cosine_pass {
  cosine_steps<real_t<From>> steps;
  const From* from;
  int64_t from_length;
  To* to;
  int64_t to_length;

  DEVARRAY_FN void operator()(int64_t line, int64_t position) const {
    const int64_t k = steps.step == 1 ? position : position / steps.step;
    const From* const x = from + (((line * from_length) - k) * steps.step) + position;
    To& result = to[(line * to_length * steps.step) + position];
    if constexpr (IsBefore) {
      steps.before(x, k, result);
    } else {
      steps.after(x, k, result);
    }
  }
};

template <class In, class Out, class Real>
void run_cosine(const cosine_steps<Real>& steps, fft_kind kind, int64_t lines, const Real* input,
                Real* output) {
  const int64_t n = steps.n;
  const fft_job job{kind, {lines, steps.type == 1 ? 2 * (n - 1) : n, steps.step}, {1}};
  auto prepared = empty<In>(job.input_shape());
  fft_for_each<int64_t, int64_t>(
      {lines, prepared.shape(1) * steps.step},
      cosine_pass<true, Real, In>{steps, input, n, prepared.data(), prepared.shape(1)});
  const auto done = transformed_in_place<Out>(job, std::move(prepared));
  fft_for_each<int64_t, int64_t>(
      {lines, n * steps.step},
      cosine_pass<false, Out, Real>{steps, done.data(), done.shape(1), output, n});
}

/// Types 2 and 3 need n/2 + 1 factors. Type 4 needs n before its FFT, and another n after it.
template <class Real>
device_array<complex<Real>> cosine_twiddles(int type, int64_t n) {
  const double quarter = std::numbers::pi / 2 / static_cast<double>(n);
  if (type == 1) return {};
  if (type != 4) return fuse(twiddle_op<Real>{0, quarter}, flat_indices({(n / 2) + 1}));
  auto rows = empty<complex<Real>>({2, n});
  rows(0) = fuse(twiddle_op<Real>{0, 2 * quarter}, flat_indices({n}));
  rows(1) = fuse(twiddle_op<Real>{quarter / 2, quarter}, flat_indices({n}));
  return rows;
}

/// The parts of a complex number are transformed apart, as one more axis.
template <class T>
device_array<T> cosine_of_packed(int type, const device_view<const T>& x, int axis, double scale,
                                 bool is_orthogonal) {
  using real = real_t<T>;
  auto result = empty<T>(x.shape());
  if (result.size() == 0) return result;
  const int64_t n = x.shape(axis);
  const int64_t inner = result.strides()[axis];
  const int64_t lines = x.size() / (n * inner);
  const auto twiddles = cosine_twiddles<real>(type, n);
  const cosine_steps<real> steps{type,
                                 n,
                                 complex_number<T> ? 2 * inner : inner,
                                 static_cast<real>(scale),
                                 is_orthogonal ? std::numbers::sqrt2_v<real> : 1,
                                 twiddles.data()};
  const auto* const input = reinterpret_cast<const real*>(read_pointer(x));
  auto* const output = reinterpret_cast<real*>(result.data());
  if (type <= 2) {
    run_cosine<real, complex<real>>(steps, fft_kind::from_real, lines, input, output);
  } else if (type == 3) {
    run_cosine<complex<real>, real>(steps, fft_kind::to_real, lines, input, output);
  } else {
    run_cosine<complex<real>, complex<real>>(steps, fft_kind::forward, lines, input, output);
  }
  return result;
}

template <array_like X>
auto cosine_transform(std::string_view name, const X& x, const fft::dct_options& options,
                      bool is_inverse) {
  using real = fft_real_t<X>;
  using T = std::conditional_t<complex_number<value_type_t<X>>, complex<real>, real>;
  if (options.type < 1 || options.type > 4) {
    fail<value_error>(name, ": the type must be 1, 2, 3 or 4, not ", options.type.value);
  }
  auto type = static_cast<int>(options.type);
  if (is_inverse && (type == 2 || type == 3)) type = 5 - type;
  const fft_job job =
      make_fft_job(name, fft_kind::forward, x.shape(), fft::options{options.n, options.axis});
  const auto axis = static_cast<int>(job.axes[0]);
  const int64_t period = 2 * (job.shape[axis] - (type == 1 ? 1 : 0));
  if (period == 0) fail<value_error>(name, ": type 1 needs at least 2 points, not 1");

  device_view<const T> packed;
  if constexpr (stored<X> && std::is_same_v<value_type_t<X>, T>) packed = readable(x);
  if (packed.shape() != job.shape || !packed.is_contiguous()) {
    const region buffer = allocate_region(job.shape, sizeof(T));
    fill_padded(buffer, {.shape = x.shape(), .source = &x, .store = store_scaled_array<T, X>}, 1,
                false);
    packed = view_of<const T>(buffer);
  }
  return cosine_of_packed(type, packed, axis,
                          fft_scale(options.norm, is_inverse, static_cast<double>(period)),
                          options.orthogonalize.value_or(options.norm == fft::norm::ortho));
}

}  // namespace devarray::detail
