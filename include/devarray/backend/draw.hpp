// The primitive for random numbers, on the current stream.
//
// `map_draw(drawn, filter, formula, count, out)` stores the formula's value for each of a draw's
// first `count` elements, which are at least one. Every operand of the formula is the element's
// bits, once the filter has accepted them. The bits themselves never reach the device's memory.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/draw.hpp>
#else
#include <devarray/backend/host/draw.hpp>
#endif
