// The ways of estimating a quantile.
#pragma once

#include <devarray/array/options.hpp>

#include <cstdint>

namespace devarray {

/// NumPy's estimates of a quantile that lies between two values.
enum class quantile_method : std::uint8_t {
  linear,
  lower,
  higher,
  nearest,
  midpoint,
  inverted_cdf,
  averaged_inverted_cdf,
  closest_observation,
  interpolated_inverted_cdf,
  hazen,
  weibull,
  median_unbiased,
  normal_unbiased,
};

/// The options of `quantile`, `percentile` and their NaN-skipping forms.
struct quantile_options {
  detail::named_only tag{};
  quantile_method method = quantile_method::linear;  ///< How to estimate between two values.
  bool keepdims = false;  ///< Whether the reduced axes stay, with size 1.
};

}  // namespace devarray
