// The type that arithmetic on an image is done in, and the ways into and out of it.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <cstdint>

namespace devarray::detail::image {

/// `float` where it holds the input and the output has no more digits. An integer output needs
/// `double`, since the last bit can decide its value.
template <class In, class Out>
using work_t = std::conditional_t<std::same_as<compute_t<Out>, float> &&
                                      (sizeof(In) <= 2 || std::same_as<In, float>),
                                  float, double>;

template <class In, class Value>
struct number_reader {
  using input = In;
  using value = Value;

  Value outside;

  explicit number_reader(double cval) : outside(static_cast<Value>(cval)) {}
  DEVARRAY_FN Value operator()(In element) const { return convert<Value>(element); }
};

/// Integers lose their fraction and then wrap, as they do in SciPy's linear filters.
template <class Out>
struct wrapping_writer {
  using output = Out;

  template <class Value>
  DEVARRAY_FN Out operator()(Value result) const {
    if constexpr (!std::integral<Out>) {
      return convert<Out>(result);
    } else if constexpr (sizeof(Out) < 4) {
      return static_cast<Out>(convert<std::int32_t>(result));
    } else if constexpr (std::is_signed_v<Out> || sizeof(Out) == 4) {
      return static_cast<Out>(convert<int64_t>(result));
    } else {
      return result < 0 ? static_cast<Out>(convert<int64_t>(result)) : convert<Out>(result);
    }
  }
};

/// Integers lose their fraction and stop at the ends of their range.
template <class Out>
struct saturating_writer {
  using output = Out;

  template <class Value>
  DEVARRAY_FN Out operator()(Value result) const {
    if constexpr (std::same_as<Out, bool>) {
      return result >= 1;
    } else {
      return convert<Out>(result);
    }
  }
};

/// The nearest value of `Out`. For integers, halves go away from zero.
template <class Out, class Value>
DEVARRAY_FN Out nearest_value(Value result) {
  if constexpr (std::same_as<Out, Value> || !std::integral<Out>) {
    return convert<Out>(result);
  } else {
    const auto real = convert<double>(result);
    return saturating_writer<Out>{}(real + std::copysign(0.5, real));
  }
}

}  // namespace devarray::detail::image
