// Reductions: every strategy against plain loops, and NumPy's rules for types, NaN and nothing.
#include "support/sweeps.hpp"

#include <cmath>
#include <complex>
#include <limits>

using da::_;
using da::dims;

TEST_CASE("reductions take any axes of any layout") {
  for (const dims& shape : {dims{}, dims{1}, dims{4099}, dims{3, 1500}, dims{1500, 3}, dims{68, 72},
                            dims{2, 1100}, dims{5, 40, 12}, dims{3, 1, 4, 5}}) {
    check_reductions<float>(shape);
  }
  check_reductions<std::int8_t>({21, 80});
}

TEST_CASE("reductions are right where blocks or threads share a result") {
  check_reductions<float>({40000, 2});
  check_reductions<float>({300, 260});
}

TEST_CASE("reductions are right for short and long columns of narrow and wide planes") {
  for (const dims& shape :
       {dims{3500, 2, 1}, dims{800, 8, 1}, dims{110, 64, 1}, dims{70, 96, 1}, dims{9, 1028, 1},
        dims{2, 33001, 1}, dims{2, 2, 3201}, dims{1, 11, 800}, dims{2, 13, 501}, dims{3, 70, 129},
        dims{1, 1030, 259}, dims{1, 1024, 264}, dims{130, 24, 2}}) {
    check_reductions<float>(shape, 0b010);
  }
  for (const dims& shape :
       {dims{1, 40000, 1}, dims{900, 32, 1}, dims{1, 3, 9001}, dims{1, 1100, 300}}) {
    check_reductions<std::int8_t>(shape, 0b010);
  }
}

TEST_CASE("equal rows have equal sums, however each is aligned") {
  for (const std::int64_t length : {7, 100, 1001, 1030, 5003}) {
    const da::device_array rows = (da::zeros<float>({19, 1}) + da::arange<float>(length)) * 0.37F;
    const auto sums = values(da::sum(arrange(rows, arranged::offset), 1));
    CHECK(sums == floats(19, sums[0]));
  }
}

TEST_CASE("results go in parts where their partial totals would be too many") {
  const auto limit = std::exchange(da::detail::partials_limit, 1000);
  const auto rows = da::arange<float>(2100)(_, da::newaxis);
  const auto columns = da::arange<float>(2200);
  floats by_row;
  floats by_column;
  for (int i = 0; i < 2100; ++i) by_row.push_back(static_cast<float>((2200 * i) - (1100 * 2199)));
  for (int j = 0; j < 2200; ++j)
    by_column.push_back(static_cast<float>((1050 * 2099) - (2100 * j)));
  const da::device_array stored = rows - columns;
  CHECK((values(da::sum(rows - columns, 1)) == by_row));
  CHECK((values(da::sum(stored, 0)) == by_column));
  da::detail::partials_limit = limit;
}

TEST_CASE("a reduction fuses its input and stays on the device") {
  const auto a = da::arange<float>(6).reshape({2, 3});
  const auto b = da::arange<float>(3);
  da::device_array<float> distances;
  const auto work = work_of([&] { distances = da::sum((a - b) * (a - b), -1); });
  CHECK(work.launches == 1);
  CHECK(work.allocations == 1);
  CHECK(values(distances) == floats{0, 27});
  CHECK(work_of([&] { return (a - da::mean(a)).eval(); }).transfers == 0);
  CHECK(da::sum(a, da::keepdims).shape() == dims{1, 1});
  CHECK(da::sum(a, {0, 1}).ndim() == 0);
  CHECK(da::sum(a, {0}, {.keepdims = true}).shape() == dims{1, 3});
  CHECK(da::sum(a, {.keepdims = true}).shape() == dims{1, 1});
  CHECK(message_of<da::index_error>([&] { da::sum(a, 2); }) ==
        "sum: axis 2 is out of range for an array of rank 2");
  CHECK_THROWS_AS(da::sum(a, {0, -2}), da::value_error);
}

