// FFTs on the host, one axis at a time: straight on FFTW, or in pieces that stay in the cache.
#pragma once

#include <devarray/backend/host/fft_method.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/fft_problem.hpp>

#include <cstddef>
#include <memory>

#if __has_include(<fftw3.h>)
#define DEVARRAY_HAS_FFT true
#else
#define DEVARRAY_HAS_FFT false
#endif

namespace devarray::detail::backend {

class fft_plan {
 public:
  static constexpr int max_axes = 1;

  /// FFTW takes any strides. A broadcast input is copied, as its manual promises nothing for that.
  static bool accepts(const fft_problem& problem) {
    for (const int64_t stride : problem.batch.input_strides) {
      if (stride == 0) return false;
    }
    return problem.signal.input_strides[0] != 0;
  }

  static void set_resources(fft_problem& problem) {
    problem.threads = problem.size() < small_fft ? 1 : thread_count();
  }

  template <class In, class Out>
  static std::unique_ptr<fft_plan> make(const fft_problem& problem, std::byte* input,
                                        std::byte* output) {
    static_assert(DEVARRAY_HAS_FFT || never<In>,
                  "FFTs on the host need fftw3.h: install libfftw3-dev");
    return planned<In, Out>(problem, input, output);
  }

  void execute(std::byte* input, std::byte* output) const {
    method_->execute(input, output);
    count_launch();
  }

 private:
  template <class In, class Out>
  static std::unique_ptr<fft_plan> planned(const fft_problem& problem, std::byte* input,
                                           std::byte* output);

  std::unique_ptr<fft_method> method_;
};

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES && DEVARRAY_HAS_FFT
#include <devarray/backend/host/fft.ipp>
#endif
