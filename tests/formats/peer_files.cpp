// Writes files into the working folder, for peers.py to read with Python's libraries.
#include <devarray/hdf5.hpp>
#include <devarray/imageio.hpp>
#include <devarray/wav.hpp>

#include "support/arrays.hpp"

#include <complex>
#include <cstdint>
#include <string>

namespace {

/// Writes the array of `CODE.npy` in each format that holds its type.
template <class T>
void write_all(const std::string& code) {
  const auto array = da::load<T>(code + ".npy");
  da::save_hdf5("all.h5", {{"plain/" + code, array}}, {.append = true});
  da::save_hdf5("all.h5", {{"gzip/" + code, array}}, {.append = true, .compression = 4});
  da::imwrite(code + "_stack.tif", array, {.compress = true});
  da::imwrite(code + "_grey.tif", array(0, da::ellipsis, 0));
  for (const int channels : {1, 2, 3, 4}) {
    const auto image = array(0, da::ellipsis, da::slice(channels));
    const std::string name = code + '_' + std::to_string(channels);
    da::imwrite(name + ".tif", image);
    if (code == "u1" || code == "u2" || name == "b1_1") da::imwrite(name + ".png", image);
  }
  if (std::string("u1 i2 i4 f4 f8").find(code) == std::string::npos) return;
  da::wavwrite(code + "_1.wav", 8000, array(0, 0, da::_, 0));
  da::wavwrite(code + "_4.wav", 96000, array(0, 0));
}

}  // namespace

TEST_CASE("files for Python's libraries", "[.peers]") {
  write_all<bool>("b1");
  write_all<std::uint8_t>("u1");
  write_all<std::uint16_t>("u2");
  write_all<std::int16_t>("i2");
  write_all<std::int32_t>("i4");
  write_all<da::float16>("f2");
  write_all<float>("f4");
  write_all<double>("f8");
  write_all<std::complex<double>>("c16");

  const auto ramp = da::load<double>("f8.npy");
  const auto fill = [&](da::hdf5_writer& out) {
    out.save("größe/scalar", ramp(1, 2, 3, 0));
    out.save("größe/empty", ramp(da::slice(0)));
    out.create<double>("slices", {3, 11, 4});
    out.write("slices", ramp(0, 0), 1);
    out.write("ramps/lzf", da::to_device(longs{-1, -2}), da::_, 0, 0);
  };
  da::save_hdf5("all.h5", fill, {.append = true, .compression = 9});
  da::save_hdf5("new.h5", {{"a/b/c", ramp}});
  CHECK(da::load_hdf5("new.h5").contains("a/b/c"));
}
