// Graphs by stream capture. Needs no nvcc.
#pragma once

#include <devarray/device/cuda.hpp>

#include <memory>
#include <span>
#include <utility>

namespace devarray::detail::backend {

class capture {
 public:
  /// The relaxed mode lets plans, handles and memory be made on the way, on any thread.
  explicit capture(native_stream stream) : open_(stream) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "recording a graph");
  }
  capture(const capture&) = delete;
  capture& operator=(const capture&) = delete;
  ~capture() {
    if (open_ != nullptr) ignore(cudaStreamEndCapture(open_, &graph_));
    if (graph_ != nullptr) ignore(cudaGraphDestroy(graph_));
    if (executable_ != nullptr) ignore(cudaGraphExecDestroy(executable_));
  }

  void end() {
    check(cudaStreamEndCapture(std::exchange(open_, nullptr), &graph_), "recording a graph");
    check(cudaGraphInstantiate(&executable_, graph_), "recording a graph");
  }

  void launch(std::span<const std::unique_ptr<graph_step>> /*steps*/, native_stream stream) const {
    check(cudaGraphLaunch(executable_, stream), "launching a graph");
  }

 private:
  native_stream open_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

inline void require_captured() {}

}  // namespace devarray::detail::backend
