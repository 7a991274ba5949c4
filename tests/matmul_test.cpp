#include "support/conformance.hpp"

#include <devarray/matmul.hpp>

#include <thread>

using da::_;
using da::slice;
using complex64 = da::complex<float>;
using std::int64_t;
using std::int8_t;

namespace {

template <class A, class B = A>
void run_matmul(conformance& suite) {
  suite.run<view<A>, view<B>>("matmul", [](auto a, auto b) { return da::matmul(a, b); });
}

template <class T>
void run_products(conformance& suite) {
  using x = view<T>;
  using text = std::string;
  suite.run<x, x>("dot", [](const x& a, const x& b) { return da::dot(a, b); });
  suite.run<x, x>("inner", [](const x& a, const x& b) { return da::inner(a, b); });
  suite.run<x, x>("vdot", [](const x& a, const x& b) { return da::vdot(a, b); });
  suite.run<x, x>("outer", [](const x& a, const x& b) { return da::outer(a, b); });
  suite.run<x, x>("kron", [](const x& a, const x& b) { return da::kron(a, b); });
  suite.run<x, x, int>("vecdot",
                       [](const x& a, const x& b, int axis) { return da::vecdot(a, b, axis); });
  suite.run<x, x, int>("tensordot",
                       [](const x& a, const x& b, int n) { return da::tensordot(a, b, n); });
  suite.run<x, x, da::dims, da::dims>(
      "tensordot_axes", [](const auto&... arguments) { return da::tensordot(arguments...); });
  suite.run<x, x, int>("cross",
                       [](const x& a, const x& b, int axis) { return da::cross(a, b, axis); });
  suite.run<x, x, da::dims>("cross_axes", [](const x& a, const x& b, const da::dims& axes) {
    return da::cross(a, b, {.axisa = axes[0], .axisb = axes[1], .axisc = axes[2]});
  });
  suite.run<x, int, int, int>("trace", [](auto... arguments) { return da::trace(arguments...); });
  const auto einsum = [](const auto&... arguments) { return da::einsum(arguments...); };
  suite.run<text, x>("einsum", einsum);
  suite.run<text, x, x>("einsum", einsum);
  suite.run<text, x, x, x>("einsum", einsum);
}

/// Small whole numbers, whose products are exact in any type.
template <class T>
da::device_array<T> digits(const da::dims& shape) {
  da::host_array<T> host(shape);
  int next = 0;
  for (T& value : host) value = static_cast<T>((next = (next * 5 + 3) % 17) - 8);
  return da::to_device(host);
}

/// The product of two matrices, by the definition.
template <class T>
std::vector<T> by_definition(const view<T>& a, const view<T>& b) {
  const auto left = a.copy_to_host();
  const auto right = b.copy_to_host();
  std::vector<T> result;
  for (int64_t i = 0; i < a.shape(0); ++i) {
    for (int64_t j = 0; j < b.shape(1); ++j) {
      double total = 0;
      for (int64_t k = 0; k < a.shape(1); ++k) {
        total += static_cast<double>(left(i, k)) * static_cast<double>(right(k, j));
      }
      result.push_back(static_cast<T>(total));
    }
  }
  return result;
}

}  // namespace

TEST_CASE("products agree with NumPy") {
  conformance suite("matmul");
  run_matmul<double>(suite);
  run_matmul<float>(suite);
  run_matmul<da::float16>(suite);
  run_matmul<complex64>(suite);
  run_matmul<da::complex<double>>(suite);
  run_matmul<int8_t>(suite);
  run_matmul<int64_t>(suite);
  run_matmul<bool>(suite);
  run_matmul<int8_t, float>(suite);
  run_products<double>(suite);
  run_products<complex64>(suite);
  run_products<int8_t>(suite);
  suite.finish();
}

TEST_CASE("matmul takes any view") {
  const auto m = da::arange<double>(12).reshape({3, 4});
  CHECK(values(da::matmul(m(slice(_, 2), slice(1, 3)).transpose(), m(slice(1, _), 3))) ==
        doubles{62, 80});
  CHECK(values(da::matmul(m(slice(_, _, -1), slice(_, _, 2)), da::array<double>({1, -2}))) ==
        doubles{-12, -8, -4});
  CHECK(values(da::matmul(da::broadcast_to(m(0), {2, 4}), m(1))) == doubles{38, 38});

  const auto big = digits<double>({24, 26});
  const auto layouts = [&](int rows, int columns) {
    return std::vector<view<double>>{
        big(slice(1, rows + 1), slice(3, columns + 3)),
        big(slice(_, columns), slice(_, rows)).transpose(),
        big(slice(_, 2 * rows, 2), slice(_, 2 * columns, 2)),
        big(slice(rows, 0, -1), slice(_, columns)),
        big(slice(_, rows), slice(columns, 0, -1)),
        da::broadcast_to(big(slice(_, rows), slice(_, 1)), {rows, columns})};
  };
  for (const da::dims& sizes : {da::dims{5, 7, 6}, {1, 9, 5}, {5, 9, 1}, {7, 1, 6}}) {
    for (const auto& a : layouts(int(sizes[0]), int(sizes[1]))) {
      for (const auto& b : layouts(int(sizes[1]), int(sizes[2]))) {
        CAPTURE(sizes, a.strides(), b.strides());
        CHECK(values(da::matmul(a, b)) == by_definition(a, b));
      }
    }
  }
}

