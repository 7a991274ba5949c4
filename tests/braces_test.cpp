// Lists in braces where NumPy's users write lists. The expected values are NumPy's and SciPy's.
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/linalg.hpp>
#include <devarray/math.hpp>
#include <devarray/matmul.hpp>
#include <devarray/ndimage.hpp>
#include <devarray/numerics.hpp>
#include <devarray/random.hpp>
#include <devarray/scan.hpp>
#include <devarray/sets.hpp>
#include <devarray/shape.hpp>
#include <devarray/signal.hpp>
#include <devarray/statistics.hpp>

#include <cmath>
#include <complex>
#include <cstdint>
#include <sstream>
#include <tuple>
#include <vector>

using da::_;

namespace {

template <class T, class X>
constexpr bool holds(const X& /*x*/) {
  return std::same_as<da::value_type_t<X>, T>;
}

template <class X>
doubles reals(const X& x) {
  const auto held = values(x);
  return {held.begin(), held.end()};
}

}  // namespace

TEST_CASE("braces are written into subscripts") {
  auto a = da::zeros<float>({2, 3});
  a(0) = {1, 2.5, 3};
  a(_, 2) = {a(0, 0), 7};
  a(1) += {1, 2, 3};
  CHECK(reals(a) == doubles{1, 2.5, 1, 1, 2, 10});
  a(a > 2) = {-1, -2};
  CHECK(reals(a) == doubles{1, -1, 1, 1, 2, -2});
  a(_) = {a(1), a(0)};
  CHECK(reals(a) == doubles{1, 2, -2, 1, -1, 1});
  CHECK_THROWS_AS((a(0) = {1, 2}), da::shape_error);
  auto bytes = da::zeros<std::uint8_t>({2});
  CHECK_THROWS_AS((bytes(_) = {1, 300}), da::value_error);
}

TEST_CASE("array stacks arrays and numbers") {
  const auto x = da::array({1.0, 2.0});
  CHECK(reals(da::array({x, x * 2, {5, 6}})) == doubles{1, 2, 2, 4, 5, 6});
  CHECK(reals(da::array({x(1), 4, x(0) + 8})) == doubles{2, 4, 9});
  CHECK(da::array<float>({{x, x}}).shape() == da::dims{1, 2, 2});
  CHECK(da::array({x(da::slice(0)), x(da::slice(0))}).shape() == da::dims{2, 0});
  CHECK_THROWS_AS(da::array({x, x(0)}), da::shape_error);
  CHECK_THROWS_AS(da::array({x(0), x}), da::shape_error);
  CHECK_THROWS_AS(da::array({x, {1, 2, 3}}), da::shape_error);
}

TEST_CASE("array keeps the type of arrays that are alike, also in a vector") {
  const auto x = da::array<float>({3, 1, 2});
  CHECK(values(da::array({x.min(), x.max()})) == std::vector<float>{1, 3});
  std::vector<da::device_array<float>> rows;
  rows.push_back(x(x > 1).copy());
  rows.push_back(x({1, 1}).copy());
  CHECK(values(da::array(rows)) == std::vector<float>{3, 2, 1, 1});
  rows.push_back(x);
  CHECK_THROWS_AS(da::array(rows), da::shape_error);
}

TEST_CASE("numbers in braces are joined to arrays") {
  const auto counts = da::array({2, 3});
  CHECK(values(da::concatenate({{0}, da::cumsum(counts)})) == std::vector<std::int64_t>{0, 2, 5});
  CHECK(reals(da::vstack({counts, {4, 5}})) == doubles{2, 3, 4, 5});
  CHECK(reals(da::column_stack({{0, 1}, counts})) == doubles{0, 2, 1, 3});
  CHECK(values(da::hstack({{0}, counts / 2, {7.5, 8}})) == doubles{0, 1, 1.5, 7.5, 8});
}

TEST_CASE("select and ravel_multi_index take braces") {
  const auto x = da::array({-2.0, 0.5, 3.0});
  CHECK(values(da::select({x < 0, x > 1}, {-x, 0}, 9)) == doubles{2, 9, 0});
  CHECK(values(da::select({x < 0, x > 1}, {1, 2})) == std::vector<std::int64_t>{1, 0, 2});
  CHECK(values(da::select({x < 0}, {1}, 0.5)) == doubles{1, 0.5, 0.5});
  CHECK_THROWS_AS(da::select({x < 0}, {300}, da::zeros<std::uint8_t>({3})), da::value_error);
  const auto i = da::array({0, 1});
  CHECK(reals(da::ravel_multi_index({i, i + 1}, {2, 3})) == doubles{1, 5});
}

