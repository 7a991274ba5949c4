// libFuzzer's target for the LZF chunks of HDF5 files: expanding fills just the room it measured.
#include <devarray/io/hdf5/lzf.hpp>

#include <cstdint>
#include <cstdlib>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using devarray::detail::expand_lzf;
  std::vector<unsigned char> out(expand_lzf({bytes, size}, nullptr));
  if (!out.empty() && expand_lzf({bytes, size}, out.data()) != out.size()) std::abort();
  return 0;
}
