// The FFT primitive.
//
// `fft_accepts(problem, real_size)` says whether the library takes a layout, as it always does with
// up to `fft_max_rank` packed signal axes last. `fft_plan<Real>(problem, input, output)` plans
// without touching either array, and any thread may then `execute` on its current stream.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/fft.hpp>
#else
#include <devarray/backend/host/fft.hpp>
#endif
