// The precompiled library: FFTs of `float`. FFTW has a library for each precision.
#include <devarray/backend/fft.hpp>
#include <devarray/scalar/complex.hpp>

#if DEVARRAY_HAS_FFT

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/fft.ipp>
#else
#include <devarray/backend/host/fft.ipp>
#endif

namespace devarray::detail::backend {

template std::unique_ptr<fft_plan> fft_plan::planned<complex<float>, complex<float>>(
    const fft_problem&, std::byte*, std::byte*);
template std::unique_ptr<fft_plan> fft_plan::planned<float, complex<float>>(const fft_problem&,
                                                                            std::byte*, std::byte*);
template std::unique_ptr<fft_plan> fft_plan::planned<complex<float>, float>(const fft_problem&,
                                                                            std::byte*, std::byte*);

}  // namespace devarray::detail::backend

#endif
