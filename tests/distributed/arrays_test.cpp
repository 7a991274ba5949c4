// Distributed arrays against the single-device results.
#include "ranks.hpp"

#include <devarray/fft.hpp>
#include <devarray/graph.hpp>

#include <algorithm>
#include <numeric>

namespace {

using da::_;
using da::slice;

/// Calls `check(distributed, whole)` for even blocks and lopsided ones, and few rows or none.
void for_each_split(
    const std::vector<da::dims>& shapes,
    const std::function<void(dist::array<double>, da::device_array<double>)>& check) {
  for (const da::dims& shape : shapes) {
    CAPTURE(shape, world().rank());
    check(dist::split(world(), sample(shape)), sample(shape));
    check(lopsided(sample(shape)), sample(shape));
  }
}

struct larger {
  DEVARRAY_FN double operator()(double a, double b) const { return a > b ? a : b; }
};

}  // namespace

TEST_CASE("rows are split as array_split does, and each rank has its device") {
  const int ranks = world().size();
  const std::vector<longs> sizes{{7}, {4, 3}, {3, 2, 2}, {2, 2, 2, 1}};
  const auto x = dist::arange(world(), 7);
  for (int rank = 0; rank < ranks; ++rank) {
    CHECK(x.rows(rank).size() ==
          sizes.at(static_cast<unsigned>(ranks - 1))[static_cast<unsigned>(rank)]);
  }
  CHECK(world().device() == world().rank() % da::device_count());
  CHECK(x.local().device() == world().device());
  check_rows(x, da::arange(7));
  check_rows(dist::arange(world(), 1.0, 1.3, 0.1), da::arange(1.0, 1.3, 0.1));
  check_rows(dist::linspace(world(), 0, 1, 50), da::linspace(0, 1, 50));
  check_rows(dist::zeros(world(), {2, 3}), da::zeros({2, 3}));
  check_rows(dist::ones(world(), {0, 3}), da::ones({0, 3}));
  CHECK(dist::full(world(), {}, 2.5).item() == 2.5);
  CHECK(dist::full(world(), {1, 1}, 2.5).item() == 2.5);
  CHECK(dist::empty(world(), {5, 2}).size() == 10);
}

TEST_CASE("random numbers do not depend on the ranks") {
  dist::generator split(world(), 7);
  da::random::generator whole(7);
  for (const da::dims& shape : {da::dims{11, 3}, {1, 5}, {0, 2}, {}, {2}}) {
    check_rows(split.random<float>(shape), whole.random<float>(shape));
    check_rows(split.normal(1, 2, shape), whole.normal(1, 2, shape));
    check_rows(split.integers(-3, 3'000'000'000, shape), whole.integers(-3, 3'000'000'000, shape));
    CHECK_THROWS_AS(split.normal(0, -1, shape), da::value_error);
  }
  check_rows(split.uniform(2, 3, {5}), whole.uniform(2, 3, {5}));
  check_rows(split.exponential(2, {5}), whole.exponential(2, {5}));
  check_rows(split.poisson(40, {9}), whole.poisson(40, {9}));
  check_rows(split.gamma(0.5, 2, {40}), whole.gamma(0.5, 2, {40}));
  check_rows(split.binomial(90, 0.4, {9}), whole.binomial(90, 0.4, {9}));

  // A draw is collective, so a graph refuses it. The generator stays where it was.
  CHECK_THROWS_AS(da::graph([&] { split.random<float>({5}); }), da::launch_error);
  check_rows(split.random<float>({3}), whole.random<float>({3}));
}

TEST_CASE("expressions take scalars, whole arrays and distributed ones") {
  const auto formula = [](const auto& x, const auto& whole) {
    const auto bounded = da::clip(da::vectorize(larger{})(-x, whole(0)), _, 100);
    return da::where(x > 0, x * whole(_, slice(1)), bounded) + da::ldexp(whole, 1);
  };
  for_each_split({{7, 3}, {2, 1}, {1, 4}}, [&](auto x, auto whole) {
    check_rows(formula(x, whole), formula(whole, whole));
    const auto before = x + x;
    x += whole;
    check_rows(before, whole + whole);
    x = x + before;
    check_rows(x.template astype<int>(), (4 * whole).template astype<int>());
  });
}

TEST_CASE("subscripts count in the whole array") {
  for_each_split({{9, 4}, {2, 4}}, [](auto x, auto whole) {
    for (const slice rows : {slice(1, -1), slice(3, _, 2), slice(_, _, 7), slice(5, 2)}) {
      check_rows(x(rows, -1), whole(rows, -1));
      check_rows((x + x)(rows), (whole + whole)(rows));
      x(rows, slice(2)) = x(rows, slice(2, _));
      whole(rows, slice(2)) = whole(rows, slice(2, _));
      x(rows, 3) = 5;
      whole(rows, 3) = 5;
      check_rows(x, whole);
    }
    CHECK_THROWS_AS(x(slice(_, _, -1)), da::value_error);
    CHECK_THROWS_AS(x(_, 4), da::index_error);
  });
}

