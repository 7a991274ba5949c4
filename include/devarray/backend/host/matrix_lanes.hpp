// Small matrices side by side, one in each lane of the vector units, and their elimination. Each
// lane exchanges its own rows, by selecting values rather than by branching.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/plan/blas_types.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace devarray::detail::backend {

/// One element of each of several matrices.
template <class T>
struct alignas(64) lanes_of {
  static constexpr int count = 16;

  real_t<T> parts[complex_number<T> ? 2 : 1][count];

  T operator[](int lane) const {
    if constexpr (complex_number<T>) {
      return {parts[0][lane], parts[1][lane]};
    } else {
      return parts[0][lane];
    }
  }

  /// A plain copy would go in narrow pieces, which the wide load after it has to wait for.
  [[gnu::always_inline]] void copy(const lanes_of& other) {
    set([&](int lane) { return other[lane]; });
  }

  void put(int lane, T value) {
    if constexpr (complex_number<T>) {
      parts[0][lane] = value.real();
      parts[1][lane] = value.imag();
    } else {
      parts[0][lane] = value;
    }
  }

  /// Sets each lane to `value(lane)`.
  template <class Value>
  [[gnu::always_inline]] void set(const Value& value) {
    DEVARRAY_INDEPENDENT_ITERATIONS
#pragma GCC unroll 2  // Fully unrolled before it is vectorised, the loop would stay scalar.
    for (int lane = 0; lane < count; ++lane) put(lane, value(lane));
  }
};

/// The size by which LAPACK chooses pivots.
template <class T>
real_t<T> pivot_size(T value) {
  if constexpr (complex_number<T>) {
    return std::fabs(value.real()) + std::fabs(value.imag());
  } else {
    return std::fabs(value);
  }
}

template <class T>
T chosen(bool is_first, T first, T second) {
  if constexpr (complex_number<T>) {
    return {chosen(is_first, first.real(), second.real()),
            chosen(is_first, first.imag(), second.imag())};
  } else {
    return is_first ? first : second;
  }
}

/// Matrices of `n` rows, each with its right sides after it, to make `width` columns in all.
template <class T>
struct matrix_lanes {
  using real = real_t<T>;
  using element = lanes_of<T>;
  using reals = lanes_of<real>;

  element* elements;
  int n;
  int width;
  reals largest;   // The largest size of an element.
  reals poison;    // NaN where an element is not finite, and otherwise zero.
  reals smallest;  // The least size of a pivot, or in `factor_cholesky` its ratio to the element.
  reals sign;      // Of the row exchanges.

  element* row(int i) const { return elements + (i * width); }

