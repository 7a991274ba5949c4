// Lines, fields and numbers of a text table, as plain functions on bytes.
#pragma once

#include <devarray/io/file.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// The value of an option that may be written as a character or as a string.
struct option_text {
  std::string text;

  option_text() = default;
  option_text(char character) : text(1, character) {}
  option_text(const char* characters) : text(characters) {}
  option_text(std::string characters) : text(std::move(characters)) {}
};

using field_list = std::vector<std::string_view>;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_quote(char c) { return c == '"' || c == '\''; }
inline bool holds(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
inline bool holds_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the first line, which ends at LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  return line;
}

/// Drops byte-order marks, and turns no-break spaces and typeset minus signs into ASCII.
inline void simplify_characters(std::string& text) {
  constexpr std::string_view replacements[][2] = {
      {"\xef\xbb\xbf", ""}, {"\xc2\xa0", " "}, {"\xe2\x88\x92", "-"}};
  for (const auto& [from, to] : replacements) {
    if (text.find(from) == std::string::npos) continue;
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos;) {
      result.append(text, done, at - done).append(to);
      done = at + from.size();
    }
    text = std::move(result.append(text, done));
  }
}

/// The field that starts at `at`, without its quotes; moves `at` to the separator after it.
inline std::string_view take_field(std::string_view line, std::size_t& at,
                                   std::string_view separators) {
  while (at < line.size() && is_blank(line[at]) && !holds(separators, line[at])) ++at;
  const std::size_t start = at;
  if (at < line.size() && is_quote(line[at])) {
    std::size_t close = line.find(line[start], at + 1);
    while (close < line.size() - 1 && line[close + 1] == line[start]) {
      close = line.find(line[start], close + 2);
    }
    if (close != std::string_view::npos) at = close;
  }
  at = std::min(line.find_first_of(separators, at), line.size());
  const std::string_view field = trim(line.substr(start, at - start));
  const bool quoted = field.size() >= 2 && is_quote(field.front()) && field.back() == field.front();
  return quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

/// Splits at each of `separators`, and drops empty fields at the end. With a space among the
/// separators, a run of them counts as one.
inline void split_fields(std::string_view line, std::string_view separators, field_list& fields) {
  fields.clear();
  const bool runs = holds(separators, ' ');
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!runs || !holds(separators, line[at])) fields.push_back(take_field(line, at, separators));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

/// `std::from_chars` on the whole text, which may also start with a plus sign.
template <class Number>
std::errc read_number(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? status : std::errc::invalid_argument;
}

struct complex_text {
  std::string_view real = "0";
  std::string_view imag = "0";
};

/// The parts of `1`, `2j`, `1+2j` or `(1+2j)`.
inline complex_text split_complex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with("j)")) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j')) return {.real = text};
  text.remove_suffix(1);
  for (std::size_t at = text.size(); at-- > 1;) {
    if (holds("+-", text[at]) && !holds("eE", text[at - 1])) {
      return {text.substr(0, at), text.substr(at)};
    }
  }
  return {.imag = text};
}

inline std::string with_decimal_point(std::string_view field) {
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

/// Whether a field is a number of any type, with either decimal mark.
inline bool is_number(std::string_view field) {
  const std::string text = with_decimal_point(field);
  const complex_text parts = split_complex(text);
  double value = 0;
  return read_number(parts.real, value) != std::errc::invalid_argument &&
         read_number(parts.imag, value) != std::errc::invalid_argument;
}

/// Whether a field is a number with something wrong, such as `1x`, `$5` or `about 0.5`.
inline bool resembles_number(std::string_view field) {
  if (field.empty()) return false;
  const std::string_view last_word = field.substr(field.rfind(' ') + 1);
  if (last_word != field) return is_number(last_word) && holds_any(last_word, ".,");
  const bool letter_first = (field[0] | ' ') >= 'a' && (field[0] | ' ') <= 'z';
  const bool full_width_digit = field >= "\xef\xbc\x90" && field < "\xef\xbc\x9a";
  return full_width_digit || (!letter_first && holds_any(field, "0123456789"));
}

/// Whether a field is one of the usual ways to write that a value is missing.
inline bool is_missing(std::string_view field) {
  for (const std::string_view marker :
       {"", "-", "--", ".", "?", "NA", "N/A", "na", "n/a", "null", "NULL", "None"}) {
    if (field == marker) return true;
  }
  return field.starts_with('#');
}

/// Whether text starts with a spreadsheet's failed cell, such as `#N/A` or `#DIV/0!`.
inline bool starts_with_failed_cell(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(",;\t\""));
  if (word == "#N/A" || word == "#NV") return true;
  return word.size() > 2 && word[0] == '#' &&
         word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1) == word.size() - 1 &&
         holds("!?", word.back());
}

/// Whether `mark` might separate thousands here, as in `12,345`.
inline bool may_group_thousands(std::string_view field, char mark) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  return field.size() >= 5 && field.size() <= 7 && field[0] != '0' &&
         field[field.size() - 4] == mark &&
         std::count_if(field.begin(), field.end(), is_digit) + 1 == std::ssize(field);
}

/// The lines of a text that hold anything, without their comments.
class line_reader {
 public:
  line_reader(std::string_view text, std::string_view comments, int64_t skipped)
      : rest_(text), comments_(comments) {
    for (; number_ < skipped && !rest_.empty(); ++number_) take_line(rest_);
  }

  bool next() {
    while (!rest_.empty()) {
      ++number_;
      line_ = without_comment(take_line(rest_));
      if (line_.find_first_not_of(" \t,;\"") != std::string_view::npos) return true;
    }
    return false;
  }

  std::string_view line() const { return line_; }
  int64_t number() const { return number_; }

 private:
  std::string_view without_comment(std::string_view line) const {
    const std::size_t at = comments_.empty() ? std::string_view::npos : line.find(comments_);
    if (at == std::string_view::npos) return line;
    // Cutting at the # of `#N/A` or of `1.#INF` would lose a row or change a value unseen.
    const bool in_value = starts_with_failed_cell(line.substr(at)) ||
                          (at > 0 && line[at - 1] == '.' && line[at] == '#');
    return in_value ? line : line.substr(0, at);
  }

  std::string_view rest_;
  std::string_view comments_;
  std::string_view line_;
  int64_t number_ = 0;
};

}  // namespace devarray::detail
