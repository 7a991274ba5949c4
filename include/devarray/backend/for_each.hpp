// Calling a function at every index of a shape.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/for_each.hpp>
#else
#include <devarray/backend/host/for_each.hpp>
#endif
