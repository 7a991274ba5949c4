// Subscripts with index arrays and masks, and the functions that work by index.
#include "support/conformance.hpp"

#include <devarray/indexing.hpp>
#include <devarray/math.hpp>
#include <devarray/shape.hpp>

#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <thread>

namespace {

using da::_;
using da::dims;
using da::slice;
using std::int16_t;
using std::int64_t;
using data = view<int16_t>;
using writable_data = da::device_view<int16_t>;
using index_view = view<int64_t>;
using mask_view = view<bool>;
using axis_or_none = std::optional<int>;
using basic = da::detail::subscript;
using outcome = std::vector<da::device_array<int16_t>>;

/// The basic subscripts before, between and after the `*` that stand for arrays.
std::vector<std::vector<basic>> parse_subscripts(const std::string& text) {
  std::vector<std::vector<basic>> runs(1);
  for (const std::string& word : conformance_detail::split(text, ',')) {
    if (word == "*") {
      runs.emplace_back();
    } else if (word == "..." || word == "None") {
      runs.back().push_back(word == "None" ? basic(da::newaxis) : basic(da::ellipsis));
    } else if (word.find(':') != std::string::npos) {
      runs.back().emplace_back(word == "::-1" ? slice(_, _, -1) : slice(word == "1:" ? 1 : 0, _));
    } else {
      runs.back().emplace_back(std::stoi(word));
    }
  }
  return runs;
}

/// The selection, and `a` after each way to write to it, as indexing_cases.py records them.
template <class... Index>
outcome read_and_write(const writable_data& a, const Index&... index) {
  outcome results{a(index...)};
  const dims shape = results[0].shape();
  const auto given = da::arange<int16_t>(20, 20 + results[0].size()).reshape(shape);
  const auto original = a.copy();
  const auto record = [&] {
    results.push_back(a.copy());
    a(da::ellipsis) = original;
  };
  a(index...) = given;
  record();
  a(index...) = 50;
  record();
  a(index...) += given;
  record();
  a(index...) += 1;
  record();
  da::add_at(a, std::tie(index...), given);
  record();
  return results;
}

/// Only the arrangements that the cases use are compiled: `Counts` are the runs' lengths as digits.
template <int... Counts, class Call>
outcome with_arrangement(const std::vector<std::vector<basic>>& runs, const Call& call) {
  int found = 0;
  for (const auto& run : runs) found = (10 * found) + static_cast<int>(run.size());
  outcome results;
  ((found == Counts ? void(results = call(std::integral_constant<int, Counts>{})) : void()), ...);
  return results;
}

template <int Count>
auto first_of(const std::vector<basic>& run) {
  return [&]<std::size_t... At>(std::index_sequence<At...> /*all*/) {
    return std::tuple{run[At]...};
  }(std::make_index_sequence<Count>{});
}

template <class... Parts>
outcome read_and_write_parts(const writable_data& a, const Parts&... parts) {
  return std::apply([&](const auto&... index) { return read_and_write(a, index...); },
                    std::tuple_cat(parts...));
}

template <class Array>
outcome with_one_array(const writable_data& a, const std::string& text, const Array& array) {
  const auto runs = parse_subscripts(text);
  return with_arrangement<0, 1, 10, 11, 20, 21>(runs, [&]<class Counts>(Counts /*counts*/) {
    return read_and_write_parts(a, first_of<Counts::value / 10>(runs[0]), std::tuple{array},
                                first_of<Counts::value % 10>(runs[1]));
  });
}

template <class First, class Second, int... Arrangements>
outcome with_two_arrays(const writable_data& a, const std::string& text, const First& first,
                        const Second& second) {
  const auto runs = parse_subscripts(text);
  return with_arrangement<Arrangements...>(runs, [&]<class Counts>(Counts /*counts*/) {
    return read_and_write_parts(a, first_of<Counts::value / 100>(runs[0]), std::tuple{first},
                                first_of<Counts::value / 10 % 10>(runs[1]), std::tuple{second},
                                first_of<Counts::value % 10>(runs[2]));
  });
}

da::index_options options_for(const std::string& mode) {
  using enum da::index_mode;
  if (mode == "raise") return {};
  return {.mode = mode == "wrap" ? wrap : clip};
}

da::detail::optional_axis axis_for(axis_or_none axis) {
  if (axis) return *axis;
  return _;
}

template <class T>
void moves(conformance& suite) {
  const auto gather = [](auto a, auto index) { return a(index); };
  suite.run<view<T>, index_view>("gather", gather);
  suite.run<view<T>, mask_view>("gather", gather);
  suite.run<da::device_view<T>, index_view, view<T>>("add_at", [](auto a, auto index, auto added) {
    da::add_at(a, index, added);
    return a;
  });
}

template <class T>
void finds(conformance& suite) {
  suite.run<view<T>>("nonzero", [](auto a) { return da::nonzero(a); });
  suite.run<view<T>>("argwhere",
                     [](auto a) { return std::tuple{da::argwhere(a), da::flatnonzero(a)}; });
}

void takes_and_puts(conformance& suite) {
  suite.run<data, index_view, axis_or_none, std::string>(
      "take", [](auto a, auto index, axis_or_none axis, const std::string& mode) {
        return da::take(a, index, axis_for(axis), options_for(mode));
      });
  suite.run<writable_data, index_view, data, std::string>(
      "put", [](auto a, auto index, auto given, const std::string& mode) {
        da::put(a, index, given, options_for(mode));
        return a;
      });
  suite.run<data, index_view, axis_or_none>("take_along_axis", [](auto a, auto index, auto axis) {
    return da::take_along_axis(a, index, axis_for(axis));
  });
  suite.run<writable_data, index_view, data, int>("put_along_axis", [](auto a, auto... rest) {
    da::put_along_axis(a, rest...);
    return a;
  });
  suite.run<mask_view, data, axis_or_none>("compress", [](auto flags, auto a, auto axis) {
    return da::compress(flags, a, axis_for(axis));
  });
  suite.run<mask_view, data>("extract", [](auto... a) { return da::extract(a...); });
}

template <class X>
longs numbers(const X& x) {
  const auto host = x.copy_to_host();
  return {host.begin(), host.end()};
}

}  // namespace

