// The least-squares problem of a polynomial through samples.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/linalg/norms.hpp>
#include <devarray/linalg/solving.hpp>
#include <devarray/math/miscellaneous.hpp>
#include <devarray/shape/coordinates.hpp>

#include <limits>
#include <optional>

namespace devarray::detail {

/// It is solved with columns of length 1, since powers differ in size by many orders.
template <class T>
struct polynomial_fit {
  using real = real_t<T>;

  device_array<T> powers;      ///< Weighted and scaled.
  device_array<real> lengths;  ///< What each column was divided by.
  double rcond;
  linalg::lstsq_result<T> found;

  polynomial_fit(const device_view<const T>& x, const device_view<const T>& y, int64_t degree,
                 std::optional<double> given_rcond, const real_array& weights)
      : rcond(given_rcond.value_or(static_cast<double>(x.size()) *
                                   std::numeric_limits<double>::epsilon())) {
    if (degree < 0 || degree == std::numeric_limits<int64_t>::max()) {
      fail<value_error>("polyfit: there is no polynomial of degree ", degree);
    }
    if (x.ndim() != 1 || x.size() == 0 || y.ndim() < 1 || y.ndim() > 2 || y.shape(0) != x.size()) {
      fail<shape_error>(
          "polyfit: x must have one axis that is not empty, and y a value or a row "
          "for each x, not shapes ",
          x.shape(), " and ", y.shape());
    }
    weights.require_shape("polyfit", x.shape());
    const operation_scope named("polyfit");
    const device_array<real> w =
        fuse(dependent_t<real_reader, T>(weights.reader()), flat_indices(x.shape()));
    powers = vandermonde(x, degree + 1, false);
    powers *= w(_, newaxis);
    lengths = linalg::vector_norm(powers, 0);
    lengths = devarray::where(lengths == 0, 1, lengths);
    powers /= lengths;
    found = linalg::lstsq(powers, (y * along_rows(w, y.ndim())).eval(), {.rcond = rcond});
    found.x /= along_rows(lengths, y.ndim());
  }

  /// The covariance of the coefficients, with a last axis for the columns of a 2-d y. Unless it is
  /// `unscaled`, the errors of y are estimated from the residuals.
  device_array<T> covariance(bool unscaled) const {
    const int64_t samples = powers.shape(0);
    const int64_t terms = powers.shape(1);
    if (!unscaled && samples <= terms) {
      fail<value_error>("polyfit: a covariance needs more than ", terms, " samples, not ", samples);
    }
    if (const int64_t rank = found.rank.item(); rank < terms) {
      fail<linalg_error>("polyfit: the samples determine only ", rank, " of ", terms,
                         " coefficients, so these have no covariance");
    }
    const device_array<T> inverse = linalg::pinv(powers, {.rcond = 0}) / lengths(_, newaxis);
    const device_array<T> base = matmul(inverse, inverse.transpose());
    const bool has_columns = found.x.ndim() == 2;
    auto each = has_columns ? base(ellipsis, newaxis) : base(ellipsis);
    if (unscaled) return each;
    return each * found.residuals / static_cast<double>(samples - terms);
  }

 private:
  static device_view<const real> along_rows(const device_array<real>& values, int rank) {
    return rank == 1 ? values(_) : values(_, newaxis);
  }
};

}  // namespace devarray::detail
