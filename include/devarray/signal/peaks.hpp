// Finding peaks, as in scipy.signal.
#pragma once

#include <devarray/signal/peak_finder.hpp>

namespace devarray::signal {

/// The local maxima that meet the conditions: `auto [peaks, properties] = find_peaks(x, {.height =
/// 1})`.
///
/// Waits for the device, to learn how many there are.
template <array_like X>
found_peaks find_peaks(const X& x, const find_peaks_options& options = {}) {
  static_assert(!detail::complex_number<value_type_t<X>>, "peaks are real: pass da::abs(x)");
  using T = detail::promote_t<float, value_type_t<X>>;
  return detail::peak_finder<T>(detail::contiguous<T>(x), options).run();
}

}  // namespace devarray::signal
