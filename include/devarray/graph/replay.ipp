// The bodies of replay.hpp.
#pragma once

#include <devarray/graph/recording.hpp>
#include <devarray/graph/replay.hpp>

#include <memory>

namespace devarray::detail {

DEVARRAY_INLINE void graph_deleter::operator()(recorded_graph* recorded) const { delete recorded; }

DEVARRAY_INLINE recorded_graph* record_graph(function_ref<void()> function) {
  auto recorded = std::make_unique<recorded_graph>();
  {
    recording open(*recorded);
    function();
    open.finish();
  }
  return recorded.release();
}

inline void check_launch(const recorded_graph* recorded) {
  forbid_recording("graph", "graphs do not nest");
  if (recorded == nullptr) fail<launch_error>("graph: it was moved from");
  if (const int active = device::active_device(); active != recorded->device) {
    fail<launch_error>("graph: it was recorded on device ", recorded->device,
                       ", and cannot be launched on device ", active);
  }
  for (const graph_buffer& each : recorded->buffers) {
    if (!each.was_rebound()) continue;
    fail<launch_error>("graph: an array that it uses, with shape ", each.shape,
                       ", was rebound by `=` or a swap: write a(_) = x instead");
  }
}

DEVARRAY_INLINE void launch_graph(const recorded_graph* recorded) {
  check_launch(recorded);
  const operation_scope named("graph");
  // An expression that the function made, and that lives on, is a result of the graph.
  const auto is_result = [&](const operand_record& each) {
    return each.recording_id() == recorded->id;
  };
  for (const graph_buffer& each : recorded->buffers) {
    for (const region& target : each.written) {
      operand_record::preserve(target, is_result);
    }
  }
  if (recorded->before_launch) recorded->before_launch->run();
  const queue_ref& queue = current_queue();
  for (const graph_buffer& each : recorded->buffers) {
    if (each.is_read) each.memory->order_use(queue, false);
  }
  for (const graph_buffer& each : recorded->buffers) {
    if (!each.written.empty()) each.memory->order_use(queue, true);
  }
  recorded->work->launch(recorded->steps, queue->native);  // NOLINT(*-optional-access)
  count_launch();
}

}  // namespace devarray::detail
