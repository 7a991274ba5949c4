// The device memory that a CUDA-aware MPI gets. Some crash on a stream-ordered pool's, which they
// cannot share between processes, so messages are copied into memory of the plain kind.
#pragma once

#include <devarray/backend/plain_memory.hpp>
#include <devarray/runtime/pool.hpp>

#include <cstddef>

namespace devarray::detail {

/// Small buffers are kept, since allocating waits for the device and MPI registers each address.
class device_staging {
 public:
  backend::plain_memory take(int64_t bytes) {
    if (bytes <= kept_bytes_) return kept_;
    if (bytes > most_kept) return allocate(bytes);
    kept_ = allocate(bytes);
    kept_bytes_ = bytes;
    return kept_;
  }

 private:
  static constexpr int64_t most_kept = int64_t{64} << 20;

  static backend::plain_memory allocate(int64_t bytes) {
    if (auto memory = backend::allocate_plain(static_cast<std::size_t>(bytes))) return memory;
    memory_pool::instance().release();
    if (auto memory = backend::allocate_plain(static_cast<std::size_t>(bytes))) return memory;
    fail<out_of_memory>("exchange: the device has no ", bytes, " bytes left for MPI's messages");
  }

  backend::plain_memory kept_;
  int64_t kept_bytes_ = 0;
};

/// A communicator's, for the messages that it sends and those that it receives.
struct staging_pair {
  device_staging out;
  device_staging in;
};

}  // namespace devarray::detail
