// FFTs on cuFFT. Needs no nvcc.
#pragma once

#include <devarray/backend/cuda/fft_capture.hpp>
#include <devarray/plan/fft_problem.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>

#if __has_include(<cufftXt.h>)
#include <cufftXt.h>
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

/// What the planning code asks of a back end's `fft_plan`, apart from the plans themselves.
struct cufft_rules {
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
};

#if __has_include(<cufftXt.h>)

[[gnu::noinline]] inline void check_fft(cufftResult status, const fft_problem& problem) {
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

class fft_plan : public cufft_rules {
 public:
  template <class In, class Out>
  static std::unique_ptr<fft_plan> make(const fft_problem& problem, std::byte* /*input*/,
                                        std::byte* /*output*/) {
    return planned(problem);
  }

  explicit fft_plan(const fft_problem& problem) : problem_(problem) {
    check_fft(cufftCreate(&handle_), problem);
  }
  fft_plan(const fft_plan&) = delete;
  fft_plan& operator=(const fft_plan&) = delete;
  [[gnu::cold, gnu::noinline]] ~fft_plan() {
    try {
      const device_switch on(problem_.device);
      if (cufftDestroy(handle_) != CUFFT_SUCCESS) cudaGetLastError();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
    }
  }

  /// Each call has a work area of its own, so streams can share the plan.
  [[gnu::noinline]] void execute(std::byte* input, std::byte* output) {
    const scratch work(static_cast<int64_t>(work_bytes_));
    const fft_axes& batch = problem_.batch;
    const bool is_forward =
        problem_.kind == fft_kind::forward || problem_.kind == fft_kind::from_real;
    const std::scoped_lock lock(guard_);
    check_fft(cufftSetStream(handle_, current_native()), problem_);
    if (work_bytes_ > 0) check_fft(cufftSetWorkArea(handle_, work.data()), problem_);
    for (int64_t call = 0; call < (batch.rank() == 2 ? batch.lengths[0] : 1); ++call) {
      std::byte* const from = input + (call * batch.input_strides[0] * problem_.input_size());
      std::byte* const to = output + (call * batch.output_strides[0] * problem_.output_size());
      check_fft(cufftXtExec(handle_, from, to, is_forward ? CUFFT_FORWARD : CUFFT_INVERSE),
                problem_);
      count_launch();
    }
  }

 private:
  [[gnu::cold, gnu::noinline]] static std::unique_ptr<fft_plan> planned(
      const fft_problem& problem) {
    const capture::pause outside(capture_in_the_way(problem.signal.lengths));
    auto plan = std::make_unique<fft_plan>(problem);
    const fft_axes& batch = problem.batch;
    cufft_side in(problem, true);
    cufft_side out(problem, false);
    const bool is_packed = in.is_packed && out.is_packed;
    long long lengths[max_axes] = {};
    for (int i = 0; i < problem.signal.rank(); ++i) lengths[i] = problem.signal.lengths[i];
    check_fft(cufftSetAutoAllocation(plan->handle_, 0), problem);
    check_fft(cufftMakePlanMany64(
                  plan->handle_, problem.signal.rank(), lengths, is_packed ? nullptr : in.embed,
                  in.stride, in.distance, is_packed ? nullptr : out.embed, out.stride, out.distance,
                  plan->type(), batch.rank() > 0 ? batch.lengths.back() : 1, &plan->work_bytes_),
              problem);
    return plan;
  }

  cufftType type() const {
    const bool is_single = problem_.real_size == sizeof(float);
    if (problem_.kind == fft_kind::from_real) return is_single ? CUFFT_R2C : CUFFT_D2Z;
    if (problem_.kind == fft_kind::to_real) return is_single ? CUFFT_C2R : CUFFT_Z2D;
    return is_single ? CUFFT_C2C : CUFFT_Z2Z;
  }

  fft_problem problem_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
  std::mutex guard_;
};

#else

struct fft_plan : cufft_rules {
  template <class In, class Out>
  static std::unique_ptr<fft_plan> make(const fft_problem& /*problem*/, std::byte* /*input*/,
                                        std::byte* /*output*/) {
    static_assert(never<In>, "FFTs need cufftXt.h: install the CUDA toolkit's cuFFT");
    return nullptr;
  }

  void execute(std::byte* /*input*/, std::byte* /*output*/) {}
};

#endif

}  // namespace devarray::detail::backend
