#include "support/conformance.hpp"

#include <devarray/linalg.hpp>

#include <random>

#if defined(I) || defined(complex) || defined(bfloat16)
#error "a library's macro has leaked"
#endif

namespace linalg = da::linalg;
using da::_;
using da::bfloat16;  // NOLINT(misc-unused-using-decls): OpenBLAS has a global type of this name.
using da::slice;
using std::int64_t;
using complex64 = da::complex<float>;
using complex128 = da::complex<double>;

namespace {

template <class T>
using real_t = da::detail::real_t<T>;

template <class T>
auto magnitudes(const da::device_array<T>& x) {
  const auto host = x.copy_to_host();
  da::host_array<real_t<T>> sizes(host.shape());
  std::transform(host.begin(), host.end(), sizes.begin(), [](auto z) { return std::abs(z); });
  return da::to_device(sizes);
}

template <class T>
auto sorted_rows(const da::device_array<T>& x) {
  auto host = x.copy_to_host();
  const auto key = [](std::complex<double> z) { return z.real() + (0.37 * z.imag()); };
  for (auto* row = host.data(); row != host.data() + x.size(); row += x.shape(-1)) {
    std::sort(row, row + x.shape(-1), [&](auto a, auto b) { return key(a) < key(b); });
  }
  return da::to_device(host);
}

template <class T>
void run_factorisations(conformance& suite) {
  using x = view<T>;
  using text = std::string;
  suite.run<x>("inv", [](const x& a) { return linalg::inv(a); });
  suite.run<x>("det", [](const x& a) { return linalg::det(a); });
  suite.run<x>("slogdet", [](const x& a) {
    auto [sign, logabsdet] = linalg::slogdet(a);
    return std::tuple(sign, logabsdet);
  });
  suite.run<x, x>("solve", [](const x& a, const x& b) { return linalg::solve(a, b); });
  suite.run<x, bool>("cholesky",
                     [](const x& a, bool upper) { return linalg::cholesky(a, {.upper = upper}); });
  suite.run<x>("eigvals", [](const x& a) { return sorted_rows(linalg::eigvals(a)); });
  suite.run<x, text>("eigh", [](const x& a, const text& uplo) {
    auto [values, vectors] = linalg::eigh(a, {.uplo = uplo[0]});
    return std::tuple(values, magnitudes(vectors));
  });
  suite.run<x, text>("eigvalsh", [](const x& a, const text& uplo) {
    return linalg::eigvalsh(a, {.uplo = uplo[0]});
  });
  suite.run<x>("qr", [](const x& a) {
    auto [q, r] = linalg::qr(a);
    return std::tuple(magnitudes(q), magnitudes(r));
  });
  suite.run<x>(
      "qr_r", [](const x& a) { return magnitudes(linalg::qr(a, {.mode = linalg::qr_mode::r}).r); });
  suite.run<x>("svd", [](const x& a) {
    auto [u, s, vh] = linalg::svd(a, {.full_matrices = false});
    return std::tuple(magnitudes(u), s, magnitudes(vh));
  });
  suite.run<x>("svdvals", [](const x& a) { return linalg::svdvals(a); });
}

template <class T, class Cutoff>
void run_cutoffs(conformance& suite) {
  using x = view<T>;
  suite.run<x, Cutoff>("pinv_rcond",
                       [](const x& a, const Cutoff& r) { return linalg::pinv(a, {.rcond = r}); });
  suite.run<x, Cutoff>("pinv_rtol",
                       [](const x& a, const Cutoff& r) { return linalg::pinv(a, {.rtol = r}); });
  suite.run<x, Cutoff>(
      "rank_tol", [](const x& a, const Cutoff& r) { return linalg::matrix_rank(a, {.tol = r}); });
  suite.run<x, Cutoff>(
      "rank_rtol", [](const x& a, const Cutoff& r) { return linalg::matrix_rank(a, {.rtol = r}); });
}

template <class T>
void run_least_squares(conformance& suite) {
  using x = view<T>;
  suite.run<x>("pinv", [](const x& a) { return linalg::pinv(a); });
  suite.run<x>("matrix_rank", [](const x& a) { return linalg::matrix_rank(a); });
  suite.run<x, x, std::optional<double>>(
      "lstsq", [](const x& a, const x& b, std::optional<double> rcond) {
        auto [solution, residuals, rank, s] = linalg::lstsq(a, b, {.rcond = rcond});
        return std::tuple(solution, residuals, rank, s);
      });
  run_cutoffs<T, double>(suite);
  run_cutoffs<T, view<double>>(suite);
  suite.run<x>("pinv_hermitian", [](const x& a) { return linalg::pinv(a, {.hermitian = true}); });
  suite.run<x>("svd_hermitian", [](const x& a) { return linalg::svd(a, {.hermitian = true}).s; });
  suite.run<x>("rank_hermitian",
               [](const x& a) { return linalg::matrix_rank(a, {.hermitian = true}); });
}

da::detail::norm_order order_of(const std::string& text) {
  if (text == "fro" || text == "nuc" || text == "max") return text;
  return std::stod(text);
}

template <class T>
void run_norms(conformance& suite) {
  using x = view<T>;
  using text = std::string;
  using axes = std::optional<da::dims>;
  suite.run<x, text, axes, bool>(
      "norm", [](const x& a, const text& ord, const axes& along, bool keep) {
        if (!along) return linalg::norm(a, order_of(ord), _, {.keepdims = keep});
        return linalg::norm(a, order_of(ord), *along, {.keepdims = keep});
      });
  suite.run<x, text, da::axis_list, bool>(
      "norm_default", [](const x& a, const text& /*none*/, const da::axis_list& along, bool keep) {
        return linalg::norm(a, _, along, {.keepdims = keep});
      });
  suite.run<x, double, da::axis_list, bool>(
      "vector_norm", [](const x& a, double ord, const da::axis_list& along, bool keep) {
        return linalg::vector_norm(a, along, {.keepdims = keep, .ord = ord});
      });
  suite.run<x, text, bool>("matrix_norm", [](const x& a, const text& ord, bool keep) {
    return linalg::matrix_norm(a, {.keepdims = keep, .ord = order_of(ord)});
  });
  suite.run<x>("matrix_norm_default", [](const x& a) { return linalg::matrix_norm(a); });
  suite.run<x, text>("cond",
                     [](const x& a, const text& p) { return linalg::cond(a, order_of(p)); });
  suite.run<x>("cond_default", [](const x& a) { return linalg::cond(a); });
}

template <class T>
void run_products(conformance& suite) {
  using x = view<T>;
  suite.run<x, int>("matrix_power", [](const x& a, int n) { return linalg::matrix_power(a, n); });
  suite.run<x, x>("outer", [](const x& a, const x& b) { return linalg::outer(a, b); });
  suite.run<x, int>("trace", [](const x& a, int k) { return linalg::trace(a, {.offset = k}); });
  suite.run<x, int>("diagonal",
                    [](const x& a, int k) { return linalg::diagonal(a, {.offset = k}); });
}

/// One matrix on the host, with arithmetic that owes nothing to the library.
struct matrix {
  using number = std::complex<double>;

