// What the statistics' reductions do with values.
#pragma once

#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/comparison.hpp>

#include <cmath>
#include <cstdint>
#include <limits>

namespace devarray::detail {

template <class T>
constexpr bool require_real() {
  static_assert(numeric<T> && !complex_number<T>,
                "this function takes real numbers: use da::real or da::abs");
  return numeric<T> && !complex_number<T>;
}

template <class T>
DEVARRAY_FN T not_a_number() {
  return convert<T>(std::numeric_limits<float>::quiet_NaN());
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
struct extremes {
  T least;
  T greatest;
};

/// The least and the greatest value in one pass. Both are NaN if any value is.
template <class T>
struct extremes_reducer {
  using accumulator = extremes<compute_t<T>>;
  using result_type = accumulator;
  using lower = extreme_reducer<extreme::least, T>;
  using upper = extreme_reducer<extreme::greatest, T>;

  DEVARRAY_FN accumulator identity() const { return {lower{}.identity(), upper{}.identity()}; }
  DEVARRAY_FN accumulator as_total(T value) const {
    return {lower{}.as_total(value), upper{}.as_total(value)};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {lower{}.combine(a.least, b.least), upper{}.combine(a.greatest, b.greatest)};
  }
  DEVARRAY_FN result_type finish(accumulator found) const { return found; }
};

template <class T>
struct ptp_reducer : extremes_reducer<T> {
  using result_type = T;

  DEVARRAY_FN T finish(extremes<compute_t<T>> found) const {
    return convert<T>(ops::subtract{}(found.greatest, found.least));
  }
};

template <extreme Wanted, class T>
struct nan_extreme_reducer : converting_reducer<T, compute_t<T>> {
  using accumulator = compute_t<T>;

  DEVARRAY_FN accumulator identity() const { return not_a_number<accumulator>(); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return std::conditional_t<Wanted == extreme::least, ops::fmin, ops::fmax>{}(a, b);
  }
};

/// Where all values are NaN, the result is the identity's index, which no element has.
template <extreme Wanted, class T>
struct nan_extreme_index_reducer : extreme_index_reducer<Wanted, T> {
  DEVARRAY_FN indexed<compute_t<T>> as_total(indexed<compute_t<T>> candidate) const {
    return is_nan(candidate.value) ? this->identity() : candidate;
  }
};

}  // namespace devarray::detail