TEST_CASE("small integers widen") {
  const da::device_array<std::int64_t> trues = da::sum(da::array({true, true, false, true}));
  CHECK(trues.item() == 3);
  const auto bytes = da::array<std::uint8_t>({200, 100, 50});
  STATIC_REQUIRE(std::is_same_v<decltype(da::sum(bytes).item()), std::uint64_t>);
  CHECK(da::sum(bytes).item() == 350);
  CHECK(da::sum<std::uint8_t>(bytes).item() == 94);
  CHECK(da::prod(bytes).item() == 1000000);
  CHECK(da::mean(da::array<std::int8_t>({127, 126})).item() == 126.5);
}

TEST_CASE("reducing nothing gives the identity or an error") {
  const auto e = da::zeros<float>({0, 3});
  CHECK((e - e).shape() == dims{0, 3});
  CHECK(values(da::sum(e, 0)) == floats{0, 0, 0});
  CHECK(da::prod(e).item() == 1);
  CHECK(std::isnan(da::mean(e).item()));
  CHECK(da::max(e, 1).shape() == dims{0});
  CHECK(da::all(e).item());
  CHECK_FALSE(da::any(e).item());
  CHECK(message_of<da::value_error>([&] { da::max(e, 0); }) ==
        "max: nothing to reduce along the axes (0,) of shape (0, 3)");
  CHECK_THROWS_AS(da::argmax(e), da::value_error);
}

TEST_CASE("NaN wins, and ties go to the first") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const auto a = da::array({2.F, nan, 8.F, nan});
  CHECK(std::isnan(da::max(a).item()));
  CHECK(std::isnan(da::min(a).item()));
  CHECK(da::argmax(a).item() == 1);
  CHECK(da::argmin(a).item() == 1);
  CHECK(da::all(a).item());
  CHECK(da::argmax(da::array<float>({4, 9, 9, 1})).item() == 1);

  auto wide = da::full({100000}, infinity);
  CHECK(da::min(wide).item() == infinity);
  CHECK(da::argmin(wide).item() == 0);
  wide(da::slice(777, _, 9001)) = 1;
  CHECK(da::argmin(wide).item() == 777);
  wide(-1) = nan;
  CHECK(std::isnan(da::min(wide).item()));
}

TEST_CASE("sums do not stall or drift") {
  const auto ones = da::ones<float>({(1 << 24) + 1000, 2});
  CHECK(values(da::sum(ones, 0)) == floats{16778216, 16778216});

  // A running total would be off by 1.3e-6, and by 1.7e-7 on each column.
  const auto tenths = da::full({250000, 4}, 0.1);
  CHECK(std::abs(da::sum(tenths).item() - 100000) < 1e-9);
  CHECK(std::abs(da::sum(tenths, 0)(3).item() - 25000) < 2e-10);
}

TEST_CASE("complex numbers reduce") {
  using z = std::complex<float>;
  const auto a = da::to_device(std::vector<z>{{1, 2}, {3, -4}, {3, 5}});
  CHECK(da::sum(a).item() == z(7, 3));
  CHECK(da::prod(a).item() == z(23, 61));
  CHECK(da::max(a).item() == z(3, 5));
}

TEST_CASE("allclose and array_equal fail on NaN and on other shapes") {
  const auto a = da::array({1., std::nan("")});
  const auto b = da::array({1., 2.});
  CHECK(da::allclose(b, da::array({1., 2.00001})));
  CHECK_FALSE(da::allclose(b, da::array({1., 2.00001}), {.rtol = 1e-7}));
  CHECK_FALSE(da::allclose(a, a));
  CHECK(da::allclose(a, a, {.equal_nan = true}));
  CHECK(da::array_equal(b, b));
  CHECK_FALSE(da::array_equal(a, a));
  CHECK(da::array_equal(a, a, {.equal_nan = true}));
  CHECK_FALSE(da::array_equal(b, da::array({{1., 2.}})));
}

TEST_CASE("equal rows have equal complex products, down to a zero's sign") {
  using z = da::complex<double>;
  const auto row = da::to_device(std::vector<z>{{2, -0.}, {-3, -0.}});
  const auto products = values(da::prod(da::broadcast_to(row, {403, 2}).copy(), 1));
  for (const z product : products) {
    REQUIRE(product.real() == -6);
    REQUIRE(std::signbit(product.imag()) == std::signbit(products[0].imag()));
  }
}
