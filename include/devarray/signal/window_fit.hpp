// Least-squares polynomials through evenly spaced samples. They are sums of Gram's polynomials,
// which are orthonormal on the window, so no system has to be solved.
#pragma once

#include <devarray/core/dims.hpp>

#include <optional>
#include <vector>

namespace devarray::detail {

struct window_fit {
  std::string_view name;
  int64_t window;
  int64_t degree;
  int64_t deriv;
  double delta;

  window_fit(std::string_view operation, int64_t length, int64_t order, int64_t derivative,
             double spacing);

  /// Appends a derivative of each polynomial, at a place that is counted in samples.
  void add_values(double place, int64_t derivative, std::vector<double>& to) const;

  /// The same at each of the first `count` samples, a row for each.
  std::vector<double> table(int64_t count, int64_t derivative) const;

  /// The share of each sample in the fit at a place, which is by default the middle.
  std::vector<double> weights(std::optional<double> place, bool is_reversed) const;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/signal/window_fit.ipp>
#endif
