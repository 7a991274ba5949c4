// Teams on the host: each is one thread, with its tile in the cache.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/team_memory.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/host.hpp>
#include <devarray/plan/team_work.hpp>

namespace devarray::detail::backend {

class team {
 public:
  static constexpr int size = 1;
  /// The memory that a team should keep to, if it can.
  static constexpr int64_t memory_limit = int64_t{512} << 10;
  /// The neighbouring sums that a thread keeps in registers: up to eight vectors.
  template <class T>
  static constexpr int sums = (std::is_arithmetic_v<T> ? 256 : 128) / sizeof(T);

  explicit team(std::byte* memory) : memory_(memory) {}

  template <class T>
  T* memory() const {
    return reinterpret_cast<T*>(memory_);
  }

  static void sync() {}
  /// The same, and whether any thread gave true.
  static bool sync_any(bool is_true) { return is_true; }

  /// Asks for `count` values that will be needed soon, `distance` past `values`. They need not
  /// exist.
  template <class T>
  static void prefetch(const T* values, int64_t distance, int count) {
    prefetch_past(values, count, distance * int64_t{sizeof(T)});
  }

  /// The calls must be independent.
  template <class Function>
  static void visit(int count, const Function& function) {
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) function(i);
  }

  /// Neighbouring columns should be neighbours in the arrays.
  template <class Function>
  static void visit(int rows, int columns, const Function& function) {
    if (columns < 4) {
      for (int j = 0; j < columns; ++j) visit(rows, [&](int i) { function(i, j); });
    } else {
      for (int i = 0; i < rows; ++i) visit(columns, [&](int j) { function(i, j); });
    }
  }

  /// Calls `move(element, tile[(t * pitch) + (line * columns) + column])` for the element of each
  /// line at `first[offsets[line] + (t * step) + column]`. There are at most `Depth` times.
  template <int Depth, class Element, class T, class Move>
  static void move_lines(Element* first, const int64_t* offsets, int64_t step, int lines, int times,
                         int columns, T* tile, int pitch, const Move& move) {
    for (int line = 0; line < lines; ++line, tile += columns) {
      Element* const own = first + offsets[line];
      if (columns > 3) {
        for (int t = 0; t < times; ++t) {
          prefetch(own, (t + 16) * step, columns);
          visit(columns, [&](int j) { move(own[(t * step) + j], tile[(t * pitch) + j]); });
        }
        continue;
      }
      prefetch(own, step > 0 ? Depth * step : ((2 * Depth) - 1) * step, Depth * columns);
      for (int j = 0; j < columns; ++j) {
#pragma GCC unroll 4
        for (int t = 0; t < times; ++t) move(own[(t * step) + j], tile[(t * pitch) + j]);
      }
    }
  }

  /// For calls that are loops themselves.
  template <class Function>
  static void share(int count, const Function& function) {
    for (int i = 0; i < count; ++i) function(i);
  }

 private:
  std::byte* memory_;
};

#if defined(__x86_64__) && defined(__OPTIMIZE__)

// FMA serves only `std::fma`: with g++, every other operation rounds as on older processors. The
// kernels' inner loops are the ones to vectorise, so g++ must not reorder loops.
template <class Kernel>
#ifdef __clang__
[[gnu::flatten, gnu::target("avx2,fma")]]
#else
[[gnu::flatten, gnu::target("avx2,fma"),
  gnu::optimize("O3", "fp-contract=off", "no-loop-interchange", "no-loop-unroll-and-jam")]]
#endif
void run_teams_with_avx2(const Kernel kernel, team own, unsigned first, unsigned last) {
  for (unsigned index = first; index < last; ++index) kernel(own, index);
}

#endif

template <class Kernel>
void run_team_range(const Kernel& kernel, team own, unsigned first, unsigned last) {
#if defined(__x86_64__) && defined(__OPTIMIZE__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return run_teams_with_avx2(kernel, own, first, last);
#endif
  for (unsigned index = first; index < last; ++index) kernel(own, index);
}

template <class Kernel>
void run_teams(const team_work& work, const Kernel& kernel) {
  if (work.checked_count() == 0) return;
  submit([=] {
    parallel_ranges_with_memory(work.count, work.cost, work.bytes,
                                [&](int64_t first, int64_t last, std::byte* memory) {
                                  run_team_range(kernel, team(memory), static_cast<unsigned>(first),
                                                 static_cast<unsigned>(last));
                                });
    count_launch();
  });
}

}  // namespace devarray::detail::backend
