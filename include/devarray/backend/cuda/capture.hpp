// Graphs by stream capture. Needs no nvcc.
#pragma once

#include <devarray/device/cuda.hpp>

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace devarray::detail::backend {

/// Recorded work: one CUDA graph, or several where a library call must stay out of the capture.
class capture {
 public:
  /// The capture that this thread is making, or null.
  DEVARRAY_PER_PROCESS static inline constinit thread_local capture* current = nullptr;

  explicit capture(native_stream stream) : stream_(stream) {
    begin();
    current = this;
  }
  capture(const capture&) = delete;
  capture& operator=(const capture&) = delete;
  ~capture() {
    if (current == this) current = nullptr;
    if (is_open_) ignore(cudaStreamEndCapture(stream_, &parts_.back().graph));
    for (const part& each : parts_) {
      if (each.graph != nullptr) ignore(cudaGraphDestroy(each.graph));
      if (each.executable != nullptr) ignore(cudaGraphExecDestroy(each.executable));
    }
  }

  void end() {
    current = nullptr;
    close();
  }

  /// For its lifetime, the capture that it is given, if any, is closed.
  class pause {
   public:
    explicit pause(capture* paused) : paused_(paused) {
      if (paused_ != nullptr) paused_->close();
    }
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause() {
      try {
        if (paused_ != nullptr) paused_->begin();
      } catch (const error&) {  // NOLINT(bugprone-empty-catch): `end` then fails too.
      }
    }

   private:
    capture* paused_;
  };

  /// Has each launch call `work` at this point, to queue what cannot be captured.
  void call_at_launch(std::function<void()> work) {
    const pause between(this);
    parts_.back().after = std::move(work);
  }

  void launch(std::span<const std::unique_ptr<graph_step>> /*steps*/, native_stream stream) const {
    for (const part& each : parts_) {
      check(cudaGraphLaunch(each.executable, stream), "launching a graph");
      if (each.after) each.after();
    }
  }

 private:
  struct part {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    std::function<void()> after;
  };

  /// The relaxed mode lets plans, handles and memory be made on the way, on any thread.
  void begin() {
    parts_.emplace_back();
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "recording a graph");
    is_open_ = true;
  }

  void close() {
    is_open_ = false;
    part& last = parts_.back();
    check(cudaStreamEndCapture(stream_, &last.graph), "recording a graph");
    check(cudaGraphInstantiate(&last.executable, last.graph), "recording a graph");
  }

  native_stream stream_;
  bool is_open_ = false;
  std::vector<part> parts_;
};

/// Throws if the user's own code is capturing the stream, which only they could pause.
inline void forbid_capturing(native_stream stream, std::string_view operation,
                             std::string_view cure) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), operation);
  if (status == cudaStreamCaptureStatusNone) return;
  fail<launch_error>(operation, " is not safe while its stream is captured: ", cure);
}

inline void require_captured() {}

}  // namespace devarray::detail::backend
