// The spectrum of a complex tone, and what it costs to leave the device between two FFTs. Writes
// spectrum.png.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/spectrum.cpp
//       -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f -lcairo
#include <devarray/fft.hpp>
#include <devarray/io.hpp>
#include <devarray/math.hpp>
#include <devarray/plot.hpp>
#include <devarray/reduce.hpp>

#include <complex>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
using namespace std::complex_literals;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 1 << 20;
  if (n < 1) {
    std::cerr << "usage: spectrum [SAMPLES [FOLDER]]\n";
    return 2;
  }
  std::cout << "spectrum on " << da::current_device().name << '\n';
  std::cout.precision(9);

  const double dt = 0.01;
  const auto t = da::arange(n) * dt;
  const da::device_array f = da::arange(n) / (double(n) * dt);
  const da::device_array e = da::exp(202i * t);
  const auto s = da::fft::fft(e);
  const da::device_array db = 20 * da::log10(da::abs(s));

  const int64_t peak = da::argmax(db).item();
  std::cout << "peak: " << db(peak).item() << " dB at bin " << peak << ", f = " << f(peak).item()
            << "\nbin 0: " << db(0).item() << " dB\n";
  std::cout << "max |ifft(s) - e| = " << da::max(da::abs(da::fft::ifft(s) - e)).item() << '\n';
  da::plot::line("spectrum.png", f, db,
                 {.title = "The spectrum of exp(202i t)",
                  .xlabel = "frequency",
                  .ylabel = "20 log10 |s| (dB)"});

  // fft, times 2, ifft. Every transfer is spelled out: `e * on_host` would not compile.
  const auto via_host = [&] {
    auto on_host = da::fft::fft(e).copy_to_host();
    for (auto& value : on_host) value *= 2;
    return da::fft::ifft(da::to_device(on_host));
  };
  const auto on_device = [&] {
    auto spectrum = da::fft::fft(e);
    spectrum *= 2;
    return da::fft::ifft(spectrum);
  };
  const auto report = [](const char* name, auto code) {
    const auto before = da::counters();
    code();
    const auto work = da::counters() - before;
    std::cout << name << ": " << work.transfers << " transfers, "
              << work.bytes_to_host + work.bytes_to_device << " bytes, "
              << da::timeit(code, {.runs = 2}) << '\n';
  };
  report("scaling on the host", via_host);
  report("staying on the device", on_device);

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::save(folder / "s.npy", s);
    da::save(folder / "via_host.npy", via_host());
    da::save(folder / "on_device.npy", on_device());
  }
}
