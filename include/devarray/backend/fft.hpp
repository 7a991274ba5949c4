// The FFT primitive: the class `fft_plan`.
//
// - `accepts(problem)` says whether the library takes a layout. It always takes up to `max_axes`
//   packed signal axes that come last.
// - `set_resources(problem)` fills in the device and the threads, and clears what the library
//   cannot use, so that equal problems can share a plan.
// - `make<In, Out>(problem, input, output)` plans without touching either array, and compiles only
//   what those element types need.
// - `execute(input, output)` may then be called by any thread, and runs on its current stream.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/fft.hpp>
#else
#include <devarray/backend/host/fft.hpp>
#endif