TEST_CASE("indexing conforms to NumPy") {
  conformance suite("indexing");
  using std::string;
  suite.run<writable_data, string, index_view>("subscript", with_one_array<index_view>);
  suite.run<writable_data, string, mask_view>("subscript", with_one_array<mask_view>);
  suite.run<writable_data, string, index_view, index_view>(
      "subscript", with_two_arrays<index_view, index_view, 0, 1, 10, 100, 101, 110, 111>);
  suite.run<writable_data, string, index_view, mask_view>(
      "subscript", with_two_arrays<index_view, mask_view, 0, 10, 100>);
  suite.run<writable_data, string, mask_view, mask_view>("subscript",
                                                         with_two_arrays<mask_view, mask_view, 0>);
  moves<bool>(suite);
  moves<da::float16>(suite);
  moves<float>(suite);
  moves<da::complex<double>>(suite);
  suite.run<view<float>, view<std::int8_t>>("gather", [](auto a, auto index) { return a(index); });
  suite.run<view<float>, view<std::uint64_t>>("gather",
                                              [](auto a, auto index) { return a(index); });
  takes_and_puts(suite);

  finds<bool>(suite);
  finds<float>(suite);
  finds<da::complex<double>>(suite);
  suite.run<mask_view, da::axis_list, bool>("count_nonzero", [](auto a, auto axes, bool keep) {
    return da::count_nonzero(a, axes, {.keepdims = keep});
  });
  suite.run<index_view, dims>("unravel_index", [](auto... a) { return da::unravel_index(a...); });
  suite.run<index_view, index_view, dims, string>(
      "ravel_multi_index", [](auto i, auto j, const dims& shape, const string& mode) {
        return da::ravel_multi_index(std::tie(i, j), shape, options_for(mode));
      });
  suite.finish();
}