  int64_t rows;
  int64_t columns;
  std::vector<number> elements = std::vector<number>(static_cast<std::size_t>(rows * columns));

  number& at(int64_t i, int64_t j) { return elements[static_cast<std::size_t>(i * columns + j)]; }
  number at(int64_t i, int64_t j) const {
    return elements[static_cast<std::size_t>(i * columns + j)];
  }

  matrix adjoint() const {
    matrix result{columns, rows};
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < columns; ++j) result.at(j, i) = std::conj(at(i, j));
    }
    return result;
  }

  matrix operator*(const matrix& other) const {
    REQUIRE(columns == other.rows);
    matrix result{rows, other.columns};
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t k = 0; k < columns; ++k) {
        for (int64_t j = 0; j < other.columns; ++j) result.at(i, j) += at(i, k) * other.at(k, j);
      }
    }
    return result;
  }

  bool is_upper_triangular() const {
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < std::min(i, columns); ++j) {
        if (at(i, j) != 0.0) return false;
      }
    }
    return true;
  }
};

matrix identity(int64_t size) {
  matrix result{size, size};
  for (int64_t i = 0; i < size; ++i) result.at(i, i) = 1;
  return result;
}

/// The Frobenius norm of the difference, relative to that of `expected`.
double distance(const matrix& found, const matrix& expected) {
  REQUIRE((found.rows == expected.rows && found.columns == expected.columns));
  double error = 0;
  double size = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < found.elements.size(); ++i) {
    error += std::norm(found.elements[i] - expected.elements[i]);
    size += std::norm(expected.elements[i]);
  }
  return std::sqrt(error / size);
}

