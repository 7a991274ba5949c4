// The host's vector routines, against one value at a time in wider arithmetic.
#include "support/arrays.hpp"

#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>

#include <bit>
#include <cmath>
#include <complex>
#include <limits>
#include <random>

namespace {

__extension__ using wide_integer = __int128;

template <class T>
void check_division(const std::vector<T>& numbers) {
  std::vector<T> quotients;
  std::vector<T> remainders;
  std::vector<T> rests;
  for (const wide_integer a : numbers) {
    for (const wide_integer b : numbers) {
      const wide_integer rest = b == 0 ? 0 : a % b;
      const bool rounded_up = rest != 0 && (rest < 0) != (b < 0);
      quotients.push_back(static_cast<T>(b == 0 ? 0 : (a / b) - (rounded_up ? 1 : 0)));
      remainders.push_back(static_cast<T>(rest + (rounded_up ? b : 0)));
      rests.push_back(static_cast<T>(rest));
    }
  }
  const auto b = da::to_device(numbers);
  const auto a = b(da::_, da::newaxis);
  CHECK((values(da::floor_divide(a, b)) == quotients));
  CHECK((values(a % b) == remainders));
  CHECK((values(da::fmod(a, b)) == rests));
}

/// Numbers around the powers of two up to `bits`, of both signs, wrapped into `T`.
template <class T>
std::vector<T> near_powers(int bits) {
  std::vector<T> numbers;
  for (int bit = 0; bit <= bits; ++bit) {
    for (const int offset : {-3, -1, 0, 1}) {
      const wide_integer size = (wide_integer{1} << bit) + offset;
      numbers.push_back(static_cast<T>(size));
      if (std::is_signed_v<T>) numbers.push_back(static_cast<T>(-size));
    }
  }
  return numbers;
}

template <class T>
void check_complex_functions() {
  using exact = std::complex<long double>;
  std::mt19937 bits(1);
  std::uniform_real_distribution<T> part(-1, 1);
  std::vector<std::complex<T>> given;
  for (int i = 0; i < 3000; ++i) {
    const T size = std::array<T, 4>{1, 20, T{1e-3F}, T{1e-25F}}[static_cast<std::size_t>(i % 4)];
    given.emplace_back(size * part(bits), size * part(bits));
    given.push_back(std::polar(1 + (part(bits) / 4096), 3 * part(bits)));
  }
  const auto z = da::to_device(given);
  const auto check = [&](const char* name, const auto& found, exact (*wanted)(const exact&)) {
    long double worst = 0;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const exact right = wanted(exact(given[i]));
      const long double error = std::abs(exact(found[i]) - right) / std::abs(right);
      if (!(error <= worst)) worst = error;
    }
    CAPTURE(name);
    CHECK(worst <= 6 * std::numeric_limits<T>::epsilon());
  };
  check("sqrt", values(da::sqrt(z)), [](const exact& w) { return std::sqrt(w); });
  check("exp", values(da::exp(z)), [](const exact& w) { return std::exp(w); });
  check("log", values(da::log(z)), [](const exact& w) { return std::log(w); });
  check("sin", values(da::sin(z)), [](const exact& w) { return std::sin(w); });
  check("cos", values(da::cos(z)), [](const exact& w) { return std::cos(w); });
  check("sinh", values(da::sinh(z)), [](const exact& w) { return std::sinh(w); });
  check("cosh", values(da::cosh(z)), [](const exact& w) { return std::cosh(w); });
  check("divide", values((z + 2) / z), [](const exact& w) { return (w + 2.0L) / w; });
  check("angle", values(da::angle(z)), [](const exact& w) { return exact(std::arg(w)); });
  check("log's real part", values(da::real(da::log(z))),
        [](const exact& w) { return exact(std::log(w).real()); });
}

template <class T>
T mixed(T x) {
  return da::sin(da::fmod(x, 7)) + da::pow(x, 1.5F) + da::cbrt(x) + da::sqrt(x) + da::exp(-x);
}

__global__ void mixed_kernel(da::span<const float, 1> x, da::span<float, 1> y) {
  const std::int64_t i = da::grid<1>();
  if (i < x.size()) y(i) = mixed(x(i));
}

}  // namespace

TEST_CASE("integer division is exact at the ends of each type") {
  check_division(near_powers<std::int8_t>(8));
  check_division(near_powers<std::uint16_t>(16));
  check_division(near_powers<std::int32_t>(32));
  check_division(near_powers<std::uint32_t>(32));
  check_division(near_powers<std::uint64_t>(64));
  for (const int bits : {51, 54, 63}) check_division(near_powers<std::int64_t>(bits));
}

