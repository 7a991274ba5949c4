// What a cell of a text table is: a number, a faulty number or a word.
#pragma once

#include <devarray/io/elements.hpp>
#include <devarray/io/text_cells.hpp>

#include <charconv>
#include <cmath>

namespace devarray::detail {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `std::from_chars` on the whole text, which may also have a plus sign, a decimal comma or
/// Fortran's D for an exponent. What is beyond the type's range becomes zero or infinite.
template <class Real>
[[gnu::noinline]] bool parse_real(std::string_view text, Real& value) {
  if (text.starts_with('+') && !text.starts_with("++")) text.remove_prefix(1);
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  const auto stop = static_cast<std::size_t>(end - text.data());
  if (status == std::errc::invalid_argument) return false;
  if (stop < text.size()) {
    const bool is_mark = text[stop] == ',' && stop + 1 < text.size() && is_digit(text[stop + 1]);
    if (!is_mark && !holds("dD", text[stop])) return false;
    return parse_real(std::string(text).replace(stop, 1, is_mark ? "." : "e"), value);
  }
  if (status == std::errc::result_out_of_range) {
    const std::size_t e = text.find_first_of("eE");
    const bool is_tiny =
        e < text.size() ? text[e + 1] == '-' : text.find('.') < text.find_first_of("123456789");
    value = std::copysign(is_tiny ? 0.F : INFINITY, text[0] == '-' ? -1.F : 1.F);
  }
  return true;
}

/// The parts of `1`, `2j`, `1+2j` or `(1+2j)`.
inline std::pair<std::string_view, std::string_view> complex_parts(std::string_view text) {
  if (text.starts_with('(') && text.ends_with("j)")) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j')) return {text, "0"};
  text.remove_suffix(1);
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (holds("+-", text[at]) && !holds("eEdD", text[at - 1])) {
      return {text.substr(0, at), text.substr(at + (text[at] == '+' ? 1 : 0))};
    }
  }
  return {"0", text};
}

/// Whether a cell is a number of any type.
[[gnu::noinline]] inline bool is_number(std::string_view cell) {
  const auto [real, imag] = complex_parts(cell);
  double value = 0;
  return parse_real(real, value) && parse_real(imag, value);
}

/// Appends the bytes of a real value. False if the text is none of the type: it may round to a
/// floating type, but not overflow it.
inline bool append_real(std::string& bytes, std::string_view text, dtype type) {
  long double wide = 0;  // It holds any 64-bit integer, also one that is written as 1.5e+18.
  double real = 0;
  if (int64_t whole = 0; type.kind < kind::real) {
    const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), whole);
    wide = whole;
    if ((status != std::errc() || stop != text.data() + text.size()) && !parse_real(text, wide))
      return false;
  } else if (float single = 0; type.size == 4 && parse_real(text, single) && !std::isinf(single)) {
    wide = single;  // Rounding through a double can miss the nearest float.
  } else if (parse_real(text, real)) {
    wide = real;
  } else {
    return false;
  }
  char element[sizeof(double)];
  if (!set_real_value(type, element, wide)) return false;
  bytes.append(element, static_cast<std::size_t>(type.size));
  return true;
}

inline bool append_number(std::string& bytes, std::string_view cell, dtype type) {
  if (type.kind != kind::complex) return append_real(bytes, cell, type);
  const auto [real, imag] = complex_parts(cell);
  return append_real(bytes, real, type) && append_real(bytes, imag, type);
}

/// Whether `mark` might separate thousands here, as in `12,345`.
inline bool may_group_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.size() >= 5 && cell.size() <= 7 && cell[0] != '0' && cell[cell.size() - 4] == mark &&
         std::count_if(cell.begin(), cell.end(), is_digit) + 1 == std::ssize(cell);
}

/// Whether a line between tabs may hold a number like `1 234`.
inline bool may_group_with_spaces(std::string_view line) {
  cell_list cells;
  split_cells(line, '\t', cells);
  const auto groups = [](std::string_view cell) { return may_group_thousands(cell, ' '); };
  return cells.size() > 1 && std::any_of(cells.begin(), cells.end(), groups);
}

/// An ASCII letter, or the first byte of a character that is no symbol or full-width digit.
inline bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || (byte > 0xc2 && byte != 0xe2 && byte != 0xef);
}

/// Whether a cell may be a number with something wrong, such as `1x`, `$5` or `0.5-1.5`.
inline bool resembles_number(std::string_view cell) {
  return holds_any(cell, "0123456789") && !is_letter(cell[0]);
}

/// Whether a cell can name a column or underline a name. A mark for a missing value cannot.
[[gnu::noinline]] inline bool is_word(std::string_view cell) {
  for (const std::string_view mark : {"NA", "N/A", "na", "n/a", "null", "NULL", "None", "NaT"}) {
    if (cell == mark) return false;
  }
  return cell.starts_with("---") || cell.starts_with("===") ||
         (std::any_of(cell.begin(), cell.end(), is_letter) && cell[0] != '#' &&
          !resembles_number(cell) && !is_number(cell));
}

/// Why `append_number` refused a cell.
inline std::string fault_of(std::string_view cell, dtype type) {
  if (double value = 0;
      parse_real(cell, value) && (type.kind >= kind::real || value == std::trunc(value))) {
    return " is out of range for " + dtype_name(type);
  }
  if (is_number(cell))
    return " is not a value of " + dtype_name(type) + ": load a floating or complex type";
  return is_made_of(cell, "0123456789,. '") && resembles_number(cell)
             ? " is not a number; save the table without thousands separators"
             : " is not a number; write nan for a missing value, or leave the column out with "
               ".usecols";
}

}  // namespace devarray::detail
