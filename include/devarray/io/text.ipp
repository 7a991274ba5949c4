// The bodies of text.hpp, and the checks of their options.
#pragma once

#include <devarray/io/number_format.hpp>
#include <devarray/io/text.hpp>
#include <devarray/io/text_table.hpp>

#include <string>

namespace devarray::detail {

inline void check_options(const loadtxt_options& options) {
  const std::string& delimiter = options.delimiter.text;
  const std::string& decimal = options.decimal.text;
  if (delimiter.size() > 1 || holds_any(delimiter, "0123456789+-.eE\"'\r\n")) {
    fail<value_error>("loadtxt: the delimiter ", excerpt(delimiter),
                      " is not one character that can stand between numbers");
  }
  if (!decimal.empty() && decimal != "." && decimal != ",") {
    fail<value_error>("loadtxt: the decimal mark ", excerpt(decimal), " is no point or comma");
  }
  if (!delimiter.empty() && delimiter == options.comments.text) {
    fail<value_error>("loadtxt: ", excerpt(delimiter), " cannot both separate and start comments");
  }
  if (options.ndmin < 0 || options.ndmin > 2) {
    fail<value_error>("loadtxt: ndmin is ", options.ndmin.value, ", not 0, 1 or 2");
  }
  if (options.skiprows < 0 || options.max_rows < 0) {
    fail<value_error>("loadtxt: skiprows (", options.skiprows.value, ") and max_rows (",
                      options.max_rows.value, ") cannot be negative");
  }
}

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

DEVARRAY_INLINE region load_table(const std::string& path, const loadtxt_options& options,
                                  dtype type) {
  input_file file("loadtxt", path);
  check_options(options);
  table_reader table(file, options, type);
  dims shape = table.read();
  if (shape[1] == 0) shape[1] = 1;
  for (int axis = 1; axis >= 0; --axis) {
    if (shape[axis] == 1 && shape.rank() > options.ndmin) shape.erase(axis);
  }
  region result = allocate_region(shape, static_cast<int64_t>(itemsize(type)));
  upload(result, table.bytes.data());
  return result;
}

/// A header or a footer with `comments` before each line. No line of it can be read as a row.
inline std::string commented(std::string_view text, const savetxt_options& options) {
  const std::string separators = " \t,;\"'" + options.delimiter.text;
  std::string result;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string line = options.comments.text + std::string(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    if (holds(line, '\0'))
      fail<value_error>("savetxt: the line ", excerpt(line), " holds a zero byte");
    std::string first = line.substr(0, line.find('#'));
    simplify_characters(first);
    first.erase(0, first.find_first_not_of(separators));
    if (is_number(first.substr(0, first.find_first_of(separators)))) {
      fail<value_error>("savetxt: the line ", excerpt(line),
                        " of the header or footer would load as numbers: start comments with #");
    }
    result += line + '\n';
  }
  return result;
}

DEVARRAY_INLINE void save_table(const std::string& path, const chunked_array& array,
                                const savetxt_options& options) {
  const dims& shape = array.shape;
  if (shape.rank() != 1 && shape.rank() != 2) {
    fail<shape_error>("savetxt: a table has one or two axes, but the shape is ", shape);
  }
  check_options(options);
  const number_format format(options.fmt);
  const std::string header = commented(options.header, options);
  const std::string footer = commented(options.footer, options);
  const int64_t columns = shape.rank() == 2 ? shape[1] : 1;

  replacement_file file("savetxt", path);
  file.write(header);
  int64_t done = 0;
  array.for_each_chunk([&](const std::string& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += itemsize(array.type)) {
      file.write(format.text_of(array.type, bytes.data() + at));
      file.write(++done % columns == 0 ? std::string_view("\n") : options.delimiter.text);
    }
  });
  file.write(footer);
  file.commit();
}

}  // namespace devarray::detail
