// Sorting, searching and sets. They share a file because each size of key is slow to compile.
#include "support/conformance.hpp"
#include "support/layouts.hpp"
#include "support/sorting.hpp"

#include <devarray/sets.hpp>
#include <devarray/sort.hpp>

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

namespace {

template <class Bits, class T>
std::vector<Bits> sorted_bits(const std::vector<T>& numbers) {
  std::vector<Bits> bits(numbers.size());
  std::transform(numbers.begin(), numbers.end(), bits.begin(), std::bit_cast<Bits, T>);
  std::sort(bits.begin(), bits.end());
  return bits;
}

/// Any bits at all, among them NaNs of both signs, come out in order and unchanged.
template <class T, class Bits>
void check_bit_patterns(const std::vector<Bits>& patterns) {
  std::vector<T> a(patterns.size());
  std::transform(patterns.begin(), patterns.end(), a.begin(), std::bit_cast<T, Bits>);
  for (const bool descending : {false, true}) {
    const auto before = [&](float x, float y) {
      return !std::isnan(x) && (std::isnan(y) || (descending ? x > y : x < y));
    };
    const std::vector<T> found = values(da::sort(da::to_device(a), {.descending = descending}));
    CHECK(std::is_sorted(found.begin(), found.end(), before));
    CHECK((sorted_bits<Bits>(found) == sorted_bits<Bits>(a)));

    longs order(a.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](auto i, auto j) {
      return i < j ? !before(a.begin()[j], a.begin()[i]) : before(a.begin()[i], a.begin()[j]);
    });
    CHECK((values(da::argsort(da::to_device(a), {.descending = descending})) == order));
  }
}

using any_axis = std::optional<int>;

da::detail::optional_axis axis_of(any_axis axis) {
  return axis ? da::detail::optional_axis(*axis) : da::_;
}

da::side side_of(const std::string& name) {
  return name == "left" ? da::side::left : da::side::right;
}

template <class T>
void run_sorts(conformance& suite) {
  suite.run<view<T>, any_axis, bool>("sort", [](auto a, any_axis axis, bool descending) {
    return da::sort(a, axis_of(axis), {.descending = descending});
  });
  suite.run<view<T>, any_axis, bool>("argsort", [](auto a, any_axis axis, bool descending) {
    return da::argsort(a, axis_of(axis), {.descending = descending});
  });
}

template <class A, class B>
void run_searches(conformance& suite) {
  suite.run<view<A>, view<B>, std::string>("searchsorted", [](auto a, auto v, const auto& side) {
    return da::searchsorted(a, v, {.side = side_of(side)});
  });
  suite.run<view<A>, view<B>, std::string, view<std::int64_t>>(
      "searchsorted", [](auto a, auto v, const auto& side, auto sorter) {
        return da::searchsorted(a, v, {.side = side_of(side), .sorter = sorter});
      });
}

template <class T>
void run_uniques(conformance& suite) {
  suite.run<view<T>, bool>("unique", [](auto a, bool equal_nan) {
    const auto [found, indices, inverse, counts] = da::unique_all(a, {.equal_nan = equal_nan});
    return std::tuple(equal_nan ? da::unique(a) : da::unique(a, {.equal_nan = false}), found,
                      indices, inverse, counts);
  });
  suite.run<view<T>>("unique_values", [](auto a) { return da::unique_values(a); });
  suite.run<view<T>>("unique_counts", [](auto a) {
    const auto result = da::unique_counts(a);
    return std::tuple(result.values, result.counts);
  });
  suite.run<view<T>>("unique_inverse", [](auto a) {
    const auto result = da::unique_inverse(a);
    return std::tuple(result.values, result.inverse_indices);
  });
  suite.run<view<T>>("unique_all", [](auto a) {
    const auto result = da::unique_all(a);
    return std::tuple(result.values, result.indices, result.inverse_indices, result.counts);
  });
}

template <class A, class B>
void run_isin(conformance& suite) {
  suite.run<view<A>, view<B>, bool>(
      "isin", [](auto a, auto b, bool invert) { return da::isin(a, b, {.invert = invert}); });
}

template <class A, class B>
void run_pairs(conformance& suite) {
  run_searches<A, B>(suite);
  run_isin<A, B>(suite);
  suite.run<view<A>, view<B>>("intersect1d", [](auto a, auto b) { return da::intersect1d(a, b); });
  suite.run<view<A>, view<B>>("union1d", [](auto a, auto b) { return da::union1d(a, b); });
  suite.run<view<A>, view<B>>("setdiff1d", [](auto a, auto b) { return da::setdiff1d(a, b); });
}

}  // namespace

