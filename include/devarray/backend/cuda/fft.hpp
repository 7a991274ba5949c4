// FFTs on cuFFT. Needs no nvcc.
#pragma once

#include <devarray/plan/fft_problem.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

#if __has_include(<cufftXt.h>)
#define DEVARRAY_HAS_FFT true
#else
#define DEVARRAY_HAS_FFT false
#endif

namespace devarray::detail::backend {

/// One side of a problem in cuFFT's advanced layout: a block within a larger array in C order.
struct cufft_side {
  static constexpr int max_axes = 3;

  long long embed[max_axes] = {};
  long long stride;
  long long distance;
  bool is_valid;  ///< Whether the strides are those of such a block.
  bool is_packed;

  [[gnu::noinline]] cufft_side(const fft_problem& problem, bool is_input) {
    const auto side = is_input ? &fft_axes::input_strides : &fft_axes::output_strides;
    const dims& strides = problem.signal.*side;
    stride = strides.back();
    is_valid = stride > 0;
    is_packed = stride == 1;
    int64_t count = 1;
    for (int axis = strides.rank() - 1; is_valid && axis >= 0; --axis) {
      const int64_t length = is_input ? problem.input_length(axis) : problem.output_length(axis);
      embed[axis] = axis == 0 ? length : strides[axis - 1] / strides[axis];
      is_valid = axis == 0 || (strides[axis - 1] % strides[axis] == 0 && embed[axis] >= length);
      is_packed = is_packed && embed[axis] == length;
      count *= length;
    }
    distance = problem.batch.rank() == 0 ? embed[0] * strides[0] : (problem.batch.*side).back();
    is_packed = is_packed && distance == count;
  }
};

class fft_plan {
 public:
  static constexpr int max_axes = cufft_side::max_axes;

  static bool accepts(const fft_problem& problem) {
    // cuFFT has one batch axis. A second becomes a loop, if that takes few calls or large ones.
    constexpr int64_t few_calls = 4;
    constexpr int64_t large_call = int64_t{1} << 20;
    const fft_axes& batch = problem.batch;
    if (batch.rank() > (problem.is_complex() ? 2 : 1)) return false;
    if (batch.rank() == 2 && batch.lengths[0] > std::max(few_calls, problem.size() / large_call)) {
      return false;
    }
    for (const int64_t stride : batch.input_strides) {
      if (stride <= 0) return false;
    }
    // Real data too must be aligned as complex numbers are.
    return problem.misalignment % (2 * problem.real_size) == 0 &&
           cufft_side(problem, true).is_valid && cufft_side(problem, false).is_valid;
  }

  static void set_resources(fft_problem& problem) {
    problem.device = active_device();
    problem.is_measured = false;
  }

  template <class In, class Out>
  static std::unique_ptr<fft_plan> make(const fft_problem& problem, std::byte* input,
                                        std::byte* output) {
    static_assert(DEVARRAY_HAS_FFT || never<In>,
                  "FFTs need cufftXt.h: install the CUDA toolkit's cuFFT");
    return planned<In, Out>(problem, input, output);
  }

  fft_plan() = default;
  fft_plan(const fft_plan&) = delete;
  fft_plan& operator=(const fft_plan&) = delete;
  virtual ~fft_plan() = default;

  virtual void execute(std::byte* input, std::byte* output) = 0;

 private:
  template <class In, class Out>
  static std::unique_ptr<fft_plan> planned(const fft_problem& problem, std::byte* input,
                                           std::byte* output);
};

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES && DEVARRAY_HAS_FFT
#include <devarray/backend/cuda/fft.ipp>
#endif
