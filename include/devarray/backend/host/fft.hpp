// FFTs on the host, one axis at a time: straight on FFTW, or in pieces that stay in the cache.
#pragma once

#include <devarray/backend/host/fft_columns.hpp>
#include <devarray/backend/host/fft_direct.hpp>
#include <devarray/backend/host/fft_long.hpp>

#include <memory>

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
  [[gnu::cold]] static std::unique_ptr<fft_plan> make(const fft_problem& problem, std::byte* input,
                                                      std::byte* output) {
    const column_routines routines{fftw_calls_for<In, Out>(), gather_columns<In>,
                                   scatter_columns<Out>};
    auto plan = std::make_unique<fft_plan>();
    if (column_fft::suits(problem)) {
      plan->method_ = std::make_unique<column_fft>(problem, routines);
    } else if constexpr (std::is_same_v<In, Out>) {
      if (long_fft::suits(problem)) {
        plan->method_ = std::make_unique<long_fft>(problem, routines, &root_powers::twiddle<In>);
      }
    }
    if (!plan->method_)
      plan->method_ = std::make_unique<direct_fft>(problem, routines.fftw, input, output);
    return plan;
  }

  void execute(std::byte* input, std::byte* output) const {
    method_->execute(input, output);
    count_launch();
  }

 private:
  std::unique_ptr<fft_method> method_;
};

}  // namespace devarray::detail::backend
