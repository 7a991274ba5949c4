// FFTs beside the program's own use of OpenMP, and at sizes that only the host reaches.
#include <devarray/fft.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>

#include "support/arrays.hpp"

#include <fftw3.h>

#include <complex>

namespace {

using spectrum = std::vector<std::complex<double>>;

}  // namespace

TEST_CASE("transforms plan and run inside a parallel region") {
  const auto error_at = [](int rows) {
    const auto impulse = da::to_device(spectrum(1, rows), {1, 1});
    double error = 0;
    for (const auto value : values(da::fft::fft2(impulse, {.s = {rows, 512}}))) {
      error += std::abs(value - static_cast<double>(rows));
    }
    return error;
  };
  double total = error_at(64);
#pragma omp parallel for num_threads(4) reduction(+ : total)
  for (int task = 0; task < 16; ++task) total += error_at(64 + (task / 4));
  CHECK(total < 1e-6);
}

TEST_CASE("long transforms, which are split, agree with FFTW's own") {
  constexpr int n = 81 * 25 * 131;  // Neither side of the matrix fills its last tile.
  spectrum signals(2 * std::size_t{n});
  for (std::size_t i = 0; i < signals.size(); ++i) {
    signals[i] = std::polar(1.0, static_cast<double>(i * i % 100003));
  }
  const auto backwards = da::to_device(signals, {2, n})(da::_, da::slice(da::_, da::_, -1));
  const auto error_of = [&](const auto& result, int sign) {
    spectrum expected = values(backwards);
    auto* const data = reinterpret_cast<fftw_complex*>(expected.data());
    fftw_plan plan =
        fftw_plan_many_dft(1, &n, 2, data, nullptr, 1, n, data, nullptr, 1, n, sign, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    const auto found = values(result);
    double sum = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      sum += std::norm(std::complex<double>(found.at(i)) - expected[i]);
    }
    return std::sqrt(sum / 2) / n;
  };
  CHECK(error_of(da::fft::fft(backwards), FFTW_FORWARD) < 2e-15);
  const auto single = backwards.astype<da::complex<float>>();  // Transformed in place.
  CHECK(error_of(da::fft::ifft(single, {.norm = da::fft::norm::forward}), FFTW_BACKWARD) < 1e-6);
}

TEST_CASE("long real transforms and many rows, which are split too, agree with FFTW's own") {
  // Half of the first length is odd, and half of the second is even.
  for (const auto& [rows, n] : {std::pair{2, 2 * 81 * 25 * 131}, {1, 1 << 19}, {2701, 100}}) {
    INFO(rows << " rows of " << n);
    const int bins = (n / 2) + 1;
    doubles signals(static_cast<std::size_t>(rows * n));
    for (std::size_t i = 0; i < signals.size(); ++i) signals[i] = std::sin(double(i * i % 100003));
    const auto x = da::to_device(signals, {rows, n});
    spectrum found(static_cast<std::size_t>(rows * bins));
    fftw_plan plan = fftw_plan_many_dft_r2c(1, &n, rows, signals.data(), nullptr, 1, n,
                                            reinterpret_cast<fftw_complex*>(found.data()), nullptr,
                                            1, bins, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    const auto expected = da::to_device(found, {rows, bins});
    const auto error = [](const auto& a, const auto& b) {
      return std::sqrt(da::sum(da::square(da::abs(a - b))).item() /
                       da::sum(da::square(da::abs(b))).item());
    };
    CHECK(error(da::fft::rfft(x), expected) < 2e-15);
    CHECK(error(da::fft::irfft(expected), x) < 2e-15);
    CHECK(error(da::fft::irfft(da::fft::rfft(x.astype<float>())), x) < 1e-6);
  }
}

TEST_CASE("a NUFFT batch too large for one set of grids goes in groups") {
  constexpr int modes = 1 << 20;
  const spectrum strengths{1, 2, 3, 4};
  const da::fft::nufft_plan plan(da::to_device(doubles{0.5}), modes, {.eps = 1e-4});
  const spectrum back = values(plan.nufft2(plan.nufft1(da::to_device(strengths, {4, 1}))));
  for (std::size_t k = 0; k < strengths.size(); ++k) {
    CHECK(std::abs((back[k] / (strengths[k] * double{modes})) - 1.0) < 2e-4);
  }
}
