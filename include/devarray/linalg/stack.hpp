// The working copy that every factorisation starts from, and what became of each of its matrices.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/backend/atomic.hpp>
#include <devarray/backend/for_each.hpp>
#include <devarray/backend/lapack.hpp>
#include <devarray/linalg/arguments.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/layouts.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <string_view>

namespace devarray::detail {

/// The type that matrices of these types are factorised in: `double` if there are integers, as in
/// NumPy, and `float` for 16-bit floats.
template <class... Xs>
using solver_t = promote_t<compute_t<mean_t<value_type_t<Xs>>>...>;

/// Calls a function object at each index of a shape of one or three axes.
template <class Function>
void each_index(const dims& shape, const Function& function) {
  if (product(shape) == 0) return;
  if constexpr (std::invocable<Function, int64_t>) {
    backend::for_each<int64_t>(shape, function);
  } else {
    backend::for_each<int64_t, int64_t, int64_t>(shape, function);
  }
  count_launch();
}

/// Calls `function(matrix, column, row)`.
template <class T, class Function>
void each_element(const column_major<T>& of, const Function& function) {
  each_index({of.count, of.columns, of.rows}, function);
}

/// A stack of matrices in C order, read as their transposes.
template <class T>
column_major<T> as_transposes(device_array<T>& stack) {
  return {stack.data(), product(batch_of(stack.shape())), stack.shape(-1), stack.shape(-2)};
}

template <class T>
DEVARRAY_FN T all_nan() {
  constexpr auto nan = std::numeric_limits<real_t<T>>::quiet_NaN();
  if constexpr (complex_number<T>) {
    return {nan, nan};
  } else {
    return nan;
  }
}

DEVARRAY_FN inline bool is_in(triangle part, int64_t row, int64_t column) {
  return part == triangle::both || (part == triangle::lower ? row >= column : row <= column);
}

/// Whether each matrix was finite and was factorised. The pointers are to device memory.
struct matrix_verdicts {
  const int64_t* not_finite;  // How many of its elements were NaN or infinite.
  const int* status;          // The library's, which is 0 for success.

  DEVARRAY_FN bool has_succeeded(int64_t i) const { return not_finite[i] == 0 && status[i] == 0; }
};

/// Counts and removes NaN and infinity, on which libraries disagree or hang. If only a triangle is
/// read, it completes a Hermitian matrix.
template <class T>
struct screen_elements {
  column_major<T> a;
  triangle read;
  int64_t* not_finite;

  DEVARRAY_FN void operator()(int64_t i, int64_t column, int64_t row) const {
    if (!is_in(read, row, column)) return;
    T& value = a(i, row, column);
    if (!is_finite(value)) {
      backend::atomic_add(not_finite + i, int64_t{1});
      value = T{};
    }
    if (read == triangle::both) return;
    a(i, column, row) = row == column ? convert<T>(convert<real_t<T>>(value)) : conjugated(value);
  }
};

/// Zeroes what is outside a triangle, and fills the rest with NaN where a matrix failed.
template <class T>
struct finish_elements {
  column_major<T> result;
  triangle kept;
  matrix_verdicts verdicts;

  DEVARRAY_FN void operator()(int64_t i, int64_t column, int64_t row) const {
    if (!is_in(kept, row, column)) {
      result(i, row, column) = T{};
    } else if (!verdicts.has_succeeded(i)) {
      result(i, row, column) = all_nan<T>();
    }
  }
};

/// Whether a matrix with NaN or infinity is an error, or gives NaN.
enum class if_not_finite : std::uint8_t { refuse, give_nan };

template <class Dependent>
struct count_failures {
  matrix_verdicts verdicts;
  if_not_finite policy;
  int64_t* total;

  DEVARRAY_FN bool has_failed(int64_t i) const {
    return verdicts.not_finite[i] != 0 ? policy == if_not_finite::refuse : verdicts.status[i] != 0;
  }
  DEVARRAY_FN void operator()(int64_t i) const {
    if (has_failed(i)) backend::atomic_add(total, int64_t{1});
  }
};

/// A finite, column-major copy of a stack of matrices, for a library to overwrite.
template <class T>
class matrix_stack {
 public:
  matrix_stack(std::string_view operation, const device_view<const T>& x,
               triangle read = triangle::both)
      : operation_(operation),
        transposes_(matrix_transpose(checked(operation, x))),
        not_finite_(zeros<int64_t>(count())),
        status_(zeros<int>(count())) {
    backend::require_lapack<T>();
    each_element(matrices(), screen_elements<T>{matrices(), read, not_finite_.data()});
  }

  dims batch() const { return batch_of(transposes_.shape()); }
  int64_t count() const { return product(batch()); }
  int64_t rows() const { return transposes_.shape(-1); }
  int64_t columns() const { return transposes_.shape(-2); }
  bool is_empty() const { return transposes_.size() == 0; }

  column_major<T> matrices() { return as_transposes(transposes_); }
  int* status() { return status_.data(); }
  matrix_verdicts verdicts() const { return {not_finite_.data(), status_.data()}; }

  /// The matrices as they are now, each transposed.
  device_array<T>& transposes() { return transposes_; }

  /// Divides the matrices by powers of two, whose exponents broadcast against `transposes()`.
  template <class... Exponents>
  void scale_down(const Exponents&... exponents) {
    transposes_(ellipsis) = fuse(scale_down_op{}, transposes_, exponents...);
  }

  /// An uninitialised array with this shape for each matrix.
  template <class U = T>
  device_array<U> allocate(const dims& each) const {
    return empty<U>(joined(batch(), each));
  }

  /// Applies `finish_elements` to a result with a matrix for each of these.
  template <class U>
  void finish(const column_major<U>& result, triangle kept = triangle::both) const {
    each_element(result, finish_elements<U>{result, kept, verdicts()});
  }

  /// Throws `linalg_error` for the first matrix that failed. Waits for the device.
  void check(std::string_view failure, if_not_finite policy = if_not_finite::refuse) const {
    if (is_empty()) return;
    device_array<int64_t> total = zeros<int64_t>({});
    each_index(count(), count_failures<T>{verdicts(), policy, total.data()});
    const int64_t failures = total.item();
    if (failures == 0) return;

    const auto not_finite = not_finite_.copy_to_host();
    const auto status = status_.copy_to_host();
    const count_failures<T> on_host{{not_finite.data(), status.data()}, policy, nullptr};
    int64_t first = 0;
    while (!on_host.has_failed(first)) ++first;
    refuse_matrix(operation_, batch(), first,
                  not_finite[first] != 0 ? "holds NaN or infinity" : failure, failures);
  }

 private:
  static device_view<const T> checked(std::string_view operation, const device_view<const T>& x) {
    require_axes(operation, x.shape(), 2);
    return x;
  }

  std::string_view operation_;
  device_array<T> transposes_;
  device_array<int64_t> not_finite_;
  device_array<int> status_;
};

/// An identity matrix at each index of the batch of `shape`.
template <class T>
device_array<T> identities(const dims& shape) {
  checked_size(shape);
  layout column_minus_row{shape, dims::filled(shape.rank(), 0)};
  column_minus_row.strides[shape.rank() - 2] = -1;
  column_minus_row.strides.back() = 1;
  return fuse(diagonal_op<T>{0}, positions(column_minus_row)).eval();
}

}  // namespace devarray::detail
