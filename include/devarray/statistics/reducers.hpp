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

/// The type in which the moments of `T` are found.
template <class T>
using moment_t = promote_t<T, double>;

/// A sum, and the number of its terms.
template <class T>
struct tally {
  T sum;
  std::int64_t count;
};

template <class T>
struct tally_reducer {
  using accumulator = tally<T>;

  DEVARRAY_FN accumulator identity() const { return {convert<T>(0), 0}; }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {a.sum + b.sum, a.count + b.count};
  }
};

template <class T>
struct nanmean_reducer : tally_reducer<moment_t<T>> {
  using wide = moment_t<T>;
  using result_type = T;

  template <class Value>
  DEVARRAY_FN tally<wide> as_total(Value value) const {
    const bool counts = !is_nan(value);
    return {ops::where{}(counts, convert<wide>(value), convert<wide>(0)), counts ? 1 : 0};
  }
  DEVARRAY_FN T finish(tally<wide> total) const {
    return convert<T>(mean_reducer<wide>{{}, static_cast<double>(total.count)}.finish(total.sum));
  }
};

/// |value − mean|².
struct squared_deviation_op {
  template <class T, class Wide>
  DEVARRAY_FN double operator()(T value, Wide mean) const {
    const Wide deviation = convert<Wide>(value) - mean;
    if constexpr (complex_number<Wide>) {
      return complex_math::norm(deviation);
    } else {
      return ops::square{}(deviation);
    }
  }
};

/// The same as a tally, to which NaN adds nothing.
struct counted_deviation_op {
  template <class T, class Wide>
  DEVARRAY_FN tally<double> operator()(T value, Wide mean) const {
    const bool counts = !is_nan(value);
    return {blend(counts, squared_deviation_op{}(value, mean), 0.0), counts ? 1 : 0};
  }
};

/// The variance or its root, from squared deviations. One kernel serves both.
template <class T>
struct variance_reducer : sum_reducer<double> {
  using result_type = T;
  double degrees_of_freedom;
  bool takes_root;

  DEVARRAY_FN T finish(double squares) const {
    const double variance = squares / degrees_of_freedom;
    return convert<T>(takes_root ? std::sqrt(variance) : variance);
  }
};

template <class T>
struct nanvar_reducer : tally_reducer<double> {
  using result_type = T;
  double ddof;
  bool takes_root;

  DEVARRAY_FN tally<double> as_total(tally<double> term) const { return term; }
  DEVARRAY_FN T finish(tally<double> squares) const {
    const double freedom = static_cast<double>(squares.count) - ddof;
    if (!(freedom > 0)) return not_a_number<T>();
    return variance_reducer<T>{{}, freedom, takes_root}.finish(squares.sum);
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
