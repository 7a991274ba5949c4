// The primitive for work in stages on a small piece of fast memory, such as a filter on a tile.
//
// `for_each_tile(count, bytes, work)` calls `work(team, index, memory)` for each index below
// `count`, which is not zero. `memory` is `bytes` of the call's own, aligned to 16. A team is one
// thread on the host and a block on CUDA. All its members run `work`, must take the same path
// through it, and write only inside these loops, each of which ends before the next begins:
//
// - `team.each(count, body)` calls `body(i)` for each i, in no particular order.
// - `team.each_simd(count, body)` is the same for an inner loop, which the host vectorises.
// - `team.each_row(rows, columns, row)` calls `row(r, each_column)`, which may in turn pass a
//   `body(column)` to `each_column`. What `row` itself computes is done once for a row on the host.
//
// Bodies capture by value, so that the compiler knows that their stores change no capture.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/tiles.hpp>
#else
#include <devarray/backend/host/tiles.hpp>
#endif
