// The options and the results of find_peaks.
#pragma once

#include <devarray/array/options.hpp>

#include <optional>

namespace devarray::detail {

/// One end of the range that a property must be in: `_` for none, a number, or an array with one
/// value or one for each sample.
struct peak_limit {
  std::optional<double> number;
  real_array values;

  peak_limit(all_t /*none*/ = _) {}
  template <real_scalar S>
  peak_limit(S given) : number(static_cast<double>(given)) {}
  template <array_like X>
  peak_limit(const X& given) : values(given) {}
};

/// A least value, or `{least, most}`. `{_, _}` keeps every peak, and only asks for the property.
struct peak_condition {
  bool is_given = true;
  peak_limit least;
  peak_limit most;

  peak_condition() : is_given(false) {}
  template <class Limit>
    requires(real_scalar<Limit> || array_like<Limit>)
  peak_condition(const Limit& low) : least(low) {}
  peak_condition(peak_limit low, peak_limit high) : least(std::move(low)), most(std::move(high)) {}
};

}  // namespace devarray::detail

namespace devarray::signal {

/// The options of `find_peaks`. A condition is a least value, or `{least, most}` with `_` for none.
struct find_peaks_options {
  detail::peak_condition height{};
  detail::peak_condition threshold{};          ///< The rise over both neighbouring samples.
  std::optional<detail::any_real> distance{};  ///< In samples. Lower peaks give way.
  detail::peak_condition prominence{};
  detail::peak_condition width{};          ///< In samples.
  std::optional<detail::any_real> wlen{};  ///< The window in which prominences are measured.
  detail::any_real rel_height = 0.5;       ///< The share of the prominence at which widths are.
  detail::peak_condition plateau_size{};
};

/// What was measured of each peak. An array is empty unless its condition was given.
struct peak_properties {
  device_array<double> peak_heights;
  device_array<double> left_thresholds;
  device_array<double> right_thresholds;
  device_array<double> prominences;  ///< This and the bases come with `width` too.
  device_array<int64_t> left_bases;
  device_array<int64_t> right_bases;
  device_array<double> widths;
  device_array<double> width_heights;
  device_array<double> left_ips;
  device_array<double> right_ips;
  device_array<int64_t> plateau_sizes;
  device_array<int64_t> left_edges;
  device_array<int64_t> right_edges;
};

/// The indices of the peaks, in order, and their properties.
struct found_peaks {
  device_array<int64_t> peaks;
  peak_properties properties;
};

}  // namespace devarray::signal