TEST_CASE("sorting, searching and sets conform to NumPy") {
  using single = da::complex<float>;
  conformance suite("sort");
  [&]<class... Ts>(da::detail::type_list<Ts...> /*types*/) {
    (run_sorts<Ts>(suite), ...);
  }(da::detail::type_list<bool, std::int8_t, std::uint16_t, int, std::int64_t, std::uint64_t,
                          da::float16, float, double, single, da::complex<double>>{});
  suite.run<view<float>, longs, any_axis>("partition", [](auto a, const longs& kth, any_axis axis) {
    const auto parted = da::partition(a, kth, axis_of(axis));
    const auto order = da::argpartition(a, kth, axis_of(axis));
    const auto picked = axis ? da::take_along_axis(a, order, *axis) : da::take(a, order);
    const auto places = da::to_device(kth);
    return std::tuple(da::take(parted, places, axis.value_or(0)),
                      da::take(picked, places, axis.value_or(0)));
  });
  suite.run<view<int>, int>("lexsort", [](auto keys, int axis) { return da::lexsort(keys, axis); });
  suite.run<view<std::int8_t>, view<float>, int>("lexsort", [](auto minor, auto major, int axis) {
    return da::lexsort(std::tie(minor, major), axis);
  });

  const auto search = [](auto a, auto value, const std::string& side) {
    return da::searchsorted(a, value, {.side = side_of(side)});
  };
  suite.run<view<float>, double, std::string>("searchsorted real", search);
  suite.run<view<std::int8_t>, int, std::string>("searchsorted whole", search);
  run_searches<single, single>(suite);

  run_uniques<int>(suite);
  run_uniques<float>(suite);
  run_uniques<single>(suite);
  run_pairs<int, int>(suite);
  run_pairs<float, float>(suite);
  run_pairs<std::int8_t, float>(suite);
  run_isin<std::int64_t, std::uint64_t>(suite);
  suite.run<view<std::int8_t>, int>("isin scalar", [](auto a, int value) {
    return std::tuple(da::isin(a, value), da::isin(value, a));
  });
  suite.finish();
}

TEST_CASE("NaN of either sign sorts last, and the zeros are equal") {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const auto a = da::array({3., -nan, 0., -infinity, nan, -0.});
  const doubles sorted = values(da::sort(a));
  CHECK(doubles(sorted.begin(), sorted.begin() + 4) == doubles{-infinity, 0, 0, 3});
  CHECK(std::signbit(sorted[1]) != std::signbit(sorted[2]));
  CHECK((std::isnan(sorted[4]) && std::isnan(sorted[5])));
  CHECK(values(da::argsort(a)) == longs{3, 2, 5, 0, 1, 4});
}

TEST_CASE("sorting keeps every bit") {
  std::vector<std::uint16_t> all(std::size_t{1} << 16U);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<std::uint16_t>(i * 40503);
  check_bit_patterns<da::float16>(all);
  check_bit_patterns<da::bfloat16>(all);
  check_bit_patterns<float>(random_bits<std::uint32_t>(10000, 0xFF800003));
}

TEST_CASE("sort and argsort match the standard library at every boundary") {
  for (const int edge : {2, 4, 32, 48, 256, 512, 683, 1024, 2048}) {
    for (const int length : {edge - 1, edge, edge + 1}) {
      check_rows<int>(1, length);
      check_rows<int>(2 + (2500 / length), length, 0x8000001F);
      check_rows<std::int64_t>(3, length, 0xC000000000000007);
    }
  }
  check_rows<std::int8_t>(3, 2500);
  check_rows<std::int8_t>(65, 21);
  check_rows<std::int64_t>(17, 100);
  check_rows<std::uint16_t>(1, 7000);
  check_rows<std::int64_t>(1, 9000);
  check_rows<std::int64_t>(2, 4096);
  check_rows<std::int64_t>(2, 4097);
  check_rows<int>(2, 8192);
  check_rows<int>(2, 8193);
}

TEST_CASE("partitions part rows of any length and spread") {
  for (const std::int64_t length : {129, 513, 1100, 4099, 33000}) {
    check_partitions<int>(3, length, {length / 3});
    check_partitions<int>(2, length, {length - 1}, 0x80000003);
    check_partitions<std::int64_t>(2, length, {0}, 0x80000000000003FF);
  }
  check_partitions<int>(1, 140001, {70000});
  check_partitions<int>(2, 70001, {50000}, 0x7FF);
  check_partitions<std::int64_t>(1, 66000, {100, -2, 101});
  check_partitions<std::uint16_t>(2, 1500, {700, 5});
  check_partitions<std::int8_t>(2, 1500, {1499, 5, 700, 6});
  check_partitions<std::int8_t>(1, 66001, {40000});
  check_partitions<int>(1, 66000, {5}, 0);
}

