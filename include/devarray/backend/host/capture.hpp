// Graphs on the host: the steps that primitives deferred, run in order.
#pragma once

#include <devarray/backend/host/map.hpp>
#include <devarray/backend/host/reduce.hpp>

#include <memory>
#include <new>
#include <span>
#include <utility>

namespace devarray::detail::backend {

/// Points `object` at a copy of itself, which lives as long as the result.
std::shared_ptr<const void> keep(const void*& object, const copier& type);

class capture {
 public:
  explicit capture(native_stream stream);

  void end() {}

  void launch(std::span<const std::unique_ptr<graph_step>> steps, native_stream stream) const;
};

void require_captured();

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/capture.ipp>
#endif
