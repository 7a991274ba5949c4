// libFuzzer's target for WAV files: a file is refused with io_error, or has a bit for each sample.
#include <devarray/wav.hpp>

#include "input_file.hpp"

namespace da = devarray;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    const auto sound = da::wavread<double>(file_holding(bytes, size), {.normalize = size % 4 == 2});
    if (static_cast<std::size_t>(sound.data.size()) > 8 * size) std::abort();
  } catch (const da::io_error&) {
    return 0;
  }
  return 0;
}
