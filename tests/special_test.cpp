// da::special against SciPy. accuracy_test.cpp measures its errors.
#include <devarray/kernel.hpp>
#include <devarray/special.hpp>

#include "support/conformance.hpp"

#include <cmath>

namespace {

namespace special = da::special;

template <class T>
void run_logsumexp(conformance& suite) {
  suite.run<view<T>, da::axis_list, bool>("logsumexp", [](auto x, auto axes, bool keepdims) {
    return special::logsumexp(x, axes, {.keepdims = keepdims});
  });
}

template <class T>
void run_softmax(conformance& suite) {
  suite.run<view<T>, da::axis_list>("softmax",
                                    [](auto x, auto axes) { return special::softmax(x, axes); });
}

struct by_number {
  int function;

  DEVARRAY_FN void operator()(std::int64_t i, da::span<const double, 1> x, double* y) const {
    const double all[] = {special::gamma(x(i)), special::gammaln(x(i)), special::erfinv(x(i)),
                          special::ndtr(x(i)),  special::expit(x(i)),   special::i0(x(i)),
                          special::j0(x(i)),    special::j1(x(i))};
    y[i] = all[function];
  }
};

}  // namespace

#define RUN_ELEMENTWISE(name)                                             \
  suite.run<view<float>>(#name, [](auto x) { return special::name(x); }); \
  suite.run<view<double>>(#name, [](auto x) { return special::name(x); })

TEST_CASE("special functions conform to SciPy, on arrays and on scalars in a kernel") {
  conformance suite("special");
  RUN_ELEMENTWISE(gamma);
  RUN_ELEMENTWISE(gammaln);
  RUN_ELEMENTWISE(erfinv);
  RUN_ELEMENTWISE(ndtr);
  RUN_ELEMENTWISE(expit);
  RUN_ELEMENTWISE(i0);
  RUN_ELEMENTWISE(j0);
  RUN_ELEMENTWISE(j1);
  suite.run<view<int>>("gamma", [](auto x) { return special::gamma(x); });
  suite.run<view<da::float16>>("expit", [](auto x) { return special::expit(x); });
  int number = 0;
  for (const std::string name : {"gamma", "gammaln", "erfinv", "ndtr", "expit", "i0", "j0", "j1"}) {
    suite.run<view<double>>(name + "_of_scalars", [&](auto x) {
      auto y = da::empty_like(x);
      da::for_each(x.shape(), by_number{number}, x, y);
      return y;
    });
    ++number;
  }
  run_logsumexp<float>(suite);
  run_logsumexp<double>(suite);
  run_logsumexp<int>(suite);
  run_softmax<float>(suite);
  run_softmax<double>(suite);
  run_softmax<da::float16>(suite);
  suite.finish();
}

TEST_CASE("special functions fuse, in place too") {
  auto x = da::full<double>(1000, 0.25);
  CHECK(work_of([&] { x = special::ndtr(special::erfinv(x) * std::sqrt(2.0)) * 2 - 1; }).launches ==
        1);
  x(da::_) = special::expit(x);
  for (const double value : values(x))
    REQUIRE(std::abs(value - (1 / (1 + std::exp(-0.25)))) < 1e-15);
}

TEST_CASE("gammaln leaves the C library's global sign alone") {
  signgam = 7;
  CHECK(std::abs(special::gammaln(da::full<double>(100, -0.5))(99).item() - 1.2655121234846454) <
        1e-15);
  CHECK(std::abs(special::gammaln(-0.5F) - 1.2655121F) < 1e-6);
  CHECK(signgam == 7);
}

#ifndef DEVARRAY_CUDA  // These are beyond what CUDA's library promises.
TEST_CASE("factorials are exact, and gammaln keeps its digits beside its zeros") {
  double factorial = 1;
  int n = 0;
  for (const double found : values(special::gamma(da::arange(1, 24)))) {
    CHECK(found == factorial);
    factorial *= ++n;
  }
  for (const double zero : {1, 2}) {
    const da::device_array x = zero + (da::arange(-20, 21) * 0x1p-52);
    const auto found = values(special::gammaln(x));
    CHECK(std::ranges::equal(found, values(x), [](double value, long double at) {
      return std::abs(value - std::lgamma(at)) <= 1e-15 * std::abs(std::lgamma(at));
    }));
  }
}

TEST_CASE("a special function's value does not depend on its neighbours") {
  const da::device_array x = da::linspace(-30, 180, 841);
  const auto check = [&](auto function) {
    const auto together = values(da::nan_to_num(function(x)));
    for (int i = 0; i < 841; ++i) {
      REQUIRE(da::nan_to_num(function(x(da::slice(i, i + 1)))).item() ==
              together[static_cast<std::size_t>(i)]);
    }
  };
  check([](const auto& of) { return special::gamma(of); });
  check([](const auto& of) { return special::gammaln(of); });
  check([](const auto& of) { return special::j1(of); });
}
#endif

TEST_CASE("logsumexp of floats stays accurate where every value is a new greatest") {
  constexpr int count = 200'000;
  constexpr double step = 0x1p-18;
  const auto rising = da::arange<float>(0, count * step, step);
  const double expected = std::log(std::expm1(count * step) / std::expm1(step));
  CHECK(std::abs(special::logsumexp(rising).item() - expected) < 4e-6);
  const auto columns = da::broadcast_to(rising(da::_, da::newaxis), {count, 2}).copy();
  for (const float total : values(special::logsumexp(columns, 0)))
    CHECK(std::abs(total - expected) < 4e-6);
}
