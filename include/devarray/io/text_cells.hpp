// Splits a line of a text table into its cells and its comment.
#pragma once

#include <devarray/io/file.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

using cell_list = std::vector<std::string_view>;

inline bool holds(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
inline bool holds_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

inline bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

inline std::string_view trim(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

/// Drops byte-order marks, and turns no-break spaces and typeset minus signs into ASCII.
inline void simplify_characters(std::string& text) {
  constexpr std::string_view replacements[][2] = {
      {"\xef\xbb\xbf", ""}, {"\xc2\xa0", " "}, {"\xe2\x88\x92", "-"}};
  for (const auto& [from, to] : replacements) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
}

/// Splits a line at a delimiter, where a space means any run of spaces and tabs. Removes quotes.
[[gnu::noinline]] inline void split_cells(std::string_view line, char delimiter, cell_list& cells) {
  const auto separates = [&](char c) { return c == delimiter || (delimiter == ' ' && c == '\t'); };
  cells.clear();
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && (line[at] == ' ' || (line[at] == '\t' && delimiter != '\t'))) ++at;
    if (at == line.size() && delimiter == ' ') return;
    const std::size_t start = at;
    const char quote = at < line.size() && (line[at] == '"' || line[at] == '\'') ? line[at] : '\0';
    // A doubled quote closes the cell and opens it again.
    while (at < line.size() && line[at] == quote && holds(line.substr(at + 1), quote)) {
      at = line.find(quote, at + 1) + 1;
    }
    while (at < line.size() && !separates(line[at])) ++at;
    const std::string_view cell = trim(line.substr(start, at - start));
    const bool is_quoted = cell.size() >= 2 && cell.back() == quote;
    cells.push_back(is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell);
  }
}

/// The spreadsheet error that text may start with, in any language: `#N/A`, `#NV`, `########`.
inline std::string_view error_at(std::string_view text) {
  text = text.substr(0, text.find_first_of(" \t,;|\"'"));
  const bool is_error =
      text.size() > 2 && text[0] == '#' && !holds("0123456789+-.", text[1]) &&
      std::none_of(text.begin(), text.end(), [](char c) { return c >= 'a' && c <= 'z'; });
  return is_error ? text : "";
}

/// Whether it is in a form that no comment has.
inline bool is_sure_error(std::string_view error) {
  return holds_any(error, "/!?") || error == "#NV";
}

/// Where a line's comment starts, or its end. The # of `1.#INF` or of a cell's error starts none.
inline std::size_t comment_start(std::string_view line, std::string_view comments) {
  const std::size_t at =
      comments.empty() ? line.size() : std::min(line.find(comments), line.size());
  const std::string_view error = error_at(line.substr(at));
  const bool starts_cell = trim(line.substr(0, at)).empty() || holds(",;|\t\"'.", line[at - 1]);
  return is_sure_error(error) || (starts_cell && !error.empty()) ? line.size() : at;
}

}  // namespace devarray::detail
