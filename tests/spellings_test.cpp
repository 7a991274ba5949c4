// What a NumPy user types first: methods, lists in braces and positional arguments.
#include "support/arrays.hpp"

#include <devarray/fft.hpp>
#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/matmul.hpp>
#include <devarray/reduce.hpp>
#include <devarray/shape.hpp>
#include <devarray/sort.hpp>
#include <devarray/statistics.hpp>

#include <complex>
#include <utility>

using da::_;

namespace {

da::device_array<double> sample() { return da::array<double>({{3, 1, 2}, {6, 5, 4}}); }

}  // namespace

TEST_CASE("reductions are methods, with axes and options") {
  const auto a = sample();
  CHECK(a.sum().item() == 21);
  CHECK(values(a.sum(0)) == doubles{9, 6, 6});
  CHECK(a.sum({0, 1}, da::keepdims).shape() == da::dims{1, 1});
  CHECK(a.mean(-1, {.keepdims = true}).shape() == da::dims{2, 1});
  CHECK(a.sum<int>().item() == 21);
  CHECK(values(a(1).prod()) == doubles{120});
  CHECK(values(a.max(1)) == doubles{3, 6});
  CHECK(values(a.min(1)) == doubles{1, 4});
  CHECK(values(a.argmax(1)) == longs{0, 0});
  CHECK(a.argmin().item() == 1);
  CHECK(values(a.var(0)) == doubles{2.25, 4, 1});
  CHECK(a(0).std({.ddof = 1}).item() == 1);
  CHECK((a > 5).any().item());
  CHECK(!(a > 5).all().item());
  CHECK(a(a > 4).sum().item() == 11);
  CHECK(work_of([&] { (a > 5).any(); }).allocations ==
        work_of([&] { da::any(a > 5); }).allocations);
}

TEST_CASE("other functions are methods too") {
  const auto a = sample();
  CHECK(values(a.cumsum(1)) == doubles{3, 4, 6, 6, 11, 15});
  CHECK(values(a.cumprod()) == doubles{3, 3, 6, 36, 180, 720});
  CHECK(values(a.clip(2, 5)) == doubles{3, 2, 2, 5, 5, 4});
  CHECK(values((a / 4).round(1)) == doubles{0.8, 0.2, 0.5, 1.5, 1.2, 1});
  CHECK(values(a.conj().real() + a.imag()) == values(a));
  CHECK(values(a.argsort()) == longs{1, 2, 0, 2, 1, 0});
  CHECK(values(a.dot(a.T())) == doubles{14, 31, 31, 77});
  CHECK(values(a.conj().T()) == doubles{3, 6, 1, 5, 2, 4});
  CHECK(a.trace().item() == 8);
  CHECK(values(a.take(da::array({2}), 1)) == doubles{2, 4});
  CHECK(values(a(0).repeat(2)) == doubles{3, 3, 1, 1, 2, 2});
  CHECK(a.flatten().shape() == da::dims{6});
  CHECK(a.reshape(3, 1, -1).transpose(2, 1, 0).squeeze().swapaxes(0, 1).shape() == da::dims{3, 2});
}

TEST_CASE("methods write where NumPy's do") {
  auto a = sample();
  const auto before = a + 0;
  a.sort();
  CHECK(values(a) == doubles{1, 2, 3, 4, 5, 6});
  a.diagonal().fill(0);
  a.ravel()(-1) = a.T()(2, 0) = 9;
  a.reshape(3, 2)(0, 1) = 7;
  CHECK(values(a) == doubles{0, 7, 9, 4, 0, 9});
  CHECK(values(before) == values(sample()));
}

TEST_CASE("a loop goes along the first axis") {
  auto a = sample();
  for (auto row : a) row -= row.min();
  doubles seen;
  for (const auto& element : a(1) * 2) seen.push_back(element.item());
  CHECK(seen == doubles{4, 2, 0});
  CHECK_THROWS_AS(
      [&] {
        for (const auto& each : a.sum()) FAIL(each);
      }(),
      da::shape_error);
}

TEST_CASE("a list in braces is an index array") {
  auto a = sample();
  const std::size_t last = 2;
  CHECK(values(a({1, 0, -1})) == doubles{6, 5, 4, 3, 1, 2, 6, 5, 4});
  CHECK(values((a * 2)(_, {0, last})) == doubles{6, 4, 12, 8});
  CHECK(values(std::as_const(a)({0, 1}, {2, 0})) == doubles{2, 6});
  CHECK(a({0}).shape() == da::dims{1, 3});
  a({0, 1}, 1) = 0;
  a(1)({0, 2}) += 1;
  CHECK(values(a) == doubles{3, 0, 2, 7, 0, 5});
  CHECK(values(da::bincount(a(0).argsort(), a(1), 4)) == doubles{5, 7, 0, 0});
}

