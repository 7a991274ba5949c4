// The bodies of fft.hpp: the calls to cuFFT.
#pragma once

#include <devarray/backend/cuda/fft.hpp>
#include <devarray/backend/cuda/fft_capture.hpp>

#include <cufftXt.h>

#include <mutex>

namespace devarray::detail::backend {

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

class cufft_plan final : public fft_plan {
 public:
  explicit cufft_plan(const fft_problem& problem) : problem_(problem) {
    check_fft(cufftCreate(&handle_), problem);
  }
  cufft_plan(const cufft_plan&) = delete;
  cufft_plan& operator=(const cufft_plan&) = delete;
  [[gnu::cold, gnu::noinline]] ~cufft_plan() override {
    try {
      const device_switch on(problem_.device);
      if (cufftDestroy(handle_) != CUFFT_SUCCESS) cudaGetLastError();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
    }
  }

  /// Each call has a work area of its own, so streams can share the plan.
  [[gnu::noinline]] void execute(std::byte* input, std::byte* output) override {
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

  [[gnu::cold, gnu::noinline]] static std::unique_ptr<cufft_plan> made(const fft_problem& problem) {
    const capture::pause outside(capture_in_the_way(problem.signal.lengths));
    auto plan = std::make_unique<cufft_plan>(problem);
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

 private:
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

template <class In, class Out>
std::unique_ptr<fft_plan> fft_plan::planned(const fft_problem& problem, std::byte* /*input*/,
                                            std::byte* /*output*/) {
  return cufft_plan::made(problem);
}

}  // namespace devarray::detail::backend
