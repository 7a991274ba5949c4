// Solutions, inverses, determinants and Cholesky factors of small matrices, in one pass.
#pragma once

#include <devarray/backend/host/lapacke.hpp>
#include <devarray/backend/host/matrix_lanes.hpp>
#include <devarray/backend/lapack.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <atomic>
#include <memory>

namespace devarray::detail::backend {

/// `extreme` values might have overflowed or underflowed on the way.
enum class matrix_verdict : std::uint8_t { regular, singular, not_finite, extreme };

/// The matrices from `first` on, in lanes, and what became of them.
template <class T>
struct matrix_group : matrix_lanes<T> {
  using real = real_t<T>;

  static constexpr int lanes = lanes_of<T>::count;
  static constexpr auto huge = static_cast<real>(sizeof(real) == 4 ? 0x1p80 : 0x1p640);
  /// A pivot below this share of the largest element might be zero under other rounding.
  static constexpr real doubtful = 1024 * std::numeric_limits<real>::epsilon();

  strided_matrices<T> a;
  int64_t first;

  int count() const { return static_cast<int>(std::min<int64_t>(lanes, a.count - first)); }

  bool is_moderate(int lane) const {
    return all_hold(this->poison[lane] == 0, this->largest[lane] < huge,
                    this->largest[lane] > 1 / huge);
  }

  matrix_verdict verdict(int lane) const {
    const real pivot = this->smallest[lane];
    if (is_moderate(lane) && pivot > doubtful * this->largest[lane]) return matrix_verdict::regular;
    return closer_verdict(lane);
  }

