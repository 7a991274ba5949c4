// Fourier transforms, as in numpy.fft: on cuFFT, or on FFTW with the host back end.
#pragma once

#include <devarray/array.hpp>
#include <devarray/fft/functions.hpp>
