// Reads a text table. A line is a row unless it is blank, a comment, or proven a title or a header.
#pragma once

#include <devarray/io/options.hpp>
#include <devarray/io/text_numbers.hpp>

namespace devarray::detail {

class table_reader {
 public:
  table_reader(input_file& file, const loadtxt_options& options, dtype type)
      : file_(file), options_(options), type_(type) {}

  /// Appends the values to `bytes`, and returns the counts of rows and columns.
  dims read() {
    line next;
    bool has_row = false;
    while (!has_row && options_.max_rows > 0 && read_line(next)) {
      held_.push_back(next);
      has_row = !next.starts_with_hash() && choose_delimiter(next.text);
    }
    while (!has_row && !held_.empty() && is_filler(held_.back())) held_.pop_back();
    if (held_.empty()) return {0, options_.usecols.size()};
    drop_header();
    for (read_held(); rows_ < options_.max_rows && read_line(next);) {
      held_.push_back(next);
      if (!is_filler(next)) read_held();
    }
    // Semicolons go with decimal commas, so there a point is in doubt beside whole numbers.
    const bool is_mixed = std::count(seen_.begin(), seen_.end(), point | no_point) > 0;
    if (!mark_is_sure_ && (delimiter_ == ';' ? mark_ == '.' && is_mixed : mark_ == ',')) {
      line_ = mark_line_;
      refuse(mark_cell_, " may hold a decimal mark or a thousands separator: pass .decimal = '",
             mark_, "', or save the table without thousands separators");
    }
    return {rows_, options_.usecols.empty() ? width_ : options_.usecols.size()};
  }

  std::string bytes;

 private:
  struct line {
    int64_t number = 0;
    std::string text;
    std::string comment;

    bool starts_with_hash() const { return trim(text).starts_with('#'); }
  };

  static constexpr unsigned point = 1, no_point = 2;

  /// Passes over blank lines and comments.
  [[gnu::noinline]] bool read_line(line& next) {
    while (file_.read_line(next.text)) {
      next.number = ++lines_read_;
      if (holds(next.text, '\0')) {
        line_ = next.number;
        refuse("a zero byte: save the table as UTF-8 text");
      }
      simplify_characters(next.text);
      const std::size_t at = comment_start(next.text, options_.comments.text);
      next.comment.assign(next.text, at);
      next.text.resize(at);
      const bool is_blank = is_made_of(next.text, next.comment.empty() ? " " : " \t");
      if (next.number > options_.skiprows && !is_blank) return true;
    }
    return false;
  }

  /// Sets `cells_`, and `count_` to their number less the empty ones at the end.
  [[gnu::noinline]] void split(std::string_view text, char delimiter) {
    split_cells(text, delimiter, cells_);
    for (count_ = cells_.size(); count_ > 0 && cells_[count_ - 1].empty();) --count_;
  }

  /// The indices of the cells that go into the array, out of `count`. They may be out of range.
  const std::vector<std::size_t>& columns(std::size_t count) {
    columns_.clear();
    for (const int64_t each : options_.usecols) {
      columns_.push_back(static_cast<std::size_t>(each) + (each < 0 ? count : 0));
    }
    while (options_.usecols.empty() && columns_.size() < count) columns_.push_back(columns_.size());
    return columns_;
  }

  [[gnu::noinline]] bool any_cell(bool (*test)(std::string_view)) const {
    return std::any_of(cells_.begin(), cells_.end(), test);
  }
  bool guesses() const { return options_.delimiter.text.empty(); }
  bool has_row_width() const { return count_ == width_ || cells_.size() == cell_count_; }

  /// Takes the first delimiter that makes a line a row of numbers, and says whether one does.
  [[gnu::noinline]] bool choose_delimiter(std::string_view text) {
    std::string choices = options_.delimiter.text;
    for (const char each : {';', '\t', ','}) {
      if (guesses() && holds(text, each) && options_.decimal.text[0] != each) choices += each;
    }
    if (guesses() && !may_group_with_spaces(text)) choices += ' ';
    for (const char each : choices) {
      split(text, delimiter_ = each);
      int numbers = 0;
      int others = 0;
      for (const std::size_t i : columns(count_)) {
        if (i < count_ && !cells_[i].empty()) ++(is_number(cells_[i]) ? numbers : others);
      }
      if (numbers > 0 && others == 0) return true;
    }
    delimiter_ = choices[0];
    return false;
  }