TEST_CASE("what BLAS can read is not copied") {
  const auto m = digits<double>({4, 8, 8});
  const auto launches = [](const view<double>& a, const view<double>& b) {
    return work_of([&] { da::matmul(a, b); }).launches;
  };
  CHECK(launches(m(0), m(1)) == 1);
  CHECK(launches(m(0).transpose(), m(1, _, slice(1, 6))) == 1);
  CHECK(launches(m(0, slice(_, _, 2)), m(1, _, 3)) == 1);
  CHECK(launches(da::matrix_transpose(m), m) == 1);
  CHECK(launches(m, m(0)) == 1);
  CHECK(launches(m(0), m(_, 0, _, da::newaxis)) == 1);
  CHECK(launches(m(0, _, slice(_, _, -1)), m(1)) == 2);
  CHECK(work_of([&] { da::einsum("bij,bkj->bki", m, m); }).launches == 1);
  CHECK(work_of([&] { da::tensordot(m, m, {1, 2}, {1, 2}); }).launches == 1);
}

TEST_CASE("an empty inner size gives zeros, in reused memory too") {
  da::full({2, 3}, NAN * 1.0);
  CHECK(values(da::matmul(da::ones({2, 0}), da::ones({0, 3}))) == doubles(6, 0));
  const auto m = da::ones({9, 9});
  da::full({9}, NAN * 1.0);
  CHECK(values(da::matmul(m, m(0))) == doubles(9, 9));
}

TEST_CASE("a batch may be longer than a grid axis") {
  const auto ones = da::ones({70000, 2, 2});
  CHECK(values(da::matmul(ones, ones)) == doubles(280000, 2));
}

TEST_CASE("float keeps its precision unless TF32 is asked for") {
  const float fine = 1 + 0x1p-20F;
  const auto a = da::full({8, 8}, fine);
  const auto identity = da::eye<float>(8);
  CHECK(values(da::matmul(a, identity)) == floats(64, fine));
  for (const float value : values(da::matmul(a, identity, {.tf32 = true}))) {
    CHECK((value == fine || value == 1));
  }
}

TEST_CASE("16-bit floats accumulate in float") {
  // In 16 bits, the sums would stick at 2048 and at 256.
  const auto halves = da::ones<da::float16>({2, 4096});
  CHECK(float(values(da::matmul(halves, halves.transpose()))[3]) == 4096);
  const auto brains = da::ones<da::bfloat16>({2, 4096});
  CHECK(float(values(da::matmul(brains, brains.transpose()))[3]) == 4096);
}

TEST_CASE("einsum takes expressions, and gives memory of its own") {
  auto m = digits<double>({3, 3});
  const auto before = values(m);
  CHECK(values(da::einsum("ij,jk", m.astype<float>(), m)) == by_definition<double>(m, m));
  auto same = da::einsum("ij->ij", m);
  m(_) = 0;
  CHECK(values(same) == before);
}

TEST_CASE("einsum contracts in an order that keeps the work small") {
  // Left to right, the first product alone would take 8 TB.
  const auto wide = da::broadcast_to(da::ones({}), {1 << 20});
  CHECK(da::einsum("i,j,i,j", wide, wide, wide, wide).item() == 0x1p40);
}

TEST_CASE("errors name the operation and the values") {
  const auto a = da::ones({2, 3});
  CHECK(message_of<da::shape_error>([&] { da::matmul(a, a); }) ==
        "matmul: cannot multiply (2, 3) by (2, 3): the inner sizes 3 and 2 differ");
  CHECK(message_of<da::shape_error>([&] { da::einsum("ij,jk", a, a); }) ==
        "einsum \"ij,jk\": 'j' has size 3, but then 2 in operand 1, of shape (2, 3)");
  const auto five = da::ones({2, 2, 2, 2, 2});
  CHECK(message_of<da::shape_error>([&] { da::einsum("abcde,fghij", five, five); }) ==
        "einsum \"abcde,fghij\": the result has 10 axes, and the most is 8");
}

TEST_CASE("threads multiply on their own streams") {
  const auto a = digits<double>({20, 20});
  const doubles expected = by_definition<double>(a, a);
  std::array<doubles, 3> found;
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (doubles& result : found) {
    threads.emplace_back([&] {
      const da::stream own;
      const da::stream_scope on(own);
      for (int round = 0; round < 4; ++round) result = values(da::matmul(a, a));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const doubles& result : found) CHECK(result == expected);
}

TEST_CASE("cross of many packed vectors is that of the definition") {
  const auto a = digits<float>({700, 3});
  const auto b = digits<float>({701, 3})(da::slice(1, da::_));
  const auto u = a.copy_to_host();
  const auto v = b.copy_to_host();
  floats wanted;
  for (int i = 0; i < 700; ++i) {
    for (int k = 1; k <= 3; ++k) {
      wanted.push_back((u(i, k % 3) * v(i, (k + 1) % 3)) - (u(i, (k + 1) % 3) * v(i, k % 3)));
    }
  }
  CHECK(values(da::cross(a, b)) == wanted);
}
