// libFuzzer's target for PNG and TIFF files: a file is refused with io_error, or is big enough for
// its array.
#include <devarray/imageio.hpp>
#include <devarray/runtime.hpp>

#include "input_file.hpp"

namespace da = devarray;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // A few kilobytes can rightly hold more than the fuzzer lets us allocate.
  da::set_memory_limit(1 << 24);
  // A byte may stand for 32768, each of them for eight pixels, and a pixel for four channels.
  constexpr std::size_t most_elements_a_byte = std::size_t{32768} * 8 * 4;
  da::imread_options options{.raw = size % 2 == 1};
  if (size % 3 == 1) options.page = -1;
  try {
    const auto image = da::imread<da::complex<double>>(file_holding(bytes, size), options);
    if (static_cast<std::size_t>(image.size()) > size * most_elements_a_byte) std::abort();
  } catch (const da::io_error&) {
    return 0;
  } catch (const da::out_of_memory&) {
    return 0;
  }
  return 0;
}
