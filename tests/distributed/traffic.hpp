// The counts that profiler.cpp keeps.
#pragma once

#include <cstdint>

/// What this rank has asked of MPI, as seen through its profiling interface.
struct traffic {
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  std::int64_t votes = 0;
  std::int64_t reduced_bytes = 0;
  std::int64_t device_messages = 0;  ///< Those sent or received in device memory.
  const void* last_sent = nullptr;
  bool breaks_next_send = false;
};

inline traffic seen;

template <class Code>
traffic traffic_of(const Code& code) {
  seen = {};
  code();
  return seen;
}