 private:
  /// LAPACK decides what is singular, as it does for larger matrices.
  [[gnu::cold, gnu::noinline]] matrix_verdict closer_verdict(int lane) const {
    constexpr auto widest_spread = static_cast<real>(sizeof(real) == 4 ? 0x1p-32 : 0x1p-256);
    if (this->poison[lane] != 0) return matrix_verdict::not_finite;
    if (this->largest[lane] == 0) return matrix_verdict::singular;
    if (!is_moderate(lane)) return matrix_verdict::extreme;
    const real tiny = widest_spread * this->largest[lane];
    const int size = a.rows;
    T copy[largest_small_matrix * largest_small_matrix];
    for (int i = 0; i < size * size; ++i) {
      copy[i] = a(first + lane, i % size, i / size);
      if (copy[i] != T{} && pivot_size(copy[i]) < tiny) return matrix_verdict::extreme;
    }
    if (this->smallest[lane] == 0) return matrix_verdict::singular;
    if (this->smallest[lane] < tiny) return matrix_verdict::extreme;
    int pivots[largest_small_matrix];
    return getrf(size, size, copy, size, pivots) == 0 ? matrix_verdict::regular
                                                      : matrix_verdict::singular;
  }
};

/// Calls `work(group)` on groups that cover `a`, and gives whether all calls gave true.
template <class T>
bool for_each_group(const strided_matrices<T>& a, int width,
                    std::type_identity_t<function_ref<bool(matrix_group<T>&)>> work) {
  forbid_replaying_lapack();
  constexpr int lanes = lanes_of<T>::count;
  const int size = a.rows * width;
  std::atomic<bool> is_complete = true;
  const int64_t cost = int64_t{size} * (a.rows + (2 * lanes));
  parallel_ranges(ceil_div(a.count, lanes), cost, [&](int64_t first, int64_t last) {
    const auto memory =
        std::make_unique_for_overwrite<lanes_of<T>[]>(static_cast<std::size_t>(size));
    matrix_group<T> group{{memory.get(), a.rows, width, {}, {}, {}, {}}, a, 0};
    for (group.first = first * lanes; group.first < last * lanes; group.first += lanes) {
      if (!work(group)) is_complete = false;
    }
  });
  count_launch();
  return is_complete;
}

/// With no right sides in `b`, the matrices get the identity if they have room for it.
struct elimination_loop {
  template <class T>
  static void run(matrix_group<T>* group, const strided_matrices<T>* b) {
    group->load(group->a, group->first, 0);
    if (b != nullptr) {
      group->load(*b, group->first, group->n);
    } else if (group->width > group->n) {
      group->load_identity();
    }
    group->eliminate();
    if (group->width > group->n) group->substitute();
  }
};

struct cholesky_loop {
  template <class T>
  static void run(matrix_group<T>* group) {
    group->load(group->a, group->first, 0);
    group->factor_cholesky();
  }
};

template <class T>
T nan_element() {
  constexpr auto nan = std::numeric_limits<real_t<T>>::quiet_NaN();
  return T(nan) * nan;  // The product spoils an imaginary part too.
}

template <class T>
bool solve_small(const strided_matrices<T>& a, const strided_matrices<T>* b, T* x) {
  const int n = a.rows;
  const int sides = b != nullptr ? b->columns : n;
  return for_each_group(a, n + sides, [&](matrix_group<T>& group) {
    run_vectorised<elimination_loop>(&group, b);
    bool is_complete = true;
    for (int lane = 0; lane < group.count(); ++lane) {
      T* out = x + ((group.first + lane) * n * sides);
      const matrix_verdict verdict = group.verdict(lane);
      if (verdict == matrix_verdict::regular) {
        for (int i = 0; i < n; ++i) {
          for (int j = 0; j < sides; ++j) *out++ = group.row(i)[n + j][lane];
        }
      } else if (verdict == matrix_verdict::not_finite) {
        std::fill_n(out, n * sides, nan_element<T>());
      } else {
        is_complete = false;
      }
    }
    return is_complete;
  });
}

template <class T>
bool small_matrices<T>::solve(const matrices& a, const matrices& b, T* x) {
  return solve_small(a, &b, x);
}

template <class T>
bool small_matrices<T>::invert(const matrices& a, T* inverses) {
  return solve_small<T>(a, nullptr, inverses);
}

template <class T>
bool small_matrices<T>::determinants(const matrices& a, T* results, real_t<T>* logarithms) {
  using wide = promote_t<T, double>;
  return for_each_group(a, a.rows, [&](matrix_group<T>& group) {
    run_vectorised<elimination_loop>(&group, static_cast<const matrices*>(nullptr));
    bool is_complete = true;
    for (int lane = 0; lane < group.count(); ++lane) {
      const matrix_verdict verdict = group.verdict(lane);
      bool is_in_range = verdict != matrix_verdict::extreme;
      wide product = verdict == matrix_verdict::not_finite ? nan_element<wide>() : wide{};
      if (verdict == matrix_verdict::regular) {
        product = group.sign[lane];
        for (int k = 0; k < group.n; ++k) {
          product *= convert<wide>(group.row(k)[k][lane]);
          is_in_range &= all_hold(pivot_size(product) > 0x1p-1000, pivot_size(product) < 0x1p1000);
        }
      }
      if (!is_in_range) {
        is_complete = false;
        continue;
      }
      if (logarithms != nullptr) {
        const double size = ops::abs{}(product);
        logarithms[group.first + lane] = convert<real_t<T>>(std::log(size));
        if (size != 0) product /= size;
      }
      results[group.first + lane] = convert<T>(product);
    }
    return is_complete;
  });
}

/// U is the transpose of the lower factor of aᵀ.
template <class T>
bool small_matrices<T>::cholesky(const matrices& a, bool is_upper, T* factors) {
  matrices lower = a;
  if (is_upper) std::swap(lower.row_stride, lower.column_stride);
  const int n = a.rows;
  const int down = is_upper ? 1 : n;
  const int across = is_upper ? n : 1;
  return for_each_group(lower, n, [&](matrix_group<T>& group) {
    run_vectorised<cholesky_loop>(&group);
    bool is_complete = true;
    for (int lane = 0; lane < group.count(); ++lane) {
      if (!group.is_moderate(lane) || !(group.smallest[lane] > group.doubtful)) {
        is_complete = false;
        continue;
      }
      T* out = factors + ((group.first + lane) * n * n);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) *out++ = group.elements[(i * down) + (j * across)][lane];
      }
    }
    return is_complete;
  });
}

}  // namespace devarray::detail::backend
