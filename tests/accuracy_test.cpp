// The error of each inexact real function, in units in the last place, against the C library's
// long double. With DEVARRAY_SAMPLES=n it tries n values of each, and prints what it finds.
#include "support/conformance.hpp"

#include <devarray/math.hpp>
#include <devarray/special.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <random>

namespace {

using exact = long double;

const char* const requested = std::getenv("DEVARRAY_SAMPLES");

/// One side of every pair of special values, and then random ones, of every size and near 1.
template <class T>
std::vector<T> arguments(bool is_second) {
  using limits = std::numeric_limits<T>;
  std::vector<T> special{limits::quiet_NaN()};
  for (const T size : {T{0}, limits::denorm_min(), limits::min(), T{0.5}, T{1}, T{2}, T{3},
                       limits::max() / 2, limits::infinity()}) {
    special.insert(special.end(), {size, -size});
  }
  std::vector<T> all;
  for (const T first : special) {
    for (const T second : special) all.push_back(is_second ? second : first);
  }
  std::mt19937_64 bits(is_second ? 2 : 1);
  const std::array widths{1, 7, 30, limits::max_exponent - 2};
  for (std::size_t i = 0; i < (requested != nullptr ? std::stoul(requested) : 4000); ++i) {
    const int width = widths[i % widths.size()];
    const auto fraction =
        static_cast<T>(static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63);
    all.push_back(std::ldexp(
        fraction, static_cast<int>(bits() % (2U * static_cast<unsigned>(width) + 1)) - width));
  }
  return all;
}

/// Infinite where a NaN, an infinity or the sign of a zero is wrong.
template <class T>
double units_off(T found, exact wanted, exact scale) {
  using limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(wanted);
  if (std::isnan(rounded) || std::isnan(found)) {
    return std::isnan(rounded) == std::isnan(found) ? 0 : INFINITY;
  }
  if (std::isinf(rounded) || std::isinf(found)) return found == rounded ? 0 : INFINITY;
  if (wanted == 0 && found == 0) return std::signbit(found) == std::signbit(rounded) ? 0 : INFINITY;
  const int exponent = std::ilogb(std::max<exact>({std::abs(wanted), scale, limits::min()}));
  return static_cast<double>(std::ldexp(std::abs(found - wanted), limits::digits - 1 - exponent));
}

using reference = exact (*)(exact x, exact y);

/// Where a function cancels, its error counts against `scale(x, y)` if that is larger.
template <class T>
double worst_error(const std::function<da::device_array<T>(view<T>, view<T>)>& function,
                   reference wanted, reference scale) {
  const std::vector<T> x = arguments<T>(false);
  const std::vector<T> y = arguments<T>(true);
  const auto found = function(da::to_device(x), da::to_device(y)).copy_to_host();
  double worst = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double error = units_off(found[i], wanted(x[i], y[i]), scale(x[i], y[i]));
    if (error > std::max(worst, 4.)) UNSCOPED_INFO(error << " ULP at " << x[i] << ", " << y[i]);
    worst = std::max(worst, error);
  }
  return worst;
}

template <class Function>
void measure(
    const std::string& name, const Function& function, reference wanted,
    reference scale = [](exact, exact) { return exact{0}; }, double bound = 4,
    double bound_in_double = 0) {
  CAPTURE(name);
  const double in_float = worst_error<float>(function, wanted, scale);
  CHECK(in_float <= bound);
  const double in_double = worst_error<double>(function, wanted, scale);
  CHECK(in_double <= (name == "erfc" ? 5 : std::max(bound, bound_in_double)));
  if (requested == nullptr) return;
  std::cout << std::fixed << std::setprecision(1) << "| " << name << " | " << in_float << " | "
            << in_double << " |\n";
}

exact log_of_sum(exact x, exact y, exact log_of_base) {
  if (x == y) return x + (std::numbers::ln2_v<exact> / log_of_base);
  if (std::isnan(x - y)) return x - y;
  return std::max(x, y) + (std::log1p(std::exp(-std::abs(x - y) * log_of_base)) / log_of_base);
}

