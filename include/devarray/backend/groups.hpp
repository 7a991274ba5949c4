// The primitive that reduces each of many groups of elements, wherever they lie.
//
// `reduce_groups(groups, reducer, rows, columns, totals, count)` stores `count` totals, at least
// one. Element i of the matrix belongs to group `groups.group_of(groups.key(i))`, or to none if
// that is negative. A reducer has an `accumulator` type, `identity()`, a `combine(a, b)` that
// commutes and associates, `row(r)` for whatever a row's elements share, and
// `as_total(that, column, i)`. The order of the operations depends on the data alone, so each run
// gives the same bits.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/groups.hpp>
#else
#include <devarray/backend/host/groups.hpp>
#endif
