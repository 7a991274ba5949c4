// Compiling an inner loop so that it vectorises, rounds each operation, and suits the processor.
#pragma once

#include <devarray/core/config.hpp>

#include <cstddef>
#include <cstdint>

// clang contracts only within one expression, which never spans two of our operations.
#ifdef __clang__
#define DEVARRAY_INNER_LOOP gnu::flatten, gnu::noinline
#define DEVARRAY_INDEPENDENT_ITERATIONS _Pragma("clang loop interleave_count(2)")
#else
#define DEVARRAY_INNER_LOOP                                                  \
  gnu::flatten, gnu::noinline,                                               \
      gnu::optimize("fp-contract=off", "tree-vectorize", "no-trapping-math", \
                    "vect-cost-model=dynamic")
#define DEVARRAY_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

namespace devarray::detail::backend {

/// Asks for the memory `distance` bytes past `count` values. The processor's own look-ahead stops
/// at each page, and falls short in a loop of many instructions. The address need not be valid.
template <class Value>
void prefetch_past(const Value* values, std::int64_t count, std::int64_t distance) {
  const auto first =
      reinterpret_cast<std::uintptr_t>(values) + static_cast<std::uintptr_t>(distance);
  for (std::size_t byte = 0; byte < sizeof(Value) * static_cast<std::size_t>(count); byte += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(first + byte));  // NOLINT(performance-no-int-to-ptr)
  }
}

inline constexpr std::int64_t prefetch_distance = 2048;

template <class Loop, class... Args>
[[DEVARRAY_INNER_LOOP]] void run_as_built(Args... args) {
  Loop::run(args...);
}

#if defined(__x86_64__) && !defined(__AVX2__) && defined(__OPTIMIZE__)

// Without FMA, so that users' functions round alike on every processor.
template <class Loop, class... Args>
[[DEVARRAY_INNER_LOOP, gnu::target("avx2")]] void run_with_avx2(Args... args) {
  Loop::run(args...);
}

/// Calls `Loop::run(args...)`, compiled for the widest vectors that pay on this processor.
template <class Loop, class... Args>
void run_vectorised(Args... args) {
  if (__builtin_cpu_supports("avx2")) return run_with_avx2<Loop>(args...);
  run_as_built<Loop>(args...);
}

#else

template <class Loop, class... Args>
void run_vectorised(Args... args) {
  run_as_built<Loop>(args...);
}

#endif

}  // namespace devarray::detail::backend
