// Jobs whose result is a plain buffer on the GPU.
#pragma once

#include "../../suite/bridge.hpp"

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

using std::int64_t;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
std::shared_ptr<T> allocated(int64_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, static_cast<std::size_t>(count) * sizeof(T)));
  return {memory, cudaFree};
}

template <class T>
std::shared_ptr<T> uploaded(const plain_array& given) {
  auto memory = allocated<T>(given.size());
  check(cudaMemcpy(memory.get(), given.bytes.data(), given.bytes.size(), cudaMemcpyHostToDevice));
  return memory;
}

/// The job `function(result)`, where the result is `count` values on the device.
template <class T, class Function>
job fills(int64_t count, const Function& function) {
  const auto result = allocated<T>(count);
  return {[=] { function(result.get()); },
          [=] {
            function(result.get());
            std::vector<plain_array> kept;
            auto& bytes = kept.emplace_back(type_code<T>(), std::vector{count}).bytes;
            check(cudaMemcpy(bytes.data(), result.get(), bytes.size(), cudaMemcpyDeviceToHost));
            return kept;
          },
          [] { check(cudaDeviceSynchronize()); }};
}
