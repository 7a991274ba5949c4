// Changing the sampling rate by whole factors: upfirdn, resample_poly and decimate.
#pragma once

#include <devarray/signal/filter_design.hpp>
#include <devarray/signal/filtering.hpp>
#include <devarray/signal/polyphase.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <numeric>

namespace devarray::detail {

inline void require_factors(std::string_view name, int64_t up, int64_t down) {
  constexpr int64_t largest = std::numeric_limits<int>::max();
  if (up < 1 || down < 1 || up > largest || down > largest)
    fail<value_error>(name, ": up, ", up, ", and down, ", down, ", must be from 1 to ", largest);
}

/// The outputs that a filter of `taps` gives from `length` samples.
inline int64_t upfirdn_length(int64_t taps, int64_t length, int64_t up, int64_t down) {
  checked_size({length, up}, 4);
  return std::max<int64_t>(ceil_div(((length - 1) * up) + taps, down), 0);
}

template <class T, class Tap>
device_array<T> upfirdn_of(const numbers& h, const device_view<const T>& x, int64_t up,
                           int64_t down, const signal::upfirdn_options& options) {
  require_sequence("upfirdn", "h", h);
  require_factors("upfirdn", up, down);
  if (options.mode < signal::padtype::constant || options.mode > signal::padtype::line)
    fail<value_error>("upfirdn: the mode cannot be ", name_of(options.mode));
  const line_shape lines("upfirdn", x.shape(), options.axis);
  const polyphase_plan plan{up, down, ceil_div(h.size(), up), 0,
                            upfirdn_length(h.size(), lines.length, up, down)};
  return polyphase_filtered<T, Tap>(lines.fold<T>(x), h.as<Tap>(), 0, 1, plan, options.mode,
                                    convert<T>(options.cval.value))
      .reshape(lines.unfolded(plan.count));
}

/// Resamples folded lines with the filter `h`, whose delay is taken out.
template <class T>
device_array<T> resampled_by_filter(const device_view<const T>& x,
                                    const device_view<const real_t<T>>& h, int64_t up, int64_t down,
                                    signal::padtype mode, double fill) {
  // Zeros in front make the delay a whole number of outputs.
  const int64_t half = (h.size() - 1) / 2;
  const int64_t lead = down - (half % down);
  checked_size({x.shape(1), up}, 4);
  polyphase_plan plan{up, down, 0, (half + lead) / down, ceil_div(x.shape(1) * up, down)};
  const int64_t needed = ((plan.first + plan.count - 1) * down) + 1 - ((x.shape(1) - 1) * up);
  plan.taps = ceil_div(std::max(lead + h.size(), needed), up);
  return polyphase_filtered<T, real_t<T>>(x, h, lead, static_cast<double>(up), plan, mode,
                                          convert<T>(fill));
}

/// What `resample_poly` takes out of each line before it pads with zeros.
template <class T>
device_array<T> background_of(const device_view<const T>& x, signal::padtype kind) {
  if (kind == signal::padtype::mean) return mean(x, 1, keepdims);
  if constexpr (complex_number<T>) {
    fail<value_error>("resample_poly: a complex signal has no ", name_of(kind));
  } else {
    if (kind == signal::padtype::median) return median(x, 1, keepdims);
    return kind == signal::padtype::minimum ? devarray::min(x, 1, keepdims)
                                            : devarray::max(x, 1, keepdims);
  }
}

template <class T>
device_array<T> resampled_by_ratio(const device_view<const T>& x, int64_t up, int64_t down,
                                   const signal::resample_poly_options& options) {
  using real = real_t<T>;
  using enum signal::padtype;
  require_factors("resample_poly", up, down);
  const line_shape lines("resample_poly", x.shape(), options.axis);
  if (options.padtype < constant)
    fail<value_error>("resample_poly: padtype cannot be ", name_of(options.padtype));
  if (options.cval && options.padtype != constant)
    fail<value_error>("resample_poly: cval has no effect when padtype is ",
                      name_of(options.padtype));
  const int64_t divisor = std::gcd(up, down);
  up /= divisor;
  down /= divisor;
  if (up == down) return x.copy();

  device_view<const real> h;
  if (const auto& given = options.window.values) {
    require_sequence("resample_poly", "the window", *given);
    h = contiguous<real>(*given);
  } else {
    const int64_t rate = std::max(up, down);
    h = device_view<const real>(
        windowed_sinc<real>((20 * rate) + 1, 1 / static_cast<double>(rate),
                            {.window = options.window.named.value_or("boxcar")}));
  }
  const auto samples = lines.fold<T>(x);
  device_array<T> y;
  if (options.padtype < signal::padtype::mean || x.size() == 0) {
    y = resampled_by_filter(samples, h, up, down, options.padtype, options.cval.value_or(0));
  } else {
    const auto background = background_of(samples, options.padtype);
    y = resampled_by_filter<T>(samples - background, h, up, down, constant, 0);
    y += background;
  }
  const dims shape = lines.unfolded(y.shape(1));
  return std::move(y).reshape(shape);
}

template <class T>
device_array<T> decimated(const device_view<const T>& x, int64_t factor,
                          const signal::decimate_options& options) {
  using real = real_t<T>;
  const line_shape lines("decimate", x.shape(), options.axis);
  const bool is_fir = options.ftype == signal::ftype::fir;
  if (const int least = is_fir ? 2 : 1; factor < least || factor > std::numeric_limits<int>::max())
    fail<value_error>("decimate: the factor, ", factor, ", must be at least ", least,
                      " and fit an int");
  const int64_t order = options.n.value_or(is_fir ? 20 * factor : 8);
  if (order < 0) fail<value_error>("decimate: the order, ", order, ", is negative");
  const auto samples = lines.fold<T>(x);
  const int64_t count = ceil_div(lines.length, factor);
  const double cutoff = 1 / static_cast<double>(factor);
  device_array<T> y;
  if (is_fir) {
    const device_view<const real> h = windowed_sinc<real>(order + 1, cutoff, {});
    constexpr auto mode = signal::padtype::constant;
    y = options.zero_phase ? resampled_by_filter(samples, h, 1, factor, mode, 0)
                           : polyphase_filtered<T, real>(samples, h, 0, 1,
                                                         {1, factor, h.size(), 0, count}, mode, {});
  } else {
    const numbers sos = sections_of(design_iir("decimate", order, 0.05, 0.8 * cutoff, {}));
    checked_filter<T, real> filter("decimate", sos);
    const auto smooth = options.zero_phase ? filter.both_ways(samples, {.axis = 1})
                                           : filter.one_way(samples, 1, nullptr).y;
    y = smooth(_, slice(0, _, factor));
  }
  return std::move(y).reshape(lines.unfolded(count));
}

}  // namespace devarray::detail
