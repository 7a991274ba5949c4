// Running a hand-written kernel, and what it can ask about its place in the grid.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/launch.hpp>
#else
#include <devarray/backend/host_kernels/launch.hpp>
#endif