/// The last matrix of a stack: it is right only if every stride on the way was.
template <class T>
matrix last_of(const da::device_array<T>& stack) {
  const auto host = stack(-1).copy_to_host();
  return {stack.shape(-2), stack.shape(-1), {host.begin(), host.end()}};
}

/// The last vector of a stack, as the diagonal of a matrix.
template <class T>
matrix last_diagonal(const da::device_array<T>& stack, int64_t rows, int64_t columns) {
  matrix result{rows, columns};
  int64_t i = 0;
  for (const auto value : stack(-1).copy_to_host()) {
    result.at(i, i) = value;
    ++i;
  }
  return result;
}

enum class structure : std::uint8_t { none, positive_definite };

template <class T>
da::device_array<T> random_stack(const da::dims& shape, structure wanted = structure::none) {
  std::mt19937 bits(7);
  const auto next = [&] { return (static_cast<double>(bits()) * 0x1p-31) - 1; };
  da::host_array<da::detail::host_type_t<T>> host(shape);
  for (auto& value : host) {
    value = da::detail::convert<da::detail::host_type_t<T>>(std::complex<double>{next(), next()});
  }
  for (int64_t i = 0; i < shape[0] && wanted == structure::positive_definite; ++i) {
    for (int64_t row = 0; row < shape[1]; ++row) {
      host(i, row, row) = static_cast<real_t<T>>(2 * shape[1]);
      for (int64_t column = 0; column < row; ++column) {
        host(i, column, row) = da::detail::conjugated(T(host(i, row, column)));
      }
    }
  }
  return da::to_device(host);
}

template <class T>
constexpr double tolerance = 100 * std::numeric_limits<real_t<T>>::epsilon();

template <class T>
void check_qr_and_svd(const da::dims& shape) {
  CAPTURE(shape, da::detail::dtype_name<T>());
  const auto stack = random_stack<T>(shape);
  const matrix a = last_of(stack);
  for (const bool is_full : {false, true}) {
    CAPTURE(is_full);
    const int64_t k = std::min(a.rows, a.columns);
    const auto qr =
        linalg::qr(stack, {.mode = is_full ? linalg::qr_mode::complete : linalg::qr_mode::reduced});
    const matrix q = last_of(qr.q);
    CHECK(distance(q * last_of(qr.r), a) < tolerance<T>);
    CHECK(distance(q.adjoint() * q, identity(is_full ? a.rows : k)) < tolerance<T>);
    CHECK(last_of(qr.r).is_upper_triangular());

    const auto svd = linalg::svd(stack, {.full_matrices = is_full});
    const matrix u = last_of(svd.u);
    const matrix vh = last_of(svd.vh);
    CHECK(distance(u * last_diagonal(svd.s, u.columns, vh.rows) * vh, a) < tolerance<T>);
    CHECK(distance(u.adjoint() * u, identity(is_full ? a.rows : k)) < tolerance<T>);
    CHECK(distance(vh * vh.adjoint(), identity(is_full ? a.columns : k)) < tolerance<T>);
  }
  CHECK(last_of(stack).elements == a.elements);
}

