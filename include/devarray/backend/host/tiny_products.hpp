// Products whose right factor is tiny, and so cheaper than a call to BLAS. There is a loop for each
// width, so that a row of the result stays in registers.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/gemm_plan.hpp>
#include <devarray/scalar/dtype.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <type_traits>
#include <utility>

namespace devarray::detail::backend {

/// `total + a * b`. Integers are unsigned, and wrap round.
template <class T>
T plus_product(T total, T a, T b) {
  if constexpr (std::same_as<T, bool>) {
    return total | (a & b);
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(total + (1U * a * b));
  } else {
    return total + (a * b);
  }
}

inline constexpr int longest_tiny_sum = 8;

/// Each width costs compile time, so types that are seldom in tiny matrices get few.
template <class T>
inline constexpr int widest_tiny_product = std::floating_point<T> ? 8
                                           : sizeof(T) >= 4       ? 4
                                                                  : 1;

template <class T>
bool is_tiny_product(const gemm_plan& plan) {
  return plan.n() <= widest_tiny_product<T> && plan.k() <= longest_tiny_sum;
}

/// The first `rows` rows of `count` neighbours in a batch.
template <class T>
struct tiny_products {
  const gemm_plan* plan;
  const T* a;
  const T* b;
  T* c;
  int64_t count;
  int64_t rows;
};

template <class T, int Lanes>
struct vector_of {
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));  // NOLINT(modernize-use-using)
};
template <class T>
struct vector_of<T, 1> : std::type_identity<T> {};

/// A row of `Width` values. Compilers do not find such short vectors by themselves.
template <class T, int Width>
struct tiny_row {
  static constexpr bool is_vector = Width > 1 && std::is_arithmetic_v<T> && !std::same_as<T, bool>;
  static constexpr int lanes =
      is_vector ? std::min<int>(std::bit_ceil(unsigned{Width}), 32 / sizeof(T)) : 1;
  static constexpr int part_count = (Width + lanes - 1) / lanes;
  using part = typename vector_of<T, lanes>::type;

  part parts[part_count];

  [[gnu::always_inline]] void load(const T* from, int64_t step) {
    if constexpr (is_vector) {
      constexpr std::make_integer_sequence<int, lanes> all;
      step == 1 ? load_parts(from, 1, all) : load_parts(from, step, all);
    } else {
      for (int j = 0; j < Width; ++j) parts[j] = from[j * step];
    }
  }

  [[gnu::always_inline]] void add_multiple(T factor, const tiny_row& other) {
#pragma GCC unroll 4
    for (int p = 0; p < part_count; ++p) {
      if constexpr (is_vector) {
        parts[p] += factor * other.parts[p];
      } else {
        parts[p] = plus_product(parts[p], factor, other.parts[p]);
      }
    }
  }

  [[gnu::always_inline]] void store(T* to) const {
#pragma GCC unroll 8
    for (int j = 0; j < Width; ++j) {
      if constexpr (is_vector) {
        to[j] = parts[j / lanes][j % lanes];
      } else {
        to[j] = parts[j];
      }
    }
  }

 private:
  template <int... Lane>
  [[gnu::always_inline]] void load_parts(const T* from, int64_t step,
                                         std::integer_sequence<int, Lane...> /*all*/) {
#pragma GCC unroll 2
    for (int p = 0; p < part_count; ++p) {
      parts[p] = part{((p * lanes) + Lane < Width ? from[((p * lanes) + Lane) * step] : T{})...};
    }
  }
};

/// `Terms` is the length of the sums, or 0 if that is known only at run time.
template <int Width, int Terms>
struct tiny_product_loop {
  template <class T>
  static void run(const tiny_products<T>* work) {
    auto [plan, a, b, c, count, rows] = *work;
    const int64_t terms = Terms > 0 ? Terms : plan->k();
    const int64_t a_row = plan->a.row_stride;
    const int64_t a_column = plan->a.column_stride;
    const int64_t a_next = plan->a.batch_strides.back();
    const int64_t b_row = plan->b.row_stride;
    const int64_t b_column = plan->b.column_stride;
    const int64_t b_next = plan->b.batch_strides.back();
    tiny_row<T, Width> right[Terms > 0 ? Terms : longest_tiny_sum]{};
    for (int64_t matrix = 0; matrix < count; ++matrix) {
#pragma GCC unroll 4
      for (int64_t l = 0; l < terms; ++l)
        right[l].load(b + (matrix * b_next) + (l * b_row), b_column);
      for (int64_t i = 0; i < rows; ++i, c += Width) {
        const T* const left = a + (matrix * a_next) + (i * a_row);
        tiny_row<T, Width> totals{};
#pragma GCC unroll 4
        for (int64_t l = 0; l < terms; ++l) totals.add_multiple(left[l * a_column], right[l]);
        totals.store(c);
      }
    }
  }
};

