// The histogram primitive.
//
// `add_to_bins(samples, weight_of, count, totals, bins)` adds `weight_of(i)` to
// `totals[samples.bin_of(samples.read(i))]` for each i below `count`, unless that bin is negative.
// Samples between edges also offer the steps of `bin_of` apart, for the host to take on tiles.
// Totals are `int64_t`, for which every weight is 1, or `double`. On CUDA the additions are atomic,
// so the last bits of a `double` total can change from run to run.
// Samples may also have a quicker `find_at_once(value, estimate& bin)`, as `bin_finder` has.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/bins.hpp>
#else
#include <devarray/backend/host/bins.hpp>
#endif