  /// Copies in the matrices from `first` on, from the column `at`. Spare lanes repeat the last one.
  [[gnu::always_inline]] void load(const strided_matrices<T> from, int64_t first, int at) const {
    if (from.matrix_stride > 0 && from.matrix_stride <= 32) {
      prefetch_past(&from(first, 0, 0), element::count * from.matrix_stride, prefetch_distance);
    }
    int64_t offsets[element::count];
    for (int lane = 0; lane < element::count; ++lane) {
      offsets[lane] = std::min(first + lane, from.count - 1) * from.matrix_stride;
    }
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < from.columns; ++j) {
        const T* const values = &from(0, i, j);
        T found[element::count];
#pragma GCC unroll 16
        for (int lane = 0; lane < element::count; ++lane) found[lane] = values[offsets[lane]];
#pragma GCC unroll 16
        for (int lane = 0; lane < element::count; ++lane) row(i)[at + j].put(lane, found[lane]);
      }
    }
  }

  [[gnu::always_inline]] void load_identity() const {
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j)
        row(i)[n + j].set([&](int /*lane*/) { return T(i == j ? 1 : 0); });
    }
  }

  /// Gaussian elimination with partial pivoting. It leaves U in the upper triangle.
  [[gnu::always_inline]] void eliminate() {
    measure(false);
    sign.set([](int /*lane*/) { return real{1}; });
    for (int k = 0; k < n; ++k) {
      bring_up_pivots(k);
      const element* const top = row(k);
      const divisor pivot(top[k]);
      for (int i = k + 1; i < n; ++i) {
        pivot.divide(row(i)[k]);
        subtract_multiple(row(i), row(i)[k], top, k + 1);
      }
    }
  }

  /// After `eliminate`, turns the right sides into the solutions.
  [[gnu::always_inline]] void substitute() const {
    for (int k = n - 1; k >= 0; --k) {
      const divisor pivot(row(k)[k]);
      for (int j = n; j < width; ++j) pivot.divide(row(k)[j]);
      for (int i = 0; i < k; ++i) subtract_multiple(row(i), row(i)[k], row(k), n);
    }
  }

  /// Turns the lower triangle into its Cholesky factor, and the rest into zeros.
  [[gnu::always_inline]] void factor_cholesky() {
    measure(true);
    for (int j = 0; j < n; ++j) {
      reals root;
      for (int i = j; i < n; ++i) {
        element rest;
        rest.copy(row(i)[j]);
        for (int k = 0; k < j; ++k) {
          rest.set([&](int l) { return rest[l] - (row(i)[k][l] * conjugated(row(j)[k][l])); });
        }
        if (i == j) {
          const real* const left = rest.parts[0];
          const real* const given = row(j)[j].parts[0];
          smallest.set([&](int l) {
            return std::min(smallest[l], chosen(left[l] > 0, left[l] / given[l], real{0}));
          });
          root.set([&](int l) { return std::sqrt(std::fabs(left[l])); });
          row(j)[j].set([&](int l) { return T(root[l]); });
        } else {
          row(i)[j].set([&](int l) { return rest[l] / root[l]; });
          row(j)[i].set([](int /*lane*/) { return T{}; });
        }
      }
    }
  }

 private:
  /// Divides by one value in each lane. A complex one is inverted once, with nothing squared.
  class divisor {
   public:
    [[gnu::always_inline]] explicit divisor(const element& value) {
      if constexpr (complex_number<T>) {
        held_.set([&](int l) {
          const real size = pivot_size(value[l]);
          const T unit = value[l] / size;
          const real norm = (unit.real() * unit.real()) + (unit.imag() * unit.imag());
          return conjugated(unit) / (norm * size);
        });
      } else {
        held_.copy(value);
      }
    }

    [[gnu::always_inline]] void divide(element& x) const {
      if constexpr (complex_number<T>) {
        x.set([&](int l) { return x[l] * held_[l]; });
      } else {
        x.set([&](int l) { return x[l] / held_[l]; });
      }
    }

   private:
    element held_;
  };

  [[gnu::always_inline]] void measure(bool lower_only) {
    reals most;
    reals zeros;
    most.set([](int /*lane*/) { return real{0}; });
    zeros.copy(most);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < (lower_only ? i + 1 : n); ++j) {
        const element& x = row(i)[j];
        most.set([&](int l) { return std::max(most[l], pivot_size(x[l])); });
        zeros.set([&](int l) { return zeros[l] + pivot_size(x[l] * real{0}); });
      }
    }
    largest.copy(most);
    poison.copy(zeros);
    smallest.set([](int /*lane*/) { return std::numeric_limits<real>::infinity(); });
  }

  [[gnu::always_inline]] void bring_up_pivots(int k) {
    reals best;
    reals place;
    best.set([&](int l) { return pivot_size(row(k)[k][l]); });
    place.set([&](int /*lane*/) { return static_cast<real>(k); });
    for (int i = k + 1; i < n; ++i) {
      const element& x = row(i)[k];
      place.set([&](int l) {
        return chosen(pivot_size(x[l]) > best[l], static_cast<real>(i), place[l]);
      });
      best.set([&](int l) { return std::max(best[l], pivot_size(x[l])); });
    }
    smallest.set([&](int l) { return std::min(smallest[l], best[l]); });
    sign.set([&](int l) { return chosen(place[l] == static_cast<real>(k), sign[l], -sign[l]); });

    // A bit for each row that holds a pivot. Finding those pays only among many rows.
    unsigned rows = n > 4 ? 0 : ~0U;
    for (int l = 0; n > 4 && l < reals::count; ++l) rows |= 1U << static_cast<int>(place[l]);
    for (int i = k + 1; i < n; ++i) {
      if ((rows >> i & 1U) == 0) continue;
      for (int j = k; j < width; ++j) {
        element upper;
        upper.copy(row(k)[j]);
        element& lower = row(i)[j];
        row(k)[j].set(
            [&](int l) { return chosen(place[l] == static_cast<real>(i), lower[l], upper[l]); });
        lower.set(
            [&](int l) { return chosen(place[l] == static_cast<real>(i), upper[l], lower[l]); });
      }
    }
  }

  [[gnu::always_inline]] void subtract_multiple(element* from, const element& multiplier,
                                                const element* other, int first) const {
    element factor;
    factor.copy(multiplier);
    for (int j = first; j < width; ++j) {
      from[j].set([&](int l) { return from[j][l] - (factor[l] * other[j][l]); });
    }
  }
};

}  // namespace devarray::detail::backend