/// At most 4 × 4 results of long sums, such as xᵀ x for points in space. As in BLAS, blocks are
/// summed apart, which keeps rounding errors small.
template <int Width>
struct long_sums_loop {
  template <class T>
  static void run(const gemm_factor* left, const gemm_factor* right, const T* a, const T* b, T* c) {
    constexpr int64_t block = 256;
    const T* rows[4];
    for (int64_t i = 0; i < 4; ++i) rows[i] = a + (std::min(i, left->rows - 1) * left->row_stride);
    tiny_row<T, Width> totals[4]{};
    for (int64_t first = 0; first < left->columns; first += block) {
      tiny_row<T, Width> sums[4]{};
      for (int64_t l = first; l < std::min(first + block, left->columns); ++l) {
        tiny_row<T, Width> factors{};
        factors.load(b + (l * right->row_stride), right->column_stride);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) sums[i].add_multiple(rows[i][l * left->column_stride], factors);
      }
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) totals[i].add_multiple(1, sums[i]);
    }
    for (int64_t i = 0; i < left->rows; ++i) totals[i].store(c + (i * Width));
  }
};

/// False, with nothing done, unless the product is one for `long_sums_loop`.
template <std::floating_point T>
bool multiply_long_sums(const gemm_factor& left, const gemm_factor& right, const T* a, const T* b,
                        T* c) {
  if (left.rows < 2 || left.rows > 4) return false;
  if (right.columns == 2) run_vectorised<long_sums_loop<2>>(&left, &right, a, b, c);
  if (right.columns == 3) run_vectorised<long_sums_loop<3>>(&left, &right, a, b, c);
  if (right.columns == 4) run_vectorised<long_sums_loop<4>>(&left, &right, a, b, c);
  return right.columns >= 2 && right.columns <= 4;
}

template <class T>
using tiny_multiplier = void (*)(const tiny_products<T>*);

/// Square matrices and vectors of 2, 3 and 4 are the common cases, and get sums of a fixed length.
template <class T, int Width = 1>
tiny_multiplier<T> tiny_multiplier_for(int64_t width, int64_t terms) {
  if constexpr (Width < widest_tiny_product<T>) {
    if (width > Width) return tiny_multiplier_for<T, Width + 1>(width, terms);
  }
  if constexpr (Width == 1 && std::floating_point<T>) {
    if (terms == 2) return run_vectorised<tiny_product_loop<1, 2>>;
    if (terms == 3) return run_vectorised<tiny_product_loop<1, 3>>;
    if (terms == 4) return run_vectorised<tiny_product_loop<1, 4>>;
  } else if constexpr (Width > 1 && Width <= 4) {
    if (terms == Width) return run_vectorised<tiny_product_loop<Width, Width>>;
  }
  return run_vectorised<tiny_product_loop<Width, 0>>;
}

template <class T>
void multiply_tiny(const gemm_plan& plan, const T* a, const T* b, T* c) {
  const tiny_multiplier<T> multiply = tiny_multiplier_for<T>(plan.n(), plan.k());
  const batch_offsets in_a(plan.batch, plan.a.batch_strides);
  const batch_offsets in_b(plan.batch, plan.b.batch_strides);
  const int64_t m = plan.m();
  const int64_t line = plan.batch.back();
  // The rows of all the results are shared out, so a range may begin and end within a matrix.
  parallel_ranges(plan.count() * m, plan.k(), [&](int64_t first, int64_t last) {
    while (first < last) {
      const int64_t matrix = first / m;
      const int64_t row = first % m;
      const int64_t rows = std::min(m - row, last - first);
      const int64_t count = rows < m ? 1 : std::min((last - first) / m, line - (matrix % line));
      const tiny_products<T> work{&plan,
                                  a + in_a(matrix) + (row * plan.a.row_stride),
                                  b + in_b(matrix),
                                  c + (first * plan.n()),
                                  count,
                                  rows};
      multiply(&work);
      first += count * rows;
    }
  });
}

}  // namespace devarray::detail::backend