TEST_CASE("integer powers wrap") {
  const auto bases = near_powers<std::int32_t>(12);
  for (const int exponent : {0, 1, 2, 3, 6, 37}) {
    std::vector<std::int32_t> wanted;
    for (const std::int32_t base : bases) {
      std::uint32_t power = 1;
      for (int i = 0; i < exponent; ++i) power *= static_cast<std::uint32_t>(base);
      wanted.push_back(static_cast<std::int32_t>(power));
    }
    CHECK(values(da::pow(da::to_device(bases), exponent)) == wanted);
  }
}

TEST_CASE("half precision converts as it does in software") {
  std::vector<da::float16> halves;
  floats between;
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    if ((bits & 0x7fffU) > 0x7c00) continue;
    halves.push_back(da::float16::from_bits(static_cast<std::uint16_t>(bits)));
    for (const float factor : {1 + 0x1p-11F, 1 + 0x1.1p-11F, 0.5F})
      between.push_back(halves.back() * factor);
  }
  CHECK((values(da::to_device(halves).astype<float>()) == floats(halves.begin(), halves.end())));
  const auto rounded = values(da::to_device(between).astype<da::float16>());
  CHECK(std::ranges::equal(rounded, between, [](da::float16 found, float given) {
    return found.bits() == da::float16(given).bits();
  }));
}

TEST_CASE("a half-precision input that is read many times keeps its values") {
  const da::device_array a = da::linspace<da::float16>(0, 3, 700);
  const da::device_array b = da::linspace<da::float16>(1, 2, 700);
  const auto found = values((a * a + a) * (b - a) + da::sqrt(a) * b * b);
  const auto x = values(a);
  const auto y = values(b);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const da::float16 wanted =
        (((x[i] * x[i]) + x[i]) * (y[i] - x[i])) + (da::sqrt(x[i]) * y[i] * y[i]);
    REQUIRE(found[i].bits() == wanted.bits());
  }
}

TEST_CASE("exp of floats is within an ULP all the way to underflow and overflow") {
  const da::device_array x = da::linspace<float>(-120, 120, 100'001);
  const auto given = values(x);
  const auto found = values(da::exp(x));
  // The C library's vector routine, which serves processors without AVX-512, is looser.
  int most = 3;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) most = 1;
#endif
  int worst = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto wanted = static_cast<float>(std::exp(double{given[i]}));
    worst = std::max(worst, std::abs(std::bit_cast<int>(found[i]) - std::bit_cast<int>(wanted)));
  }
  CHECK(worst <= most);
}

TEST_CASE("costly values are computed twice rather than sent through memory") {
  const auto x = da::zeros<float>({2048, 2048});
  const auto e = da::exp(x);
  const auto before = da::memory_info().in_use;
  CHECK(da::sum(e).item() == 2048 * 2048);
  CHECK(da::max(e).item() == 1);
  CHECK(da::memory_info().in_use == before);
  CHECK(da::min(e).item() == 1);
  CHECK(da::memory_info().in_use == before + x.nbytes());

  const auto repeated = da::exp(x);
  CHECK(da::sum(repeated * da::ones<float>({3, 1, 1})).item() == 3 * 2048 * 2048);
  CHECK(da::memory_info().in_use == before + (2 * x.nbytes()));
}

TEST_CASE("complex functions keep their digits") {
  check_complex_functions<float>();
  check_complex_functions<double>();
}

TEST_CASE("a function in a user's loop has one value, wherever its argument lies") {
  const auto x = da::linspace<float>(0.5, 90, 1003);
  floats one_by_one;
  for (const float value : values(x)) {
    const volatile float hidden = value;
    one_by_one.push_back(mixed<float>(hidden));
    const long double w = value;
    const long double wanted =
        std::sin(std::fmod(w, 7)) + std::pow(w, 1.5L) + std::cbrt(w) + std::sqrt(w) + std::exp(-w);
    REQUIRE(std::abs(one_by_one.back() - wanted) < 5e-7L * wanted);
  }
  CHECK((values(da::vectorize<mixed<float>>()(x)) == one_by_one));
  auto y = da::zeros_like(x);
  da::launch<mixed_kernel>(da::cover(x.size(), 77), x, y);
  CHECK((values(y) == one_by_one));
}
