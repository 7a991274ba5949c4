// A program that reads and writes every kind of file, and prints why it could not.
#include <devarray/hdf5.hpp>
#include <devarray/imageio.hpp>
#include <devarray/io.hpp>
#include <devarray/plot.hpp>
#include <devarray/wav.hpp>

#include <iostream>

namespace da = devarray;

void attempt(da::detail::function_ref<void()> call) {
  try {
    call();
  } catch (const da::io_error& error) {
    std::cout << error.what() << '\n';
  }
}

int main() {
  const auto image = da::zeros<double>({2, 2});
  attempt([&] { da::save("a.npy", da::load<double>("a.npy")); });
#ifndef ONLY_NPY
  attempt([&] { da::savez("a.npz", image); });
  attempt([&] { da::load_npz("a.npz"); });
  attempt([&] { da::save_hdf5("a.h5", {{"image", image}}); });
  attempt([&] { da::load_hdf5("a.h5"); });
  for (const char* name : {"grey.png", "grey.tif"}) {
    attempt([&] { da::imwrite(name, image); });
    attempt([&] { da::imread<double>(name); });
  }
  attempt([&] { da::wavwrite("a.wav", 8000, image); });
  attempt([&] { da::wavread<double>("a.wav"); });
  attempt([&] { da::plot::imshow("a.png", image); });
  attempt([&] { da::plot::line("a.png", image(0)); });
#endif
}
