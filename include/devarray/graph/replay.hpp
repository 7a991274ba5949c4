// What `graph` needs of a recording, which keeps the rest out of programs that are precompiled.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/core/function_ref.hpp>

namespace devarray::detail {

struct recorded_graph;

struct graph_deleter {
  void operator()(recorded_graph* recorded) const;
};

/// The caller owns the result.
recorded_graph* record_graph(function_ref<void()> function);

void launch_graph(const recorded_graph* recorded);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/graph/replay.ipp>
#endif
