// The formulas of the windows, and windows as arguments.
#pragma once

#include <devarray/array.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>

namespace devarray::detail {

/// e^−x I₀(x), which cannot overflow: by the power series, or by the asymptotic one.
DEVARRAY_FN inline double scaled_bessel_i0(double x) {
  const bool is_small = x < 25;
  double sum = 1;
  double term = 1;
  for (int n = 1; term > 1e-17 * sum; ++n) {
    const double k = n;
    term *= is_small ? x * x / (4 * k * k) : (2 * k - 1) * (2 * k - 1) / (8 * k * x);
    sum += term;
  }
  return is_small ? sum * std::exp(-x) : sum / std::sqrt(2 * std::numbers::pi * x);
}

enum class window_form : std::uint8_t {
  cosine_sum,
  bartlett,
  triang,
  cosine,
  bohman,
  parzen,
  lanczos,
  tukey,
  kaiser,
  gaussian
};

struct window_formula {
  window_form form;
  double terms[5] = {};  ///< The weights of the cosines, or the one parameter.

  /// The value at `distance` from the middle of a symmetric window of `length`.
  DEVARRAY_FN double at(double distance, double length) const {
    constexpr double pi = std::numbers::pi;
    const double x = 2 * distance / (length - 1);  // 1 at the ends.
    const double inner = 2 * distance / length;    // 1 half a step beyond them.
    const double parameter = terms[0];
    switch (form) {
      case window_form::cosine_sum: {
        const double c = std::cos(pi * x);
        const double c2 = (2 * c * c) - 1;
        return terms[0] + (terms[1] * c) + (terms[2] * c2) + (terms[3] * c * ((2 * c2) - 1)) +
               (terms[4] * ((2 * c2 * c2) - 1));
      }
      case window_form::bartlett:
        return 1 - x;
      case window_form::triang:
        return 1 - (distance / std::ceil(length / 2));
      case window_form::cosine:
        return std::cos(pi / 2 * inner);
      case window_form::bohman:
        return x == 1 ? 0 : ((1 - x) * std::cos(pi * x)) + (std::sin(pi * x) / pi);
      case window_form::parzen:
        return x <= 0.5 ? 1 - (6 * inner * inner * (1 - inner))
                        : 2 * (1 - inner) * (1 - inner) * (1 - inner);
      case window_form::lanczos:
        return x == 0 ? 1 : std::sin(pi * x) / (pi * x);
      case window_form::tukey: {
        const double taper = parameter > 1 ? 1 : parameter;
        return x <= 1 - taper ? 1 : (1 - std::cos(pi * (1 - x) / taper)) / 2;
      }
      case window_form::kaiser: {
        const double beta = std::abs(parameter);
        const double argument = beta * std::sqrt((1 - x) * (1 + x));
        return scaled_bessel_i0(argument) / scaled_bessel_i0(beta) * std::exp(argument - beta);
      }
      default:
        return std::exp(-distance * distance / (2 * parameter * parameter));
    }
  }
};

[[gnu::cold, gnu::noinline]] inline window_formula find_window(std::string_view name,
                                                               std::optional<double> parameter) {
  using enum window_form;
  struct entry {
    std::string_view name;
    window_formula formula;
    bool takes_parameter = false;
  };
  const double given = parameter.value_or(0.5);
  const entry known[] = {
      {"bartlett", {bartlett}},
      {"blackman", {cosine_sum, {0.42, 0.5, 0.08}}},
      {"blackmanharris", {cosine_sum, {0.35875, 0.48829, 0.14128, 0.01168}}},
      {"bohman", {bohman}},
      {"boxcar", {cosine_sum, {1}}},
      {"cosine", {cosine}},
      {"flattop", {cosine_sum, {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}}},
      {"gaussian", {gaussian, {given}}, true},
      {"general_hamming", {cosine_sum, {given, 1 - given}}, true},
      {"hamming", {cosine_sum, {0.54, 0.46}}},
      {"hann", {cosine_sum, {0.5, 0.5}}},
      {"kaiser", {kaiser, {given}}, true},
      {"lanczos", {lanczos}},
      {"nuttall", {cosine_sum, {0.3635819, 0.4891775, 0.1365995, 0.0106411}}},
      {"parzen", {parzen}},
      {"triang", {triang}},
      {"tukey", {tukey, {given}}, true}};
  std::string names;
  for (const entry& each : known) {
    names += (names.empty() ? "" : ", ") + std::string(each.name);
    if (each.name != name) continue;
    if (parameter && !each.takes_parameter)
      fail<value_error>("the window ", name, " takes no parameter");
    if (!parameter && each.takes_parameter && each.formula.form != tukey) {
      fail<value_error>("the window ", name, " needs a parameter: write {\"", name, "\", value}");
    }
    return each.formula;
  }
  fail<value_error>("no window is called \"", name, "\": there are ", names);
}

template <class T>
struct window_op {
  static constexpr int64_t cost = 64;

  window_formula formula;
  double length;  ///< Of the symmetric window, of which a periodic one leaves out the last point.

  DEVARRAY_FN T operator()(int64_t index) const {
    const double distance = std::abs(static_cast<double>(index) - ((length - 1) / 2));
    return convert<T>(length == 1 ? 1 : formula.at(distance, length));
  }
};

template <class T>
device_array<T> window_values(const window_formula& formula, int64_t count, bool is_periodic) {
  static_assert(floating<T>, "a window is real: ask for float or double");
  const window_op<T> op{formula, static_cast<double>(count) + (is_periodic && count > 1 ? 1 : 0)};
  return fuse(op, flat_indices({std::max<int64_t>(count, 0)}));
}

/// A window as an argument: `"hann"`, or with its parameter `{"kaiser", 8.6}`.
struct named_window {
  window_formula formula;

  named_window(const char* name) : formula(find_window(name, {})) {}
  named_window(const std::string& name) : formula(find_window(name, {})) {}
  named_window(std::string_view name, double parameter) : formula(find_window(name, parameter)) {}
};

/// The same, or an array of the window's values, or nothing.
struct any_window {
  std::optional<named_window> named;
  std::optional<device_view<const double>> values;

  any_window() = default;
  any_window(const char* name) : named(name) {}
  any_window(const std::string& name) : named(name) {}
  any_window(std::string_view name, double parameter) : named({name, parameter}) {}
  template <array_like X>
  any_window(const X& given) : values(contiguous<double>(given)) {
    static_assert(!complex_number<value_type_t<X>>, "a window is real: pass da::real(window)");
  }
};

}  // namespace devarray::detail
