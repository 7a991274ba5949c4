// Runs filters between profiler marks, and prints what each may cost: its name, the bytes that it
// must move, and for each of those the most instructions and the most bytes in sectors.
#include <devarray/fft.hpp>
#include <devarray/signal.hpp>

#include <cuda_profiler_api.h>

#include <functional>
#include <iostream>
#include <string>

namespace da = devarray;
namespace sig = da::signal;

namespace {

constexpr int count = 1 << 18;

void trace(const std::string& name, double bytes_each, double instructions, double sectors,
           const std::function<void()>& operation) {
  da::synchronize();
  cudaProfilerStart();
  operation();
  cudaProfilerStop();
  da::synchronize();
  std::cout << name << '\t' << bytes_each * count << '\t' << instructions << '\t' << sectors
            << '\n';
}

}  // namespace

int main() try {
  const auto x = da::ones<float>(count);
  const auto square = x.reshape({512, 512});
  const auto narrow = x.reshape({-1, 4});
  const auto image = da::ones<float>({1080, 1920});
  const auto taps = da::ones<float>(31);
  const auto kernel = da::ones<float>({5, 5});
  const auto sos = sig::butter<sig::output::sos, float>(8, 0.1);
  trace("31 taps", 8, 10.5, 1.2, [&] { da::convolve(x, taps); });
  trace("5 by 5 taps", 8.0 * 1080 * 1920 / count, 10.5, 1.5,
        [&] { sig::convolve2d(image, kernel, {da::convolve_mode::same}); });
  trace("taps down 4 columns", 8, 10, 1.2,
        [&] { sig::lfilter(taps(da::slice(9)), 1, narrow, {.axis = 0}); });
  trace("sections along rows", 8, 10, 1.2, [&] { sig::sosfilt(sos, square); });
  trace("sections down columns", 8, 10, 1.2, [&] { sig::sosfilt(sos, square, {.axis = 0}); });
  // These read their input twice. The simulator has no cache, so it also counts each use of a
  // table.
  trace("sections along one signal", 12, 12, 2.6, [&] { sig::sosfilt(sos, x); });
  trace("sections down 4 columns", 12, 16, 3.9, [&] { sig::sosfilt(sos, narrow, {.axis = 0}); });
  trace("3 up and 2 down", 10, 16, 1.8, [&] { sig::upfirdn(taps, x, 3, 2); });

  // A point's place, index and strength, and two cells of the grid, which is written and read.
  const da::fft::nufft_plan plan((3 * da::sin(da::square(da::arange(1.0 * count)))).astype<float>(),
                                 count);
  const auto strengths = da::ones<da::complex<float>>(count);
  plan.nufft2(plan.nufft1(strengths));
  trace("NUFFT of type 1", 64, 6, 3, [&] { plan.nufft1(strengths); });
  trace("NUFFT of type 2", 64, 4, 5.5, [&] { plan.nufft2(strengths); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
