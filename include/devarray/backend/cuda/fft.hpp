// FFTs on cuFFT. Needs no nvcc.
#pragma once

#include <devarray/plan/fft_problem.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <mutex>
#include <type_traits>

#if __has_include(<cufftXt.h>)
#include <cufftXt.h>
#endif

namespace devarray::detail::backend {

inline constexpr int fft_max_rank = 3;
inline constexpr int fft_alignment = 16;
inline constexpr bool fft_can_measure = false;

/// Whether threads that scatter should add atomically, rather than take turns over the output.
inline constexpr bool atomics_are_cheap = true;

inline int fft_threads(const fft_problem& /*problem*/) { return 1; }

/// Whether the strides are those of a block within a larger array in C order.
inline bool is_embedded(const dims& lengths, const dims& strides) {
  if (strides.back() <= 0) return false;
  for (int axis = strides.rank() - 1; axis > 0; --axis) {
    const int64_t outer = strides[axis - 1];
    if (outer % strides[axis] != 0 || outer / strides[axis] < lengths[axis]) return false;
  }
  return true;
}

inline bool fft_accepts(const fft_problem& problem, int real_size) {
  // cuFFT has one batch axis. A second becomes a loop, if that takes few calls or large ones.
  constexpr int64_t few_calls = 4;
  constexpr int64_t large_call = int64_t{1} << 20;
  const fft_axes& batch = problem.batch;
  const auto is_positive = [](int64_t stride) { return stride > 0; };
  if (batch.rank() > (problem.is_complex() ? 2 : 1)) return false;
  if (batch.rank() == 2 && batch.lengths[0] > std::max(few_calls, problem.size() / large_call)) {
    return false;
  }
  // Real data too must be aligned as complex numbers are.
  return problem.misalignment % (2 * real_size) == 0 &&
         std::all_of(batch.input_strides.begin(), batch.input_strides.end(), is_positive) &&
         is_embedded(problem.input_lengths(), problem.signal.input_strides) &&
         is_embedded(problem.output_lengths(), problem.signal.output_strides);
}

#if __has_include(<cufftXt.h>)

template <class>
constexpr bool require_fft_library() {
  return true;
}

inline void check_fft(cufftResult status, const fft_problem& problem) {
  if (status == CUFFT_SUCCESS) return;
  cudaGetLastError();  // Once reported, it must not fail the user's next call too.
  const dims& lengths = problem.signal.lengths;
  if (status == CUFFT_ALLOC_FAILED) {
    fail<out_of_memory>("fft: no memory for a plan of lengths ", lengths);
  }
  if (status == CUFFT_INVALID_SIZE) {
    fail<value_error>("fft: cuFFT cannot take the lengths ", lengths, " over ", problem.size(),
                      " elements: pad them to next_fast_len, or split the batch");
  }
  fail<device_error>("fft: cuFFT failed with status ", static_cast<int>(status), " on the lengths ",
                     lengths);
}

/// One side of a transform in cuFFT's advanced layout.
struct cufft_side {
  std::array<long long, fft_max_rank> embed{};
  long long stride;
  long long distance;
  bool is_packed;

  cufft_side(const dims& lengths, const dims& strides, const dims& batch_strides)
      : stride(strides.back()),
        distance(batch_strides.empty() ? lengths[0] * strides[0] : batch_strides.back()),
        is_packed(stride == 1 && distance == product(lengths)) {
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      embed[axis] = axis == 0 ? lengths[0] : strides[axis - 1] / strides[axis];
      is_packed = is_packed && embed[axis] == lengths[axis];
    }
  }
};

template <class Real>
class fft_plan {
 public:
  fft_plan(const fft_problem& problem, void* /*input*/, void* /*output*/) : fft_plan(problem) {
    const fft_axes& signal = problem.signal;
    const fft_axes& batch = problem.batch;
    cufft_side in(problem.input_lengths(), signal.input_strides, batch.input_strides);
    cufft_side out(problem.output_lengths(), signal.output_strides, batch.output_strides);
    const bool is_packed = in.is_packed && out.is_packed;
    std::array<long long, fft_max_rank> lengths{};
    std::copy(signal.lengths.begin(), signal.lengths.end(), lengths.begin());
    check_fft(cufftSetAutoAllocation(handle_, 0), problem);
    check_fft(cufftMakePlanMany64(
                  handle_, signal.rank(), lengths.data(), is_packed ? nullptr : in.embed.data(),
                  in.stride, in.distance, is_packed ? nullptr : out.embed.data(), out.stride,
                  out.distance, type(), batch.rank() > 0 ? batch.lengths.back() : 1, &work_bytes_),
              problem);
  }
  fft_plan(const fft_plan&) = delete;
  fft_plan& operator=(const fft_plan&) = delete;
  ~fft_plan() {
    try {
      const device_switch on(device_);
      if (cufftDestroy(handle_) != CUFFT_SUCCESS) cudaGetLastError();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
    }
  }

  /// Each call has a work area of its own, so streams can share the plan.
  void execute(void* input, void* output) {
    const scratch work(static_cast<int64_t>(work_bytes_));
    const fft_axes& batch = problem_.batch;
    const bool is_forward =
        problem_.kind == fft_kind::forward || problem_.kind == fft_kind::from_real;
    const std::scoped_lock lock(guard_);
    check_fft(cufftSetStream(handle_, current_native()), problem_);
    if (work_bytes_ > 0) check_fft(cufftSetWorkArea(handle_, work.data()), problem_);
    for (int64_t call = 0; call < (batch.rank() == 2 ? batch.lengths[0] : 1); ++call) {
      Real* const from = static_cast<Real*>(input) + (2 * call * batch.input_strides[0]);
      Real* const to = static_cast<Real*>(output) + (2 * call * batch.output_strides[0]);
      check_fft(cufftXtExec(handle_, from, to, is_forward ? CUFFT_FORWARD : CUFFT_INVERSE),
                problem_);
      count_launch();
    }
  }

 private:
  /// Once this has run, a failure to plan still destroys the handle.
  explicit fft_plan(const fft_problem& problem) : problem_(problem), device_(active_device()) {
    check_fft(cufftCreate(&handle_), problem);
  }

  cufftType type() const {
    constexpr bool is_single = std::is_same_v<Real, float>;
    if (problem_.kind == fft_kind::from_real) return is_single ? CUFFT_R2C : CUFFT_D2Z;
    if (problem_.kind == fft_kind::to_real) return is_single ? CUFFT_C2R : CUFFT_Z2D;
    return is_single ? CUFFT_C2C : CUFFT_Z2Z;
  }

  fft_problem problem_;
  int device_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
  std::mutex guard_;
};

#else

template <class Dependent>
constexpr bool require_fft_library() {
  static_assert(never<Dependent>, "FFTs need cufftXt.h: install the CUDA toolkit's cuFFT");
  return false;
}

template <class Real>
class fft_plan;

#endif

}  // namespace devarray::detail::backend
