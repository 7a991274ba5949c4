// Each of the host's ways to multiply and factorise, on both sides of the sizes that choose it.
#include "support/arrays.hpp"

#include <devarray/linalg.hpp>
#include <devarray/math.hpp>

#include <omp.h>

#include <cmath>
#include <complex>
#include <random>

extern "C" [[gnu::weak]] int openblas_get_num_threads();

namespace {

using da::_;
using exact = std::complex<long double>;
using complex = std::complex<double>;

template <class T>
auto drawn(const da::dims& shape, unsigned seed, bool is_whole) {
  std::mt19937_64 bits(seed);
  std::vector<T> host(static_cast<std::size_t>(da::detail::product(shape)));
  const auto real = [&] {
    return is_whole ? static_cast<double>(bits() % 9) - 4
                    : (static_cast<double>(bits() >> 11U) * 0x1p-52) - 1;
  };
  for (T& each : host) {
    if constexpr (std::integral<T>) {
      each = static_cast<T>(bits());
    } else if constexpr (std::floating_point<T>) {
      each = static_cast<T>(real());
    } else {
      each = {real(), real()};
    }
  }
  return da::to_device(host).reshape(shape);
}

/// The products of two stacks in C order, added up as `Sum`.
template <class Sum, class T>
std::vector<Sum> by_loops(const std::vector<T>& a, const std::vector<T>& b, const da::dims& sizes) {
  const auto at = [](const std::vector<T>& of, std::int64_t i) {
    return static_cast<Sum>(of[static_cast<std::size_t>(i)]);
  };
  const std::int64_t m = sizes[1];
  const std::int64_t k = sizes[2];
  const std::int64_t n = sizes[3];
  std::vector<Sum> c;
  for (std::int64_t row = 0; row < sizes[0] * m; ++row) {
    for (std::int64_t j = 0; j < n; ++j) {
      Sum total{};
      for (std::int64_t l = 0; l < k; ++l)
        total += at(a, (row * k) + l) * at(b, (((row / m * k) + l) * n) + j);
      c.push_back(total);
    }
  }
  return c;
}

/// Whole numbers, so that any order of summation gives the same.
template <class T>
void check_products(const std::vector<da::dims>& all_sizes) {
  for (const da::dims& sizes : all_sizes) {
    CAPTURE(sizes);
    const auto a = drawn<T>({sizes[0], sizes[1], sizes[2]}, 1, true);
    const auto b = drawn<T>({sizes[0], sizes[2], sizes[3]}, 2, true);
    using sum = std::conditional_t<std::integral<T>, std::uint64_t, T>;
    const std::vector<sum> sums = by_loops<sum>(values(a), values(b), sizes);
    const std::vector<T> expected(sums.begin(), sums.end());
    const auto by_columns = [](const auto& x) {
      return da::matrix_transpose(da::matrix_transpose(x).copy());
    };
    CHECK((values(da::matmul(a, b)) == expected));
    CHECK((values(da::matmul(by_columns(a), by_columns(b))) == expected));
  }
}

std::vector<da::dims> product_sizes() {
  std::vector<da::dims> sizes{{1, 70001, 3, 3},  {7, 10001, 4, 1},   {20001, 4, 4, 4},
                              {1, 3, 70001, 3},  {2, 2, 513, 4},     {1, 4, 9, 2},
                              {1, 1, 100003, 1}, {1, 17, 9001, 5},   {1, 1, 301, 777},
                              {1, 777, 301, 1},  {1, 131, 257, 161}, {3, 129, 9, 33}};
  for (int k = 1; k <= 9; ++k) {
    for (int n = 1; n <= 9; ++n) sizes.push_back({3, 5, k, n});
  }
  return sizes;
}

/// The largest element of `a x − b`, as a share of what rounding the terms could give.
template <class T>
double residual(const std::vector<T>& a, const std::vector<T>& x, const std::vector<T>& b,
                const da::dims& sizes) {
  const auto largest = [](const auto& all) {
    double most = 0;
    for (const auto& each : all)
      most = std::abs(each) <= most ? most : static_cast<double>(std::abs(each));
    return most;
  };
  std::vector<complex> gaps = by_loops<complex>(a, x, sizes);
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] -= b[i];
  REQUIRE(std::none_of(gaps.begin(), gaps.end(),
                       [](complex gap) { return std::isnan(std::abs(gap)); }));
  return largest(gaps) / (largest(a) * largest(x) * static_cast<double>(sizes[2]) *
                          std::numeric_limits<decltype(std::abs(T{}))>::epsilon());
}

/// By elimination in `long double`.
template <class T>
exact determinant(const T* matrix, std::size_t n) {
  std::vector<exact> a(matrix, matrix + (n * n));
  exact product = 1;
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) {
      if (std::abs(a[(i * n) + k]) > std::abs(a[(k * n) + k])) {
        std::swap_ranges(&a[i * n], &a[i * n] + n, &a[k * n]);
        product = -product;
      }
      const exact factor = a[(i * n) + k] / a[(k * n) + k];
      for (std::size_t j = k; j < n; ++j) a[(i * n) + j] -= factor * a[(k * n) + j];
    }
    product *= a[(k * n) + k];
  }
  return product;
}

