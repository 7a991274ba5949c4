// Tiles on the host: each belongs to one thread, and stays in its core's cache.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/runtime/pool.hpp>

#include <memory>
#include <new>

namespace devarray::detail::backend {

struct tile_team {
  static constexpr int size = 1;
  static constexpr int64_t fast_bytes = int64_t{256} << 10;  ///< The memory that a tile should use.
  static constexpr int row_cost = 64;  ///< Starting on a row costs as much as so many elements.

  template <class Body>
  void each(int count, const Body& body) const {
    run_as_built<plain_loop>(count, body);
  }

  template <class Body>
  void each_simd(int count, const Body& body) const {
    run_vectorised<simd_loop>(count, body);
  }

  template <class Row>
  void each_row(int rows, int columns, const Row& row) const {
    run_vectorised<row_loop>(rows, columns, row);
  }

 private:
  struct plain_loop {
    template <class Body>
    static void run(int count, Body body) {
      for (int i = 0; i < count; ++i) body(i);
    }
  };

  struct simd_loop {
    template <class Body>
    static void run(int count, Body body) {
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) body(i);
    }
  };

  struct row_loop {
    template <class Row>
    static void run(int rows, int columns, Row row) {
      for (int r = 0; r < rows; ++r) {
        row(r, [columns](const auto& body) { simd_loop::run(columns, body); });
      }
    }
  };
};

template <class Work>
void for_each_tile(int64_t count, int64_t bytes, const Work& work) {
  if (is_recording()) return defer([=] { for_each_tile(count, bytes, work); });
  count_launch();
  parallel_ranges(count, parallel_threshold, [&](int64_t first, int64_t last) {
    constexpr std::align_val_t cache_line{64};
    const std::unique_ptr<void, void (*)(void*)> memory(
        allocate_on_host(static_cast<std::size_t>(bytes), cache_line, "a tile"),
        [](void* held) { ::operator delete(held, cache_line); });
    for (int64_t index = first; index < last; ++index) {
      work(tile_team{}, index, static_cast<std::byte*>(memory.get()));
    }
  });
}

}  // namespace devarray::detail::backend
