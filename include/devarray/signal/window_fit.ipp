// The bodies of window_fit.hpp.
#pragma once

#include <devarray/signal/window_fit.hpp>

#include <cmath>
#include <utility>

namespace devarray::detail {

DEVARRAY_COLD window_fit::window_fit(std::string_view operation, int64_t length, int64_t order,
                                     int64_t derivative, double spacing)
    : name(operation), window(length), degree(order), deriv(derivative), delta(spacing) {
  if (degree < 0 || degree >= window) {
    fail<value_error>(name, ": polyorder, ", degree,
                      ", must be from 0 to less than window_length, ", window);
  }
  if (deriv < 0) fail<value_error>(name, ": deriv, ", deriv, ", is negative");
  if (deriv > 0 && !std::isnormal(delta)) fail<value_error>(name, ": delta cannot be ", delta);
  checked_size({window, degree + 1}, sizeof(double));
}

DEVARRAY_COLD void window_fit::add_values(double place, int64_t derivative,
                                          std::vector<double>& to) const {
  const auto n = static_cast<double>(window);
  const double t = place - ((n - 1) / 2);
  const auto terms = static_cast<std::size_t>(degree + 1);
  const std::size_t first = to.size();
  to.resize(first + terms);
  if (derivative > degree) return;
  // Each round replaces a derivative of the polynomials by the next, through their recurrence.
  for (int64_t round = 0; round <= derivative; ++round) {
    double before = 0;
    double now = round == 0 ? 1 / std::sqrt(n) : 0;
    double link = 0;
    for (std::size_t i = 0; i < terms; ++i) {
      const double lower = std::exchange(to[first + i], now);
      if (i + 1 == terms) break;
      const auto k = static_cast<double>(i + 1);
      const double next_link = k / 2 * std::sqrt((n - k) * (n + k) / ((4 * k * k) - 1));
      const double from_lower = round == 0 ? 0 : static_cast<double>(round) * lower / delta;
      before = std::exchange(now, ((t * now) + from_lower - (link * before)) / next_link);
      link = next_link;
    }
  }
}

DEVARRAY_COLD std::vector<double> window_fit::table(int64_t count, int64_t derivative) const {
  std::vector<double> values;
  for (int64_t i = 0; i < count; ++i) add_values(static_cast<double>(i), derivative, values);
  return values;
}

DEVARRAY_COLD std::vector<double> window_fit::weights(std::optional<double> place,
                                                      bool is_reversed) const {
  const auto n = static_cast<double>(window);
  if (place && !(*place >= 0 && *place < n))
    fail<value_error>(name, ": pos, ", *place, ", must be from 0 to less than window_length, ",
                      window);
  std::vector<double> there;
  add_values(place.value_or((n - 1) / 2), deriv, there);
  const std::vector<double> basis = table(window, 0);
  std::vector<double> result(static_cast<std::size_t>(window));
  for (std::size_t i = 0; i < result.size(); ++i) {
    double& sum = result[is_reversed ? result.size() - 1 - i : i];
    for (std::size_t k = 0; k < there.size(); ++k) sum += there[k] * basis[(i * there.size()) + k];
  }
  return result;
}

}  // namespace devarray::detail