template <class T>
void check_factorisations(std::int64_t count, std::int64_t n) {
  CAPTURE(count, n);
  const auto a = drawn<T>({count, n, n}, 3, false);
  const auto given = values(a);
  const auto b = drawn<T>({count, n, 3}, 4, false);
  CHECK(residual(given, values(da::linalg::solve(a, b)), values(b), {count, n, n, 3}) < 4);
  const auto identity = da::broadcast_to(da::eye<typename decltype(a)::value_type>(n), a.shape());
  CHECK(residual(given, values(da::linalg::inv(a)), values(identity), {count, n, n, n}) < 4);

  const auto [signs, logarithms] = da::linalg::slogdet(a);
  const auto size = static_cast<std::size_t>(n);
  const exact expected = determinant(given.data() + given.size() - (size * size), size);
  const double slack = sizeof(T) == 4 ? 1e-3 : 1e-10;
  CHECK(std::abs(exact(values(signs).back()) - (expected / std::abs(expected))) < slack);
  CHECK(std::abs(values(logarithms).back() - std::log(std::abs(expected))) < slack);
  if (n <= 33)
    CHECK(std::abs((exact(values(da::linalg::det(a)).back()) / expected) - 1.0L) < slack);

  const auto adjoint = [](const auto& x) { return da::conj(da::matrix_transpose(x)).eval(); };
  const auto definite = (da::matmul(a, adjoint(a)) + identity).eval();
  for (const bool upper : {false, true}) {
    const auto factor = da::linalg::cholesky(definite, {.upper = upper});
    const auto lower = upper ? adjoint(factor) : factor;
    CHECK(residual(values(lower), values(adjoint(lower)), values(definite), {count, n, n, n}) < 4);
    CHECK(values(lower)[size - 1] == (n > 1 ? T{} : values(factor)[0]));
  }
}

}  // namespace

TEST_CASE("products of every small size, and of those that are cut into pieces") {
  check_products<float>(product_sizes());
  check_products<double>(product_sizes());
  check_products<complex>(product_sizes());
}

TEST_CASE("integer products wrap round, in tiny and in blocked loops") {
  check_products<std::int8_t>(product_sizes());
  check_products<std::int32_t>(product_sizes());
  check_products<std::uint64_t>(product_sizes());
  auto flags = da::zeros<bool>({5, 65536});
  flags(0) = true;
  flags(1, 300) = true;
  CHECK(values(da::matmul(flags, flags.transpose())(da::slice(3), da::slice(3))) ==
        ints{1, 1, 0, 1, 1, 0, 0, 0, 0});
}

TEST_CASE("factorisations in lanes, by LAPACK and in panels") {
  for (const da::dims& each : std::vector<da::dims>{
           {37, 1}, {37, 2}, {9001, 3}, {1, 4}, {17, 5}, {3, 12}, {3, 13}, {17, 32}, {17, 33}}) {
    check_factorisations<float>(each[0], each[1]);
    check_factorisations<double>(each[0], each[1]);
    check_factorisations<complex>(each[0], each[1]);
  }
  check_factorisations<double>(1, 385);
  check_factorisations<complex>(1, 385);
}

TEST_CASE("panels report singular and indefinite matrices") {
  auto a = da::eye(400);
  a(390, 390) = 0;
  CHECK_THROWS_AS(da::linalg::inv(a), da::linalg_error);
  CHECK_THROWS_AS(da::linalg::cholesky(a), da::linalg_error);
  CHECK(da::linalg::det(a).item() == 0);
}

TEST_CASE("an odd matrix in a batch leaves the others' bits alone") {
  auto a = drawn<double>({20, 2, 2}, 5, false);
  const doubles inverses = values(da::linalg::inv(a)(da::slice(3, _)));
  const doubles determinants = values(da::linalg::det(a)(da::slice(3, _)));
  a(0) = da::array<double>({{0, 0x1p900}, {0x1p-900, 0}});
  a(1, 1, 0) = INFINITY;
  a(2) = da::array<double>({{0x1p-30, 1}, {1, 0}});
  const auto found = da::linalg::inv(a);
  CHECK(values(found(0)) == doubles{0, 0x1p900, 0x1p-900, 0});
  CHECK(std::isnan(found(1, 0, 1).item()));
  CHECK(values(found(2)) == doubles{0, 1, 1, -0x1p-30});
  CHECK(values(found(da::slice(3, _))) == inverses);

  a(2) = da::array<double>({{3, 5}, {6, 10}});
  CHECK_THROWS_WITH(da::linalg::inv(a), "inv: matrix (2,) of the batch (20,) is singular");
  const doubles all = values(da::linalg::det(a));
  CHECK(all[0] == -1);
  CHECK(std::isnan(all[1]));
  CHECK((all[2] == 0 && !std::signbit(all[2])));
  CHECK(doubles(all.begin() + 3, all.end()) == determinants);
}

TEST_CASE("products and solutions do not depend on the number of threads") {
  const auto a = drawn<double>({400, 400}, 6, false);
  const auto results = [&] {
    return std::vector{values(da::matmul(a, a)),
                       values(da::matmul(a(0), a)),
                       values(da::dot(a.reshape({-1}), a.reshape({-1}))),
                       values(da::linalg::inv(a)),
                       values(da::linalg::cholesky(da::matmul(a, a.transpose()))),
                       values(da::linalg::inv(a.reshape({-1, 4, 4})))};
  };
  const int threads = omp_get_max_threads();
  const int librarys = openblas_get_num_threads != nullptr ? openblas_get_num_threads() : 0;
  const auto expected = results();
  if (librarys > 0) CHECK(openblas_get_num_threads() == librarys);
  for (const int other : {1, 3}) {
    omp_set_num_threads(other);
    CHECK((results() == expected));
    CHECK(omp_get_max_threads() == other);
  }
  omp_set_num_threads(threads);
}
