// The calls to FFTW, or to a library with its interface, for each pair of element types.
#pragma once

#include <devarray/plan/fft_problem.hpp>
#include <devarray/scalar/dtype.hpp>

#include <fftw3.h>

#include <mutex>

namespace devarray::detail::backend {

struct fftw_calls {
  /// Plans one signal axis and the last `batch_rank` batch axes. Null if the library refuses.
  void* (*plan)(const fft_problem& problem, int batch_rank, void* input, void* output);
  void (*execute)(void* plan, void* input, void* output);
  void (*destroy)(void* plan);
};

template <class Real>
struct fftw_api;

// `planner_threads` is null in MKL, which chooses its threads itself.
//
// FFTW's `cleanup` and `cleanup_threads` free memory that all existing plans point into, and
// nothing tells us of it. So a program that transforms gets its own definitions of those two
// symbols, which reset the planner and leave the plans valid.
#define DEVARRAY_FFTW_API(Real, prefix)                                                          \
  [[gnu::weak, gnu::visibility("default")]] int prefix##_threads_if_known() __asm__(             \
      #prefix "_planner_nthreads");                                                              \
  DEVARRAY_PER_PROCESS inline void prefix##_reset() __asm__(#prefix "_cleanup");                 \
  DEVARRAY_PER_PROCESS inline void prefix##_reset_threads() __asm__(#prefix "_cleanup_threads"); \
  inline void prefix##_reset() {                                                                 \
    prefix##_forget_wisdom();                                                                    \
    prefix##_set_timelimit(FFTW_NO_TIMELIMIT);                                                   \
    prefix##_plan_with_nthreads(1);                                                              \
  }                                                                                              \
  inline void prefix##_reset_threads() { prefix##_reset(); }                                     \
  template <>                                                                                    \
  struct fftw_api<Real> {                                                                        \
    using handle = prefix##_plan;                                                                \
    using pair = prefix##_complex;                                                               \
    static constexpr auto reset = prefix##_reset;                                                \
    static constexpr auto reset_threads = prefix##_reset_threads;                                \
    static constexpr auto init_threads = prefix##_init_threads;                                  \
    static constexpr auto planner_threads = prefix##_threads_if_known;                           \
    static constexpr auto set_threads = prefix##_plan_with_nthreads;                             \
    static constexpr auto plan_complex = prefix##_plan_guru64_dft;                               \
    static constexpr auto plan_from_real = prefix##_plan_guru64_dft_r2c;                         \
    static constexpr auto plan_to_real = prefix##_plan_guru64_dft_c2r;                           \
    static constexpr auto execute_complex = prefix##_execute_dft;                                \
    static constexpr auto execute_from_real = prefix##_execute_dft_r2c;                          \
    static constexpr auto execute_to_real = prefix##_execute_dft_c2r;                            \
    static constexpr auto destroy = prefix##_destroy_plan;                                       \
  }
DEVARRAY_FFTW_API(float, fftwf);
DEVARRAY_FFTW_API(double, fftw);
#undef DEVARRAY_FFTW_API

/// All of FFTW but executing a plan must run on one thread at a time.
DEVARRAY_PER_PROCESS inline std::mutex& fftw_planner_guard() {
  static auto& guard = *new std::mutex;
  return guard;
}

template <class Real>
bool start_fftw() {
  using api = fftw_api<Real>;
  [[gnu::used]] static constexpr void (*replacements[])() = {api::reset, api::reset_threads};
  const std::scoped_lock lock(fftw_planner_guard());
  return api::init_threads() != 0;
}

/// Starting FFTW's threads changes which wisdom it accepts, so it must come before any other call.
/// This does it before `main`, in programs that transform in that precision.
template <class Real>
inline const bool fftw_is_started = start_fftw<Real>();

template <class In, class Out>
struct typed_fftw_calls {
  using real = real_t<In>;
  using api = fftw_api<real>;
  using handle = typename api::handle;
  using from = std::conditional_t<complex_number<In>, typename api::pair, real>*;
  using to = std::conditional_t<complex_number<Out>, typename api::pair, real>*;

  [[gnu::cold]] static void* plan(const fft_problem& problem, int batch_rank, void* input,
                                  void* output) {
    // A transform in the constructor of a static object may come before the start above.
    if (!fftw_is_started<real> && !start_fftw<real>()) {
      fail<device_error>("fft: FFTW cannot start its threads");
    }
    const auto described = [](const fft_axes& axes, int i) -> fftw_iodim64 {
      return {axes.lengths[i], axes.input_strides[i], axes.output_strides[i]};
    };
    const fftw_iodim64 signal = described(problem.signal, 0);
    fftw_iodim64 batch[max_rank] = {};
    for (int i = 0; i < batch_rank; ++i) batch[i] = described(problem.batch, i - batch_rank);
    const auto with = [&](auto planner, auto... sign) {
      return planner(1, &signal, batch_rank, batch, static_cast<from>(input),
                     static_cast<to>(output), sign...,
                     problem.is_measured ? FFTW_MEASURE : FFTW_ESTIMATE);
    };

    const std::scoped_lock lock(fftw_planner_guard());
    int (*const planner_threads)() = api::planner_threads;
    const int users_threads = planner_threads != nullptr ? planner_threads() : 0;
    if (users_threads > 0) api::set_threads(problem.threads);
    handle made = nullptr;
    if constexpr (!complex_number<In>) {
      made = with(api::plan_from_real);
    } else if constexpr (!complex_number<Out>) {
      made = with(api::plan_to_real);
    } else {
      made =
          with(api::plan_complex, problem.kind == fft_kind::forward ? FFTW_FORWARD : FFTW_BACKWARD);
    }
    if (users_threads > 0) api::set_threads(users_threads);
    return made;
  }

  static void execute(void* plan, void* input, void* output) {
    const auto with = [&](auto run) {
      run(static_cast<handle>(plan), static_cast<from>(input), static_cast<to>(output));
    };
    if constexpr (!complex_number<In>) {
      with(api::execute_from_real);
    } else if constexpr (!complex_number<Out>) {
      with(api::execute_to_real);
    } else {
      with(api::execute_complex);
    }
  }

  static void destroy(void* plan) {
    const std::scoped_lock lock(fftw_planner_guard());
    api::destroy(static_cast<handle>(plan));
  }
};

template <class In, class Out>
fftw_calls fftw_calls_for() {
  using typed = typed_fftw_calls<In, Out>;
  return {typed::plan, typed::execute, typed::destroy};
}

}  // namespace devarray::detail::backend