TEST_CASE("a partition takes any axis, and puts NaN last") {
  floats a = scrambled<float>({1500, 3});
  for (std::size_t i = 0; i < a.size(); i += 7) a[i] = i % 2 == 0 ? NAN : -NAN;
  const auto x = da::to_device(a, {1500, 3});
  for (const int kth : {700, 1400}) {
    const auto expected = da::sort(x, 0)(kth).copy();
    CHECK(da::array_equal(da::partition(x, kth, 0)(kth), expected, {.equal_nan = true}));
    CHECK(da::array_equal(da::take_along_axis(x, da::argpartition(x, kth, 0), 0)(kth), expected,
                          {.equal_nan = true}));
  }
}

TEST_CASE("long rows, which host threads share") {
  check_rows<int>(1, 131073);
  check_rows<std::int64_t>(1, 140000, 0x8000000000000101);
}

TEST_CASE("sorting takes every layout along every axis") {
  const da::dims shape{9, 12, 10};
  const auto a = da::to_device(scrambled<int>(shape), shape);
  for (const arranged how : all_arrangements) {
    for (const da::dims& axes : {da::dims{2, 1, 0}, da::dims{0, 2, 1}, da::dims{0, 1, 2}}) {
      CAPTURE(how, axes);
      const auto rows = a.transpose(axes).copy();
      const auto x = arrange(a, how);
      CHECK((values(da::sort(x, axes[2]).transpose(axes)) == values(da::sort(rows))));
      CHECK((values(da::argsort(x, axes[2]).transpose(axes)) == values(da::argsort(rows))));
    }
  }
}

TEST_CASE("sorting and searching leave their input alone, and stay on the device") {
  const auto a = da::array<int>({3, 1, 2});
  const auto work = work_of([&] { da::searchsorted(da::sort(a), da::argsort(a)); });
  CHECK(work.transfers == 0);
  CHECK(values(a) == ints{3, 1, 2});
  CHECK(values(da::sort(da::arange(4), {.descending = true})) == longs{3, 2, 1, 0});
  CHECK(da::sort(a(1), da::_).shape() == da::dims{1});
}

TEST_CASE("searchsorted matches the standard library at every size") {
  const ints wanted = scrambled<int>({200}, 5);
  for (const int size : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 31, 32, 33, 1000}) {
    CAPTURE(size);
    ints table = scrambled<int>({size});
    std::sort(table.begin(), table.end());
    longs left;
    longs right;
    for (const int value : wanted) {
      left.push_back(std::lower_bound(table.begin(), table.end(), value) - table.begin());
      right.push_back(std::upper_bound(table.begin(), table.end(), value) - table.begin());
    }
    const auto sorted = da::to_device(table);
    CHECK(values(da::searchsorted(sorted, da::to_device(wanted))) == left);
    CHECK(values(da::searchsorted(sorted, da::to_device(wanted), {.side = da::side::right})) ==
          right);
  }
}

TEST_CASE("sorting names what is wrong") {
  const auto a = da::array<int>({3, 1, 2});
  CHECK(message_of<da::value_error>([&] { da::partition(a, {0, -4}); }) ==
        "partition: kth -4 is out of range for axis 0 with size 3");
  CHECK(message_of<da::shape_error>([&] { da::lexsort(std::tuple(a, a(da::slice(2)))); }) ==
        "lexsort: the keys have shapes (3,) and (2,)");
  const auto beyond = da::array<std::int64_t>({1, 3, 0});
  CHECK(message_of<da::value_error>([&] { da::searchsorted(a, a, {.sorter = beyond}); }) ==
        "searchsorted: the sorter has an index out of range for size 3");
}

TEST_CASE("unique_all matches a map on many values") {
  const ints a = random_bits<int>(20000, 0x80000FFF);
  std::map<int, longs> places;
  for (std::size_t i = 0; i < a.size(); ++i) places[a[i]].push_back(static_cast<std::int64_t>(i));
  ints distinct;
  longs firsts;
  longs inverse(a.size());
  longs counts;
  for (const auto& [value, where] : places) {
    for (const std::int64_t i : where) inverse[static_cast<std::size_t>(i)] = std::ssize(distinct);
    distinct.push_back(value);
    firsts.push_back(where.front());
    counts.push_back(std::ssize(where));
  }
  const auto found = da::unique_all(da::to_device(a));
  CHECK((values(found.values) == distinct));
  CHECK((values(found.indices) == firsts));
  CHECK((values(found.inverse_indices) == inverse));
  CHECK((values(found.counts) == counts));
}

#ifdef DEVARRAY_CUDA
TEST_CASE("rows beyond the reach of 32 bits are sorted in batches") {
  const auto limit = da::detail::backend::piece_limit;
  for (const int lowered : {1000, 20000}) {
    da::detail::backend::piece_limit = lowered;
    check_rows<int>(3, 8200);
  }
  da::detail::backend::piece_limit = limit;
}
#endif
