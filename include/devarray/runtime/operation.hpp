// Scopes around operations: naming them for profilers and errors, and keeping them out of a graph.
#pragma once

#include <devarray/device/recorder.hpp>
#include <devarray/runtime/queue.hpp>

#include <cstdlib>
#include <string_view>

namespace devarray::detail {

/// Names the work that a scope queues. Profilers show every name, and errors the outermost.
class operation_scope {
 public:
  explicit operation_scope(std::string_view name) : is_outermost_(current_operation.empty()) {
    if (is_outermost_) current_operation = name;
    device::begin_range(name);
  }
  operation_scope(const operation_scope&) = delete;
  operation_scope& operator=(const operation_scope&) = delete;
  ~operation_scope() {
    device::end_range();
    if (is_outermost_) current_operation = {};
  }

 private:
  bool is_outermost_;
};

/// For a scope, work is done at once even if a graph is being recorded.
class recording_pause {
 public:
  explicit recording_pause(bool applies = true)
      : paused_(applies ? std::exchange(active_recorder, nullptr) : nullptr),
        hook_(paused_ != nullptr ? nullptr : launch_hook) {
    if (paused_ != nullptr) chosen_queue = &paused_->outer_queue();
  }
  recording_pause(const recording_pause&) = delete;
  recording_pause& operator=(const recording_pause&) = delete;
  ~recording_pause() {
    if (paused_ != nullptr) active_recorder = paused_;
    chosen_queue = chosen_;
  }

 private:
  recorder* paused_;
  const queue_ref* chosen_ = chosen_queue;
  launch_hook_scope hook_;
};

/// Whether DEVARRAY_LAUNCH_BLOCKING has us wait after each launch, so that a fault is reported by
/// the operation that caused it.
inline const bool launches_block = [] {
  const char* const setting = std::getenv("DEVARRAY_LAUNCH_BLOCKING");
  if (setting == nullptr || *setting == '\0' || std::string_view(setting) == "0") return false;
  after_launch = [] {
    device::wait_for(current_native(), current_operation.empty() ? "a kernel" : current_operation);
  };
  return true;
}();

}  // namespace devarray::detail
