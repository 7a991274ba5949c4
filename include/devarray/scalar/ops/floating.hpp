// Rounding single floating-point values, and working on their signs, exponents and last bits.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>

namespace devarray::detail::ops {

struct floor : ufunc<kind::real> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return x;
    else
      return std::floor(x);
  }
};

struct ceil : ufunc<kind::real> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return x;
    else
      return std::ceil(x);
  }
};

struct trunc : ufunc<kind::real> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return x;
    else
      return std::trunc(x);
  }
};

struct rint : ufunc<kind::complex, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return x;
    else if constexpr (complex_number<T>)
      return {std::rint(x.real()), std::rint(x.imag())};
    else
      return std::rint(x);
  }
};

/// `rint` that leaves integers as they are.
struct round : rint {
  static constexpr promotion promotes = promotion::none;
};

/// NumPy's method: scale by a power of ten, round to even, and scale back.
class round_to_decimals : public ufunc<kind::complex> {
 public:
  static constexpr bool widens_16_bits = false;

  DEVARRAY_FN explicit round_to_decimals(int decimals) : whole_(decimals < 0) {
    constexpr int enough_to_overflow = 309;
    for (int i = 0; i < enough_to_overflow && (i < decimals || -i > decimals); ++i) scale_ *= 10;
  }

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>) {
      using Wide = std::conditional_t<sizeof(T) == 8, T, std::int64_t>;
      return whole_ ? static_cast<T>(convert<Wide>((*this)(static_cast<double>(x)))) : x;
    } else if constexpr (complex_number<T>) {
      return {(*this)(x.real()), (*this)(x.imag())};
    } else {
      const auto scale = static_cast<T>(scale_);
      const compute_t<T> nearest = std::rint(convert<compute_t<T>>(whole_ ? x / scale : x * scale));
      const auto back = convert<compute_t<T>>(scale);
      return convert<T>(whole_ ? multiply{}(nearest, back) : nearest / back);
    }
  }

 private:
  double scale_ = 1;
  bool whole_;
};

struct fabs : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return std::fabs(x);
  }
};

struct copysign : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T size, T sign) const {
    return std::copysign(size, sign);
  }
};

struct heaviside : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x, T at_zero) const {
    return blend(x == 0, at_zero, blend(x < 0, T{0}, blend(x > 0, T{1}, x)));
  }
};

struct nextafter : ufunc<kind::real, promotion::to_inexact> {
  static constexpr bool widens_16_bits = false;

  template <class T>
  DEVARRAY_FN T operator()(T from, T to) const {
    if constexpr (is_16_bit_float<T>) {
      if (is_nan(from) || is_nan(to)) return from + to;
      if (from == to) return to;
      if (from == 0) return T::from_bits(to < 0 ? 0x8001 : 1);
      return T::from_bits(
          static_cast<std::uint16_t>(from.bits() + ((from < to) == (from > 0) ? 1 : -1)));
    } else {
      return std::nextafter(from, to);
    }
  }
};

struct ldexp : ufunc<kind::real, promotion::to_inexact> {
  template <class T, std::integral Exponent>
  DEVARRAY_FN T operator()(T x, Exponent exponent) const {
    const int far = is_negative(exponent) ? -(1 << 15) : 1 << 15;
    return std::ldexp(static_cast<compute_t<T>>(x),
                      fits<std::int16_t>(exponent) ? static_cast<int>(exponent) : far);
  }
};

struct nan_to_num : ufunc<kind::complex> {
  static constexpr bool widens_16_bits = false;

  double nan;
  std::optional<double> posinf;
  std::optional<double> neginf;

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>) {
      return x;
    } else if constexpr (complex_number<T>) {
      return {(*this)(x.real()), (*this)(x.imag())};
    } else {
      const T largest = std::numeric_limits<T>::max();
      const T high = posinf ? convert<T>(*posinf) : largest;
      const T low = neginf ? convert<T>(*neginf) : -largest;
      return where{}(is_nan(x), convert<T>(nan),
                     where{}(x > largest, high, where{}(x < -largest, low, x)));
    }
  }
};

}  // namespace devarray::detail::ops