TEST_CASE("repeated indices: the last write wins, += counts once and add_at counts all") {
  const auto a = da::array<int16_t>({10, 20, 30});
  CHECK(numbers(a(da::array({-1, 0}))) == longs{30, 10});
  CHECK_THROWS_AS(a(da::array({3})), da::index_error);

  const auto i = da::array({2, 0, 2});
  std::vector z(3, da::zeros<int16_t>({3}));
  z[0](i) = da::array<int16_t>({4, 5, 6});
  z[1](i) += 1;
  da::add_at(z[2], i, 1);
  CHECK(numbers(z[0]) == longs{5, 0, 6});
  CHECK(numbers(z[1]) == longs{1, 0, 1});
  CHECK(numbers(z[2]) == longs{1, 0, 2});
}

TEST_CASE("long scatters and selections match a plain loop") {
  constexpr int64_t count = 70001;
  const int64_t size = GENERATE(1000, 600000);  // Few and many elements for each index.
  std::mt19937 random(1);
  longs picks(count);
  for (int64_t& each : picks) each = static_cast<int64_t>(random()) % size;
  floats last(static_cast<std::size_t>(size), -1);
  floats totals(last.size());
  floats selected;
  floats gathered;
  longs places;
  for (std::size_t i = 0; i < picks.size(); ++i) {
    last[static_cast<std::size_t>(picks[i])] = static_cast<float>(i);
    ++totals[static_cast<std::size_t>(picks[i])];
    if (picks[i] <= 500) continue;
    places.push_back(static_cast<int64_t>(i));
    selected.push_back(static_cast<float>(i));
  }
  for (const int64_t each : picks) gathered.push_back(last[static_cast<std::size_t>(each)]);

  const auto index = da::to_device(picks);
  const auto ramp = da::arange<float>(count);
  auto a = da::full<float>({size}, -1);
  a(index) = ramp;
  CHECK((values(a) == last));
  CHECK((values(a(index)) == gathered));
  a(_) = 0;
  da::add_at(a, index, 1);
  CHECK((values(a) == totals));
  CHECK((values(ramp(index > 500)) == selected));
  CHECK((values(da::flatnonzero(index > 500)) == places));
}

TEST_CASE("long masks select from any start, stored or not") {
  std::vector<int> numbers(70000);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<int>(i * 7919 % 1009);
  const auto all = da::to_device(numbers);
  for (const int start : {0, 3}) {
    for (const int least : {-1, 500, 1007, 2000}) {
      CAPTURE(start, least);
      ints expected;
      std::copy_if(numbers.begin() + start, numbers.end(), std::back_inserter(expected),
                   [&](int number) { return number > least; });
      const auto x = all(slice(start, _));
      const da::device_array stored = all > least;
      CHECK((values(x(x > least)) == expected));
      CHECK((values(x(stored(slice(start, _)))) == expected));
      CHECK((values(da::take(x, da::flatnonzero(stored(slice(start, _))))) == expected));
    }
  }
}

TEST_CASE("rows of any length and alignment are gathered and scattered") {
  for (const int64_t length : {2, 3, 8, 33, 2500}) {
    for (const int start : {0, 1}) {
      CAPTURE(length, start);
      const int64_t rows = 3 + (5000 / length);
      const auto flat = da::arange<int>((2 * rows * length) + start);
      const auto x = flat(slice(start, _)).reshape({2, rows, length});
      const auto backwards = da::arange(rows - 1, -1, -1);
      const ints expected = values(x(_, slice(_, _, -1)).copy());
      CHECK((values(x(_, backwards)) == expected));
      auto y = da::zeros<int>(x.shape());
      y(_, da::concatenate(std::tuple(backwards, backwards))) =
          da::concatenate(std::tuple(y, x.copy()), 1);
      CHECK((values(y) == expected));
    }
  }
}