  /// Whether a line that starts like a spreadsheet's error is a comment such as `#TIME`.
  [[gnu::noinline]] bool is_comment(const line& of, bool is_among_rows) {
    if (!of.starts_with_hash() || options_.comments.text != "#") return false;
    const std::string_view error = error_at(trim(of.text));
    split(of.text, delimiter_);
    if (!has_row_width() || (any_cell(is_word) && !has_text_columns_))
      return width_ > 0 || !is_sure_error(error);
    if (is_sure_error(error)) return false;
    return any_cell(is_number) ? delimiter_ == ' ' && !error.starts_with("###") : !is_among_rows;
  }

  /// Whether a line is passed over unless a row follows it.
  bool is_filler(const line& of) {
    return is_made_of(of.text, " \t,;" + options_.delimiter.text) || is_comment(of, has_names_);
  }

  /// The held lines end with the first row of numbers. Drops the titles and headers above it.
  [[gnu::cold]] void drop_header() {
    const auto end = held_.end() - 1;
    first_line_ = end->number;
    choose_delimiter(end->text);
    split(end->text, delimiter_);
    width_ = count_;
    cell_count_ = cells_.size();
    has_text_columns_ = any_cell([](std::string_view c) { return !c.empty() && !is_number(c); });

    // The line of names has words for all columns. It is the last such line whose names differ, or
    // the first one if rows hold words too.
    auto names = end;
    std::size_t wanted = options_.empty_as_nan ? cell_count_ : width_;
    for (auto each = held_.begin(); each != end; ++each) {
      split(each->text, delimiter_);
      if (count_ < width_ || !is_header() || each->starts_with_hash()) continue;
      if (names != end && (has_text_columns_ || (count_ > 1 && cells_[0] == cells_[1]))) continue;
      names = each;
      wanted = std::min(count_, cell_count_);
    }
    width_ = wanted;
    has_names_ = names != end;
    auto first = held_.begin();
    while (first != end && (first == names || is_title(*first, has_names_ && first < names)))
      ++first;
    held_.erase(held_.begin(), first);
  }

  bool is_header() const {
    return any_cell(is_word) && !any_cell(has_text_columns_ ? resembles_number : is_number);
  }

  bool is_title(const line& above, bool names_follow) {
    if (above.starts_with_hash() && is_comment(above, has_names_ && !names_follow)) return true;
    // The # may have been part of a word.
    const std::string text = above.text + (above.text.ends_with(' ') ? "" : above.comment);
    split(text, delimiter_);
    if (cells_.empty() || holds("%!", text[0]) || text.starts_with("//")) return true;
    if (names_follow) return count_ < width_ || is_word(cells_[0]) || is_header();
    if (has_row_width()) return is_header() && !(has_names_ && has_text_columns_);
    split(text, ' ');
    // In a single column, `about 1.5` may be a row.
    if (width_ == 1 &&
        any_cell([](std::string_view c) { return holds_any(c, ".,") && is_number(c); }))
      return false;
    return any_cell(is_word) ? !resembles_number(cells_[0]) : !any_cell(resembles_number);
  }

  [[gnu::noinline]] void read_held() {
    for (const line& each : held_) {
      line_ = each.number;
      if (rows_ < options_.max_rows && !is_comment(each, true)) read_row(each.text);
    }
    held_.clear();
  }

