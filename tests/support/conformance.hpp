// Runs the cases that tests/conformance/ recorded from NumPy and SciPy.
//
//   conformance suite("statistics");
//   suite.run<view<float>, da::axis_list>("sum", [](auto a, auto axes) { return da::sum(a, axes);
//   }); suite.finish();
//
// `run` takes the cases of that name whose arrays have those types. An option may be a number, a
// string, `dims`, `axis_list`, a vector of numbers, or an optional of one of them (`None`). The
// function returns an array, a view, an expression, a scalar, or a tuple or vector of those.
#pragma once

#include "arrays.hpp"

#include <devarray/reduce/axes.hpp>

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <optional>
#include <tuple>
#include <utility>

template <class T>
using view = da::device_view<const T>;

namespace conformance_detail {

/// Holds every element type exactly.
using number = std::complex<long double>;

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// A number's text is the shortest for its type, so it is read at that precision.
inline long double parse_number(const std::string& word, const std::string& dtype) {
  if (dtype == "float64" || dtype == "complex128") return std::strtod(word.c_str(), nullptr);
  if (dtype == "float32" || dtype == "complex64") return std::strtof(word.c_str(), nullptr);
  if (dtype == "float16")
    return static_cast<float>(da::float16(std::strtod(word.c_str(), nullptr)));
  return std::strtold(word.c_str(), nullptr);
}

inline da::dims parse_dims(const std::string& text) {
  da::dims parsed;
  for (const std::string& word : split(text, ' ')) parsed.push_back(std::stoll(word));
  return parsed;
}

struct plain_array {
  std::string dtype;
  da::detail::layout placed;
  std::vector<number> values;
};

inline plain_array parse_array(const std::string& field) {
  const auto parts = split(field + "|", '|');
  plain_array array{
      parts[0], {parse_dims(parts[1]), parse_dims(parts[2]), std::stoll(parts[3])}, {}};
  const auto words = split(parts[4], ' ');
  const bool is_complex = array.dtype.starts_with("complex");
  for (std::size_t i = 0; i < words.size(); i += is_complex ? 2 : 1) {
    array.values.emplace_back(parse_number(words[i], array.dtype),
                              is_complex ? parse_number(words[i + 1], array.dtype) : 0);
  }
  return array;
}

/// The buffer behind a view. The gaps hold a value that no case expects.
inline std::vector<number> buffer_of(const plain_array& array) {
  const da::detail::layout& placed = array.placed;
  if (array.values.empty()) return {};
  std::vector<number> buffer(static_cast<std::size_t>(offsets_of(placed).high + 1), 77);
  for (std::size_t flat = 0; flat < array.values.size(); ++flat) {
    std::int64_t offset = placed.offset;
    auto rest = static_cast<std::int64_t>(flat);
    for (int axis = placed.rank() - 1; axis >= 0; rest /= placed.shape[axis--]) {
      offset += rest % placed.shape[axis] * placed.strides[axis];
    }
    buffer[static_cast<std::size_t>(offset)] = array.values[flat];
  }
  return buffer;
}

template <class T>
T from_number(number value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(value.real());
  } else {
    return da::detail::convert<T>(std::complex<double>(value));
  }
}

template <class T>
number to_number(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<long double>(value);
  } else {
    return da::detail::convert<std::complex<double>>(value);
  }
}

template <class T>
struct argument {
  static bool accepts(const std::string& field) { return field.starts_with('='); }
  static T read(const std::string& field) {
    const std::string text = field.substr(1);
    if constexpr (std::is_same_v<T, std::string>) {
      return text;
    } else if constexpr (std::is_same_v<T, da::dims> || std::is_same_v<T, da::axis_list>) {
      if constexpr (std::is_same_v<T, da::axis_list>) {
        if (text == "None") return da::_;
      }
      return parse_dims(text);
    } else if constexpr (requires(T optional) { optional.has_value(); }) {
      return text == "None" ? T() : T(argument<typename T::value_type>::read(field));
    } else if constexpr (da::detail::scalar<T>) {
      const auto words = split(text + " 0", ' ');
      const std::string dtype = std::is_integral_v<T> ? "int64" : "float64";
      return from_number<T>({parse_number(words[0], dtype), parse_number(words[1], dtype)});
    } else {
      T numbers;
      for (const std::string& word : split(text, ' ')) {
        numbers.push_back(argument<typename T::value_type>::read("=" + word));
      }
      return numbers;
    }
  }
};

template <class T>
struct argument<da::device_view<T>> {
  using element = std::remove_const_t<T>;

  static bool accepts(const std::string& field) {
    return field.starts_with(da::detail::dtype_name<element>() + "|");
  }
  static da::device_view<T> read(const std::string& field) {
    const plain_array array = parse_array(field);
    const std::vector<number> buffer = buffer_of(array);
    da::host_array<element> host(da::dims{buffer.size()});
    std::transform(buffer.begin(), buffer.end(), host.begin(),
                   from_number<da::detail::host_type_t<element>>);
    const auto whole = da::to_device(host);
    return da::detail::view_of<T>(da::detail::access::region_of(whole).with(array.placed));
  }
};

template <class T>
plain_array fetch(const da::host_array<T>& host) {
  plain_array array{da::detail::dtype_name<T>(), {host.shape(), {}}, {}};
  for (const auto& value : host) array.values.push_back(to_number(value));
  return array;
}

