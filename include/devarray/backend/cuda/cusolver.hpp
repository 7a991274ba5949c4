// cuSOLVER's handles, statuses and workspaces.
#pragma once

#include <devarray/backend/cuda/capture.hpp>
#include <devarray/backend/cuda/cublas.hpp>

#include <cusolverDn.h>

#include <vector>

namespace devarray::detail::backend {

inline void check(cusolverStatus_t status, std::string_view operation) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  cudaGetLastError();
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>(operation, ": the device has no memory left for cuSOLVER");
  }
  fail<device_error>(operation, ": cuSOLVER reports status ", static_cast<int>(status));
}

// CUDA 12.6.2 brought Xgeev and XsyevBatched.
#if CUSOLVER_VERSION >= 11701
#define DEVARRAY_NEWER_EIGENSOLVERS 1
#endif

/// A handle on the current stream, with the default settings of its routines. cuSOLVER does not
/// promise that any of them can be captured.
class cusolver_session {
 public:
  cusolver_session() { check(cusolverDnSetStream(*this, stream_), "preparing cuSOLVER"); }

  operator cusolverDnHandle_t() const { return leased_->handle; }
  cusolverDnParams_t settings() const { return leased_->settings; }
  gesvdjInfo_t jacobi_settings() const { return leased_->jacobi_settings; }

 private:
  struct handles {
    cusolverDnHandle_t handle;
    cusolverDnParams_t settings;
    gesvdjInfo_t jacobi_settings;

    static handles create() {
      handles made{};
      check(cusolverDnCreate(&made.handle), "starting cuSOLVER");
      check(cusolverDnCreateParams(&made.settings), "starting cuSOLVER");
      check(cusolverDnCreateGesvdjInfo(&made.jacobi_settings), "starting cuSOLVER");
      return made;
    }
  };

  static native_stream uncaptured_stream() {
    forbid_waiting("linalg");
    forbid_capturing(current_native(), "a factorisation", "record it with da::graph");
    return current_native();
  }

  native_stream stream_ = uncaptured_stream();
  lease<handles> leased_;
};

/// The workspace of a routine of the 32-bit interface. `query(int*)` gives its elements.
template <class T>
class legacy_workspace {
 public:
  template <class Query>
  legacy_workspace(std::string_view operation, const Query& query)
      : size_(ask(operation, query)), memory_(std::max(size_, 1) * int64_t{sizeof(T)}) {}

  foreign<std::byte> data() const { return foreign(memory_.data()); }
  int size() const { return size_; }

 private:
  template <class Query>
  static int ask(std::string_view operation, const Query& query) {
    int size = 0;
    check(query(&size), operation);
    if (size < 0) fail<value_error>(operation, ": cuSOLVER's workspace overflows 32 bits");
    return size;
  }

  int size_;
  scratch memory_;
};

/// The sizes that a routine of the 64-bit interface asks for.
struct workspace_bytes {
  std::size_t on_device = 0;
  std::size_t on_host = 0;
};

/// Its workspace. Queued work may use the host's part, so the end of the scope waits for it.
class split_workspace {
 public:
  explicit split_workspace(workspace_bytes bytes)
      : bytes_(bytes), on_device_(static_cast<int64_t>(bytes.on_device)), on_host_(bytes.on_host) {}
  split_workspace(const split_workspace&) = delete;
  split_workspace& operator=(const split_workspace&) = delete;
  ~split_workspace() {
    if (!on_host_.empty()) ignore(cudaStreamSynchronize(stream_));
  }

  workspace_bytes bytes() const { return bytes_; }
  void* on_device() const { return on_device_.data(); }
  void* on_host() { return on_host_.data(); }

 private:
  workspace_bytes bytes_;
  scratch on_device_;
  std::vector<std::byte> on_host_;
  native_stream stream_ = current_native();
};

}  // namespace devarray::detail::backend
