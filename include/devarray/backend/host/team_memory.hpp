// Sharing tiles among the cores, each of which has memory of its own for them.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/runtime/pool.hpp>

#include <memory>
#include <new>

namespace devarray::detail::backend {

/// `parallel_ranges`, with `bytes` of uninitialised memory for each call.
[[gnu::noinline]] inline void parallel_ranges_with_memory(
    int64_t count, int64_t task_cost, int64_t bytes,
    function_ref<void(int64_t first, int64_t last, std::byte* memory)> body) {
  parallel_ranges(count, task_cost, [&](int64_t first, int64_t last) {
    static constexpr std::align_val_t line{64};
    const auto release = [](void* memory) { ::operator delete(memory, line); };
    const std::unique_ptr<void, decltype(release)> memory(
        allocate_on_host(static_cast<std::size_t>(bytes), line, "for a tile"));
    body(first, last, static_cast<std::byte*>(memory.get()));
  });
}

}  // namespace devarray::detail::backend
