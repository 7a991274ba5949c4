// An FFT along one axis that FFTW does where the data lie.
#pragma once

#include <devarray/backend/host/fft_method.hpp>
#include <devarray/backend/host/fftw.hpp>
#include <devarray/core/layout.hpp>
#include <devarray/core/system.hpp>
#include <devarray/device/host.hpp>

#include <cstddef>

namespace devarray::detail::backend {

/// Memory for the input or the output of a problem, for work that must not touch the user's.
class fft_buffer {
 public:
  enum side : std::uint8_t { input, output };

  [[gnu::cold, gnu::noinline]] fft_buffer(const fft_problem& problem, side which) {
    const bool is_input = which == input;
    const auto strides = is_input ? &fft_axes::input_strides : &fft_axes::output_strides;
    layout elements{problem.batch.lengths, problem.batch.*strides};
    elements.add_axis(is_input ? problem.input_length(0) : problem.output_length(0),
                      (problem.signal.*strides)[0]);
    const int64_t size = is_input ? problem.input_size() : problem.output_size();
    const offset_range range = offsets_of(elements);
    lead_ = (ceil_div(-range.low * size, 64) * 64) + (is_input ? problem.misalignment : 0);
    const auto bytes = static_cast<std::size_t>(lead_ + ((range.high + 1) * size));
    memory_ = static_cast<std::byte*>(allocate(bytes, nullptr));
    if (memory_ == nullptr) fail_for_host_memory(bytes, "for an FFT to work in");
  }
  fft_buffer(const fft_buffer&) = delete;
  fft_buffer& operator=(const fft_buffer&) = delete;
  ~fft_buffer() { deallocate(memory_, nullptr); }

  std::byte* first() const { return memory_ + lead_; }

 private:
  std::byte* memory_;
  int64_t lead_;
};

struct fft_offsets {
  int64_t input = 0;
  int64_t output = 0;
};

/// Where signal number `index` of the first `rank` batch axes lies, in bytes.
[[gnu::noinline]] inline fft_offsets locate_in_batch(const fft_problem& problem, int rank,
                                                     int64_t index) {
  const fft_axes& batch = problem.batch;
  fft_offsets found;
  for (int axis = rank - 1; axis >= 0; index /= batch.lengths[axis--]) {
    found.input += index % batch.lengths[axis] * batch.input_strides[axis] * problem.input_size();
    found.output +=
        index % batch.lengths[axis] * batch.output_strides[axis] * problem.output_size();
  }
  return found;
}

class direct_fft final : public fft_method {
 public:
  /// An estimate only looks at the arrays' alignment. Measuring overwrites them, so then, and if
  /// they are null, the planner gets others.
  [[gnu::cold, gnu::noinline]] direct_fft(const fft_problem& problem, const fftw_calls& calls,
                                          std::byte* input, std::byte* output)
      : problem_(problem), calls_(calls) {
    if (input != nullptr && !problem.is_measured) {
      plan(input, output);
    } else if (const fft_buffer from(problem, fft_buffer::input); problem.in_place) {
      plan(from.first(), from.first());
    } else {
      plan(from.first(), fft_buffer(problem, fft_buffer::output).first());
    }
  }
  ~direct_fft() override { calls_.destroy(plan_); }

  void execute(std::byte* input, std::byte* output) const override {
    for (int64_t call = 0; call < call_count_; ++call) {
      const fft_offsets at = locate_in_batch(problem_, looped_axes_, call);
      calls_.execute(plan_, input + at.input, output + at.output);
    }
  }

 private:
  /// FFTW takes any batch. MKL takes one batch axis, so the others become a loop here.
  [[gnu::cold, gnu::noinline]] void plan(std::byte* input, std::byte* output) {
    const fft_axes& batch = problem_.batch;
    while ((plan_ = calls_.plan(problem_, batch.rank() - looped_axes_, input, output)) == nullptr) {
      if (looped_axes_ == batch.rank()) {
        fail<device_error>("fft: the FFT library has no plan for the length ",
                           problem_.signal.lengths[0]);
      }
      call_count_ *= batch.lengths[looped_axes_++];
    }
  }

  fft_problem problem_;
  fftw_calls calls_;
  void* plan_ = nullptr;
  int looped_axes_ = 0;
  int64_t call_count_ = 1;
};

}  // namespace devarray::detail::backend
