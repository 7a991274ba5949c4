// Fitting polynomials.
#pragma once

#include <devarray/polynomial/fit.hpp>
#include <devarray/shape/creation.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// What `polyfit` gives beside the coefficients.
enum class polyfit_output : std::uint8_t {
  coefficients,  ///< Nothing.
  full,          ///< What `lstsq` says of the fit, in a `polyfit_full_result`.
  cov,           ///< Their covariance, scaled by the residuals, in a `polyfit_cov_result`.
  cov_unscaled   ///< The same for weights that are one over the true errors of y.
};

/// The options of `polyfit`.
struct polyfit_options {
  /// Singular values up to this times the largest count as zero. By default the number of samples
  /// times the ε of `double`.
  std::optional<double> rcond{};
  detail::real_array w{};  ///< What each sample's residual is multiplied by, before it is squared.
};

/// What `polyfit<polyfit_output::full>` returns.
template <class T>
struct polyfit_full_result {
  device_array<T> coefficients;
  device_array<detail::real_t<T>> residuals;  ///< As in `linalg::lstsq_result`.
  device_array<int64_t> rank;
  device_array<detail::real_t<T>> singular_values;  ///< Of the powers, scaled to length 1.
  double rcond;
};

/// What `polyfit` returns with a covariance.
template <class T>
struct polyfit_cov_result {
  device_array<T> coefficients;
  device_array<T> cov;
};

/// The polynomial of degree `deg` that fits y, or each of its columns, by least squares.
/// The coefficients are in double precision, highest power first. Waits for the device.
template <polyfit_output Output = polyfit_output::coefficients,
          array_like X = detail::braced<double>, array_like Y = detail::braced<double>>
auto polyfit(const X& x, const Y& y, integer deg, const polyfit_options& options = {}) {
  using T = detail::wide_t<value_type_t<X>, value_type_t<Y>>;
  detail::polynomial_fit<T> fit(detail::readable_as<T>(x), detail::readable_as<T>(y), deg,
                                options.rcond, options.w);
  auto& found = fit.found;
  if constexpr (Output == polyfit_output::coefficients) {
    return std::move(found.x);
  } else if constexpr (Output == polyfit_output::full) {
    return polyfit_full_result<T>{std::move(found.x), std::move(found.residuals),
                                  std::move(found.rank), std::move(found.s), fit.rcond};
  } else {
    static_assert(!detail::complex_number<T>, "a covariance needs real samples: use da::real");
    auto cov = fit.covariance(Output == polyfit_output::cov_unscaled);
    return polyfit_cov_result<T>{std::move(found.x), std::move(cov)};
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
