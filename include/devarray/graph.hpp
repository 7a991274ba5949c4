// Recording work once and replaying it with one launch.
#pragma once

#include <devarray/array.hpp>
#include <devarray/graph/replay.hpp>

#include <concepts>
#include <memory>

namespace devarray::inline DEVARRAY_ABI {

/// The work that a function queues, as one CUDA graph. It keeps the memory that it uses alive.
class graph {
 public:
  /// Calls `function` once, and records its work on the current device without doing it. Whatever
  /// would wait for the device throws `launch_error`.
  template <std::invocable Function>
  explicit graph(Function&& function)
      : recorded_(detail::record_graph([&] { static_cast<void>(function()); })) {}

  /// Queues the work on the current stream, with the scalars that it was recorded with and the
  /// values that its arrays hold now. Throws `launch_error` if one of those was rebound.
  void launch() const { detail::launch_graph(recorded_.get()); }

 private:
  std::unique_ptr<detail::recorded_graph, detail::graph_deleter> recorded_;
};

}  // namespace devarray::inline DEVARRAY_ABI