TEST_CASE("scatter, gather and redistribution keep every element") {
  const int root = world().size() - 1;
  for_each_split({{7, 3}, {2}, {0, 2}, {3, 0}}, [&](auto x, auto whole) {
    const bool is_root = world().rank() == root;
    check_rows(dist::scatter(world(), is_root ? whole : da::device_array<double>(), root), whole);
    CHECK(values(dist::gather(x, root)) == (is_root ? values(whole) : doubles{}));
    CHECK(values(dist::all_gather(x + x)) == values(whole + whole));
    const auto even = dist::redistribute(x);
    check_rows(even + dist::split(world(), whole), whole + whole);
    check_rows(dist::redistribute(even, x) + x, whole + whole);
  });
}

TEST_CASE("any axes reduce") {
  for_each_split({{7, 3, 2}, {2, 1, 5}}, [](auto x, auto whole) {
    for (const da::dims& axes : {da::dims{}, {0}, {1}, {-1}, {0, 1}, {2, 0}, {1, 2}, {0, 1, 2}}) {
      CAPTURE(axes);
      check_rows(da::sum(x, axes), da::sum(whole, axes));
      check_rows(da::max(x, axes), da::max(whole, axes));
      check_rows(x - da::mean(x, axes, da::keepdims), whole - da::mean(whole, axes, da::keepdims));
      check_rows(da::argmin(x > 0, axes), da::argmin(whole > 0, axes));
      check_rows(da::sum(da::sum(x, axes)), da::sum(whole));
    }
    CHECK(std::abs(da::stddev(x, {.ddof = 1}).item() - da::stddev(whole, {.ddof = 1}).item()) <
          1e-10);
    CHECK(da::allclose(x, whole));
    CHECK_FALSE(da::allclose(x(slice(-1, _)), 0.5));
  });
  const auto none = dist::zeros(world(), {0, 2});
  check_rows(da::sum(none, 0), da::zeros({2}));
  CHECK_THROWS_AS(da::max(none), da::value_error);
}

TEST_CASE("ranks combine totals before rounding them, and keep NaN") {
  CHECK(da::sum(dist::split(world(), da::to_device(floats{0x1p127F, 0x1p127F, 0x1p127F, -0x1p127F,
                                                          -0x1p127F})))
            .item() == 0x1p127F);
  const auto x = dist::split(world(), da::to_device(doubles{2, NAN, 8, NAN}));
  CHECK(std::isnan(da::max(x).item()));
  CHECK(da::argmax(x).item() == 1);
}

TEST_CASE("halos hold the rows that they stand for") {
  for_each_split({{7, 2}, {3}}, [](auto x, auto whole) {
    for (const dist::halo around : {dist::halo{1}, {3}, {1, true}, {3, true}}) {
      dist::array u(x, around);
      const auto before = u.padded() + u.padded();
      const doubles unchanged = values(before);
      u.exchange_halos();
      const std::int64_t rows = whole.shape(0);
      const auto [start, stop] = u.padded_rows();
      const std::int64_t wide = x.rows().size() > 0 ? around.width.value : 0;
      CHECK(start == std::max(x.rows().start - wide, around.periodic ? -rows : 0));
      CHECK(stop == std::min(x.rows().stop + wide, around.periodic ? 2 * rows : rows));
      for (std::int64_t row = start; row < stop; ++row) {
        CHECK(values(u.padded()(row - start)) == values(whole((row + rows) % rows)));
      }
      CHECK(values(before) == unchanged);
      check_rows(u, whole);
    }
    CHECK_THROWS_AS(x.exchange_halos(), da::value_error);
    CHECK_THROWS_AS(dist::array(x, {.width = 8, .periodic = true}), da::value_error);
  });
}

TEST_CASE("any order of the axes transposes") {
  for_each_split({{7, 2, 5}, {1, 6, 3}, {3, 0, 2}}, [](auto x, auto whole) {
    da::dims axes{0, 1, 2};
    do {
      check_rows(x.transpose(axes), whole.transpose(axes));
    } while (std::next_permutation(axes.begin(), axes.end()));
    check_rows(da::transpose(x + x), da::transpose(whole + whole));
    check_rows(da::sum(x, 0).transpose(), da::sum(whole, 0).transpose());
  });
}

TEST_CASE("slabs transform as the whole array does") {
  const auto check_close = [](const auto& x, const auto& whole) {
    CHECK(x.shape() == whole.shape());
    CHECK(da::allclose(x, whole, {.rtol = 0, .atol = 1e-9}));
  };
  for_each_split({{6, 5}, {2, 3, 7}}, [&](auto x, const auto& whole) {
    check_close(da::fft::fft2(x), da::fft::fft2(whole));
    check_close(da::fft::fftn(x), da::fft::fftn(whole));
    check_close(da::fft::ifftn(da::fft::fftn(x)) - x, da::zeros(x.shape()));
    for (const da::fft::nd_options& how :
         {da::fft::nd_options{.axes = {0}},
          {.s = {3, 9}, .axes = {1, 0}, .norm = da::fft::norm::ortho}}) {
      check_close(da::fft::ifftn(x, how), da::fft::ifftn(whole, how));
    }
  });
  CHECK_THROWS_AS(da::fft::fftn(dist::zeros(world(), {8})), da::shape_error);
}
