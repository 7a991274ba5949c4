// Recording work once and replaying it with one launch.
#pragma once

#include <devarray/array.hpp>
#include <devarray/graph/recording.hpp>

#include <concepts>
#include <memory>

namespace devarray::inline DEVARRAY_ABI {

/// The work that a function queues, as one CUDA graph. It keeps the memory that it uses alive.
class graph {
 public:
  /// Calls `function` once, and records its work on the current device without doing it. Whatever
  /// would wait for the device throws `launch_error`.
  template <std::invocable Function>
  explicit graph(Function&& function) : recorded_(std::make_unique<detail::recorded_graph>()) {
    detail::recording open(*recorded_);
    static_cast<void>(function());
    open.finish();
  }

  /// Queues the work on the current stream, with the scalars that it was recorded with and the
  /// values that its arrays hold now. Throws `launch_error` if one of those was rebound.
  void launch() const {
    check();
    const detail::operation_scope named("graph");
    // An expression that the function made, and that lives on, is a result of the graph.
    const auto is_result = [&](const detail::operand_record& each) {
      return each.recording_id() == recorded_->id;
    };
    for (const detail::graph_buffer& each : recorded_->buffers) {
      for (const detail::region& target : each.written) {
        detail::operand_record::preserve(target, is_result);
      }
    }
    if (recorded_->before_launch) recorded_->before_launch->run();
    const detail::queue_ref& queue = detail::current_queue();
    for (const detail::graph_buffer& each : recorded_->buffers) {
      if (each.is_read) each.memory->order_use(queue, false);
    }
    for (const detail::graph_buffer& each : recorded_->buffers) {
      if (!each.written.empty()) each.memory->order_use(queue, true);
    }
    recorded_->work->launch(recorded_->steps, queue->native);  // NOLINT(*-optional-access)
    detail::count_launch();
  }

 private:
  void check() const {
    detail::forbid_recording("graph", "graphs do not nest");
    if (!recorded_) detail::fail<launch_error>("graph: it was moved from");
    if (const int device = detail::device::active_device(); device != recorded_->device) {
      detail::fail<launch_error>("graph: it was recorded on device ", recorded_->device,
                                 ", and cannot be launched on device ", device);
    }
    for (const detail::graph_buffer& each : recorded_->buffers) {
      if (!each.was_rebound()) continue;
      detail::fail<launch_error>("graph: an array that it uses, with shape ", each.shape,
                                 ", was rebound by `=` or a swap: write a(_) = x instead");
    }
  }

  std::unique_ptr<detail::recorded_graph> recorded_;
};

}  // namespace devarray::inline DEVARRAY_ABI