TEST_CASE("a tuple or a vector of index arrays is a subscript") {
  auto a = da::arange<double>(9).reshape({3, 3});
  CHECK(values(a(da::nonzero(a > 6))) == doubles{7, 8});
  CHECK(values((a + 1)(da::triu_indices(3, 1))) == doubles{2, 3, 6});
  CHECK(values(a(da::ix_(da::array({2, 0}), da::array({-1})))) == doubles{8, 2});
  CHECK(values(a(std::vector{da::array({-1})})) == doubles{6, 7, 8});
  CHECK(a(da::nonzero(a > 9)).size() == 0);
  a(da::diag_indices_from(a)) += 10;
  CHECK(values(a) == doubles{10, 1, 2, 3, 14, 5, 6, 7, 18});
  CHECK_THROWS_AS(a(0)(da::nonzero(a)), da::index_error);
  CHECK_THROWS_AS(a(std::vector{da::array({0}), da::array({3})}), da::index_error);
}

TEST_CASE("unstack with a count unpacks an array") {
  const auto [slope, offset] = da::unstack<2>(da::array({2.0, 5.0}));
  CHECK((slope * 10 + offset).item() == 25);
  const auto [x, y, z] = da::unstack<3>(da::eye(3) + 1, 1);
  CHECK(values(x + 2 * y + 4 * z) == doubles{8, 9, 11});
  CHECK_THROWS_AS(da::unstack<2>(da::eye(3)), da::shape_error);
}

TEST_CASE("diff takes its axis by name") {
  CHECK(reals(da::diff(da::array({{1, 2}, {4, 8}}), {.axis = 0})) == doubles{3, 6});
}

TEST_CASE("_ leaves an option out") {
  const auto found = da::linalg::lstsq(da::eye(2) * 2, {1, 3}, {.rcond = _});
  CHECK(values(found.x) == doubles{0.5, 1.5});
}

TEST_CASE("a complex item makes the whole list complex") {
  using namespace std::complex_literals;
  const auto z = da::array({{0.5, 0}, {1.0 - 2i, 3i}});
  CHECK(values(z) == std::vector<std::complex<double>>{0.5, 0, {1, -2}, {0, 3}});
  CHECK(values(da::array({z(1, 1), 2})) == std::vector<std::complex<double>>{{0, 3}, 2});
}

TEST_CASE("braces beside an array give NumPy's type") {
  const auto whole = da::array({1, 2, 3});
  const auto real = da::array<float>({1, 2, 3});
  CHECK(holds<std::int64_t>(da::dot(whole, {1, 0, 2})));
  CHECK(holds<double>(da::dot(real, {1, 0, 2})));
  CHECK(da::dot(real, {1, 0, 2.5}).item() == 8.5);
  CHECK(reals(da::cross(real, {0, 0, 1})) == doubles{2, -1, 0});
  CHECK(reals(da::convolve(real, {1, -1})) == doubles{1, 1, 1, -3});
  CHECK(reals(da::polyval({2, 0, 1}, whole)) == doubles{3, 9, 19});
  CHECK(holds<std::int64_t>(da::polyval({2, 0, 1}, whole)));
  CHECK(da::polyval({2, 0.5}, 3.0).item() == 6.5);
  CHECK(reals(da::maximum(whole, {3, 2, 1})) == doubles{3, 2, 3});
  CHECK(reals(da::outer({1, 2}, real)) == doubles{1, 2, 3, 2, 4, 6});
  CHECK(holds<std::int64_t>(da::matmul({1, 0, 2}, whole)));
  CHECK(reals(da::append(whole, {4, 5})) == doubles{1, 2, 3, 4, 5});
  CHECK(reals(da::isin(whole, {3, 1})) == doubles{1, 0, 1});
}

