// What is measured of one peak, and whether it meets a condition.
#pragma once

#include <devarray/signal/peak_options.hpp>
#include <devarray/signal/range_search.hpp>

namespace devarray::detail {

/// A `peak_condition` for a kernel.
class peak_test {
 public:
  peak_test(std::string_view name, const peak_condition& condition, int64_t samples)
      : least_(name, condition.least, samples), most_(name, condition.most, samples) {}

  DEVARRAY_FN bool accepts(int64_t peak, double value) const {
    return (!least_.is_given || least_.at(peak) <= value) &&
           (!most_.is_given || value <= most_.at(peak));
  }

 private:
  struct limit {
    bool is_given;
    double number;
    real_reader values;
    int64_t stride = -1;  ///< Negative for a number.

    [[gnu::noinline]] limit(std::string_view name, const peak_limit& given, int64_t samples)
        : is_given(given.number || given.values), number(given.number.value_or(0)) {
      if (!given.values) return;
      const dims& shape = given.values.shape();
      if (!shape.empty() && shape != dims{samples})
        fail<shape_error>("find_peaks: a ", name, " of shape ", shape, " for ", samples,
                          " samples");
      values = given.values.reader();
      stride = shape.rank();
    }

    DEVARRAY_FN double at(int64_t peak) const {
      return stride < 0 ? number : values(peak * stride);
    }
  };

  limit least_;
  limit most_;
};

/// Whether a sample may be the first of a peak's plateau.
struct rise_op {
  template <class T>
  DEVARRAY_FN bool operator()(T before, T value, T after, T least) const {
    // No branch, so that the loop vectorises.
    return static_cast<bool>(int{before < value} & int{after <= value} & int{value >= least});
  }
};

/// Finds the middle of the plateau that begins at `places[k] + 1`, and puts it there.
template <class T>
struct measure_plateau {
  range_search<T> x;
  peak_test plateau_size;
  peak_test height;
  peak_test threshold;

  DEVARRAY_FN void operator()(int64_t k, int64_t* places, int64_t* sizes, bool* is_kept) const {
    const int64_t left = places[k] + 1;
    const T top = x.values[left];
    const int64_t after = x.template walk<1>(
        left + 1, x.size - 1,
        [&](sample_range<T> of, int, int64_t) { return of.low == top && of.high == top; });
    const int64_t peak = (left + after - 1) / 2;
    places[k] = peak;
    if (sizes != nullptr) sizes[k] = after - left;
    const auto value = static_cast<double>(top);
    is_kept[k] =
        x.values[after] < top && plateau_size.accepts(peak, static_cast<double>(after - left)) &&
        height.accepts(peak, value) && threshold.accepts(peak, value - x.values[peak - 1]) &&
        threshold.accepts(peak, value - x.values[peak + 1]);
  }
};

template <class T>
struct measure_prominence {
  range_search<T> x;
  int64_t reach;
  peak_test test;

  /// The nearest of the lowest samples on one side, before one that is above the peak.
  template <int Step>
  DEVARRAY_FN int64_t base(int64_t peak, int64_t end) const {
    const T top = x.values[peak];
    T lowest = top;
    int lowest_level = 0;
    int64_t lowest_block = peak;
    x.template walk<Step>(peak + Step, end, [&](sample_range<T> of, int level, int64_t block) {
      if (!(of.high <= top)) return false;
      const bool is_lower = of.low < lowest;
      lowest = is_lower ? of.low : lowest;
      lowest_level = is_lower ? level : lowest_level;
      lowest_block = is_lower ? block : lowest_block;
      return true;
    });
    return x.template place_of_least<Step>(lowest_level, lowest_block);
  }

  DEVARRAY_FN void operator()(int64_t k, const int64_t* peaks, double* prominences,
                              int64_t* left_bases, int64_t* right_bases, bool* is_kept) const {
    const int64_t peak = peaks[k];
    const int64_t left = base<-1>(peak, peak > reach ? peak - reach - 1 : -1);
    const int64_t right = base<1>(peak, peak + reach < x.size ? peak + reach + 1 : x.size);
    const double floor = x.values[left] > x.values[right] ? x.values[left] : x.values[right];
    prominences[k] = x.values[peak] - floor;
    left_bases[k] = left;
    right_bases[k] = right;
    is_kept[k] = test.accepts(peak, prominences[k]);
  }
};

template <class T>
struct measure_width {
  range_search<T> x;
  double relative_height;
  peak_test test;
  const int64_t* peaks;
  const double* prominences;
  const int64_t* left_bases;
  const int64_t* right_bases;

  /// Where the signal comes down to `height` between the peak and its base.
  template <int Step>
  DEVARRAY_FN double crossing(int64_t peak, int64_t base, double height) const {
    const int64_t i = x.template walk<Step>(
        peak, base, [&](sample_range<T> of, int, int64_t) { return height < of.low; });
    const double value = x.values[i];
    const double part = value < height ? (height - value) / (x.values[i - Step] - value) : 0;
    return static_cast<double>(i) - (Step * part);
  }

  DEVARRAY_FN void operator()(int64_t k, double* widths, double* heights, double* lefts,
                              double* rights, bool* is_kept) const {
    heights[k] = x.values[peaks[k]] - rounded_multiply(prominences[k], relative_height);
    lefts[k] = crossing<-1>(peaks[k], left_bases[k], heights[k]);
    rights[k] = crossing<1>(peaks[k], right_bases[k], heights[k]);
    widths[k] = rights[k] - lefts[k];
    is_kept[k] = test.accepts(peaks[k], widths[k]);
  }
};

}  // namespace devarray::detail
