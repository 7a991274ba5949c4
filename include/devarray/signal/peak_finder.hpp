// The steps of find_peaks. Each measures the peaks that are left, and drops those that fail.
#pragma once

#include <devarray/signal/peak_measures.hpp>
#include <devarray/signal/peak_spacing.hpp>

namespace devarray::detail {

template <class T, class Result = T>
struct pick_at {
  int64_t shift = 0;

  DEVARRAY_FN void operator()(int64_t k, const T* values, const int64_t* indices,
                              Result* to) const {
    to[k] = values[indices[k] + shift];
  }
};

/// `T` is `float` or `double`.
template <class T>
class peak_finder {
  using index = dependent_t<int64_t, T>;
  using wide = dependent_t<double, T>;
  using flag = dependent_t<bool, T>;

 public:
  peak_finder(const device_view<const T>& x, const signal::find_peaks_options& options)
      : x_(checked(x, options)),
        options_(options),
        search_(x),
        plateau_size_("plateau_size", options.plateau_size, x.size()),
        height_("height", options.height, x.size()),
        threshold_("threshold", options.threshold, x.size()),
        prominence_("prominence", options.prominence, x.size()),
        width_("width", options.width, x.size()) {}

  signal::found_peaks run() && {
    const operation_scope named("find_peaks");
    if (x_.size() < 3) return {};
    // One of a GPU's threads is too slow to walk a long plateau.
    if (backend::team::size > 1) search_.summarize();
    find_plateaus();
    // No two peaks are nearer than 2.
    if (const double distance = options_.distance.value_or(1); distance > 2 && count() > 1)
      keep(spaced_peaks(found_.peaks, picked<T>(x_, found_.peaks), whole_samples(distance)));
    if (options_.prominence.is_given || options_.width.is_given) measure_prominences();
    if (options_.width.is_given) measure_widths();
    add_simple_properties();
    return std::move(found_);
  }

 private:
  static device_view<const T> checked(const device_view<const T>& x,
                                      const signal::find_peaks_options& options) {
    if (x.ndim() != 1) fail<shape_error>("find_peaks: shape ", x.shape(), " must have one axis");
    if (options.distance && !(*options.distance >= 1))
      fail<value_error>("find_peaks: distance, ", options.distance->value, ", must be at least 1");
    if (options.wlen && !(*options.wlen > 1))
      fail<value_error>("find_peaks: wlen, ", options.wlen->value, ", must be above 1");
    if (!(options.rel_height >= 0))
      fail<value_error>("find_peaks: rel_height, ", options.rel_height.value,
                        ", must be at least 0");
    return x;
  }

  int64_t count() const { return found_.peaks.size(); }

  int64_t whole_samples(double length) const {
    return static_cast<int64_t>(std::ceil(std::min(length, 2 * static_cast<double>(x_.size()))));
  }

  template <class Result, class From>
  static device_array<Result> picked(const From& values, const device_array<index>& indices,
                                     int64_t shift = 0) {
    auto result = empty<Result>(indices.shape());
    devarray::for_each(indices.shape(), pick_at<value_type_t<From>, Result>{shift}, values, indices,
                       result);
    return result;
  }

  void keep(const device_array<flag>& is_kept) {
    const device_array<index> kept = flatnonzero(is_kept);
    if (kept.size() == count()) return;
    signal::peak_properties& of = found_.properties;
    for (device_array<index>* each :
         {&found_.peaks, &of.plateau_sizes, &of.left_bases, &of.right_bases}) {
      if (each->size() > 0) *each = picked<index>(*each, kept);
    }
    for (device_array<wide>* each :
         {&of.prominences, &of.widths, &of.width_heights, &of.left_ips, &of.right_ips}) {
      if (each->size() > 0) *each = picked<wide>(*each, kept);
    }
  }

  void find_plateaus() {
    // Rounding the least height can only let more through, to the exact test.
    const auto least = static_cast<T>(
        options_.height.least.number.value_or(-std::numeric_limits<double>::infinity()));
    found_.peaks =
        flatnonzero(fuse(rise_op{}, x_(slice(0, -2)), x_(slice(1, -1)), x_(slice(2, _)), least));
    device_array<index>& sizes = found_.properties.plateau_sizes;
    if (options_.plateau_size.is_given) sizes = empty<index>({count()});
    auto is_kept = empty<flag>({count()});
    devarray::for_each({count()},
                       measure_plateau<T>{search_.search(), plateau_size_, height_, threshold_},
                       found_.peaks, sizes, is_kept);
    keep(is_kept);
  }

  void measure_prominences() {
    if (count() > 0) search_.summarize();
    signal::peak_properties& of = found_.properties;
    of.prominences = empty<wide>({count()});
    of.left_bases = empty<index>({count()});
    of.right_bases = empty<index>({count()});
    auto is_kept = empty<flag>({count()});
    const int64_t reach = options_.wlen ? whole_samples(*options_.wlen) / 2 : x_.size();
    devarray::for_each({count()}, measure_prominence<T>{search_.search(), reach, prominence_},
                       found_.peaks, of.prominences, of.left_bases, of.right_bases, is_kept);
    keep(is_kept);
  }

  void measure_widths() {
    signal::peak_properties& of = found_.properties;
    for (device_array<wide>* each : {&of.widths, &of.width_heights, &of.left_ips, &of.right_ips})
      *each = empty<wide>({count()});
    auto is_kept = empty<flag>({count()});
    const measure_width<T> measure{search_.search(),
                                   options_.rel_height,
                                   width_,
                                   read_pointer(found_.peaks),
                                   read_pointer(of.prominences),
                                   read_pointer(of.left_bases),
                                   read_pointer(of.right_bases)};
    devarray::for_each({count()}, measure, of.widths, of.width_heights, of.left_ips, of.right_ips,
                       is_kept);
    keep(is_kept);
  }

  void add_simple_properties() {
    signal::peak_properties& of = found_.properties;
    const device_array<index>& peaks = found_.peaks;
    if (options_.height.is_given) of.peak_heights = picked<wide>(x_, peaks);
    if (options_.threshold.is_given) {
      const auto heights = picked<wide>(x_, peaks);
      of.left_thresholds = heights - picked<wide>(x_, peaks, -1);
      of.right_thresholds = heights - picked<wide>(x_, peaks, 1);
    }
    if (options_.plateau_size.is_given) {
      const device_array<index>& sizes = of.plateau_sizes;
      of.left_edges = peaks - ((sizes - 1) >> 1);
      of.right_edges = peaks + (sizes >> 1);
    }
  }

  device_view<const T> x_;
  const signal::find_peaks_options& options_;
  searchable<T> search_;
  peak_test plateau_size_;
  peak_test height_;
  peak_test threshold_;
  peak_test prominence_;
  peak_test width_;
  signal::found_peaks found_;
};

}  // namespace devarray::detail
