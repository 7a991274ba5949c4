// libFuzzer's target for text tables: a table is refused with io_error, or fills its shape.
#include <devarray/io.hpp>

#include "input_file.hpp"

#include <complex>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace detail = devarray::detail;

template <class T>
void parse(const std::string& text, const devarray::loadtxt_options& options) {
  try {
    detail::input_file file(
        "loadtxt", file_holding(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
    detail::table_reader table(file, options, detail::dtype_of<T>());
    const devarray::dims shape = table.read();
    if (detail::product(shape) * std::int64_t{sizeof(T)} != std::ssize(table.bytes)) std::abort();
    if (shape[0] > options.max_rows) std::abort();
  } catch (const devarray::io_error&) {
    return;
  }
}

/// The choice that the lowest digit of `code` names, in a mixed radix. Removes that digit.
template <class T>
T pick(std::size_t& code, std::initializer_list<T> choices) {
  return std::data(choices)[std::exchange(code, code / choices.size()) % choices.size()];
}

devarray::loadtxt_options options_from(std::size_t code) {
  return {.comments = pick(code, {"#", "", "//"}),
          .delimiter = pick(code, {"", " ", ",", ";", "\t", "|"}),
          .decimal = pick(code, {"", ".", ","}),
          .skiprows = pick(code, {0, 1, 3}),
          .usecols = pick<std::vector<devarray::integer>>(code, {{}, {0}, {-1, 1}}),
          .max_rows = pick(code, {1000, 0, 2}),
          .empty_as_nan = pick(code, {false, true})};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string text(bytes, bytes + size);
  parse<std::complex<float>>(text, {});
  if (size < 2) return 0;
  const devarray::loadtxt_options options = options_from(bytes[0] + (256U * bytes[1]));
  if (size % 2 == 0) {
    parse<double>(text.substr(2), options);
  } else {
    parse<std::int8_t>(text.substr(2), options);
  }
  return 0;
}
