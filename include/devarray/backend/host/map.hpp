// Elementwise work on the host: walks a nest in tiles, on all cores.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/device/host.hpp>
#include <devarray/plan/loop.hpp>

namespace devarray::detail::backend {

/// Whether this translation unit can run kernels.
constexpr bool compiles_kernels = true;

/// Set by `capture`, so that only programs with graphs compile it.
DEVARRAY_PER_PROCESS inline void (*defer_map)(const program& work, const loop_nest& nest) = nullptr;

void map(const evaluator& formula, loop_nest& nest, std::span<const evaluator> steps = {});

bool copy_elements(loop_nest& nest);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/map.ipp>
#endif