TEST_CASE("writing one value through a mask is one pass that never waits") {
  auto a = da::arange<int16_t>(6).reshape({2, 3});
  const auto columns = da::array<bool>({true, false, true});
  const auto seven = da::full<int16_t>({}, 7);
  const da::counter_values one_pass{.launches = 1};
  CHECK(work_of([&] { a(a > 3) = 0; }) == one_pass);
  CHECK(work_of([&] { a(a > 1) += 10; }) == one_pass);
  CHECK(work_of([&] { a(_, columns) += 1; }) == one_pass);
  CHECK(work_of([&] { a(1, columns) = seven; }) == one_pass);
  CHECK(numbers(a) == longs{1, 1, 13, 7, 0, 7});
}

TEST_CASE("the target, the indices and the right side may overlap") {
  const auto order = da::array({1, 2, 3, 0});
  auto a = order;
  a(a) = a(slice(_, _, -1));
  CHECK(numbers(a) == longs{1, 0, 3, 2});
  a(order) = a;
  CHECK(numbers(a) == longs{2, 1, 0, 3});
  a(order) = a(a);
  CHECK(numbers(a) == longs{3, 0, 1, 2});
  da::add_at(a, a, a);
  CHECK(numbers(a) == longs{3, 1, 3, 5});
  a(slice(1, _))(a(slice(_, -1)) > 2) = a(0);
  CHECK(numbers(a) == longs{3, 3, 3, 3});

  auto flags = da::array<bool>({true, true, false});
  flags(slice(_, _, -1))(flags) = false;
  CHECK(numbers(flags) == longs{1, 0, 0});

  const auto before = a > 2;
  a(order) = 0;
  CHECK(numbers(before) == longs{1, 1, 1, 1});
}

TEST_CASE("a named selection is a copy") {
  auto a = da::arange<int16_t>(5);
  auto index = da::array({4, 0});
  auto flags = da::array<bool>({false, true, true, false, false});

  SECTION("that sees no later write") {
    const auto by_index = a(index);
    const auto by_mask = a(flags);
    const auto by_expression = a(a > 2);
    index(_) = 1;
    flags(_) = false;
    a(_) = 9;
    CHECK(numbers(by_index) == longs{4, 0});
    CHECK(numbers(by_mask) == longs{1, 2});
    CHECK(numbers(by_expression) == longs{3, 4});
  }
  SECTION("that costs its own size, not the array's") {
    auto large = da::zeros<int16_t>({100000});
    const auto few = large(index);
    CHECK(work_of([&] { large(0) = 1; }).bytes_in_use < 10000);
    CHECK(numbers(few) == longs{0, 0});
  }
  SECTION("that never writes through") {
    auto s = a(index);
    s += 1;
    s(0) = 7;
    CHECK(numbers(s) == longs{7, 1});
    auto t = a(flags);
    t(t > 1) = 0;
    CHECK(numbers(t) == longs{1, 0});
    auto unread = a(index);
    auto moved = std::move(unread);
    std::move(moved) = 8;
    auto of_const = std::as_const(a)(index);
    of_const += 1;
    CHECK(numbers(of_const) == longs{5, 1});
    a(index)(0) = 8;
    CHECK(numbers(a) == longs{0, 1, 2, 3, 4});
  }
  SECTION("that can be rebound, swapped and copied") {
    auto s = a(index);
    auto t = a(index(slice(1)));
    std::swap(s, t);
    a(_) = 9;
    CHECK(numbers(s) == longs{4});
    s = t;
    t += 1;
    CHECK(numbers(s) == longs{4, 0});
    s = a(flags);
    s = s + t;
    CHECK(numbers(s) == longs{14, 10});
  }
  SECTION("that goes wherever an array does") {
    auto s = a(index);
    [](da::device_array<int16_t>& array) { array += 1; }(s);
    [](const writable_data& window) { window += 1; }(s);
    da::put(s, 1, 3);
    CHECK([](const data& window) { return numbers(window); }(s) == longs{6, 3});
    CHECK([](const da::device_array<int16_t>& array) { return array.size(); }(a(flags)) == 2);
    CHECK(numbers(a(a(flags).astype<int64_t>())) == longs{1, 2});
    CHECK((std::ostringstream() << s.reshape({1, 2})).str() == "[[6 3]]");
  }
  SECTION("whose memory an array takes over") {
    CHECK(a(index).size() == 2);
    // The indices are checked only once, so later uses do not wait.
    const da::counter_values reading{.launches = 1, .allocations = 1};
    CHECK(work_of([&] { const da::device_array kept = a(index); }) == reading);
    CHECK(work_of([&] { a(index).eval(); }) == reading);
  }
  SECTION("that threads may read together") {
    const auto s = a(flags);
    longs seen;
    std::thread other([&] { seen = numbers(s); });
    const longs own = numbers(s);
    other.join();
    CHECK(own == longs{1, 2});
    CHECK(seen == own);
  }
}

