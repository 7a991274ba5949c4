// What the programs of budget_trace.py share: running a job between profiler marks, and printing
// what it may cost for each element.
#pragma once

#include <devarray/array.hpp>

#include <cuda_profiler_api.h>

#include <cstdint>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace da = devarray;

struct budget {
  double instructions;
  double bytes;                    // In 32-byte sectors.
  double double_instructions = 1;  // Those that most GPUs run at 1/64 of the rate.
};

template <class... Parts>
std::string text(const Parts&... parts) {
  return (std::ostringstream() << ... << parts).str();
}

inline void between_marks(const std::function<void()>& job) {
  da::synchronize();
  cudaProfilerStart();
  job();
  cudaProfilerStop();
  da::synchronize();
}

inline void trace(const std::string& name, std::int64_t elements, budget most,
                  const std::function<void()>& job) {
  between_marks(job);
  std::cout << name << '\t' << elements << '\t' << most.instructions << '\t' << most.bytes << '\t'
            << most.double_instructions << '\n';
}

/// Uniform values from 0 to 1, which are the same in every run.
inline da::device_array<float> uniform_values(std::int64_t count) {
  std::vector<float> values(static_cast<std::size_t>(count));
  std::uint32_t state = 1;
  for (float& value : values) {
    state = (state * 1664525U) + 1013904223U;
    value = static_cast<float>(state >> 8U) * 0x1p-24F;
  }
  return da::to_device(values);
}
