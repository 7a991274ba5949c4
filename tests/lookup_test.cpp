// Counting, searching and picking, at the sizes and ranges that choose between their methods.
#include "support/arrays.hpp"

#include <devarray/indexing.hpp>
#include <devarray/numerics.hpp>
#include <devarray/sets.hpp>
#include <devarray/sort.hpp>
#include <devarray/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace {

constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t greatest = std::numeric_limits<std::int64_t>::max();

/// Numbers from `first` on, of which there are `range`.
template <class T>
std::vector<T> drawn(std::size_t count, std::int64_t first, std::uint64_t range) {
  std::mt19937_64 bits(count + range);
  std::vector<T> numbers(count);
  for (T& each : numbers) each = static_cast<T>(first + static_cast<std::int64_t>(bits() % range));
  return numbers;
}

bool is_before(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

/// The same values in no order, rising and falling, with a few that are not finite.
std::vector<doubles> queries() {
  doubles rising = drawn<double>(1500, -20, 640);
  for (double& each : rising) each /= 2;
  std::vector<doubles> all{rising};
  std::sort(rising.begin(), rising.end());
  all.push_back(rising);
  all.emplace_back(rising.rbegin(), rising.rend());
  for (doubles& each : all) {
    each[700] = NAN;
    each[1024] = -INFINITY;
    each[1030] = -0.0;
  }
  return all;
}

template <class T>
void check_membership(const std::vector<T>& elements, const std::vector<T>& members) {
  ints expected;
  for (const T each : elements)
    expected.push_back(std::count(members.begin(), members.end(), each) > 0);
  const auto found = [&](bool invert) {
    return values(da::isin(da::to_device(elements), da::to_device(members), {.invert = invert}));
  };
  CHECK((found(false) == expected));
  for (int& each : expected) each = 1 - each;
  CHECK((found(true) == expected));
}

template <class Index>
void check_picks(std::int64_t rows, std::int64_t width) {
  CAPTURE(sizeof(Index), rows, width);
  const std::uint64_t range =
      std::min<std::uint64_t>(static_cast<std::uint64_t>(rows), std::numeric_limits<Index>::max());
  const std::vector<Index> picks = drawn<Index>(1100, 0, range);
  const auto indices = da::to_device(picks);
  auto a = da::arange<int>(rows * width).reshape({rows, width});
  ints gathered;
  ints written = values(a);
  ints added = written;
  for (const Index pick : picks) {
    for (std::int64_t j = 0; j < width; ++j) {
      const auto at = static_cast<std::size_t>((pick * width) + j);
      written[at] = static_cast<int>(gathered.size());
      added[at] += written[at];
      gathered.push_back(static_cast<int>(at));
    }
  }
  CHECK((values(a(indices)) == gathered));
  CHECK((values(da::take(a.transpose(), indices, 1).transpose()) == gathered));
  const auto counting = da::arange<int>(1100 * width).reshape({-1, width});
  auto totals = a.copy();
  da::add_at(totals, indices, counting);
  CHECK((values(totals) == added));
  a(indices) = counting;
  CHECK((values(a) == written));
}

}  // namespace

TEST_CASE("keys that lie close together sort stably, and so do those with one far away") {
  for (const std::size_t count : {1023U, 1024U, 140001U}) {
    for (const std::int64_t first : {least, std::int64_t{-100}, greatest - 256}) {
      for (const std::uint64_t range : {1U, 256U, 257U}) {
        if (count > 1024 && (first != -100 || range != 257)) continue;
        longs keys = drawn<std::int64_t>(count, first, range);
        for (int round = 0; round < 2; ++round, keys[count - 2] = 1 << 30) {
          CAPTURE(count, first, range, round);
          longs order(count);
          std::iota(order.begin(), order.end(), 0);
          std::sort(order.begin(), order.end(), [key = keys.data()](auto a, auto b) {
            return std::pair(key[a], a) < std::pair(key[b], b);
          });
          CHECK((values(da::argsort(da::to_device(keys))) == order));
          longs sorted = keys;
          std::sort(sorted.begin(), sorted.end());
          CHECK((values(da::sort(da::to_device(keys))) == sorted));
        }
      }
    }
  }
}

