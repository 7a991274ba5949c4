// FFTs beside the program's own use of FFTW.
#include <devarray/fft.hpp>
#include <devarray/graph.hpp>

#include "support/arrays.hpp"

#include <fftw3.h>

#include <complex>
#include <cstdlib>
#include <memory>

namespace {

using spectrum = std::vector<std::complex<double>>;

/// Hidden from the compiler, as a call from another file or library would be.
void (*volatile clean_up)() = fftw_cleanup;
void (*volatile clean_up_threads)() = fftw_cleanup_threads;

}  // namespace

// This must come first: no transform has run yet.
TEST_CASE("wisdom from before the first transform is accepted after it, and after a clean-up") {
  const std::unique_ptr<char, void (*)(void*)> wisdom(fftw_export_wisdom_to_string(), std::free);
  da::fft::fft(da::to_device(spectrum(12)));
  CHECK(fftw_import_wisdom_from_string(wisdom.get()) == 1);
  clean_up();
  CHECK(fftw_import_wisdom_from_string(wisdom.get()) == 1);
}

TEST_CASE("cached and recorded plans survive the program's clean-up of FFTW") {
  const auto impulse = da::to_device(spectrum{2});
  da::device_array<da::complex<double>> replayed;
  const da::graph recorded([&] { replayed = da::fft::fft(impulse, {.n = 1000}); });
  for (int round = 0; round < 6; ++round) {
    for (const int n : {96, 1000 + round, 40000}) {
      CHECK(std::abs(values(da::fft::fft(impulse, {.n = n}))[95] - 2.0) < 1e-13);
    }
    if (round % 3 == 2) da::fft::clear_plan_cache();
    (round % 2 == 0 ? clean_up : clean_up_threads)();
    recorded.launch();
    CHECK(values(replayed) == spectrum(1000, 2));
  }
}

TEST_CASE("planning keeps the thread count that the program gave FFTW") {
  REQUIRE(fftw_init_threads() != 0);
  fftw_plan_with_nthreads(7);
  da::fft::clear_plan_cache();
  da::fft::fft(da::to_device(spectrum(12)));
  CHECK(fftw_planner_nthreads() == 7);
  fftw_plan_with_nthreads(1);
}