template <class T>
void check_square(int count, int n) {
  CAPTURE(count, n, da::detail::dtype_name<T>());
  const auto general = random_stack<T>({count, n, n});
  const auto eig = linalg::eig(general);
  const matrix vectors = last_of(eig.eigenvectors);
  CHECK(distance(vectors * last_diagonal(eig.eigenvalues, n, n), last_of(general) * vectors) <
        tolerance<T>);
  CHECK(std::abs((vectors.adjoint() * vectors).at(n - 1, n - 1) - 1.0) < tolerance<T>);

  const auto definite = random_stack<T>({count, n, n}, structure::positive_definite);
  const matrix a = last_of(definite);
  const auto eigh = linalg::eigh(definite);
  const matrix v = last_of(eigh.eigenvectors);
  CHECK(distance(v * last_diagonal(eigh.eigenvalues, n, n) * v.adjoint(), a) < tolerance<T>);
  CHECK(distance(v.adjoint() * v, identity(n)) < tolerance<T>);

  const matrix upper = last_of(linalg::cholesky(definite, {.upper = true}));
  CHECK(upper.is_upper_triangular());
  CHECK(distance(upper.adjoint() * upper, a) < tolerance<T>);
  CHECK(distance(last_of(linalg::cholesky(definite)).adjoint(), upper) < tolerance<T>);
  CHECK(distance(a * last_of(linalg::inv(definite)), identity(n)) < tolerance<T>);
  CHECK(distance(a * last_of(linalg::solve(definite, general)), last_of(general)) < tolerance<T>);
}

template <class T>
void check_factorisations() {
  for (const da::dims& shape :
       {da::dims{1, 6, 4}, {3, 7, 3}, {3, 3, 7}, {2, 34, 5}, {2, 3, 0}, {2, 0, 3}}) {
    check_qr_and_svd<T>(shape);
  }
  check_square<T>(1, 7);
  check_square<T>(3, 6);
}

}  // namespace

TEST_CASE("linalg agrees with NumPy") {
  conformance suite("linalg");
  run_factorisations<double>(suite);
  run_factorisations<float>(suite);
  run_factorisations<complex128>(suite);
  run_factorisations<complex64>(suite);
  run_least_squares<double>(suite);
  run_least_squares<complex64>(suite);
  run_norms<double>(suite);
  run_norms<complex64>(suite);
  run_products<double>(suite);
  run_products<complex64>(suite);
  suite.run<view<int64_t>>("inv", [](auto a) { return linalg::inv(a); });
  suite.run<view<int64_t>, int>("matrix_power",
                                [](auto a, int n) { return linalg::matrix_power(a, n); });
  suite.finish();
}

TEST_CASE("factors are orthogonal and multiply back") {
  check_factorisations<double>();
  check_factorisations<float>();
  check_factorisations<complex128>();
  check_factorisations<complex64>();
}

TEST_CASE("so are those of matrices too large for the batched routines") {
  check_qr_and_svd<float>({2, 70, 60});
  check_qr_and_svd<complex128>({2, 65, 66});
  const auto stack = random_stack<double>({2, 257, 257}, structure::positive_definite);
  const auto sides = random_stack<double>({2, 257, 1});
  const matrix a = last_of(stack);
  const matrix b = last_of(sides);
  CHECK(distance(a * last_of(linalg::solve(stack, sides)), b) < tolerance<double>);
  const matrix lower = last_of(linalg::cholesky(stack));
  CHECK(distance(lower * (lower.adjoint() * b), a * b) < tolerance<double>);
  const auto [values, vectors] = linalg::eigh(stack);
  const matrix v = last_of(vectors);
  CHECK(distance(v * (last_diagonal(values, 257, 257) * b), a * (v * b)) < tolerance<double>);
}

TEST_CASE("a batch may be longer than one library call takes") {
  check_qr_and_svd<double>({16390, 2, 2});
  check_square<double>(16390, 2);
}

