// Filters a signal that is larger than the memory limit, in chunks, with transfers beside the work.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/streaming.cpp
//       -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f
#include <devarray/fft.hpp>
#include <devarray/io.hpp>
#include <devarray/math.hpp>
#include <devarray/runtime.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <iostream>
#include <numbers>
#include <random>
#include <string>

namespace da = devarray;
using samples = da::host_array<float>;

// Redrawn in place on a terminal; a log gets only the full bar.
void show_progress(int64_t done, int64_t total) {
  constexpr int64_t width = 40;
  if (done < total && isatty(STDOUT_FILENO) == 0) return;
  std::string bar(static_cast<std::size_t>(width * done / total), '#');
  bar.resize(width, '.');
  std::cout << "\r  [" << bar << "] " << (100 * done / total) << '%' << (done < total ? "" : "\n")
            << std::flush;
}

// Overlap-save: each chunk begins with the last samples of the one before, whose results it drops.
// Chunks take turns on the streams, so one can be uploaded and one downloaded while a third is
// transformed, and the host fills the next meanwhile.
samples stream_filter(const samples& signal, const da::device_array<float>& taps, int64_t length) {
  const int64_t count = signal.size();
  const int64_t history = taps.size() - 1;
  const int64_t step = length - history;
  const auto response = da::fft::rfft(taps, {.n = length});
  const std::array<da::stream, 3> streams;
  std::deque<da::pending_copy<float>> in_flight;
  samples result(signal.shape());
  int64_t done = 0;

  const auto collect_oldest = [&] {
    const samples filtered = in_flight.front().get();
    in_flight.pop_front();
    std::copy(filtered.begin(), filtered.end(), result.begin() + done);
    done += filtered.size();
    show_progress(done, count);
  };

  for (int64_t start = 0; start < count; start += step) {
    const int64_t fresh = std::min(step, count - start);
    const int64_t old = std::min(history, start);
    auto chunk = da::zeros_pinned<float>({length});
    std::copy_n(signal.begin() + start - old, old + fresh, chunk.begin() + history - old);
    if (in_flight.size() == streams.size()) collect_oldest();

    const da::stream_scope on(streams[static_cast<std::size_t>(start / step) % streams.size()]);
    auto spectrum = da::fft::rfft(da::to_device_async(std::move(chunk)));
    spectrum *= response;
    const auto filtered = da::fft::irfft(spectrum);
    in_flight.push_back(da::copy_to_host_async(filtered(da::slice(history, history + fresh))));
  }
  while (!in_flight.empty()) collect_oldest();
  return result;
}

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 1 << 24;
  if (n < 1) {
    std::cerr << "usage: streaming [SAMPLES [FOLDER]]\n";
    return 2;
  }
  std::cout << "streaming on " << da::current_device().name << '\n';

  // A noisy tone, on the host.
  std::minstd_rand bits(1);
  std::uniform_real_distribution<float> noise(-1, 1);
  samples signal({n});
  for (int64_t i = 0; i < n; ++i) signal[i] = float(std::sin(0.05 * double(i))) + noise(bits);

  // A sinc under a Hann window, which passes a tenth of the band.
  const auto k = da::arange<float>(-32, 33);
  const da::device_array taps =
      0.1 * da::sinc(0.1 * k) * da::square(da::cos(std::numbers::pi / 65 * k));

  const int64_t chunk_length = n < (1 << 22) ? 256 : 1 << 18;
  const int64_t limit = 24 * chunk_length * int64_t{sizeof(float)};
  da::set_memory_limit(limit);
  std::cout << signal.nbytes() << " bytes of signal, and a limit of " << limit << '\n';
  try {
    da::to_device(signal);
  } catch (const da::out_of_memory& refusal) {
    std::cout << "all at once: " << refusal.what() << '\n';
  }

  const samples filtered = stream_filter(signal, taps, chunk_length);
  std::cout << "in chunks: at most " << da::memory_info().peak << " bytes in use, "
            << da::counters().transfers << " transfers\n";

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::set_memory_limit(da::no_memory_limit);
    da::save(folder / "signal.npy", da::to_device(signal));
    da::save(folder / "filtered.npy", da::to_device(filtered));
  }
}
