// FFTW and CBLAS called directly, with their plans and outputs made beforehand.
#include "host_result.hpp"

#include <cblas.h>
#include <fftw3.h>
#include <omp.h>

#include <complex>

namespace {

job_maker transform(unsigned effort) {
  return [effort](inputs given) {
    using values = buffer<std::complex<double>>;
    const values in(given[0].size());
    const values out(given[0].size());
    const std::vector<int> lengths(given[0].shape.begin(), given[0].shape.end());
    fftw_init_threads();
    fftw_plan_with_nthreads(omp_get_max_threads());
    const std::shared_ptr<fftw_plan_s> plan(
        fftw_plan_dft(static_cast<int>(lengths.size()), lengths.data(),
                      reinterpret_cast<fftw_complex*>(in.data()),
                      reinterpret_cast<fftw_complex*>(out.data()), FFTW_FORWARD, effort),
        fftw_destroy_plan);
    // Only now, since measuring overwrites the input.
    std::copy_n(given[0].values<std::complex<double>>(), in.size(), in.data());
    return fills(out, [plan, in](const values&) { fftw_execute(plan.get()); });
  };
}

template <class T, class Gemm>
job_maker product(Gemm gemm) {
  return [gemm](inputs given) {
    const buffer<T> a(given[0]);
    const buffer<T> b(given[1]);
    const auto n = static_cast<int>(given[0].shape[0]);
    return fills(buffer<T>(a.size()), [=](const buffer<T>& c) {
      gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, b.data(), n, 0,
           c.data(), n);
    });
  };
}

const job_list listed{
    {"fft, estimated plan", transform(FFTW_ESTIMATE)},
    {"fft2, estimated plan", transform(FFTW_ESTIMATE)},
    {"fft, measured plan", transform(FFTW_MEASURE)},
    {"fft2, measured plan", transform(FFTW_MEASURE)},
    {"gemm float", product<float>(cblas_sgemm)},
    {"gemm double", product<double>(cblas_dgemm)},
};

}  // namespace
