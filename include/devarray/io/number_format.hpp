// The text of an element, with the fewest digits or as `printf` would write it.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/io/elements.hpp>
#include <devarray/io/text_cells.hpp>

#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

namespace devarray::detail {

/// A `printf` conversion, applied without regard to the locale.
class number_format {
 public:
  explicit number_format(std::string_view fmt) {
    if (fmt.empty()) return;
    std::string_view rest = fmt.substr(1);
    const auto take = [&](std::string_view characters, std::size_t most) {
      const std::string_view taken =
          rest.substr(0, std::min(rest.find_first_not_of(characters), most));
      rest.remove_prefix(taken.size());
      return taken;
    };
    const auto take_number = [&] { return std::stoi('0' + std::string(take("0123456789", 2))); };
    flags_ = take("-+ 0", 4);
    width_ = static_cast<std::size_t>(take_number());
    if (!take(".", 1).empty()) precision_ = take_number();
    take("l", 1);
    if (fmt[0] != '%' || rest.size() != 1 || !holds("diueEfFgG", rest[0])) {
      fail<value_error>("savetxt: the format ", excerpt(fmt),
                        " is not one conversion such as %.6e, %+10.3f, %g or %05d");
    }
    style_ = holds("iu", rest[0]) ? 'd' : rest[0];
  }

  std::string text_of(dtype type, const char* element) const {
    std::string text = number(type, element, holds(flags_, '+'));
    if (type.kind == kind::complex)
      text = '(' + text + number(type, element + type.size, true) + "j)";
    const std::size_t room = width_ - std::min(width_, text.size());
    return text.insert(holds(flags_, '-') ? text.size() : 0, room, ' ');
  }

 private:
  std::string number(dtype type, const char* element, bool plus) const {
    long double x = real_value_at(type, element);
    const bool is_integer = type.kind < kind::real;
    if (style_ == 'd') x = std::trunc(x) + 0;  // The sum drops the sign of a zero.
    std::string sign = sign_text(static_cast<double>(x), plus);
    if (sign.empty() && holds(flags_, ' ') && type.kind != kind::complex) sign += ' ';
    std::string digits = magnitude(std::abs(x), type, is_integer);
    if (holds("EFG", style_)) {
      for (char& c : digits) c = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    if (!std::isfinite(x)) return sign + digits;
    auto least = static_cast<std::size_t>(style_ == 'd' ? std::max(precision_, 0) : 0);
    if (holds(flags_, '0') && !holds(flags_, '-') && width_ > sign.size())
      least = std::max(least, width_ - sign.size());
    return sign.append(least - std::min(least, digits.size()), '0') + digits;
  }

  std::string magnitude(long double x, dtype type, bool is_integer) const {
    const bool is_whole = style_ == 0 || style_ == 'd';
    if (is_integer && is_whole) return std::to_string(static_cast<std::uint64_t>(x));
    const auto narrow = static_cast<double>(x);
    if (style_ == 0 || !std::isfinite(x)) {
      float_kind parts{};
      with_real_type(type, [&]<class T>(T /*zero*/) {
        if constexpr (floating<T>) parts = float_kind_of<T>();
      });
      return format_scalar(narrow, parts, false, true);
    }
    auto style = std::chars_format::fixed;
    if (holds("eE", style_)) style = std::chars_format::scientific;
    if (holds("gG", style_)) style = std::chars_format::general;
    const int precision = is_whole ? 0 : precision_ < 0 ? 6 : precision_;
    char text[512];  // 309 digits, the point, and at most 99 decimals.
    char* const last = text + sizeof text;
    // Only a 64-bit integer needs the slower, wider conversion.
    return {text, narrow == x ? std::to_chars(text, last, narrow, style, precision).ptr
                              : std::to_chars(text, last, x, style, precision).ptr};
  }

  std::string flags_;
  std::size_t width_ = 0;
  int precision_ = -1;
  char style_ = 0;
};

}  // namespace devarray::detail
