// The primitives for devices, streams, raw memory and copies.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/device/cuda.hpp>
#else
#include <devarray/device/host.hpp>
#endif
