// Reporting an index out of range from inside a kernel.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/bounds.hpp>
#else
#include <devarray/backend/host/bounds.hpp>
#endif
