// Including devarray, or `using namespace` it, changes no call that a program already makes.
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>

#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <vector>

namespace da = devarray;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

__global__ void plain_calls(double* out, int seven, double nan) {
  using namespace devarray;
  *out++ = pow(seven + 3, -3);
  *out++ = ceil(seven) / 2;
  *out++ = remainder(seven, 4);
  *out++ = devarray::remainder(seven, 4);
  *out++ = max(nan, 1.F);
  *out++ = min(2.0, nan);
}

}  // namespace

TEST_CASE("unqualified maths on plain numbers keeps C++'s values") {
  using namespace devarray;
  CHECK(pow(10, -3) == std::pow(10.0, -3.0));
  CHECK(ceil(7) / 2 == 3.5);
  CHECK(floor(7L) / 2 == 3.5);
  CHECK(round(7) / 2 == 3.5);
  CHECK(fmod(7, 4) / 2 == 1.5);
  CHECK(fmax(7, 4) / 2 == 3.5);
  CHECK(fma(2, 3, 1) / 2 == 3.5);
  CHECK(remainder(5, 3) == -1);
  CHECK(remainder(5.F, 3.0) == -1);
  CHECK(abs(std::int8_t{-128}) == 128);
  {
    using namespace std;
    CHECK(pow(2, 70) == 0x1p70);
    CHECK(trunc(7) / 2 == 3.5);
    CHECK(round(2.5F) == 3);
    CHECK(real(7) / 2 == 3.5);
    STATIC_REQUIRE(gcd(12, 18) == 6);
  }
}

TEST_CASE("qualified calls, and calls on arrays, keep NumPy's values") {
  using namespace devarray;
  CHECK(da::ceil(7) / 2 == 3);
  CHECK(da::remainder(5, 3) == 2);
  CHECK(da::round(2.5) == 2);
  CHECK(remainder(da::full({1}, 5), 3).item() == 2);
  CHECK(clip(5, 0, 3) == 3);
}

TEST_CASE("a kernel gets C++'s maths, and CUDA's min and max") {
  std::vector<double> out(6);
  da::launch<plain_calls>({.block = 1}, da::out(out), 7, not_a_number);
  CHECK(std::abs(out[0] - 1e-3) < 1e-18);
  CHECK(std::vector(out.begin() + 1, out.end()) == std::vector<double>{3.5, -1, 3, 1, 2});
}

// nvcc declares its own min and max in every file, with or without devarray.
#ifndef __CUDACC__

namespace mine {
inline int max(int /*a*/, int /*b*/) { return -1; }
template <class T>
T min(T /*a*/, T /*b*/) {
  return -2;
}
inline float rsqrt(float /*x*/) { return -3; }
}  // namespace mine

TEST_CASE("the standard library's min and max win over the kernels' own") {
  using namespace std;
  CHECK(std::isnan(max(not_a_number, 0.0)));
  CHECK(std::isnan(min(not_a_number, 0.0)));
  const int low = 1;
  const int high = 2;
  CHECK(&max(low, high) == &high);
  CHECK(max(1, 2.5) == 2.5);
}

TEST_CASE("a program's own functions win, even where the arguments must convert") {
  using ::max, ::min, ::rsqrt, mine::max, mine::min, mine::rsqrt;
  CHECK(max(1, 2) == -1);
  CHECK(max(1L, 2.0) == -1);
  CHECK(min(1.0, 2.0) == -2);
  CHECK(rsqrt(4.0) == -3);
}

TEST_CASE("min and max have the types of CUDA's") {
  STATIC_REQUIRE(std::same_as<decltype(min('a', short{1})), int>);
  STATIC_REQUIRE(std::same_as<decltype(min(1, 2U)), unsigned>);
  STATIC_REQUIRE(std::same_as<decltype(max(1L, 2U)), long>);
  STATIC_REQUIRE(std::same_as<decltype(max(1LL, 2.F)), float>);
  STATIC_REQUIRE(min(-1, 7U) == 7);
}

#endif