template <class Result>
void collect(const Result& result, std::vector<plain_array>& into) {
  if constexpr (da::detail::array_like<Result>) {
    into.push_back(fetch(result.copy_to_host()));
  } else if constexpr (da::detail::scalar<Result>) {
    into.push_back({da::detail::dtype_name<Result>(), {}, {to_number(result)}});
  } else if constexpr (requires { result.begin(); }) {
    for (const auto& part : result) collect(part, into);
  } else {
    std::apply([&](const auto&... parts) { (collect(parts, into), ...); }, result);
  }
}

template <class T>
T& as_named(T&& value) {
  return static_cast<T&>(value);  // NOLINT(*-redundant-casting): C++23 would move it.
}

using erased_call = void(const void* function, const std::string* fields,
                         std::vector<plain_array>& results);

/// This is compiled for each of thousands of calls, so it uses neither a tuple nor `std::function`.
template <class Function, class Places, class... Args>
struct caller;
template <class Function, std::size_t... At, class... Args>
struct caller<Function, std::index_sequence<At...>, Args...> {
  static void call(const void* function, [[maybe_unused]] const std::string* fields,
                   std::vector<plain_array>& results) {
    collect(
        (*static_cast<const Function*>(function))(as_named(argument<Args>::read(fields[At]))...),
        results);
  }
};

struct recorded_case {
  std::string line;
  std::string name;
  long double rtol = 0;
  long double atol = 0;
  bool zero_signs = false;
  std::vector<std::string> arguments;
  std::vector<std::string> results;
  bool has_run = false;

  explicit recorded_case(const std::string& text) : line(text) {
    const auto fields = split(text, '\t');
    const auto arrow = std::find(fields.begin(), fields.end(), "->");
    name = fields.at(0);
    rtol = std::stold(fields.at(1));
    atol = std::stold(fields.at(2));
    zero_signs = fields.at(3) == "1";
    arguments.assign(fields.begin() + 4, arrow);
    results.assign(arrow + 1, fields.end());
  }

  bool matches(long double found, long double expected, long double scale) const {
    if (std::isnan(expected)) return std::isnan(found);
    if (found == expected) return !zero_signs || std::signbit(found) == std::signbit(expected);
    return std::isfinite(expected) && std::abs(found - expected) <= atol + (rtol * scale);
  }

  /// Empty if there is none.
  std::string difference(const plain_array& found, const plain_array& expected) const {
    std::ostringstream text;
    text.precision(20);
    if (found.dtype != expected.dtype || found.placed.shape != expected.placed.shape) {
      text << "got " << found.dtype << found.placed.shape << ", expected " << expected.dtype
           << expected.placed.shape;
      return text.str();
    }
    for (std::size_t i = 0; i < found.values.size(); ++i) {
      const number want = expected.values[i];
      const auto finite = [](long double part) { return std::isfinite(part) ? part : 0; };
      const long double scale = std::hypot(finite(want.real()), finite(want.imag()));
      if (matches(found.values[i].real(), want.real(), scale) &&
          matches(found.values[i].imag(), want.imag(), scale)) {
        continue;
      }
      text << "element " << i << " is " << found.values[i] << ", expected " << want << '\n';
    }
    return text.str();
  }

  std::string difference(da::detail::function_ref<std::vector<plain_array>()> call) const {
    const auto thrown = [&](const std::string& kind, const da::error& error) {
      return results == std::vector{"!" + kind} ? "" : kind + ": " + error.what();
    };
    try {
      const std::vector<plain_array> found = call();
      if (!results.empty() && results[0].starts_with('!')) return "nothing was thrown";
      if (found.size() != results.size()) return "another number of results";
      std::string all;
      for (std::size_t i = 0; i < found.size(); ++i)
        all += difference(found[i], parse_array(results[i]));
      return all;
    } catch (const da::shape_error& error) {
      return thrown("shape_error", error);
    } catch (const da::index_error& error) {
      return thrown("index_error", error);
    } catch (const da::value_error& error) {
      return thrown("value_error", error);
    } catch (const da::linalg_error& error) {
      return thrown("linalg_error", error);
    }
  }
};

}  // namespace conformance_detail

class conformance {
 public:
  explicit conformance(const std::string& topic) {
    std::ifstream file(test_data("conformance/" + topic + ".txt"));
    for (std::string line; std::getline(file, line);) cases_.emplace_back(line);
    REQUIRE_FALSE(cases_.empty());
  }

  template <class... Args, class Function>
  void run(const std::string& name, Function function) {
    run_cases(
        name, {conformance_detail::argument<Args>::accepts...}, &function,
        conformance_detail::caller<Function, std::index_sequence_for<Args...>, Args...>::call);
  }

  /// Fails if a case of the topic was never run.
  void finish() const {
    for (const auto& each : cases_) {
      if (!each.has_run) FAIL("no test ran the case " << each.line);
    }
  }

 private:
  void run_cases(const std::string& name,
                 std::initializer_list<bool (*)(const std::string&)> accepts, const void* function,
                 conformance_detail::erased_call* call) {
    int count = 0;
    for (auto& each : cases_) {
      if (each.name != name ||
          !std::equal(accepts.begin(), accepts.end(), each.arguments.begin(), each.arguments.end(),
                      [](auto accept, const std::string& field) { return accept(field); })) {
        continue;
      }
      each.has_run = true;
      ++count;
      INFO(each.line.substr(0, 600));
      const std::string difference = each.difference([&] {
        std::vector<conformance_detail::plain_array> results;
        call(function, each.arguments.data(), results);
        return results;
      });
      INFO(difference.substr(0, 600));
      CHECK(difference.empty());
    }
    if (count == 0) FAIL_CHECK("no case for these argument types of " << name);
  }

  std::vector<conformance_detail::recorded_case> cases_;
};
