// Rounding single floating-point values, and working on their signs, exponents and last bits.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/exact.hpp>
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

/// Rounds to a multiple of a power of ten, halves to even. Integers stay integers throughout.
/// Floating values take NumPy's method: scale, round, and scale back.
class round_to_decimals : public ufunc<kind::complex> {
 public:
  static constexpr bool widens_16_bits = false;

  DEVARRAY_FN explicit round_to_decimals(int decimals) : is_coarse_(decimals < 0) {
    constexpr int most = std::numeric_limits<double>::max_exponent10;
    for (int i = 0; i < 2 * most && (i < decimals || -i > decimals); ++i) {
      (i < most ? scale_ : further_scale_) *= 10;
    }
  }

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>) {
      return is_coarse_ ? nearest_multiple(x) : x;
    } else if constexpr (complex_number<T>) {
      return {(*this)(x.real()), (*this)(x.imag())};
    } else {
      if constexpr (!is_16_bit_float<T>) {
        if (scale_ < std::numeric_limits<T>::max() && further_scale_ == 1) {
          return by_scaling(x, static_cast<T>(scale_), T{1});
        }
      }
      return convert<T>(by_scaling(convert<double>(x), scale_, further_scale_));
    }
  }

 private:
  template <class T>
  DEVARRAY_FN T nearest_multiple(T x) const {
    if (scale_ > 1e19) return T{0};
    const auto unit = static_cast<std::uint64_t>(scale_);
    const auto bits = static_cast<std::uint64_t>(x);
    const std::uint64_t size = is_negative(x) ? -bits : bits;
    const std::uint64_t rest = size % unit;
    const bool goes_up = rest > unit / 2 || (rest == unit / 2 && size / unit % 2 == 1);
    const std::uint64_t rounded = size - rest + (goes_up ? unit : 0);
    return static_cast<T>(is_negative(x) ? -rounded : rounded);
  }

  /// A value that has no digits where the rounding happens stays as it is.
  template <class Real>
  DEVARRAY_FN Real by_scaling(Real x, Real scale, Real further) const {
    constexpr Real all_whole = 2 / std::numeric_limits<Real>::epsilon();
    const Real scaled = is_coarse_ ? x / scale / further : x * scale * further;
    const Real nearest = std::rint(scaled);
    const Real back = is_coarse_ ? multiply{}(nearest * scale, further) : nearest / scale / further;
    return blend(std::fabs(scaled) < all_whole, back, x);
  }

  double scale_ = 1;
  double further_scale_ = 1;  // The part of the power of ten that `scale_` cannot hold.
  bool is_coarse_;            // Whether the multiple is of 10 or more.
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
      const bool grows = (from < to) == (from > 0);
      const T beside = from_bits<T>(to_bits(from) + (grows ? 1 : ~bits_t<T>{0}));
      const T least = std::copysign(std::numeric_limits<T>::denorm_min(), to);
      const T moved = blend(from == to, to, blend(from == 0, least, beside));
      return blend(all_hold(!is_nan(from), !is_nan(to)), moved, from + to);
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
