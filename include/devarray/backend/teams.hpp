// Kernels that work on tiles. A team is the threads that share one tile: a block on CUDA, and on
// the host a single thread, whose loops are vectorised.
//
// `run_teams(work, kernel)` calls `kernel(team, index)` for each index below `work.count`. There,
// `team::memory<T>()` is the team's own, `team::visit` shares a loop among its threads, and
// `team::sync()` lets each thread see what the others have written.
#pragma once

#include <devarray/core/config.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/teams.hpp>
#else
#include <devarray/backend/host/teams.hpp>
#endif
