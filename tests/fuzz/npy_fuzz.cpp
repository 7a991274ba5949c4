// libFuzzer's target for .npy files: a file is refused with io_error, or is big enough for its
// array.
#include <devarray/io.hpp>

#include "input_file.hpp"

namespace da = devarray;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    const auto array = da::load<da::complex<double>>(file_holding(bytes, size));
    if (static_cast<std::size_t>(array.size()) > size) std::abort();
  } catch (const da::io_error&) {
    return 0;
  }
  return 0;
}
