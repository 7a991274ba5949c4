// The text of a table's numbers, header and footer, as plain functions.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/io/text_fields.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `savetxt`.
struct savetxt_options {
  /// `%[width][.precision]` and one of `e`, `f` and `g`, or `%[width]d`. If empty, the fewest
  /// digits that load back as the same value.
  std::string fmt = {};
  /// What stands between columns.
  detail::option_text delimiter = " ";
  /// Text above the numbers.
  std::string header = {};
  /// Text below the numbers.
  std::string footer = {};
  /// What each line of the header and the footer starts with.
  detail::option_text comments = "# ";
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// A `printf` conversion, applied without regard to the locale.
class number_format {
 public:
  explicit number_format(std::string_view fmt) {
    if (fmt.empty()) return;
    const std::string_view sizes = fmt.substr(1, fmt.size() - 2);
    const std::string_view width = sizes.substr(0, sizes.find('.'));
    const auto read_size = [](std::string_view text, int& size) {
      return text.size() <= 2 && !text.empty() && is_digit(text[0]) &&
             read_number(text, size) == std::errc();
    };
    style_ = fmt.back();
    const bool valid = fmt[0] == '%' && holds("efgd", style_) &&
                       (width.empty() || (width[0] != '0' && read_size(width, width_))) &&
                       (width == sizes ||
                        (style_ != 'd' && read_size(sizes.substr(width.size() + 1), precision_)));
    if (!valid) {
      fail<value_error>("savetxt: the format ", excerpt(fmt),
                        " is not one conversion such as %.6e, %10.3f, %g or %d");
    }
  }

  bool is_for_reals() const { return holds("efg", style_); }

  std::string padded(std::string text) const {
    const auto width = static_cast<std::size_t>(width_);
    return text.size() < width ? text.insert(0, width - text.size(), ' ') : text;
  }

  std::string real(double x, const float_kind& kind, bool plus) const {
    if (style_ == 0 || !std::isfinite(x)) return format_scalar(x, kind, plus, true);
    if (style_ == 'd') x = std::trunc(x) + 0.0;  // The sum drops the sign of a zero.
    auto style = std::chars_format::fixed;
    if (style_ == 'e') style = std::chars_format::scientific;
    if (style_ == 'g') style = std::chars_format::general;
    char text[512];  // 309 digits, the point, and at most 99 decimals.
    char* const end =
        std::to_chars(text, text + sizeof text, std::abs(x), style, style_ == 'd' ? 0 : precision_)
            .ptr;
    return sign_text(x, plus) + std::string(text, end);
  }

 private:
  char style_ = 0;
  int width_ = 0;
  int precision_ = 6;
};

inline void check_options(const savetxt_options& options) {
  const std::string& delimiter = options.delimiter.text;
  if (delimiter.empty() || holds_any(delimiter, "0123456789+-.eE#\r\n")) {
    fail<value_error>("savetxt: the delimiter ", excerpt(delimiter),
                      " cannot stand between numbers");
  }
  if (holds_any(options.comments.text, "\r\n")) {
    fail<value_error>("savetxt: comments is ", excerpt(options.comments.text),
                      ", which holds a line break");
  }
}

/// A header or a footer with `comments` before each line. No line of it can be read as a row.
inline std::string commented(std::string_view text, const savetxt_options& options) {
  std::string result;
  field_list fields;
  while (!text.empty()) {
    const std::string line = options.comments.text + std::string(take_line(text));
    std::string as_read = line.substr(0, line.find('#'));
    simplify_characters(as_read);
    split_fields(as_read, " \t,;" + options.delimiter.text, fields);
    if (holds(line, '\0'))
      fail<value_error>("savetxt: the line ", excerpt(line), " holds a zero byte");
    if (!fields.empty() && is_number(fields[0])) {
      fail<value_error>("savetxt: the line ", excerpt(line),
                        " of the header or footer would load as numbers: start comments with #");
    }
    result += line + '\n';
  }
  return result;
}

}  // namespace devarray::detail
