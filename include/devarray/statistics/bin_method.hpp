// Choosing the number of a histogram's bins from the data, by NumPy's rules.
#pragma once

#include <devarray/statistics/averages.hpp>
#include <devarray/statistics/bin_totals.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace devarray::inline DEVARRAY_ABI {

/// A rule for the number of equal bins, as the `bins` of `histogram`. It waits for the device.
enum class bin_method : std::uint8_t {
  automatic,  ///< NumPy's `'auto'`: the finer of `sturges` and `fd`, but at most twice `sqrt`.
  fd,         ///< Freedman and Diaconis's, from the distance between the quartiles.
  doane,      ///< `sturges`, with more bins for skewed data.
  scott,      ///< From the standard deviation.
  stone,      ///< By cross-validation, which makes at least 100 histograms.
  rice,       ///< 2 ∛n.
  sturges,    ///< log₂ n + 1.
  sqrt        ///< √n.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// A value's distance from the start of a range, or NaN if it is outside.
struct offset_in_range_op {
  extremes<exact_real> range;

  template <class T>
  DEVARRAY_FN double operator()(T x) const {
    const bool is_outside = less_by_value(x, range.least) || less_by_value(range.greatest, x);
    return is_outside ? not_a_number<double>() : difference(x, range.least);
  }
};

/// The widths that the rules give for the values in a range.
template <class T>
class bin_widths {
  using real = dependent_t<double, T>;

 public:
  bin_widths(const device_view<const T>& values, const bin_range& range,
             const extremes<exact_real>& ends)
      : values_(values),
        range_(range),
        offsets_(fuse(offset_in_range_op{ends}, values)),
        count_(static_cast<double>(devarray::sum(offsets_ >= 0).item())),
        span_(rounded(devarray::nanmax(offsets_).item() - devarray::nanmin(offsets_).item())) {}

  /// NumPy subtracts in the values' own precision, which can decide a count.
  static double rounded(double distance) {
    const auto own = convert<double>(convert<mean_t<T>>(distance));
    return is_finite(own) ? own : distance;
  }

  /// 0 if the values give the rule nothing to go by.
  double by(bin_method method) const {
    if (!(span_ > 0)) return 0;
    switch (method) {
      case bin_method::automatic:
        return std::min(std::max(by(bin_method::fd), by(bin_method::sqrt) / 2),
                        by(bin_method::sturges));
      case bin_method::fd: {
        const auto quartiles = devarray::nanquantile(offsets_, {0.25, 0.75}).copy_to_host();
        return 2 * (quartiles[1] - quartiles[0]) * std::pow(count_, -1. / 3);
      }
      case bin_method::doane:
        return by_skewness();
      case bin_method::scott:
        return std::cbrt(24 / std::numbers::inv_sqrtpi / count_) *
               devarray::nanstd(offsets_).item();
      case bin_method::stone:
        return by_cross_validation();
      case bin_method::rice:
        return span_ / (2 * std::pow(count_, 1. / 3));
      case bin_method::sturges:
        return span_ / (std::log2(count_) + 1);
      case bin_method::sqrt:
        return span_ / std::sqrt(count_);
    }
    fail<value_error>("histogram: there is no bin_method ", static_cast<int>(method));
  }

 private:
  double by_skewness() const {
    if (count_ <= 2) return 0;
    const device_array<real> scores =
        (offsets_ - devarray::nanmean(offsets_)) / devarray::nanstd(offsets_);
    const double skewness = devarray::nanmean((scores * scores * scores).eval()).item();
    const double its_error = std::sqrt(6 * (count_ - 2) / ((count_ + 1) * (count_ + 3)));
    return span_ / (1 + std::log2(count_) + std::log2(1 + (std::abs(skewness) / its_error)));
  }

  double by_cross_validation() const {
    const int64_t most = std::max<int64_t>(100, static_cast<int64_t>(std::sqrt(count_)));
    double least_risk = HUGE_VAL;
    double best = 0;
    for (int64_t count = 1; count <= most; ++count) {
      const auto bins = histogram_bins(values_, count, range_);
      const auto shares =
          totals_by_bin({count}, bins.finder(values_), values_.size(), unit_weight{}) / count_;
      const double width = span_ / static_cast<double>(count);
      const double risk = (2 - ((count_ + 1) * devarray::sum(shares * shares).item())) / width;
      if (risk < least_risk) best = width;
      least_risk = std::min(least_risk, risk);
    }
    return best;
  }

  device_view<const T> values_;
  bin_range range_;
  device_array<real> offsets_;
  double count_;
  double span_;
};

template <class T>
auto histogram_bins(const device_view<const T>& values, bin_method method, const bin_range& range) {
  double count = 1;
  if (values.size() > 0) {
    const auto ends = range.ends ? *range.ends : [&] {
      const auto found = extremes_of("histogram", values);
      return extremes<exact_real>{to_exact(found.least), to_exact(found.greatest)};
    }();
    check_bin_range("histogram", ends);
    const double span = difference(ends.greatest, ends.least);
    const double width = bin_widths<T>(values, range, ends).by(method);
    if (width != 0) {
      count = std::ceil((range.ends ? span : bin_widths<T>::rounded(span)) /
                        (std::integral<T> ? std::max(width, 1.0) : width));
    }
    if (!(count < 0x1p62)) {
      fail<value_error>("histogram: too many bins of the width ", width, " in a range of ", span);
    }
  }
  return histogram_bins(values, static_cast<int64_t>(count), range);
}

}  // namespace devarray::detail
