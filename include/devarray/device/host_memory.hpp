// How much memory the host has left, and the error for when that is too little.
#pragma once

#include <devarray/core/error.hpp>

#include <unistd.h>

#include <cstdint>

namespace devarray::detail {

inline std::int64_t free_host_memory() { return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE); }

[[noreturn]] inline void fail_for_host_memory(std::size_t bytes, const char* purpose) {
  fail<out_of_memory>("cannot allocate ", bytes, " bytes ", purpose, ": ", free_host_memory(),
                      " bytes are free on the host");
}

}  // namespace devarray::detail
