// The options of the functions in io/functions.hpp.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/io/option_text.hpp>

#include <bit>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `fromfile`.
struct fromfile_options {
  /// The elements to read; all that follow the offset if -1.
  integer count = -1;
  /// The bytes to pass over first.
  integer offset = 0;
  std::endian byte_order = std::endian::native;
};

/// The options of `tofile`.
struct tofile_options {
  /// The byte at which to write, keeping the rest of the file. By default all is replaced.
  std::optional<integer> offset = {};
  std::endian byte_order = std::endian::native;
};

/// The options of `loadtxt`.
struct loadtxt_options {
  /// What starts a comment; empty for no comments.
  detail::option_text comments = "#";
  /// One character, where a space means any run of spaces and tabs. Found from the file if empty.
  detail::option_text delimiter = {};
  /// A point or a comma. Found from the file if empty.
  detail::option_text decimal = {};
  /// Lines to pass over at the top, comments and blank lines included.
  integer skiprows = 0;
  /// The columns to read, counted from either end; all if empty.
  std::vector<integer> usecols = {};
  /// 0, 1 or 2: axes of length one are dropped until this many are left.
  integer ndmin = 0;
  /// The most rows of numbers to read.
  integer max_rows = std::numeric_limits<int64_t>::max();
  /// Whether an empty cell is NaN. Otherwise it is an error.
  bool empty_as_nan = false;
};

/// The options of `savetxt`.
struct savetxt_options {
  /// One conversion of `printf`, such as `%.3e` or `%05d`. If empty, the fewest digits that load
  /// back as the same value.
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
