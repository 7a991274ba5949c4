// Element types: NumPy's promotion and casting tables, conversions, 16-bit floats and the order.
#include <devarray/math/data_types.hpp>
#include <devarray/scalar/dtype.hpp>

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string_view>
#include <vector>

#include "support/catch.hpp"

namespace da = devarray;
using namespace std::complex_literals;
using da::detail::checked_scalar;
using da::detail::convert;
using da::detail::promote_t;

namespace {

using b1 = bool;
using i1 = std::int8_t;
using i2 = std::int16_t;
using i4 = std::int32_t;
using i8 = std::int64_t;
using u1 = std::uint8_t;
using u2 = std::uint16_t;
using u4 = std::uint32_t;
using u8 = std::uint64_t;
using f2 = da::float16;
using bf = da::bfloat16;
using f4 = float;
using f8 = double;
using c8 = da::complex<float>;
using c16 = da::complex<double>;

template <class... Columns>
struct table {
  template <class Row, class... Expected>
  static constexpr bool promotes = (std::same_as<promote_t<Row, Columns>, Expected> && ...);

  static constexpr bool marked(std::string_view marks, std::initializer_list<bool> answers) {
    return marks.size() == answers.size() &&
           std::equal(answers.begin(), answers.end(), marks.begin(),
                      [](bool answer, char mark) { return answer == (mark == 'x'); });
  }
  template <class Row>
  static constexpr bool safe(std::string_view marks) {
    return marked(marks, {da::can_cast<Row, Columns>...});
  }
  template <class Row>
  static constexpr bool same_kind(std::string_view marks) {
    return marked(marks, {da::detail::can_cast_same_kind<Row, Columns>...});
  }
};
using numpy = table<b1, i1, i2, i4, i8, u1, u2, u4, u8, f2, f4, f8, c8, c16>;

// np.promote_types and np.can_cast, for each row with each column of `numpy`.
// clang-format off
static_assert(numpy::promotes<b1,  b1,  i1,  i2,  i4,  i8,  u1,  u2,  u4,  u8,  f2,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<i1,  i1,  i1,  i2,  i4,  i8,  i2,  i4,  i8,  f8,  f2,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<i2,  i2,  i2,  i2,  i4,  i8,  i2,  i4,  i8,  f8,  f4,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<i4,  i4,  i4,  i4,  i4,  i8,  i4,  i4,  i8,  f8,  f8,  f8,  f8,  c16, c16>);
static_assert(numpy::promotes<i8,  i8,  i8,  i8,  i8,  i8,  i8,  i8,  i8,  f8,  f8,  f8,  f8,  c16, c16>);
static_assert(numpy::promotes<u1,  u1,  i2,  i2,  i4,  i8,  u1,  u2,  u4,  u8,  f2,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<u2,  u2,  i4,  i4,  i4,  i8,  u2,  u2,  u4,  u8,  f4,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<u4,  u4,  i8,  i8,  i8,  i8,  u4,  u4,  u4,  u8,  f8,  f8,  f8,  c16, c16>);
static_assert(numpy::promotes<u8,  u8,  f8,  f8,  f8,  f8,  u8,  u8,  u8,  u8,  f8,  f8,  f8,  c16, c16>);
static_assert(numpy::promotes<f2,  f2,  f2,  f4,  f8,  f8,  f2,  f4,  f8,  f8,  f2,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<f4,  f4,  f4,  f4,  f8,  f8,  f4,  f4,  f8,  f8,  f4,  f4,  f8,  c8,  c16>);
static_assert(numpy::promotes<f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  f8,  c16, c16>);
static_assert(numpy::promotes<c8,  c8,  c8,  c8,  c16, c16, c8,  c8,  c16, c16, c8,  c8,  c16, c8,  c16>);
static_assert(numpy::promotes<c16, c16, c16, c16, c16, c16, c16, c16, c16, c16, c16, c16, c16, c16, c16>);
// clang-format on

static_assert(numpy::safe<b1>("xxxxxxxxxxxxxx"));
static_assert(numpy::safe<i1>(".xxxx....xxxxx"));
static_assert(numpy::safe<i2>("..xxx.....xxxx"));
static_assert(numpy::safe<i4>("...xx......x.x"));
static_assert(numpy::safe<i8>("....x......x.x"));
static_assert(numpy::safe<u1>("..xxxxxxxxxxxx"));
static_assert(numpy::safe<u2>("...xx.xxx.xxxx"));
static_assert(numpy::safe<u4>("....x..xx..x.x"));
static_assert(numpy::safe<u8>("........x..x.x"));
static_assert(numpy::safe<f2>(".........xxxxx"));
static_assert(numpy::safe<f4>("..........xxxx"));
static_assert(numpy::safe<f8>("...........x.x"));
static_assert(numpy::safe<c8>("............xx"));
static_assert(numpy::safe<c16>(".............x"));

static_assert(numpy::same_kind<b1>("xxxxxxxxxxxxxx"));
static_assert(numpy::same_kind<i1>(".xxxx....xxxxx"));
static_assert(numpy::same_kind<i2>(".xxxx....xxxxx"));
static_assert(numpy::same_kind<i4>(".xxxx....xxxxx"));
static_assert(numpy::same_kind<i8>(".xxxx....xxxxx"));
static_assert(numpy::same_kind<u1>(".xxxxxxxxxxxxx"));
static_assert(numpy::same_kind<u2>(".xxxxxxxxxxxxx"));
static_assert(numpy::same_kind<u4>(".xxxxxxxxxxxxx"));
static_assert(numpy::same_kind<u8>(".xxxxxxxxxxxxx"));
static_assert(numpy::same_kind<f2>(".........xxxxx"));
static_assert(numpy::same_kind<f4>(".........xxxxx"));
static_assert(numpy::same_kind<f8>(".........xxxxx"));
static_assert(numpy::same_kind<c8>("............xx"));
static_assert(numpy::same_kind<c16>("............xx"));

static_assert(numpy::promotes<bf, bf, bf, f4, f8, f8, bf, f4, f8, f8, f4, f4, f8, c8, c16>);
static_assert(std::same_as<promote_t<i1, u1, f2>, f2>);  // Pair by pair it would be float32.
static_assert(da::can_cast<long, long long> && da::can_cast<long long, long>);
static_assert(std::is_trivial_v<c16> && alignof(c16) == 16 && std::is_trivial_v<f2> &&
              sizeof(f2) == 2);
static_assert(std::same_as<decltype(c8() * 2i), c8> && std::same_as<decltype(2.0 * c8()), c8>);
static_assert(std::same_as<decltype(c8() * c16()), c16> && std::same_as<decltype(f2() * f2()), f2>);
static_assert(da::isdtype<u1>("integral") && !da::isdtype<b1>("numeric") &&
              da::iinfo<i1>::min == -128);

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Counts the wrong roundings at and just beside every midpoint of two neighbouring finite values.
template <class T>
int misrounded() {
  int wrong = 0;
  for (u2 bits = 0; bits < std::numeric_limits<T>::max().bits(); ++bits) {
    const double low = T::from_bits(bits);
    const double middle = (low + T::from_bits(static_cast<u2>(bits + 1))) / 2;
    wrong += T(low).bits() != bits;
    wrong += T(std::nextafter(middle, 0.0)).bits() != bits;
    wrong += T(middle).bits() != bits + (bits % 2);
    wrong += T(-std::nextafter(middle, infinity)).bits() != 0x8000 + bits + 1;
  }
  return wrong;
}

}  // namespace