  void read_row(std::string_view text) {
    split(text, delimiter_);
    if (cells_.empty()) return;
    if (delimiter_ == '\t' && guesses() && cells_.size() < width_ && !may_group_with_spaces(text)) {
      split(text, ' ');
    }
    const bool picks = !options_.usecols.empty();
    const std::size_t count = std::max(count_, std::min(width_, cells_.size()));
    if (count != width_ && (!picks || (guesses() && cells_.size() != cell_count_))) {
      const bool may_be_empty = count > width_ && count <= cell_count_ && !options_.empty_as_nan;
      refuse(count, picks ? " field" : " value", count == 1 ? "" : "s", ", but line ", first_line_,
             " has ", width_,
             picks          ? "; pass .delimiter if rows may differ in length"
             : may_be_empty ? empty_advice
                            : "");
    }
    if (delimiter_ == ',' && guesses() && options_.decimal.text.empty() && count == 2 &&
        cells_[1].size() > 1 && cells_[1][0] == '0' && is_made_of(trim(text), "-0123456789,")) {
      refuse(excerpt(trim(text)),
             " may be one number or two: pass .decimal = ',' or .delimiter = ','");
    }
    for (const std::size_t i : columns(count)) {
      if (i >= cells_.size() || (cells_[i].empty() && !options_.empty_as_nan)) {
        refuse("no value in column ", static_cast<int64_t>(i), " (counted from 0)",
               i < cells_.size() ? empty_advice : "",
               delimiter_ == '\t' ? "; if the tabs only align, pass .delimiter = ' '" : "");
      }
      const std::string_view cell = cells_[i].empty() ? "nan" : cells_[i];
      if (!append_number(bytes, cell, type_)) refuse(excerpt(cell), fault_of(cell, type_));
      check_mark(cell, i, text);
    }
    ++rows_;
  }

  void check_mark(std::string_view cell, std::size_t column, std::string_view text) {
    const char mark = holds(cell, '.') ? '.' : holds(cell, ',') ? ',' : '\0';
    if (column >= seen_.size()) seen_.resize(column + 1);
    seen_[column] |= mark == '.' ? point : no_point;
    if (mark == '\0') return;
    if (mark_ == '\0')
      std::tie(mark_, mark_line_, mark_cell_) = std::tuple(mark, line_, excerpt(cell));
    const std::string& given = options_.decimal.text;
    if (!given.empty() && given[0] != mark) {
      refuse(excerpt(cell), " is not a number when the decimal mark is '", given, "'");
    } else if (mark != mark_) {
      refuse(excerpt(cell), " has another decimal mark than ", mark_cell_, " on line ", mark_line_,
             "; save the table with one, and without thousands separators");
    } else if (mark == ',' && delimiter_ == ' ' && given.empty() && !holds(text, '"')) {
      refuse(excerpt(cell), " has a comma, but line ", first_line_,
             " is not separated by commas; if it is the decimal mark, pass .decimal = ','");
    }
    mark_is_sure_ = mark_is_sure_ || !given.empty() || !may_group_thousands(cell, mark);
  }

  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... cause) const {
    const auto& name = file_.context();
    if (line_ >= first_line_) fail<io_error>(name, ", line ", line_, ": ", cause...);
    fail<io_error>(name, ", line ", line_, ": ", cause...,
                   "; if it is a header, pass .skiprows = ", first_line_ - 1);
  }

  static constexpr const char* empty_advice = "; .empty_as_nan reads empty cells as NaN";

  input_file& file_;
  const loadtxt_options& options_;
  dtype type_;
  std::vector<line> held_;  // Lines that later ones will show to be rows or not.
  cell_list cells_;
  std::vector<std::size_t> columns_;
  std::size_t count_ = 0;
  int64_t lines_read_ = 0, line_ = 0, rows_ = 0;

  // What the first row of numbers and the line of names show.
  char delimiter_ = ' ';
  int64_t first_line_ = 0;
  std::size_t cell_count_ = 0;
  std::size_t width_ = 0;  // Without the empty cells that only a delimiter at the end makes.
  bool has_text_columns_ = false, has_names_ = false;

  // The first decimal mark, and whether any cell shows that it does not separate thousands.
  char mark_ = '\0';
  int64_t mark_line_ = 0;
  std::string mark_cell_;
  bool mark_is_sure_ = false;
  std::vector<unsigned> seen_;  // For each column, `point` and `no_point`.
};

}  // namespace devarray::detail