TEST_CASE("many values are searched for, in any order") {
  doubles table = drawn<double>(777, 0, 280);
  std::sort(table.begin(), table.end());
  table.back() = NAN;
  for (const doubles& wanted : queries()) {
    longs before;
    longs after;
    for (const double each : wanted) {
      const auto [low, high] = std::equal_range(table.begin(), table.end(), each, is_before);
      before.push_back(low - table.begin());
      after.push_back(high - table.begin());
    }
    const auto sorted = da::to_device(table);
    CHECK(values(da::searchsorted(sorted, da::to_device(wanted))) == before);
    CHECK(values(da::searchsorted(sorted, da::to_device(wanted), {.side = da::side::right})) ==
          after);
  }
}

TEST_CASE("interp and histograms by edges find the same intervals") {
  const auto knots = da::arange(0., 257.);
  for (const doubles& wanted : queries()) {
    const doubles found = values(da::interp(da::to_device(wanted), knots, (knots * knots).eval()));
    longs counts(256);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const double x = std::clamp(wanted[i], 0., 256.);
      const double chord = ((std::floor(x) * std::floor(x)) + (std::ceil(x) * std::ceil(x))) / 2;
      REQUIRE((std::isnan(x) ? std::isnan(found[i]) : found[i] == chord));
      if (x == wanted[i]) ++counts[static_cast<std::size_t>(std::min(x, 255.))];
    }
    CHECK(values(std::get<0>(da::histogram(da::to_device(wanted), knots))) == counts);
  }
}

TEST_CASE("isin compares, searches or looks up") {
  for (const std::size_t count : {0U, 1U, 24U, 25U}) {
    doubles members = drawn<double>(count, -2, 30);
    if (count > 1) std::copy_n(doubles{NAN, 0.0}.begin(), 2, members.begin());
    check_membership(queries()[0], members);
  }
  for (const std::int64_t first : {least, std::int64_t{-50}, greatest - 9000}) {
    longs elements = drawn<std::int64_t>(4096, first, 9001);
    longs members = drawn<std::int64_t>(100, first, 3000);
    members[0] = elements[0] = first;
    elements[1] = least;
    elements[2] = greatest;
    // The table has 8392 entries.
    for (const std::int64_t last : {first + 8390, first + 8391, first + 8392, greatest}) {
      members[1] = elements[3] = last;
      check_membership(elements, members);
    }
  }
}

TEST_CASE("indices of any size pick rows of any width") {
  for (const int width : {1, 2, 3, 4, 5}) check_picks<std::uint8_t>(255, width);
  check_picks<std::int16_t>(32767, 1);
  check_picks<std::int32_t>(100000, 3);
}

TEST_CASE("masks of any density select") {
  for (const std::size_t count : {63U, 64U, 1000U, 70001U}) {
    const ints draws = drawn<int>(count, 0, 100);
    const auto given = da::to_device(draws);
    for (const int limit : {0, 2, 50, 100}) {
      CAPTURE(count, limit);
      longs expected;
      for (std::size_t i = 0; i < count; ++i) {
        if (draws[i] < limit) expected.push_back(static_cast<std::int64_t>(i));
      }
      const auto mask = (given < limit).eval();
      CHECK((values(da::flatnonzero(mask)) == expected));
      CHECK((values(da::arange(count)(mask)) == expected));
      CHECK((values(da::arange<int>(count)(mask)) == ints(expected.begin(), expected.end())));
    }
  }
}

TEST_CASE("a gather reuses the array that it is assigned to, unless something could tell") {
  auto source = da::arange<std::int64_t>(6).eval();
  const auto picks = da::array<std::int64_t>({{3, 0}, {2, 1}});
  auto a = da::zeros<std::int64_t>({4});
  CHECK(values(source(picks)) == longs{3, 0, 2, 1});
  CHECK(work_of([&] { a = source(picks); }).allocations == 0);
  CHECK(a.shape() == da::dims{2, 2});

  const auto doubled = a * 2;
  source += 10;
  a = source(picks);
  CHECK(values(doubled) == longs{6, 0, 4, 2});
  a = (a - 10).reshape({4});
  a = a(a);
  CHECK(values(a) == longs{1, 3, 2, 0});

  auto kept = source(picks);
  source(da::_) = 0;
  a = std::move(kept);
  CHECK(values(a) == longs{13, 10, 12, 11});
}
