// Printing, against texts that NumPy made (data/make.py).
#include <devarray/array.hpp>
#include <devarray/array/format.hpp>
#include <devarray/math.hpp>

#include "support/catch.hpp"
#include "support/conformance.hpp"
#include "support/files.hpp"

#include <complex>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace da = devarray;
using namespace std::complex_literals;

namespace {

struct german_numbers : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("arrays print as in NumPy, whatever the stream's locale") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double inf = std::numeric_limits<double>::infinity();
  std::istringstream expected(test::contents(test_data("printed.txt")));
  const auto check = [&](const auto& array) {
    std::string text;
    std::getline(expected >> std::ws, text, ';');
    std::ostringstream out;
    out.imbue(std::locale(out.getloc(), new german_numbers));
    out << array;
    CHECK(out.str() == text);
  };
  check(da::array<bool>({true, false}));
  check(da::array<std::int8_t>({{-7, 120}, {3, 0}}));
  check(da::array<double>({1.5, -0.0, 1.0 / 3, 100}));
  check(da::array<double>({1.25, nan, -inf}));
  check(da::array<double>({1e-5, 2.5, -1e200}));
  check(da::array<float>({0.1F, 1e6F}));
  check(da::to_device(std::vector{da::float16(0.1), da::float16(3.14)}));
  check(da::to_device(std::vector{1.0 + 2.5i, std::complex(-0.125, nan)}));
  check(da::to_device(std::vector{0.1 + 0.2}, {}));
  check(da::to_device(std::vector{1e20}, {}));
  check(da::to_device(std::vector{3.0 - 1i}, {}));
  check(da::empty<double>({2, 0}));
  check(da::arange(12).eval().reshape({2, 2, 3}));
  check(da::arange(60).eval().reshape({2, 30}) * 0.25);
  check(da::arange(1001).eval());
  check(da::arange(1400).eval().reshape({7, 2, 100}).transpose() * 0.5);
  CHECK((expected >> std::ws).eof());
}

TEST_CASE("a summary transfers only what it shows") {
  const auto square = da::arange(250000).eval().reshape({500, 500});
  const auto before = da::counters();
  std::ostringstream() << square;
  CHECK((da::counters() - before).bytes_to_host == 6 * 6 * 8);
}

TEST_CASE("splitting a number into digits stops at the end of its text") {
  CHECK(da::detail::decimal::of(std::numeric_limits<double>::infinity()).digits == "inf");
}

TEST_CASE("arrays print as in NumPy with another precision") {
  const da::print_options usual = da::get_printoptions();
  const auto print = [](auto x, int precision, bool suppress) {
    da::set_printoptions({.precision = precision});
    da::set_printoptions({.suppress = suppress});
    const std::string text = (std::ostringstream() << x).str();
    return da::to_device(std::vector<std::uint8_t>(text.begin(), text.end()));
  };
  conformance suite("printing");
  suite.run<view<float>, int, bool>("print", print);
  suite.run<view<double>, int, bool>("print", print);
  suite.run<view<da::complex<double>>, int, bool>("print", print);
  da::set_printoptions(usual);
  suite.finish();
  CHECK(message_of<da::value_error>([] { da::set_printoptions({-1, true}); }) ==
        "set_printoptions: the precision, -1, is negative");
  CHECK((std::ostringstream() << da::array({1e-9, 1 / 3.0})).str() ==
        "[1.00000000e-09 3.33333333e-01]");
}
