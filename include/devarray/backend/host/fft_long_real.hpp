// Real FFTs too long for the cache. Pairs of samples are taken as one complex number, so that a
// complex transform of half the length does the work, and one more pass untangles its bins.
#pragma once

#include <devarray/backend/host/fft_long.hpp>
#include <devarray/backend/host/simd.hpp>

namespace devarray::detail::backend {

/// Bins k and `half - k` of one spectrum give the same two of the other, in either direction.
template <class Real, bool IsForward>
struct untangle_loop {
  static void run(Real* low, Real* high, int64_t count, const double* fine, double coarse_real,
                  double coarse_imag) {
    constexpr Real scale = IsForward ? 0.5 : 1;
    constexpr double sign = IsForward ? 1 : -1;
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) {
      const double cosine = (coarse_real * fine[2 * i]) - (coarse_imag * fine[(2 * i) + 1]);
      const double sine = (coarse_real * fine[(2 * i) + 1]) + (coarse_imag * fine[2 * i]);
      // The root of unity, times −i going forwards and i going back.
      const auto turn_real = static_cast<Real>(sign * sine);
      const auto turn_imag = static_cast<Real>(-sign * cosine);
      const Real a_real = scale * low[2 * i];
      const Real a_imag = scale * low[(2 * i) + 1];
      const Real b_real = scale * high[-2 * i];
      const Real b_imag = -scale * high[1 - (2 * i)];
      const Real odd_real = (turn_real * (a_real - b_real)) - (turn_imag * (a_imag - b_imag));
      const Real odd_imag = (turn_real * (a_imag - b_imag)) + (turn_imag * (a_real - b_real));
      low[2 * i] = (a_real + b_real) + odd_real;
      low[(2 * i) + 1] = (a_imag + b_imag) + odd_imag;
      high[-2 * i] = (a_real + b_real) - odd_real;
      high[1 - (2 * i)] = odd_imag - (a_imag + b_imag);
    }
  }
};

/// In place, in a row of `half + 1` bins.
template <class Real, bool IsForward>
void untangle_bins(std::byte* row, int64_t half, const root_powers& roots) {
  auto* const bins = reinterpret_cast<Real*>(row);
  const Real first = bins[0];
  const Real second = IsForward ? bins[1] : bins[2 * half];
  bins[0] = first + second;
  bins[IsForward ? 2 * half : 1] = first - second;
  if (IsForward) bins[1] = bins[(2 * half) + 1] = 0;
  if (half % 2 == 0) {
    bins[half] *= IsForward ? 1 : 2;
    bins[half + 1] *= IsForward ? -1 : -2;
  }
  constexpr int64_t run = root_powers::fine_count;
  const int64_t end = (half + 1) / 2;
  parallel_ranges(ceil_div(end, run), 8 * run, [&](int64_t first_run, int64_t last_run) {
    for (int64_t index = first_run; index < last_run; ++index) {
      const int64_t k = std::max<int64_t>(index * run, 1);
      run_vectorised<untangle_loop<Real, IsForward>>(
          bins + (2 * k), bins + (2 * (half - k)), std::min((index + 1) * run, end) - k,
          reinterpret_cast<const double*>(roots.fine() + (k % run)), roots.coarse(index).real(),
          roots.coarse(index).imag());
    }
  });
}

class long_real_fft final : public fft_method {
 public:
  using untangler = void (*)(std::byte*, int64_t, const root_powers&);

  static bool suits(const fft_problem& problem) {
    const bool is_forward = problem.kind == fft_kind::from_real;
    for (const int64_t stride :
         is_forward ? problem.batch.input_strides : problem.batch.output_strides) {
      if (stride % 2 != 0) return false;
    }
    return problem.signal.lengths[0] % 2 == 0 && problem.signal.input_strides[0] == 1 &&
           problem.signal.output_strides[0] == 1 &&
           problem.misalignment % (2 * problem.real_size) == 0 && long_fft::suits(halved(problem));
  }

  [[gnu::cold]] long_real_fft(const fft_problem& problem, const column_routines& routines,
                              long_fft::twiddler twiddle, untangler untangle)
      : problem_(problem),
        pairs_(halved(problem), routines, twiddle),
        roots_(problem.signal.lengths[0], problem.kind == fft_kind::from_real),
        untangle_(untangle) {}

  void execute(std::byte* input, std::byte* output) const override {
    const int64_t half = problem_.signal.lengths[0] / 2;
    for (int64_t signal = 0; signal < product(problem_.batch.lengths); ++signal) {
      const fft_offsets at = locate_in_batch(problem_, problem_.batch.rank(), signal);
      if (problem_.kind == fft_kind::to_real) untangle_(input + at.input, half, roots_);
      pairs_.execute(input + at.input, output + at.output);
      if (problem_.kind == fft_kind::from_real) untangle_(output + at.output, half, roots_);
    }
  }

 private:
  static fft_problem halved(const fft_problem& problem) {
    fft_problem pairs{problem.kind == fft_kind::from_real ? fft_kind::forward : fft_kind::backward,
                      problem.real_size, problem.is_measured};
    pairs.signal.add(problem.signal.lengths[0] / 2, 1, 1);
    return pairs;
  }

  fft_problem problem_;
  long_fft pairs_;
  root_powers roots_;
  untangler untangle_;
};

}  // namespace devarray::detail::backend
