// libFuzzer's target for .npz archives: each member loads, or is refused with io_error.
#include <devarray/io.hpp>

#include "input_file.hpp"

namespace da = devarray;

namespace {

template <class Read>
bool is_accepted(const Read& read) {
  try {
    read();
    return true;
  } catch (const da::io_error&) {
    return false;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  is_accepted([&] {
    const da::npz_file archive = da::load_npz(file_holding(bytes, size));
    for (const std::string& name : archive.files()) {
      if (!archive.contains(name)) std::abort();
      is_accepted([&] { archive.load<da::complex<double>>(name); });
    }
  });
  return 0;
}
