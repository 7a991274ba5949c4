// The bodies of fft.hpp: choosing a method. Only this file and its parts know of FFTW.
#pragma once

#include <devarray/backend/host/fft.hpp>
#include <devarray/backend/host/fft_columns.hpp>
#include <devarray/backend/host/fft_direct.hpp>
#include <devarray/backend/host/fft_long.hpp>
#include <devarray/backend/host/fft_long_real.hpp>

namespace devarray::detail::backend {

template <class In, class Out>
[[gnu::cold]] std::unique_ptr<fft_plan> fft_plan::planned(const fft_problem& problem,
                                                          std::byte* input, std::byte* output) {
  const column_routines routines{fftw_calls_for<In, Out>(), gather_columns<In>,
                                 scatter_columns<Out>};
  auto plan = std::make_unique<fft_plan>();
  if (column_fft::suits(problem)) {
    plan->method_ = std::make_unique<column_fft>(problem, routines);
  } else if constexpr (std::is_same_v<In, Out>) {
    if (long_fft::suits(problem)) {
      plan->method_ = std::make_unique<long_fft>(problem, routines, &root_powers::twiddle<In>);
    }
  } else if (long_real_fft::suits(problem)) {
    using pair = complex<real_t<In>>;
    const column_routines of_pairs{fftw_calls_for<pair, pair>(), gather_columns<pair>,
                                   scatter_columns<pair>};
    plan->method_ = std::make_unique<long_real_fft>(problem, of_pairs, &root_powers::twiddle<pair>,
                                                    untangle_bins<real_t<In>, complex_number<Out>>);
  }
  if (!plan->method_) {
    plan->method_ = std::make_unique<direct_fft>(problem, routines.fftw, input, output);
  }
  return plan;
}

}  // namespace devarray::detail::backend
