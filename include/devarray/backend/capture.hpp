// The graph primitive.
//
// A `capture` takes what is queued on its stream between construction and `end()`, and
// `launch(steps, stream)` replays it. CUDA captures by itself; the host runs the steps that its
// primitives deferred. `require_captured()` throws if the launch just counted ran instead.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/capture.hpp>
#else
#include <devarray/backend/host/capture.hpp>
#endif
