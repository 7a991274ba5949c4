// What the statistics' reductions do with values.
#pragma once

#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/totals.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/comparison.hpp>

#include <algorithm>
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
template <class Total, class Count = std::int64_t>
struct tally {
  Total total;
  Count count;
};

/// A value as a tally, in which NaN is a zero that does not count.
struct unless_nan_op {
  template <class T>
  DEVARRAY_FN tally<T, int> operator()(T value) const {
    return (*this)(value, value);
  }
  template <class T, class Term>
  DEVARRAY_FN tally<Term, int> operator()(T value, Term term) const {
    const bool counts = !is_nan(value);
    return {ops::where{}(counts, term, Term{}), counts ? 1 : 0};
  }
};

/// The part of a reducer that does to tallies what `Inner` does to values.
template <class Inner>
struct counting_reducer {
  using accumulator = tally<typename Inner::accumulator>;
  using result_type = typename Inner::result_type;
  using run_total =
      std::conditional_t<has_runs<Inner>, tally<typename Inner::run_total, int>, void>;

  DEVARRAY_FN accumulator identity() const { return {}; }
  template <class Value>
  DEVARRAY_FN accumulator as_total(tally<Value, int> term) const {
    return {Inner{}.as_total(term.total), term.count};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {Inner{}.combine(a.total, b.total), a.count + b.count};
  }

  DEVARRAY_FN run_total empty_run() const { return run_total(); }
  template <class Value>
  DEVARRAY_FN run_total start_run(tally<Value, int> term) const {
    return run_total{Inner{}.start_run(term.total), term.count};
  }
  template <class Run>
  DEVARRAY_FN Run extend_run(Run a, Run b) const {
    return {Inner{}.extend_run(a.total, b.total), a.count + b.count};
  }
  template <class Run>
  DEVARRAY_FN bool run_suffices(Run run) const {
    return Inner{}.run_suffices(run.total);
  }
  template <class Run>
  DEVARRAY_FN accumulator end_run(Run run) const {
    return {Inner{}.end_run(run.total), run.count};
  }
};

template <class Result, class T>
struct nanmean_reducer : counting_reducer<mean_reducer<Result, T>> {
  using counting = counting_reducer<mean_reducer<Result, T>>;

  DEVARRAY_FN auto as_total(T value) const { return counting::as_total(unless_nan_op{}(value)); }
  DEVARRAY_FN auto start_run(T value) const { return counting::start_run(unless_nan_op{}(value)); }
  DEVARRAY_FN Result finish(tally<mean_total_t<T>> found) const {
    return rounded_mean<Result>(found.total.mean(static_cast<double>(found.count)));
  }
};

/// The mean that deviations are taken from.
template <class T>
using spread_centre_t = std::conditional_t<narrow_float<T>, compute_t<T>, centre_t<T>>;

/// A deviation of a floating value could overflow, so it is halved.
template <class T>
inline constexpr bool halves_deviations = !std::integral<T>;

struct deviation_op {
  template <class T>
  DEVARRAY_FN auto operator()(T value, spread_centre_t<T> mean) const {
    if constexpr (halves_deviations<T>) {
      constexpr real_t<compute_t<T>> half = 0.5;
      return (static_cast<compute_t<T>>(value) * half) - (mean * half);
    } else {
      return difference(value, mean);
    }
  }
};

struct counted_deviation_op {
  template <class T>
  DEVARRAY_FN auto operator()(T value, spread_centre_t<T> mean) const {
    return unless_nan_op{}(value, deviation_op{}(value, mean));
  }
};

/// The sum of deviations, and that of their squares.
template <class Number>
struct deviation_sums {
  Number sum;
  real_t<Number> squares;

  DEVARRAY_FN deviation_sums operator+(deviation_sums other) const {
    return {sum + other.sum, squares + other.squares};
  }
};

/// The part of a reducer that sums the squares of the deviations of `T`s.
template <class T>
struct deviations_reducer : squares_reducer<T> {
  DEVARRAY_FN static scaled_real squares_of(squares_total_t<T> total, double /*count*/) {
    return total.scaled();
  }
};

/// A mean that is a `float` can be off by more than the values differ. The deviations' own sum
/// tells by how much.
template <narrow_float T>
struct deviations_reducer<T> : total_reducer<deviation_sums<wide_t<T>>> {
  using accumulator = deviation_sums<wide_t<T>>;
  using run_total = deviation_sums<compute_t<T>>;

  DEVARRAY_FN accumulator as_total(compute_t<T> deviation) const {
    return {to_wide(deviation), square_of<plain_total>(deviation).sum};
  }

  DEVARRAY_FN run_total empty_run() const { return {}; }
  DEVARRAY_FN run_total start_run(compute_t<T> deviation) const {
    return {deviation, marked_square(deviation)};
  }
  DEVARRAY_FN run_total extend_run(run_total a, run_total b) const { return a + b; }
  DEVARRAY_FN bool run_suffices(run_total run) const { return squares_suffice(run.squares); }
  DEVARRAY_FN accumulator end_run(run_total run) const {
    return {to_wide(run.sum), to_wide(run.squares)};
  }

  DEVARRAY_FN static scaled_real squares_of(accumulator total, double count) {
    const double squares = total.squares - (square_of<plain_total>(total.sum).sum / count);
    return {squares < 0 ? 0 : squares, 0};
  }
};

/// The variance of `count` values or its root, from their deviations. One kernel serves both.
template <class T>
struct variance_reducer : deviations_reducer<T> {
  using result_type = real_t<mean_t<T>>;

  double count;
  double degrees_of_freedom;
  bool takes_root;

  DEVARRAY_FN result_type finish(typename deviations_reducer<T>::accumulator total) const {
    scaled_real variance = deviations_reducer<T>::squares_of(total, count);
    variance.fraction /= degrees_of_freedom;
    if constexpr (halves_deviations<T>) variance.exponent += 2;
    return convert<result_type>(takes_root ? variance.root() : variance.value());
  }
};

template <class T>
struct nanvar_reducer : counting_reducer<variance_reducer<T>> {
  using result_type = real_t<mean_t<T>>;

  double ddof;
  bool takes_root;

  DEVARRAY_FN result_type finish(tally<typename deviations_reducer<T>::accumulator> found) const {
    const auto count = static_cast<double>(found.count);
    if (!(count - ddof > 0)) return not_a_number<result_type>();
    return variance_reducer<T>{{}, count, count - ddof, takes_root}.finish(found.total);
  }
};

/// For the deviations from the mean of `length` values.
template <class T>
variance_reducer<T> variance_reducer_for(std::int64_t length, double ddof, bool takes_root) {
  const auto count = static_cast<double>(length);
  return {{}, count, std::max(count - ddof, 0.0), takes_root};
}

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
