// libFuzzer's target for text tables: a table is refused with io_error, or fills its shape.
#include <devarray/io/text_numbers.hpp>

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
  detail::number_collector<T> numbers;
  try {
    const auto shape = detail::parse_table("input", text, options, numbers);
    if (detail::product(shape) != std::ssize(numbers.values)) std::abort();
    if (shape.rank() < options.ndmin) std::abort();
  } catch (const devarray::io_error&) {
    return;
  }
}

/// The choice that the lowest digit of `code` names, in a mixed radix. Removes that digit.
template <class T>
T at_axes(std::size_t& code, std::initializer_list<T> choices) {
  return std::data(choices)[std::exchange(code, code / choices.size()) % choices.size()];
}

devarray::loadtxt_options options_from(std::size_t code) {
  return {.comments = at_axes(code, {"#", "", "//"}),
          .delimiter = at_axes(code, {"", " ", ",", ";", "\t", "|"}),
          .decimal = at_axes(code, {"", ".", ","}),
          .skiprows = at_axes(code, {0, 1, 3}),
          .usecols = pick<std::vector<devarray::integer>>(code, {{}, {0}, {-1, 1}}),
          .ndmin = at_axes(code, {0, 1, 2}),
          .max_rows = at_axes(code, {1000, 0, 2})};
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
