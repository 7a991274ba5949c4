// Puts samples taken at uneven positions on an even grid, so that their spectrum comes out sharp.
// Writes resample.png.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/resample.cpp
//       -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f -lcairo
#include <devarray/fft.hpp>
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/plot.hpp>
#include <devarray/reduce.hpp>
#include <devarray/signal.hpp>
#include <devarray/sort.hpp>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <numbers>

namespace da = devarray;
using da::_;
using da::newaxis;
using da::slice;
using std::numbers::pi;

constexpr int reach = 4;  // K(d) = sinc(d) sinc(d / 4) for |d| < 4.
constexpr int table_size = 1024;
constexpr int threads = 128;
constexpr int stage_size = 256;

__device__ float look_up(const float* table, double distance) {
  const auto place = static_cast<float>(std::abs(distance) * (table_size - 1) / reach);
  const int below = min(static_cast<int>(place), table_size - 2);
  return table[below] + ((place - static_cast<float>(below)) * (table[below + 1] - table[below]));
}

// A thread for each output i, which draws on the inputs from first(i) up to last(i). The block
// stages its inputs a fixed number at a time, so any density fits, and every thread goes round
// the loop equally often, so all reach the barriers.
__global__ void grid_samples(da::span<const std::int16_t, 2> x, const double* pos,
                             const float* kernel, const int64_t* first, const int64_t* last,
                             da::span<float, 2> y) {
  __shared__ float table[table_size];
  __shared__ double staged_pos[stage_size];
  const int64_t batch = x.extent(0);
  auto* const staged_x = da::dynamic_shared<float>();                 // [batch][stage_size]
  float* const sums = staged_x + (batch * stage_size) + threadIdx.x;  // [batch][threads]

  for (unsigned entry = threadIdx.x; entry < table_size; entry += threads)
    table[entry] = kernel[entry];
  for (int64_t k = 0; k < batch; ++k) sums[k * threads] = 0;

  const int64_t i = da::grid<1>();
  const int64_t block_start = i - threadIdx.x;
  const int64_t end = last[min(block_start + threads, y.extent(1)) - 1];
  const bool has_output = i < y.extent(1);
  for (int64_t stage = first[block_start]; stage < end; stage += stage_size) {
    const int64_t stage_end = min(stage + stage_size, end);
    for (int64_t j = stage + threadIdx.x; j < stage_end; j += threads) {
      const int64_t left = min(j, x.extent(1) - 2);
      const auto spacing = static_cast<float>(pos[left + 1] - pos[left]);
      staged_pos[j - stage] = pos[j];
      for (int64_t k = 0; k < batch; ++k)
        staged_x[(k * stage_size) + j - stage] = static_cast<float>(x(k, j)) * spacing;
    }
    __syncthreads();
    if (has_output) {
      for (int64_t j = max(first[i], stage); j < min(last[i], stage_end); ++j) {
        const float weight = look_up(table, static_cast<double>(i) - staged_pos[j - stage]);
        for (int64_t k = 0; k < batch; ++k)
          sums[k * threads] += weight * staged_x[(k * stage_size) + j - stage];
      }
    }
    __syncthreads();
  }
  for (int64_t k = 0; has_output && k < batch; ++k) y(k, i) = sums[k * threads];
}

da::device_array<float> by_kernel(const da::device_array<std::int16_t>& x,
                                  const da::device_array<double>& pos, int64_t nout) {
  const auto d = da::linspace(0, reach, table_size);
  const auto i = da::arange<double>(nout);
  auto y = da::empty<float>({x.shape(0), nout});
  const int64_t shared_bytes = x.shape(0) * (stage_size + threads) * int64_t{sizeof(float)};
  da::launch<grid_samples>(da::cover(nout, threads, shared_bytes), x, pos,
                           (da::sinc(d) * da::sinc(d / reach)).astype<float>(),
                           da::searchsorted(pos, i - reach), da::searchsorted(pos, i + reach), y);
  return y;
}

int main(int argc, char** argv) {
  const int64_t nin = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 60'000;
  if (nin < 100) {
    std::cerr << "usage: resample [SAMPLES [FOLDER]], with 100 samples or more\n";
    return 2;
  }
  const int64_t nout = nin * 5 / 6;
  std::cout << "resample on " << da::current_device().name << '\n';
  const auto time = [](auto code) { return da::timeit(code, {.runs = 2}); };

  // Two tones, sampled by a clock that drifts.
  const auto u = da::arange(nin) / (nin - 1);
  const da::device_array pos = (nout - 1) * (u + 0.1 * u * (u - 1));
  const auto tones = da::array({0.01, 0.1})(_, newaxis);
  const da::device_array x = da::rint(10000 * da::cos(2 * pi * tones * pos)).astype<std::int16_t>();

  // Onto the even grid, by the kernel above and by the library.
  da::device_array<float> ours;
  da::device_array<float> y;
  std::cout << "kernel: " << time([&] { ours = by_kernel(x, pos, nout); }) << '\n';
  std::cout << "resample_nonuniform: "
            << time([&] { y = da::signal::resample_nonuniform(x, pos, nout); }) << '\n';
  std::cout << y << '\n';

  // On a coarser grid, each block goes through its inputs in several stages.
  da::device_array<float> coarse;
  std::cout << "kernel, 4 times coarser: "
            << time([&] { coarse = by_kernel(x, pos / 4, nout / 4); }) << '\n';

  // The spectrum around the second tone, before and after.
  const slice band(nout * 7 / 100, nout * 13 / 100);
  const da::device_array smeared = da::abs(da::fft::fft(x(1))(band)) / nin;
  const da::device_array sharp = da::abs(da::fft::fft(y(1).astype<double>())(band)) / nout;

  // The non-uniform FFT goes from the samples to the spectrum in one step.
  auto spacing = da::empty_like(pos);
  spacing(slice(-1)) = pos(slice(1, _)) - pos(slice(-1));
  spacing(-1) = spacing(-2);
  const auto modes =
      da::fft::nufft1(2 * pi * pos / nout, x(1) * spacing, nout, {.isign = -1, .modeord = 1});
  const da::device_array direct = da::abs(modes(band)) / nout;

  std::cout << "The height of the line, which is 5000 in truth\n"
            << "  raw samples: " << da::max(smeared).item() << '\n'
            << "  resampled: " << da::max(sharp).item() << '\n'
            << "  nufft1: " << da::max(direct).item() << '\n';
  const auto frequency = da::fft::fftfreq(nout)(band);
  da::plot::line("resample.png",
                 {{frequency, smeared, "raw samples"}, {frequency, sharp, "resampled"}},
                 {.title = "A tone sampled by a drifting clock",
                  .xlabel = "frequency (cycles per grid step)",
                  .ylabel = "amplitude",
                  .yscale = da::plot::scale::log});

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::save(folder / "x.npy", x);
    da::save(folder / "kernel.npy", ours);
    da::save(folder / "library.npy", y);
    da::save(folder / "coarse.npy", coarse);
    da::save(folder / "nufft1.npy", modes);
  }
}
