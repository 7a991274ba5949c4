// Named expressions and broadcast maths: the values of named arrays, for about the same work.
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/interop.hpp>
#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>
#include <devarray/scan.hpp>

using da::_;
using da::newaxis;
using da::slice;

namespace {

/// The identity, which counts its calls on the device.
struct counted {
  std::int64_t* calls;

  DEVARRAY_FN double operator()(double x) const {
    da::atomic_add(calls, 1);
    return x;
  }
};

class call_counter {
 public:
  auto function() { return da::vectorize(counted{calls_.data()}); }

  template <class Code>
  std::int64_t calls_in(const Code& code) {
    calls_(_) = 0;
    code();
    return calls_.item();
  }

 private:
  da::device_array<std::int64_t> calls_ = da::zeros<std::int64_t>({1});
};

/// Too large to paste, on either back end.
template <class X>
auto slope(const X& u) {
  return u * (1 - u) - u * u / (1 + u * u) + u;
}

template <class X>
double item_of(const X& x) {
  return da::sum(x).item();
}

}  // namespace

TEST_CASE("a chain of named expressions gives the bits of named arrays") {
  const auto y = da::linspace(0, 1, 3000);
  const auto k1 = slope(y);
  const auto k2 = slope(y + 0.1 * k1);
  const auto k3 = slope(y + 0.1 * k2);
  const da::device_array a1 = slope(y);
  const da::device_array a2 = slope(y + 0.1 * a1);
  const da::device_array a3 = slope(y + 0.1 * a2);
  const auto expected = values(y + (a1 + 2 * a2 + a3));
  CHECK(work_of([&] { CHECK(values(y + (k1 + 2 * k2 + k3)) == expected); }).launches <= 4);
  CHECK(values(y + (k1 + 2 * k2 + k3)) == expected);
  CHECK(values(da::cumsum(k3 + 0)) == values(da::cumsum(a3 + 0)));
}

TEST_CASE("work grows linearly along a chain of any length") {
  call_counter counter;
  const auto x = da::linspace(0, 1, 10);
  auto link = slope(counter.function()(x) + 0);
  auto chain = slope(link * 0.5);
  da::device_array expected = slope((slope(x + 0).eval() * 0.5).eval());
  const std::int64_t before = da::memory_info().in_use;
  const auto work = work_of([&] {
    for (int i = 0; i < 2000; ++i) chain = slope(chain * 0.5);
    CHECK(da::memory_info().in_use - before < 1000);
    for (int i = 0; i < 2000; ++i) expected = slope(expected * 0.5);
    CHECK(values(chain) == values(expected));
  });
  CHECK(work.launches < 4100);
}

TEST_CASE("shared values are read through any view") {
  const auto m = da::arange(24.).reshape({2, 3, 4}) / 24;
  const da::device_array stored = slope(m.transpose({1, 0, 2}) + da::arange(4.));
  const auto check = [&](const auto& through) {
    const auto named = slope(m.transpose({1, 0, 2}) + da::arange(4.));
    CHECK(values(through(named) + 1) == values(through(stored) + 1));
    CHECK(values(da::sum(through(named) + 1, 0)) == values(da::sum(through(stored) + 1, 0)));
  };
  check([](const auto& x) { return x(1); });
  check([](const auto& x) { return x(slice(_, _, -2), newaxis, 1, slice(1, _)); });
  check([](const auto& x) { return x.transpose(); });
  check([](const auto& x) { return x(slice(0), 1); });
  check([](const auto& x) { return x(2, 1, slice(3, 4)); });
}

TEST_CASE("shared values keep their operands' values, and a row costs a row") {
  auto m = da::ones({40, 30});
  const auto named = slope(m);
  const auto work = work_of([&] {
    for (int row = 0; row < 40; ++row) m(row) = named(39 - row) + row;
  });
  CHECK(work.launches <= 2 * 40 + 2);
  CHECK(m(7, 3).item() == 7.5);
  CHECK(values(named + 0) == doubles(1200, 0.5));
}

