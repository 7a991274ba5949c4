// One FFTW plan along one axis, in either precision.
#pragma once

#include <devarray/core/layout.hpp>
#include <devarray/device/host.hpp>
#include <devarray/device/host_memory.hpp>
#include <devarray/plan/fft_problem.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>

#if __has_include(<fftw3.h>)
#include <fftw3.h>
#endif

namespace devarray::detail::backend {

/// Aligned memory that holds a side of a problem, for work that must not touch the user's.
class fft_buffer {
 public:
  fft_buffer(const layout& side, int64_t itemsize, int misalignment = 0) {
    const offset_range range = offsets_of(side);
    const int64_t lead = (ceil_div(-range.low * itemsize, 64) * 64) + misalignment;
    const auto bytes = static_cast<std::size_t>(lead + ((range.high + 1) * itemsize));
    memory_.reset(static_cast<std::byte*>(allocate(bytes, nullptr)));
    if (!memory_) fail_for_host_memory(bytes, "for an FFT to work in");
    first_ = memory_.get() + lead;
  }

  std::byte* first() const { return first_; }

 private:
  struct release {
    void operator()(std::byte* memory) const { deallocate(memory, nullptr); }
  };

  std::unique_ptr<std::byte, release> memory_;
  std::byte* first_;
};

inline fft_buffer input_buffer(const fft_problem& problem, int64_t real_size) {
  layout side{problem.batch.lengths, problem.batch.input_strides};
  side.add_axis(problem.input_lengths()[0], problem.signal.input_strides[0]);
  return {side, problem.kind == fft_kind::from_real ? real_size : 2 * real_size,
          problem.misalignment};
}

inline fft_buffer output_buffer(const fft_problem& problem, int64_t real_size) {
  layout side{problem.batch.lengths, problem.batch.output_strides};
  side.add_axis(problem.output_lengths()[0], problem.signal.output_strides[0]);
  return {side, problem.kind == fft_kind::to_real ? real_size : 2 * real_size};
}

#if __has_include(<fftw3.h>)

template <class>
constexpr bool require_fft_library() {
  return true;
}

template <class Real>
struct fftw_api;

#define DEVARRAY_FFTW_API(Real, prefix)                                  \
  template <>                                                            \
  struct fftw_api<Real> {                                                \
    using handle = prefix##_plan;                                        \
    using pair = prefix##_complex;                                       \
    static constexpr auto init_threads = prefix##_init_threads;          \
    static constexpr auto get_threads = prefix##_planner_nthreads;       \
    static constexpr auto set_threads = prefix##_plan_with_nthreads;     \
    static constexpr auto plan_complex = prefix##_plan_guru64_dft;       \
    static constexpr auto plan_from_real = prefix##_plan_guru64_dft_r2c; \
    static constexpr auto plan_to_real = prefix##_plan_guru64_dft_c2r;   \
    static constexpr auto execute_complex = prefix##_execute_dft;        \
    static constexpr auto execute_from_real = prefix##_execute_dft_r2c;  \
    static constexpr auto execute_to_real = prefix##_execute_dft_c2r;    \
    static constexpr auto destroy = prefix##_destroy_plan;               \
  }
DEVARRAY_FFTW_API(float, fftwf);
DEVARRAY_FFTW_API(double, fftw);
#undef DEVARRAY_FFTW_API

/// All of FFTW but executing a plan must run on one thread at a time.
inline std::mutex& fftw_planner_guard() {
  static auto& guard = *new std::mutex;
  return guard;
}

template <class Real>
class fftw_transform {
  using api = fftw_api<Real>;
  using pair = typename api::pair;

 public:
  /// An estimate only looks at the arrays' alignment. Measuring overwrites them, so it gets others.
  fftw_transform(const fft_problem& problem, int threads, void* input, void* output)
      : kind_(problem.kind) {
    if (problem.is_measured) {
      const fft_buffer from = input_buffer(problem, sizeof(Real));
      if (problem.in_place) {
        plan(problem, threads, from.first(), from.first());
      } else {
        plan(problem, threads, from.first(), output_buffer(problem, sizeof(Real)).first());
      }
    } else {
      plan(problem, threads, input, output);
    }
  }
  fftw_transform(const fftw_transform&) = delete;
  fftw_transform& operator=(const fftw_transform&) = delete;
  ~fftw_transform() {
    const std::scoped_lock lock(fftw_planner_guard());
    api::destroy(handle_);
  }

  void execute(void* input, void* output) const {
    if (kind_ == fft_kind::from_real) {
      api::execute_from_real(handle_, static_cast<Real*>(input), static_cast<pair*>(output));
    } else if (kind_ == fft_kind::to_real) {
      api::execute_to_real(handle_, static_cast<pair*>(input), static_cast<Real*>(output));
    } else {
      api::execute_complex(handle_, static_cast<pair*>(input), static_cast<pair*>(output));
    }
  }

 private:
  static std::array<fftw_iodim64, max_rank> described(const fft_axes& axes) {
    std::array<fftw_iodim64, max_rank> result{};
    for (std::size_t i = 0; i < axes.lengths.size(); ++i) {
      result[i] = {axes.lengths[i], axes.input_strides[i], axes.output_strides[i]};
    }
    return result;
  }

  void plan(const fft_problem& problem, int threads, void* input, void* output) {
    const auto signal = described(problem.signal);
    const auto batch = described(problem.batch);
    const auto with = [&](auto planner, auto... rest) {
      return planner(1, signal.data(), problem.batch.rank(), batch.data(), rest...,
                     problem.is_measured ? FFTW_MEASURE : FFTW_ESTIMATE);
    };
    const std::scoped_lock lock(fftw_planner_guard());
    if (api::init_threads() == 0) fail<device_error>("fft: FFTW cannot start its threads");
    const int users_threads = api::get_threads();  // The program may use FFTW itself.
    api::set_threads(threads);
    if (kind_ == fft_kind::from_real) {
      handle_ = with(api::plan_from_real, static_cast<Real*>(input), static_cast<pair*>(output));
    } else if (kind_ == fft_kind::to_real) {
      handle_ = with(api::plan_to_real, static_cast<pair*>(input), static_cast<Real*>(output));
    } else {
      handle_ = with(api::plan_complex, static_cast<pair*>(input), static_cast<pair*>(output),
                     kind_ == fft_kind::forward ? FFTW_FORWARD : FFTW_BACKWARD);
    }
    api::set_threads(users_threads);
    if (handle_ == nullptr) {
      fail<device_error>("fft: FFTW has no plan for the length ", problem.signal.lengths[0]);
    }
  }

  fft_kind kind_;
  typename api::handle handle_ = nullptr;
};

#else

template <class Dependent>
constexpr bool require_fft_library() {
  static_assert(never<Dependent>, "FFTs on the host need fftw3.h: install libfftw3-dev");
  return false;
}

template <class Real>
class fftw_transform;

#endif

}  // namespace devarray::detail::backend