TEST_CASE("braces give tables, edges, weights and indices") {
  const auto x = da::array({0.5, 1.5, 4.0});
  CHECK(reals(da::interp(x, {0, 1, 2}, {0, 10, 0})) == doubles{5, 5, 0});
  CHECK(reals(da::digitize(x, {1, 3.5})) == doubles{0, 1, 2});
  CHECK(reals(da::searchsorted(x, {1, 5})) == doubles{1, 3});
  CHECK(da::average(x, {.weights = {1, 1, 2}}).item() == 2.5);
  CHECK(reals(da::take(x, {2, 0})) == doubles{4, 0.5});
  CHECK(reals(da::repeat(x, {0, 2, 1})) == doubles{1.5, 1.5, 4});
  CHECK(reals(da::insert(x, {1, 2}, {7, 8})) == doubles{0.5, 7, 1.5, 8, 4});
  CHECK(reals(da::linalg::solve(da::eye(2) * 2, {1, 3})) == doubles{0.5, 1.5});
  CHECK_THROWS_AS(da::digitize(x, {(std::int64_t{1} << 53) + 1}), da::value_error);
}

TEST_CASE("braces give kernels, coordinates and labels of images") {
  const auto image = da::arange<double>(6).reshape({2, 3});
  CHECK(reals(da::ndimage::correlate(image, {{1, 0, 1}})) == doubles{1, 2, 3, 7, 8, 9});
  const auto y = da::array<float>({0.5, 1});
  CHECK(reals(da::ndimage::map_coordinates(image, {y, y * 2}, {.order = 1})) == doubles{2.5, 5});
  const auto labels = da::array<int>({{1, 1, 2}, {0, 3, 3}});
  CHECK(reals(da::ndimage::sum_labels(image, labels, {3, 1})) == doubles{9, 1});
}

TEST_CASE("two index arrays in braces pick for add_at") {
  auto counts = da::zeros<int>({2, 2});
  const auto rows = da::array<int>({0, 1, 1});
  da::add_at(counts, {rows, da::array({1, 0, 0})}, 1);
  da::maximum_at(counts, {rows, rows}, 5);
  CHECK(reals(counts) == doubles{5, 1, 2, 5});
}

TEST_CASE("braces give distributions what arrays would") {
  da::random::generator listed(3);
  da::random::generator stored(3);
  const auto scales = da::array({0.5, 2.0});
  CHECK(reals(listed.normal(1, {0.5, 2}, {3, 2})) == reals(stored.normal(1, scales, {3, 2})));
  CHECK(reals(listed.poisson({0.5, 2})) == reals(stored.poisson(scales)));
  CHECK(reals(listed.choice({0.5, 2.0}, 9)) == reals(stored.choice(scales, 9)));
  CHECK(reals(listed.choice({-1, 1}, 3, {.p = {1, 0}})) == doubles{-1, -1, -1});
  CHECK(holds<std::int64_t>(listed.choice({-1, 1})));
  CHECK(holds<bool>(listed.choice({true, false})));
  CHECK(listed.choice({1, 2.5}, _, {.p = {0, 1}}).item() == 2.5);
  CHECK(listed.choice(5, _, {.replace = false}).ndim() == 0);
}

TEST_CASE("a graph keeps the numbers of braces, and reads their arrays at each launch") {
  auto x = da::array({1.0, 2.0});
  da::graph step([&] { x(_) = da::maximum(x, {0, x(0) * 4}) + 1; });
  step.launch();
  step.launch();
  CHECK(reals(x) == doubles{3, 9});
}

TEST_CASE("running extremes spread NaN") {
  const auto a = da::array({{3.0, 1.0, 4.0}, {2.0, double{NAN}, 0.0}});
  CHECK(reals(da::maximum_accumulate(a(0))) == doubles{3, 3, 4});
  CHECK(reals(da::isnan(da::minimum_accumulate(a, 1))) == doubles{0, 0, 0, 0, 1, 1});
  CHECK(reals(da::minimum_accumulate(a)(_, da::slice(0, _, 2))) == doubles{3, 4, 2, 0});
}

TEST_CASE("std::tie takes several results") {
  auto y = da::zeros({1});
  auto state = da::zeros({1});
  for (int block = 0; block < 2; ++block) {
    std::tie(y, state) = da::signal::lfilter({1}, {1, -0.5}, da::ones({2}), {.zi = state});
  }
  CHECK(reals(y) == doubles{1.75, 1.875});
}

TEST_CASE("a slice prints as it is written") {
  std::ostringstream text;
  text << da::slice(1, _, -2);
  CHECK(text.str() == "slice(1, _, -2)");
}