TEST_CASE("a costly part that is broadcast is computed once") {
  call_counter counter;
  const auto f = counter.function();
  const auto v = da::arange(100.);
  auto m = da::ones({50, 100});
  CHECK(counter.calls_in([&] { CHECK(item_of(m * (2 * f(v))) == 50 * 9900); }) == 100);
  CHECK(counter.calls_in([&] { CHECK(item_of((m * f(v(3))).eval()) == 15000); }) == 1);
  CHECK(counter.calls_in([&] { item_of(f(v)(_, newaxis) * f(f(v) * v(_, newaxis)(2))); }) == 300);
  CHECK(counter.calls_in([&] { m(_) = f(v); }) == 100);
  CHECK(item_of(m) == 50 * 4950);
  CHECK(work_of([&] { m = m * da::exp(m); }).launches == 1);

  // Here the part's values have another type than any of its operands.
  using namespace std::complex_literals;
  const da::device_array turn = da::exp(1i * v);
  CHECK(values(m * da::exp(1i * v)) == values(m * turn));
}

TEST_CASE("huge shared values are never stored") {
  constexpr int n = 2100;
  const auto x = da::arange<double>(n);
  const auto w = da::full({n}, 2.);
  const auto near = da::abs(x - x(_, newaxis)) <= 1;
  const auto g = (near * near * near * near).astype<double>();
  da::set_memory_limit(da::memory_info().in_use + (20 << 20));
  CHECK(item_of(g * w * g) == 2 * (3 * n - 2));
  CHECK(da::sum(g * w * g, 0)(5).item() == 6);
  da::set_memory_limit(da::no_memory_limit);
}

TEST_CASE("shared values are true in a graph") {
  auto x = da::ones({3});
  auto out = da::zeros({3});
  const auto outside = slope(x);
  const da::graph step([&] {
    const auto inside = slope(x);
    out(_) = inside * inside + outside * outside;
    x(_) = 0;
  });
  step.launch();
  CHECK(values(out) == doubles(3, 0.5));
  step.launch();
  CHECK(values(out) == doubles(3, 0.25));
  CHECK(values(outside * outside) == doubles(3, 0.25));
}

TEST_CASE("indices are checked, and a mask is counted, once until they are written") {
  const auto x = da::arange(10.);
  auto places = da::array({7, 2});
  auto flags = (x > 6).eval();
  const auto named = x < 2;
  const auto pick_all = [&] {
    return work_of([&] {
      x(places).eval();
      x(flags).eval();
      x(named).eval();
    });
  };
  CHECK(pick_all().transfers == 3);
  CHECK(pick_all().transfers == 0);
  flags(0) = true;
  CHECK(values(x(flags)) == doubles{0, 7, 8, 9});
  CHECK(values(x(named)) == doubles{0, 1});
  places(1) = 10;
  CHECK_THROWS_AS(x(places), da::index_error);

  places(1) = 2;
  const auto borrowed = da::borrow(places.data(), {2});
  CHECK(values(x(places)) == doubles{7, 2});
  borrowed += 3;
  CHECK_THROWS_AS(x(places), da::index_error);
}

TEST_CASE("elements are written in a chain, and what a write gives is a value") {
  auto a = da::zeros({4});
  const auto first = a(0);
  a(0) = a(-1) = 5;
  const auto incremented = (a(1) += 2);
  const auto assigned = (a(2) = a(0) + 1);
  a += 10;
  CHECK(values(a) == doubles{15, 12, 16, 15});
  CHECK(first.item() == 0);
  CHECK(incremented.item() == 2);
  CHECK(assigned.item() == 6);
}

TEST_CASE("an element may be written into a part of its own operand") {
  auto z = da::full({2}, std::complex<double>(3e200, 4e200));
  z.view<double>()(1) = da::abs(z(0));
  CHECK(std::abs((z(0).item().imag() / 5e200) - 1) < 1e-15);
}
