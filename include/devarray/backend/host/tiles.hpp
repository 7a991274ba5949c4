// Tiles on the host: each belongs to one thread, and stays in its core's cache.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/team_memory.hpp>
#include <devarray/device/counters.hpp>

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
  parallel_ranges_with_memory(count, parallel_threshold, bytes,
                              [&](int64_t first, int64_t last, std::byte* memory) {
                                for (int64_t index = first; index < last; ++index)
                                  work(tile_team{}, index, memory);
                              });
}

}  // namespace devarray::detail::backend