exact inverse_erf(exact x) {
  const exact size = std::abs(x);
  if (!(size < 1)) return size == 1 ? x * INFINITY : NAN;
  exact y = 0;  // Newton's method rises to the root, since erf is concave there.
  for (int step = 0; step < 60; ++step) {
    const exact short_by = size < 0.5 ? size - std::erf(y) : std::erfc(y) - (1 - size);
    y += short_by * std::exp(y * y) / (2 * std::numbers::inv_sqrtpi_v<exact>);
  }
  return std::copysign(y, x);
}

exact bessel_i0(exact x) {
  if (!(std::abs(x) < 800)) return std::abs(x) * INFINITY;
  exact sum = 1;
  exact term = 1;
  for (int k = 1; term > sum * 1e-22L; ++k) sum += term *= x * x / (4 * k * k);
  return sum;
}

}  // namespace

#define OF_ONE(name)                                   \
  measure(                                             \
      #name, [](auto x, auto) { return da::name(x); }, \
      [](exact x, exact) { return std::name(x); })
#define OF_TWO(name)                                        \
  measure(                                                  \
      #name, [](auto x, auto y) { return da::name(x, y); }, \
      [](exact x, exact y) { return std::name(x, y); })

TEST_CASE("real functions are within 4 ULP of the true value") {
  OF_ONE(sqrt);
  OF_ONE(cbrt);
  OF_ONE(exp);
  OF_ONE(exp2);
  OF_ONE(expm1);
  OF_ONE(log);
  OF_ONE(log2);
  OF_ONE(log10);
  OF_ONE(log1p);
  OF_ONE(sin);
  OF_ONE(cos);
  OF_ONE(tan);
  OF_ONE(asin);
  OF_ONE(acos);
  OF_ONE(atan);
  OF_ONE(sinh);
  OF_ONE(cosh);
  OF_ONE(tanh);
  OF_ONE(asinh);
  OF_ONE(acosh);
  OF_ONE(atanh);
  OF_ONE(erf);
  OF_ONE(erfc);
  OF_TWO(pow);
  OF_TWO(hypot);
  OF_TWO(atan2);

  constexpr exact pi = std::numbers::pi_v<exact>;
  const reference one = [](exact, exact) { return exact{1}; };
  measure(
      "deg2rad", [](auto x, auto) { return da::deg2rad(x); },
      [](exact x, exact) { return x * pi / 180; });
  measure(
      "rad2deg", [](auto x, auto) { return da::rad2deg(x); },
      [](exact x, exact) { return x * 180 / pi; });
  measure(
      "logaddexp", [](auto x, auto y) { return da::logaddexp(x, y); },
      [](exact x, exact y) { return log_of_sum(x, y, 1); }, one);
  measure(
      "logaddexp2", [](auto x, auto y) { return da::logaddexp2(x, y); },
      [](exact x, exact y) { return log_of_sum(x, y, std::numbers::ln2_v<exact>); }, one);
  // Like NumPy's, it gives NaN where πx overflows, so those values are divided first.
  measure(
      "sinc", [](auto x, auto) { return da::sinc(x / 2); },
      [](exact x, exact) { return x == 0 ? 1 : std::sin(pi * x / 2) / (pi * x / 2); }, one);
}

#define SPECIAL(name, wanted, scale, ...)                       \
  measure(                                                      \
      #name, [](auto x, auto) { return da::special::name(x); }, \
      [](exact x, exact) -> exact { return wanted; },           \
      []([[maybe_unused]] exact x, exact) -> exact { return scale; }, __VA_ARGS__)

TEST_CASE("special functions are within their bounds") {
  SPECIAL(gamma, std::tgamma(x), 0, 10);
  SPECIAL(gammaln, std::lgamma(x), x < 0 ? 1 : 0, 6);
  SPECIAL(erfinv, inverse_erf(x), 0, 8);
  SPECIAL(ndtr, std::erfc(-x / std::numbers::sqrt2_v<exact>) / 2, 0, 6);
  SPECIAL(expit, 1 / (1 + std::exp(-x)), 0, 4);
  SPECIAL(i0, bessel_i0(x), 0, 12);
#ifdef DEVARRAY_CUDA  // Its library loses digits at large arguments.
  const std::pair bessel_bounds{20, 5000};
#else
  const std::pair bessel_bounds{4, 4};
#endif
  SPECIAL(j0, ::j0l(x), 1, bessel_bounds.first, bessel_bounds.second);
  SPECIAL(j1, ::j1l(x), std::abs(x) > 1 ? 1 : 0, bessel_bounds.first, bessel_bounds.second);
}
