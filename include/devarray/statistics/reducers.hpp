// What the statistics' reductions do with values.
#pragma once

#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/totals.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/comparison.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>

namespace devarray::detail {

template <class T>
constexpr bool require_real() {
  static_assert(numeric<T> && !complex_number<T>,
                "this function takes real numbers: use da::real or da::abs");
  return numeric<T> && !complex_number<T>;
}

/// A total, and the number of its terms.
template <class Total>
struct tally {
  Total total;
  std::int64_t count;

  DEVARRAY_FN tally operator+(tally other) const {
    return {total + other.total, count + other.count};
  }
};

template <class Result, class T>
struct nanmean_reducer : total_reducer<tally<mean_total_t<T>>> {
  using result_type = Result;

  DEVARRAY_FN tally<mean_total_t<T>> as_total(T value) const {
    const bool counts = !is_nan(value);
    return {mean_total_t<T>::of(ops::where{}(counts, value, T{})), counts ? 1 : 0};
  }
  DEVARRAY_FN Result finish(tally<mean_total_t<T>> found) const {
    return rounded_mean<Result>(found.total.mean(static_cast<double>(found.count)));
  }
};

/// In double precision a deviation could overflow, so it is halved.
template <class T>
inline constexpr bool halves_deviations = std::same_as<real_t<T>, double>;

struct deviation_op {
  template <class T>
  DEVARRAY_FN wide_t<T> operator()(T value, centre_t<T> mean) const {
    if constexpr (halves_deviations<T>) {
      return (value * 0.5) - (mean * 0.5);
    } else {
      return difference(value, mean);
    }
  }
};

/// The squared deviation as a tally, to which NaN adds nothing.
struct counted_square_op {
  template <class T>
  DEVARRAY_FN tally<squares_total_t<T>> operator()(T value, centre_t<T> mean) const {
    const bool counts = !is_nan(value);
    return {square_of<squares_total_t<T>>(
                ops::where{}(counts, deviation_op{}(value, mean), wide_t<T>{})),
            counts ? 1 : 0};
  }
};

/// The variance of `T`s or its root, from their deviations. One kernel serves both.
template <class T>
struct variance_reducer : squares_reducer<T> {
  using result_type = real_t<mean_t<T>>;

  double degrees_of_freedom;
  bool takes_root;

  DEVARRAY_FN result_type finish(squares_total_t<T> squares) const {
    scaled_real variance = squares.scaled();
    variance.fraction /= degrees_of_freedom;
    if constexpr (halves_deviations<T>) variance.exponent += 2;
    return convert<result_type>(takes_root ? variance.root() : variance.value());
  }
};

template <class T>
struct nanvar_reducer : total_reducer<tally<squares_total_t<T>>> {
  using accumulator = tally<squares_total_t<T>>;
  using result_type = real_t<mean_t<T>>;

  double ddof;
  bool takes_root;

  DEVARRAY_FN accumulator as_total(accumulator term) const { return term; }
  DEVARRAY_FN result_type finish(accumulator squares) const {
    const double freedom = static_cast<double>(squares.count) - ddof;
    if (!(freedom > 0)) return not_a_number<result_type>();
    return variance_reducer<T>{{}, freedom, takes_root}.finish(squares.total);
  }
};

/// The totals of weights, and of weights times the values' real and imaginary parts.
template <bool IsComplex>
struct weighted_total {
  double_total weights;
  product_total parts[IsComplex ? 2 : 1];

  DEVARRAY_FN weighted_total operator+(const weighted_total& other) const {
    weighted_total sum{weights + other.weights, {parts[0] + other.parts[0]}};
    if constexpr (IsComplex) sum.parts[1] = parts[1] + other.parts[1];
    return sum;
  }
};

template <class T>
struct weighted_value {
  T value;
  double weight;
};

struct with_weight_op {
  template <class T>
  DEVARRAY_FN weighted_value<wide_t<T>> operator()(T value, double weight) const {
    return {to_wide(value), weight};
  }
};

/// Plain sums, which stand in for a real `weighted_total` well inside the range.
struct average_shortcut {
  using accumulator = weighted_value<double>;

  static accumulator identity() { return {}; }
  static accumulator as_total(accumulator term) { return {term.value * term.weight, term.weight}; }
  static accumulator combine(accumulator a, accumulator b) {
    return {a.value + b.value, a.weight + b.weight};
  }
  static bool suffices(accumulator sums) {
    return squares_shortcut::suffices(std::fabs(sums.value)) && is_finite(sums.weight);
  }
  static weighted_total<false> widened(accumulator sums) {
    return {double_total::of(sums.weight), {squares_shortcut::widened(sums.value)}};
  }
};

template <class Result, class Wide>
struct average_reducer : total_reducer<weighted_total<complex_number<Wide>>> {
  using accumulator = weighted_total<complex_number<Wide>>;
  using result_type = Result;
  using shortcut = average_shortcut;

  DEVARRAY_FN accumulator as_total(weighted_value<Wide> term) const {
    accumulator total{double_total::of(term.weight),
                      {product_total::of_product(ops::real{}(term.value), term.weight)}};
    if constexpr (complex_number<Wide>) {
      total.parts[1] = product_total::of_product(term.value.imag(), term.weight);
    }
    return total;
  }

  DEVARRAY_FN Result finish(const accumulator& total) const {
    const scaled_real weights = total.weights.scaled();
    Wide mean = total.parts[0].scaled().divided_by(weights);
    if constexpr (complex_number<Wide>) {
      mean.imag(total.parts[1].scaled().divided_by(weights));
      if (is_nan(mean)) mean = {not_a_number<double>(), not_a_number<double>()};
    }
    return convert<Result>(mean);
  }
};

template <class T>
struct ptp_reducer : extremes_reducer<T> {
  using result_type = T;

  DEVARRAY_FN T finish(extremes<compute_t<T>> found) const {
    return convert<T>(ops::subtract{}(found.greatest, found.least));
  }
};

}  // namespace devarray::detail