TEST_CASE("array takes mixed numbers, host ranges and arrays") {
  CHECK(values(da::array({-1, 0.5})) == doubles{-1, 0.5});
  CHECK(da::array({{1, 2}, {3, 4.5F}}).shape() == da::dims{2, 2});
  CHECK(values(da::array({1, 2})) == longs{1, 2});
  CHECK_THROWS_AS(da::array({1, 2U}), da::value_error);
  CHECK(values(da::array(floats{1, 2})) == floats{1, 2});
  CHECK(values(da::array(sample()(0))) == doubles{3, 1, 2});
}

TEST_CASE("shape<N> gives the extents, or names the shape") {
  const auto [rows, columns] = sample().shape<2>();
  CHECK((rows == 2 && columns == 3));
  CHECK(message_of<da::shape_error>([] { sample().shape<3>(); }) ==
        "shape<3>: the shape is (2, 3)");
}

TEST_CASE("arrays, views and expressions join from braces, with no copy of their own") {
  const auto a = sample();
  CHECK(values(da::concatenate({a(0), a(1) * 2, a(_, 0)})) == doubles{3, 1, 2, 12, 10, 8, 3, 6});
  CHECK(work_of([&] { da::concatenate({a, a}, 1); }).allocations == 1);
  CHECK(work_of([&] { da::vstack({a, a * 2, a(0)}); }).allocations == 1);
  CHECK(da::concatenate({a, a}, _).shape() == da::dims{12});
  CHECK(da::stack({a, a}, -1).shape() == da::dims{2, 3, 2});
  CHECK(da::hstack({a}).shape() == a.shape());
  CHECK(values(da::column_stack({da::arange(2), da::arange(2)})) == longs{0, 0, 1, 1});
  CHECK(values(da::hstack({a(0) > 2, a(0), da::arange(1)})) == doubles{1, 0, 0, 3, 1, 2, 0});
  CHECK_THROWS_AS(da::concatenate({a, a(0)}), da::shape_error);
}

TEST_CASE("transforms take their lengths and axes by position") {
  using numbers = std::vector<std::complex<double>>;
  const auto a = sample();
  CHECK(values(da::fft::fft(a(0), 2)) == numbers{4, 2});
  CHECK(values(da::fft::fft(a, _, 0)) == numbers{9, 6, 6, -3, -4, -2});
  CHECK(values(da::fft::fft2(a, {2, 2})) == numbers{15, 3, -7, 1});
  CHECK(da::fft::fftn(a, {4}, {0}).shape() == da::dims{4, 3});
  CHECK(da::fft::fft2(a, a.T().shape()).shape() == da::dims{3, 2});
  CHECK(da::fft::fft2(a, {.s = {4, 4}}).shape() == da::dims{4, 4});
}

TEST_CASE("copy_from_host writes in place") {
  auto a = sample();
  const auto row = a(0);
  const doubles fresh{1, 2, 3, 4, 5, 6};
  CHECK(work_of([&] { a.copy_from_host(fresh); }).allocations == 0);
  CHECK(values(row) == doubles{1, 2, 3});

  const auto before = a + 0;
  a(1).copy_from_host(doubles{7, 8, 9});
  a(_, 0).copy_from_host(doubles{-1, -2});
  a(0, 2).copy_from_host(doubles{0});
  CHECK_THROWS_AS(a.copy_from_host(doubles{1, 2}), da::shape_error);
  CHECK(values(a) == doubles{-1, 2, 0, -2, 8, 9});
  CHECK(values(before) == fresh);
}

TEST_CASE("an error names the call that was made, not one inside it") {
  const auto a = sample();
  const auto caller_of = [](const auto& code) {
    const std::string message =
        message_of<da::launch_error>([&] { const da::graph recorded(code); });
    return message.substr(0, message.find(' '));
  };
  CHECK(caller_of([&] { da::average(a, {.weights = a}); }) == "average");
  CHECK(caller_of([&] { da::nanargmax(a); }) == "nanargmax");
  CHECK(caller_of([&] { a.take(a.argmax()); }) == "take");
}