TEST_CASE("an error names the first matrix that fails") {
  da::device_array<double> stack = da::broadcast_to(da::eye(2), {2, 3, 2, 2});
  stack(1, 0) = da::array<double>({{2, 4}, {1, 2}});
  const auto before = values(stack);
  CHECK(message_of<da::linalg_error>([&] { linalg::inv(stack); }) ==
        "inv: matrix (1, 0) of the batch (2, 3) is singular");
  CHECK(message_of<da::linalg_error>([&] { linalg::solve(stack(1, 0), da::ones({2})); }) ==
        "solve: the matrix is singular");
  CHECK(values(stack) == before);
  stack(1, slice(1, _)) = da::array<double>({{1, 3}, {3, 1}});
  CHECK(message_of<da::linalg_error>([&] { linalg::cholesky(stack); }) ==
        "cholesky: matrix (1, 1) of the batch (2, 3) is not positive definite (2 fail in all)");
  CHECK_THROWS_AS(linalg::matrix_power(da::eye<int64_t>(2), -1), da::value_error);
  CHECK_THROWS_AS(linalg::pinv(stack, {.rcond = 0, .rtol = 0}), da::value_error);
  CHECK_THROWS_AS(linalg::matrix_rank(stack, {.tol = 0, .rtol = 0}), da::value_error);
  CHECK_THROWS_AS(linalg::matrix_rank(stack, {.tol = da::ones({4})}), da::shape_error);
}

TEST_CASE("NaN and infinity give NaN or an error, and spare the rest of the batch") {
  const double flaw = GENERATE(double{NAN}, double{INFINITY});
  const auto stack = da::array<double>({{{4, 0}, {0, 1}}, {{1, 0}, {flaw, 1}}});
  const auto is_nan_in_last_only = [](const da::device_array<double>& result) {
    const auto is_nan = [](double value) { return std::isnan(value); };
    return std::ranges::none_of(values(result(0)), is_nan) &&
           std::ranges::all_of(values(result(1)), is_nan);
  };
  CHECK(is_nan_in_last_only(linalg::inv(stack)));
  CHECK(is_nan_in_last_only(linalg::solve(stack, da::ones({2}))));
  CHECK(is_nan_in_last_only(linalg::det(stack)));
  CHECK(is_nan_in_last_only(linalg::slogdet(stack).logabsdet));
  CHECK(is_nan_in_last_only(linalg::qr(stack).q));
  CHECK(is_nan_in_last_only(linalg::cond(stack)));
  CHECK(is_nan_in_last_only(linalg::matrix_norm(stack, {.ord = 2})));

  const std::string reason = ": matrix (1,) of the batch (2,) holds NaN or infinity";
  CHECK(message_of<da::linalg_error>([&] { linalg::cholesky(stack); }) == "cholesky" + reason);
  CHECK(message_of<da::linalg_error>([&] { linalg::eigh(stack); }) == "eigh" + reason);
  CHECK(message_of<da::linalg_error>([&] { linalg::eig(stack); }) == "eig" + reason);
  CHECK(message_of<da::linalg_error>([&] { linalg::svd(stack); }) == "svd" + reason);
  CHECK(values(linalg::eigvalsh(stack, {.uplo = 'U'})) == doubles{1, 4, 1, 1});
}

TEST_CASE("only what can throw waits for the device") {
  const auto a = da::eye(3);
  const auto transfers = [](const auto& code) { return work_of(code).transfers; };
  CHECK(transfers([&] { linalg::det(a); }) == 0);
  CHECK(transfers([&] { linalg::qr(a); }) == 0);
  CHECK(transfers([&] { linalg::norm(a, 1); }) == 0);
  CHECK(transfers([&] { linalg::matrix_power(a, 3); }) == 0);
  CHECK(transfers([&] { linalg::inv(a); }) <= 1);  // The host needs none for small ones.
}

TEST_CASE("an integer order is not taken for an axis") {
  CHECK(linalg::vector_norm(da::array<double>({3, -4}), {.ord = 1}).item() == 7);
}

TEST_CASE("single-precision norms do not overflow midway") {
  const auto z = da::array<complex64>({complex64(3e30F, 4e30F)});
  CHECK(std::abs((linalg::norm(z).item() / 5e30F) - 1) < 1e-6F);
}
