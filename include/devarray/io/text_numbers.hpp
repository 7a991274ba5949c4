// Turns the text of a table's fields into values of an element type.
#pragma once

#include <devarray/io/text_table.hpp>
#include <devarray/scalar/dtype.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

template <class T>
std::errc read_element(std::string_view text, T& value) {
  if constexpr (kind_of<T> == kind::complex) {
    const complex_text parts = split_complex(text);
    real_t<T> real = 0;
    real_t<T> imag = 0;
    std::errc status = read_element(parts.real, real);
    if (status == std::errc()) status = read_element(parts.imag, imag);
    value = {real, imag};
    return status;
  } else if constexpr (std::integral<T>) {
    std::conditional_t<std::same_as<T, bool>, int64_t, T> whole = 0;
    const std::errc status = read_number(text == "-0" ? "0" : text, whole);
    value = convert<T>(whole);
    return status;
  } else {
    // Rounding twice can miss the nearest float, so a double serves only beyond float's range.
    if constexpr (std::same_as<T, float>) {
      if (read_number(text, value) == std::errc()) return {};
    }
    double wide = 0;
    const std::errc status = read_number(text, wide);
    value = convert<T>(wide);
    return status;
  }
}

/// Why a field that `read_element` refused is no value of `type`.
inline std::string refusal_of(std::string_view text, std::errc status, dtype type) {
  if (status == std::errc::result_out_of_range) return "is out of range for " + dtype_name(type);
  if (!is_number(text)) return "is not a number";
  return "is not a value of " + dtype_name(type) + ": load the table as " +
         (text.ends_with('j') || text.ends_with(')') ? "da::complex<double>" : "double");
}

template <class T>
struct number_collector final : number_sink {
  /// `std::vector<bool>` has no contiguous elements.
  std::vector<std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>> values;

  std::string take(std::string_view number) override {
    T value{};
    const std::errc status = read_element(number, value);
    if (status != std::errc()) return refusal_of(number, status, dtype_of<T>());
    values.push_back(value);
    return {};
  }
};

}  // namespace devarray::detail
