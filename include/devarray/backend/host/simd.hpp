// Compiling an inner loop so that it vectorises, rounds each operation, and suits the processor.
#pragma once

#include <devarray/core/config.hpp>

#include <cstddef>
#include <cstdint>

// clang contracts only within one expression, which never spans two of our operations.
#ifdef __clang__
#define DEVARRAY_FLATTENED gnu::flatten
#define DEVARRAY_INNER_LOOP gnu::flatten, gnu::noinline
#define DEVARRAY_INDEPENDENT_ITERATIONS _Pragma("clang loop interleave_count(2)")
#define DEVARRAY_UNROLLED_LOOP DEVARRAY_INNER_LOOP
#define DEVARRAY_KEEP_OWN_FLAGS
#else
#define DEVARRAY_FLATTENED gnu::flatten, gnu::noclone, gnu::optimize("fp-contract=off")
#define DEVARRAY_LOOP_FLAGS                                                           \
  "fp-contract=off", "tree-vectorize", "no-trapping-math", "vect-cost-model=dynamic", \
      "no-tree-loop-distribute-patterns", "align-loops=32"
#define DEVARRAY_INNER_LOOP \
  gnu::flatten, gnu::noinline, gnu::noclone, gnu::optimize(DEVARRAY_LOOP_FLAGS)
#define DEVARRAY_UNROLLED_LOOP \
  gnu::flatten, gnu::noinline, gnu::noclone, gnu::optimize(DEVARRAY_LOOP_FLAGS, "unroll-loops")
#define DEVARRAY_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
// A function with no floating-point value of its own takes on the flags of what g++ inlines into
// it. It would lose "no-trapping-math", without which `x > 0 ? a * b : c` stays scalar.
#define DEVARRAY_KEEP_OWN_FLAGS \
  float own_value;              \
  asm volatile("" : "=X"(own_value))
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

/// Between functions whose flags differ, g++ inlines only one level of calls, and no clone.
template <class Loop, class... Args>
[[DEVARRAY_FLATTENED]] inline void run_flattened(Args... args) {
  Loop::run(args...);
}

template <class Loop, class... Args>
[[DEVARRAY_INNER_LOOP]] void run_as_built(Args... args) {
  DEVARRAY_KEEP_OWN_FLAGS;
  run_flattened<Loop>(args...);
}

#if defined(__x86_64__) && !defined(__AVX2__) && defined(__OPTIMIZE__)

// Without FMA, so that users' functions round alike on every processor.
template <class Loop, class... Args>
[[DEVARRAY_INNER_LOOP, gnu::target("avx2")]] void run_with_avx2(Args... args) {
  DEVARRAY_KEEP_OWN_FLAGS;
  run_flattened<Loop>(args...);
}

/// Calls `Loop::run(args...)`, compiled for the widest vectors that pay on this processor.
template <class Loop, class... Args>
void run_vectorised(Args... args) {
  if (__builtin_cpu_supports("avx2")) return run_with_avx2<Loop>(args...);
  run_as_built<Loop>(args...);
}

template <class Loop, class... Args>
[[DEVARRAY_UNROLLED_LOOP, gnu::target("avx2")]] void run_unrolled_with_avx2(Args... args) {
  DEVARRAY_KEEP_OWN_FLAGS;
  run_flattened<Loop>(args...);
}

/// `run_vectorised` for users' code, which may have loops of its own. Unless g++ unrolls those, its
/// AVX code copies registers in each round, which lengthens the chain of operations.
template <class Loop, class... Args>
void run_users_code(Args... args) {
  if (__builtin_cpu_supports("avx2")) return run_unrolled_with_avx2<Loop>(args...);
  run_as_built<Loop>(args...);
}

#else

template <class Loop, class... Args>
void run_users_code(Args... args) {
  run_as_built<Loop>(args...);
}

template <class Loop, class... Args>
void run_vectorised(Args... args) {
  run_as_built<Loop>(args...);
}

#endif

#if defined(__x86_64__) && defined(__OPTIMIZE__)

#ifdef __clang__
#define DEVARRAY_WIDEST gnu::target("avx512dq,avx512bw,avx512vl"), clang::min_vector_width(512)
#else
#define DEVARRAY_WIDEST gnu::target("avx512dq,avx512bw,avx512vl,prefer-vector-width=512")
#endif

template <class Loop, class... Args>
[[DEVARRAY_INNER_LOOP, DEVARRAY_WIDEST]] void run_with_avx512(Args... args) {
  DEVARRAY_KEEP_OWN_FLAGS;
  run_flattened<Loop>(args...);
}

#undef DEVARRAY_WIDEST

/// Runs a loop that pays only with AVX-512, or else returns false.
template <class Loop, class... Args>
bool run_only_widest(Args... args) {
  if (!__builtin_cpu_supports("avx512dq")) return false;
  run_with_avx512<Loop>(args...);
  return true;
}

#else

template <class Loop, class... Args>
bool run_only_widest(Args... /*args*/) {
  return false;
}

#endif

/// `run_vectorised` with AVX-512 too, which costs compile time. It brings FMA, so it is not for
/// users' code or for complex products.
template <class Loop, class... Args>
void run_widest(Args... args) {
  if (!run_only_widest<Loop>(args...)) run_vectorised<Loop>(args...);
}

}  // namespace devarray::detail::backend
