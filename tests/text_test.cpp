// loadtxt and savetxt, on tables as people save and type them.
#include <devarray/io.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <unistd.h>

#include <cmath>
#include <complex>
#include <limits>
#include <locale>
#include <string>
#include <vector>

namespace da = devarray;
using namespace std::string_literals;

namespace {

template <class T = double>
da::host_array<da::detail::host_type_t<T>> table(const std::string& text,
                                                 const da::loadtxt_options& options = {}) {
  const test::temporary_folder folder;
  return da::loadtxt<T>(folder.write("t.csv", text), options).copy_to_host();
}

template <class T = double>
auto numbers(const std::string& text, const da::loadtxt_options& options = {}) {
  const auto host = table<T>(text, options);
  return std::vector(host.begin(), host.end());
}

template <class T = double>
void check_refused(const std::string& text, const std::string& cause,
                   const da::loadtxt_options& options = {}) {
  const std::string message = message_of<da::io_error>([&] { table<T>(text, options); });
  CAPTURE(text, message, cause);
  CHECK(message.find("t.csv, line " + cause) != std::string::npos);
}

template <class Array>
std::string saved(const Array& array, const da::savetxt_options& options = {}) {
  const test::temporary_folder folder;
  da::savetxt(folder / "t.csv", array, options);
  return test::contents(folder / "t.csv");
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

}  // namespace

TEST_CASE("a table gives the same array however it was saved") {
  for (const char* text : {
           "1.5 -2\n3 400\n",
           "1.5,-2\r\n3,4e2",
           "1.5,-2\r3,400\r",
           "  1.5   -2 \n\n +3\t 400  # the last\n",
           "1.5;-2;\n3;400;\n;;\n",
           "1,5;-2\n3;400,0\n",
           "1,5\t-2\n3\t400\n",
           "1.5\t-2\n3 400\n",
           "a,b\n1.5,-2,\n3,400,\n,\n,,\n",
           "1.5,\t-2\n3,\t400\n",
           "1.5 , -2\n3, 400\n",
           "\"1.5\",\"-2\"\n'3', \" 400 \"\n",
           "\"1,5\",-2\n3,400\n",
           "\"1,5\" \"-2\"\n3 400\n",
           "\ufeff1.5,\u22122\n3,\u00a0400\n",
           "sep=;\nRun 7, by Ann; cold\n\ntime (s);\"a;b\"\n1,5;-2\n3;400\n",
           "2024 results,\n2024-01-05\nSamples,2\nx,y\n1.5,-2\n3,400\n",
           "Run 5 of 7\n1.5 -2\n3 400\n",
           "Title,\n,\na,b\nV,V\n1.5,-2\n3,400\n",
           "2theta counts\n------ ------\n1.5 -2\n3 400\n",
           "########\n#RUN 5\n#X Y\n1.5 -2 #NOTE\n########\n3 400\n#### 7 ####\n#END\n",
           "% 1 2\n#X,Y\n0.15D+01,-2\n#8,9\n3,4d2\n",
           "\"time\n(s)\",Temp \260C\n1.5,-2\n3,400\n",
           "#x;y\n1.5,-2#one\n# 8,9\n3,400\n",
       }) {
    CAPTURE(text);
    CHECK(table(text).shape() == da::dims{2, 2});
    CHECK(numbers(text) == std::vector<double>{1.5, -2, 3, 400});
  }
  const auto special = numbers("# t,v\r\n1, 2.5e1\r\n\r\n-3,nan\r\n-Inf,.5");
  REQUIRE(special.size() == 6);
  CHECK(special[1] == 25);
  CHECK(std::isnan(special[3]));
  CHECK(special[4] == -std::numeric_limits<double>::infinity());
}

TEST_CASE("a wrong or ambiguous table names its line and the cause") {
  check_refused("1,2\n3\n", "2: 1 value, but line 1 has 2");
  check_refused("1,2x\n", R"(1: "2x" is not a number)");
  check_refused("1,2\nsum,3\n", R"(2: "sum" is not a number)");
  check_refused("1,,3\n", "1: no value in column 1");
  check_refused(",2\n3,4\n", "1: no value in column 0");
  check_refused("a,b,c\n1,2,\n", "2: no value in column 2");
  check_refused("1\t\t3\n\t5\t6\n", "1: no value in column 1");
  check_refused("1 2\n3,4\n", "2: 1 value");
  check_refused("1,2\n3 4\n", "2: 1 value");
  check_refused("x,y\n", R"(1: "x" is not a number)");
  check_refused(
      "\xff\xfe"
      "1\0,\0"s,
      "1: a zero byte");

  // A faulty first row is not a header, and a failed cell is not a comment.
  for (const std::string cell : {"1x", "$1", "NA", "#N/A", "about 0.5", "O.5"}) {
    check_refused(cell + ",2\n3,4\n", "1: \"" + cell + "\" is not a number");
  }
  check_refused("x,y\noff,2\n3,4\n", R"(2: "off")");
  check_refused("1,2\n#DIV/0!,4\n", R"(2: "#DIV/0!")");
  check_refused("1,1.#INF\n", R"(1: "1.#INF")");

  check_refused("1,5;2\n3.5;4\n", R"(2: "3.5" has another decimal mark than "1,5" on line 1)");
  check_refused("1;1.234,5\n", R"(1: "1.234,5" is not a number; save the table without thousands)");
  check_refused("1 234\t5\n", R"(1: "1 234" is not a number)");
  check_refused("7\t1,234\n", R"(1: "1,234" may hold)");
  check_refused("7,\"1,234\"\n", R"(1: "1,234" may hold)");
  check_refused("1;987\n2;1.234\n", R"(2: "1.234" may hold)");
  check_refused("2,50\n1,05\n", R"(2: "1,05" may be one number or two)");
  check_refused("7\n1,5\n", R"(2: "1,5" has a comma)");
  check_refused("a,1,2\nb,c,3,4\n", "2: 4 fields", {.usecols = {2}});
}

TEST_CASE("an empty cell is refused, or keeps its place as NaN") {
  struct example {
    std::string text;
    std::string refusal;
    std::string with_nan;
    std::vector<da::integer> usecols = {};
  };
  for (const example& each : std::vector<example>{
           {"a,b\n1.5,2.5\n,\n3.5,4.5\n,\n", "3", "1.5 2.5\nnan nan\n3.5 4.5\n"},
           {"a,b\n,\n3.5,4.5\n", "2", "nan nan\n3.5 4.5\n"},
           {";\n3,5;4\n", "1", "nan nan\n3.5 4.0\n"},
           {"a\n1.5\n\"\"\n3.5\n", "3", "1.5\nnan\n3.5\n"},
           {"a\n\"\"\n1.5\n\"\"\n", "2", "nan\n1.5\nnan\n"},
           {"1\t\t3\n4\t\t6\n", "1", "1.0 nan 3.0\n4.0 nan 6.0\n"},
           {"a\tb\n\t2\n\t\n\t4\n", "2", "nan 2.0\nnan nan\nnan 4.0\n"},
           {"a\tb\n1\t\n3\t\n", "2", "1.0 nan\n3.0 nan\n"},
           {"1,\n3,4\n", "2", "1.0 nan\n3.0 4.0\n"},
           {"name,v\nann,\nbob,2\ncy,\n", "2", "nan\n2.0\nnan\n", {-1}},
       }) {
    check_refused(each.text, each.refusal + ": ", {.usecols = each.usecols});
    CHECK(message_of<da::io_error>([&] {
            table(each.text, {.usecols = each.usecols});
          }).find(".empty_as_nan") != std::string::npos);
    CHECK(saved(da::to_device(table(each.text, {.usecols = each.usecols, .empty_as_nan = true}))) ==
          each.with_nan);
  }
  check_refused<int>("1,,3\n", R"(1: "nan" is not a value of int32)", {.empty_as_nan = true});
}

TEST_CASE("no row is lost as a header or a comment") {
  check_refused("t,v\n0,OVLD\n1,OVLD\n2,1.5\n", R"(2: "OVLD")", {.usecols = {1}});
  check_refused("name,v\nann,OVLD\nbob,1.5\n", R"(2: "OVLD")", {.usecols = {1}});
  check_refused("2024-01-05,OVLD\n2024-01-06,1.5\n", R"(1: "OVLD")", {.usecols = {1}});
  check_refused("v\nabout 1.5\n2\n", "2: ");
  check_refused("item#1,5\nitem,6\n", "1: ", {.usecols = {1}});
  check_refused("t,v\nOVLD,1\nOVLD,OVLD\n2,1.5\n", R"(2: "OVLD")");
  for (const std::string first : {"0.000-1234.500", "******** 2.500", "******** ********", "ERR 2",
                                  "NA NA", "$1 $2", "######## 2"}) {
    check_refused(first + "\n1.000 2.000\n", "1: ");
  }
  for (const std::string error :
       {"########", "#N/A", "#NV", "#Н/Д", "#YOK", "#HIÁNYZIK", "#¡DIV/0!"}) {
    check_refused(error + ";2\n3;4\n", "1: ");
    check_refused("1,2\n" + error + ",4\n", "2: ");
    check_refused("1,2," + error + "\n", "1: ");
    check_refused("1\n" + error + "\n3\n", "2: ");
    check_refused("v\n" + error + "\n3\n", "2: ");
    check_refused("v\n1\n" + error + "\n", "3: ");
  }
}

TEST_CASE("max_rows stops reading") {
  int ends[2] = {};
  REQUIRE(::pipe(ends) == 0);
  const std::string text = "a b\n1 2\r3 4\r";  // The pipe stays open, so a further read would hang.
  REQUIRE(::write(ends[1], text.data(), text.size()) == std::ssize(text));
  CHECK(da::loadtxt("/dev/fd/" + std::to_string(ends[0]), {.max_rows = 2}).shape() ==
        da::dims{2, 2});
  for (const int end : ends) ::close(end);
  CHECK(numbers("1\n\0"s, {.max_rows = 1}).size() == 1);
}

TEST_CASE("line ends may fall anywhere in a long file") {
  std::string text;
  for (int i = 0; i < 70000; ++i) text += "7\r\n";
  CHECK(numbers(text).size() == 70000);
  check_refused(text + "x", "70001: ");
}

TEST_CASE("options settle what a table leaves open") {
  using list = std::vector<double>;
  CHECK(numbers("7\t1,234\n", {.decimal = ','}) == list{7, 1.234});
  CHECK(numbers("2,50\n1,05\n", {.decimal = ","}) == list{2.5, 1.05});
  CHECK(numbers("2,50\n1,05\n", {.delimiter = ','}) == list{2, 50, 1, 5});
  CHECK(numbers("1\t\t3\n4\t6\n", {.delimiter = ' '}) == list{1, 3, 4, 6});
  CHECK(numbers("1|2 % 3\n", {.comments = '%', .delimiter = '|'}) == list{1, 2});
  CHECK(numbers("0,1\n5,6\ntotal\n", {.skiprows = 1, .max_rows = 1}) == list{5, 6});
  CHECK(numbers("Log\nday,a,b\n2024-01-05,1,2\n\"x, y\",3,4\n", {.usecols = {-1, 1}}) ==
        list{2, 1, 4, 3});
  check_refused("1.5;2\n", R"(1: "1.5" is not a number when)", {.decimal = ','});
  check_refused("1,2\n", "1: no value in column 5", {.usecols = {5}});
  CHECK_THROWS_AS(table("1", {.delimiter = "::"}), da::value_error);
  CHECK_THROWS_AS(table("1", {.skiprows = -1}), da::value_error);
}

TEST_CASE("a table has NumPy's shape") {
  CHECK(table("5").ndim() == 0);
  CHECK(table("5", {.ndmin = 1}).shape() == da::dims{1});
  CHECK(table("1 2 3").shape() == da::dims{3});
  CHECK(table("1\n2\n3").shape() == da::dims{3});
  CHECK(table("1\n2\n3", {.ndmin = 2}).shape() == da::dims{3, 1});
  CHECK(table("# nothing\n").shape() == da::dims{0});
}

TEST_CASE("numbers are read in the type that is asked for") {
  CHECK(numbers<std::int64_t>("9007199254740993 -7") ==
        std::vector<std::int64_t>{9007199254740993, -7});
  CHECK(numbers<bool>("0 1 2") == std::vector{false, true, true});
  CHECK(numbers<float>("0.1 1e-60") == std::vector{0.1F, 0.F});
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(numbers("1e-400 1e400 -1e99999 5e-324 Infinity") ==
        std::vector{0.0, infinity, -infinity, 5e-324, infinity});
  CHECK(std::signbit(numbers("-1e-400")[0]));
  CHECK(numbers<int>("1e+05 -3.000000000000000000e+00 +7 -0") == std::vector{100000, -3, 7, 0});
  CHECK(numbers<std::uint64_t>("1.8446744073709551615e+19")[0] == ~std::uint64_t{0});
  CHECK(numbers<da::complex<float>>("1 2j 1+-2e-1j") ==
        std::vector<std::complex<float>>{1, {0, 2}, {1, -0.2F}});
  check_refused<std::int64_t>("9.223372036854775808e+18", "1: ");
  check_refused<da::complex<double>>("(1.25)", "1: ");  // An accountant's negative number.
  check_refused<float>("1e300", R"(1: "1e300" is out of range for float32)");
  check_refused<da::float16>("70000", R"(1: "70000" is out of range for float16)");
  check_refused<std::int64_t>("1.5", R"(1: "1.5" is not a value of int64)");
  check_refused<std::uint8_t>("256", R"(1: "256" is out of range for uint8)");
  check_refused("1+2j", R"(1: "1+2j" is not a value of float64)");
}

TEST_CASE("savetxt writes digits that load back exactly, in any locale") {
  const std::locale old = std::locale::global(std::locale(std::locale(), new decimal_comma));
  const std::vector<double> reals = {0.1 + 0.2, 2, -1e-300, 1.125};
  const std::string text = saved(da::to_device(reals, {2, 2}), {.delimiter = ';'});
  const auto loaded = numbers(text);
  std::locale::global(old);
  CHECK(text == "0.30000000000000004;2.0\n-1e-300;1.125\n");
  CHECK(loaded == reals);

  const std::vector<std::complex<double>> pair = {{1, -2.5e-9}, {0, 3}};
  CHECK(saved(da::to_device(pair)) == "(1.0-2.5e-09j)\n(0.0+3.0j)\n");
  CHECK(numbers<da::complex<double>>(saved(da::to_device(pair))) == pair);
  CHECK(saved(da::array<std::int64_t>({9007199254740993})) == "9007199254740993\n");
}

TEST_CASE("savetxt formats as printf does") {
  const auto row = da::array<double>({{1234.567, -0.25}});
  CHECK(saved(row, {.fmt = "%8.2f", .delimiter = ", "}) == " 1234.57,    -0.25\n");
  CHECK(saved(row, {.fmt = "%.1e"}) == "1.2e+03 -2.5e-01\n");
  CHECK(saved(row, {.fmt = "%g"}) == "1234.57 -0.25\n");
  CHECK(saved(row, {.fmt = "%d"}) == "1234 0\n");
  CHECK(saved(row, {.fmt = "%i"}) == "1234 0\n");
  CHECK(saved(row, {.fmt = "%+.3f"}) == "+1234.567 -0.250\n");
  CHECK(saved(row, {.fmt = "%.3E"}) == "1.235E+03 -2.500E-01\n");
  CHECK(saved(row, {.fmt = "%- 9.1f", .delimiter = '|'}) == " 1234.6  |-0.2     \n");
  CHECK(saved(da::array<int>({-42, 7}), {.fmt = "%05d"}) == "-0042\n00007\n");
  CHECK(saved(da::array<std::int64_t>({(1LL << 60) + 3}), {.fmt = "%.1f"}) ==
        "1152921504606846979.0\n");
  for (const char* fmt : {"%", "%s", "%n", "%f %f", "%.999f", "%#x", "f"}) {
    CHECK_THROWS_AS(saved(row, {.fmt = fmt}), da::value_error);
  }
  CHECK_THROWS_AS(saved(da::empty<double>({1, 1, 1})), da::shape_error);
}

TEST_CASE("a header or a footer cannot become a row") {
  const auto row = da::array<double>({{1, 2}});
  CHECK(saved(row, {.header = "a\n3 4\r5 6", .footer = "7 8"}) ==
        "# a\n# 3 4\n# 5 6\n1.0 2.0\n# 7 8\n");
  CHECK(saved(row, {.delimiter = ',', .header = "x,y", .comments = ""}) == "x,y\n1.0,2.0\n");
  CHECK_THROWS_AS(saved(row, {.header = "x y\n3 4", .comments = ""}), da::value_error);
  CHECK_THROWS_AS(saved(row, {.header = "3 4", .comments = "#\n"}), da::value_error);
}