TEST_CASE("expressions can be subscripted, and can be the indices") {
  const auto a = da::arange(6).reshape({2, 3});
  CHECK(numbers((a + a)(1, a(0) + a(0, 0))) == longs{6, 8, 10});
  CHECK(numbers((a + a)(a > 3)) == longs{8, 10});
  const int64_t of = a.shape(1);
  const auto is_multiple = da::vectorize([of] DEVARRAY_FN(int64_t x) { return x % of == 0; });
  auto multiples = a.copy()(is_multiple(a));
  const auto moved = std::move(multiples);
  CHECK(numbers(moved) == longs{0, 3});
  const auto [rows, columns] = da::nonzero<2>(a > 3);
  CHECK(numbers(a(rows, columns)) == longs{4, 5});
  const auto [row, column] = da::unravel_index<2>(5, a.shape());
  CHECK(a(row, column).item() == 5);
  CHECK(numbers(da::take(a, -1, 1)) == longs{2, 5});
}

TEST_CASE("bad indices throw at the subscript, name the value and change nothing") {
  auto a = da::arange<int16_t>(6).reshape({2, 3});
  const auto late = da::array({0, 1, 7});
  CHECK(message_of<da::index_error>([&] { a(_, late); }) ==
        "index 7 is out of range for axis 1 with size 3");
  CHECK(message_of<da::index_error>([&] { a(da::array({1, -3})) = 0; }) ==
        "index -3 is out of range for axis 0 with size 2");
  CHECK(message_of<da::index_error>([&] { da::put(a, late, 0); }) ==
        "put: index 7 is out of range for size 6");
  CHECK(message_of<da::index_error>([&] {
          a(da::full<std::uint64_t>({1}, std::numeric_limits<std::uint64_t>::max()));
        }) == "index 18446744073709551615 is out of range for axis 0 with size 2");
  CHECK(message_of<da::index_error>([&] { a(late > 0) = 0; }) ==
        "a mask of shape (3,) does not match shape (2, 3) from axis 0");
  CHECK(message_of<da::shape_error>([&] { a(a > 1) = a(0); }) ==
        "cannot write shape (3,) into a selection of shape (4,)");
  CHECK_THROWS_AS(a(a > 1) += a(0), da::shape_error);
  CHECK_THROWS_AS(a(a > 1) = 70000, da::value_error);
  CHECK_THROWS_AS(da::add_at(a(0), late, 1), da::index_error);
  CHECK_THROWS_AS(da::nonzero<1>(a > 1), da::shape_error);
  CHECK(numbers(a) == longs{0, 1, 2, 3, 4, 5});
}