TEST_CASE("16-bit floats round to nearest even, once") {
  CHECK(misrounded<f2>() == 0);
  CHECK(misrounded<bf>() == 0);
  CHECK(f2(0.1).bits() == 0x2e66);
  CHECK(double{f2::from_bits(1)} == 0x1p-24);
  CHECK(double{f2(65519.99)} == 65504);
  CHECK(double{f2(65520)} == infinity);
  CHECK(double{bf(-1e300)} == -infinity);
  CHECK(da::detail::is_nan(f2(not_a_number)));
  CHECK(da::detail::is_nan(bf(not_a_number)));
  CHECK(double{bf((i8{257} << 54) + 1)} == 0x1p54 * 258);  // Through double it would be a tie.
  CHECK(double{da::finfo<f2>::eps} == 0x1p-10);
  CHECK(double{da::finfo<bf>::max} == 0x1.fep127);
}

TEST_CASE("conversion to an integer saturates, and NaN gives 0") {
  CHECK(convert<i4>(-2.9) == -2);
  CHECK(convert<i4>(0x1p31F) == 2147483647);
  CHECK(convert<i8>(-infinity) == da::iinfo<i8>::min);
  CHECK(convert<u8>(0x1p64) == da::iinfo<u8>::max);
  CHECK(convert<u1>(-1.0) == 0);
  CHECK(convert<i8>(not_a_number) == 0);
  CHECK(convert<u1>(257) == 1);
  CHECK(convert<bool>(c8(0, 1)));
}

TEST_CASE("a scalar that NumPy refuses throws") {
  CHECK(checked_scalar<u1>(255.9) == 255);
  CHECK(checked_scalar<i8>(-0x1p63) == da::iinfo<i8>::min);
  CHECK_THROWS_WITH(checked_scalar<u1>(300), "the scalar 300 is out of range for uint8");
  CHECK_THROWS_AS(checked_scalar<u8>(-1), da::value_error);
  CHECK_THROWS_AS(checked_scalar<i8>(u8{1} << 63U), da::value_error);
  CHECK_THROWS_AS(checked_scalar<i4>(not_a_number), da::value_error);
}

TEST_CASE("complex numbers mix with std::complex and with scalars") {
  const c16 z(3, 4);
  CHECK(z * 2i == c16(-8, 6));
  CHECK(1 - z == c16(-2, -4));
  CHECK(25 / z == c16(3, -4));
  const std::complex<double> back = z;
  CHECK(back == 3.0 + 4i);
  std::ostringstream text;
  text << z;
  CHECK(text.str() == "(3,4)");
}

TEST_CASE("the sort order puts NaN last and takes the zeros as equal") {
  using da::detail::sorts_before;
  CHECK_FALSE(sorts_before(-0.0, 0.0));
  CHECK(sorts_before(f2(infinity), f2(-not_a_number)));
  const double nan = not_a_number;
  const std::vector<c16> sorted{{1, 2},   {1, 3},   {2, 0},   {0, nan},
                                {1, nan}, {nan, 0}, {nan, 1}, {nan, nan}};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = 0; j < sorted.size(); ++j)
      CHECK(sorts_before(sorted[i], sorted[j]) == (i < j));
  }
}
