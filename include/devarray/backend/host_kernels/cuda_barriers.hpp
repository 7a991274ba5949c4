// CUDA's barriers, warp votes and shuffles for the host back end.
#pragma once

#include <devarray/backend/host_kernels/block_scheduler.hpp>
#include <devarray/core/error.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <ios>
#include <string_view>
#include <type_traits>

namespace devarray::detail::backend {

template <class T>
[[gnu::always_inline]] inline warp_reply warp_exchange(std::string_view operation, unsigned mask,
                                                       T value) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= 8,
                "a warp exchanges numbers of up to 8 bytes: pass the members one by one");
  block_scheduler& scheduler = block_scheduler::current();
  if ((mask >> scheduler.lane() & 1U) == 0) {
    fail<launch_error>("the mask 0x", std::hex, mask, " of ", operation, " leaves out its caller");
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return scheduler.exchange({operation, mask, bits});
}

/// CUDA leaves the value of an absent lane undefined. All ones (NaN, or -1) makes it show.
template <class T>
T value_of_lane(const warp_reply& reply, unsigned lane) {
  const std::uint64_t bits = (reply.members >> lane & 1U) != 0 ? (*reply.values)[lane] : ~0ULL;
  T value{};
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

/// `source(lane, first, count)` picks a lane, given the caller's own and its group of `width`.
template <class T, class Source>
[[gnu::always_inline]] inline T shuffle(std::string_view operation, unsigned mask, T value,
                                        int width, Source source) {
  const auto count = static_cast<unsigned>(width);
  if (!std::has_single_bit(count) || count > warp_size) {
    fail<launch_error>("the width ", width, " of ", operation, " is not a power of 2 up to 32");
  }
  const warp_reply reply = warp_exchange(operation, mask, value);
  return value_of_lane<T>(reply, source(reply.lane, reply.lane & ~(count - 1), count));
}

template <class T, class Combine>
T warp_reduce(std::string_view operation, unsigned mask, T value, Combine combine) {
  static_assert(std::is_integral_v<T> && sizeof(T) == 4,
                "CUDA's __reduce functions take int or unsigned: use shuffles for other types");
  const warp_reply reply = warp_exchange(operation, mask, value);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (lane != reply.lane && (reply.members >> lane & 1U) != 0) {
      value = static_cast<T>(combine(int64_t{value}, int64_t{value_of_lane<T>(reply, lane)}));
    }
  }
  return value;
}

inline unsigned matching_lanes(const warp_reply& reply) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if ((*reply.values)[lane] == (*reply.values)[reply.lane]) lanes |= 1U << lane;
  }
  return lanes & reply.members;
}

}  // namespace devarray::detail::backend

[[gnu::always_inline]] inline int __syncthreads_count(int predicate, int line = __builtin_LINE()) {
  return devarray::detail::backend::block_scheduler::current().barrier(predicate != 0, line);
}
[[gnu::always_inline]] inline void __syncthreads(int line = __builtin_LINE()) {
  __syncthreads_count(0, line);
}
[[gnu::always_inline]] inline int __syncthreads_or(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(predicate, line) != 0 ? 1 : 0;
}
[[gnu::always_inline]] inline int __syncthreads_and(int predicate, int line = __builtin_LINE()) {
  return __syncthreads_count(predicate == 0 ? 1 : 0, line) == 0 ? 1 : 0;
}

[[gnu::always_inline]] inline void __syncwarp(unsigned mask = 0xffffffff) {
  devarray::detail::backend::warp_exchange("__syncwarp", mask, 0);
}
inline unsigned __activemask(unsigned line = __builtin_LINE()) {
  auto& scheduler = devarray::detail::backend::block_scheduler::current();
  return scheduler.exchange({"__activemask", 0, line}).members;
}

[[gnu::always_inline]] inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return devarray::detail::backend::warp_exchange("__ballot_sync", mask, predicate).nonzero;
}
inline int __any_sync(unsigned mask, int predicate) {
  const auto reply = devarray::detail::backend::warp_exchange("__any_sync", mask, predicate);
  return reply.nonzero != 0 ? 1 : 0;
}
inline int __all_sync(unsigned mask, int predicate) {
  const auto reply = devarray::detail::backend::warp_exchange("__all_sync", mask, predicate);
  return reply.nonzero == reply.members ? 1 : 0;
}
inline int __uni_sync(unsigned mask, int predicate) {
  const auto reply = devarray::detail::backend::warp_exchange("__uni_sync", mask, predicate);
  return reply.nonzero == 0 || reply.nonzero == reply.members ? 1 : 0;
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  namespace backend = devarray::detail::backend;
  return backend::matching_lanes(backend::warp_exchange("__match_any_sync", mask, value));
}
template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  namespace backend = devarray::detail::backend;
  const auto reply = backend::warp_exchange("__match_all_sync", mask, value);
  *all_match = backend::matching_lanes(reply) == reply.members ? 1 : 0;
  return *all_match != 0 ? mask : 0;
}

template <class T>
[[gnu::always_inline]] inline T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  return devarray::detail::backend::shuffle(
      "__shfl_sync", mask, value, width, [source](unsigned, unsigned first, unsigned count) {
        return first + (static_cast<unsigned>(source) & (count - 1));
      });
}
template <class T>
[[gnu::always_inline]] inline T __shfl_up_sync(unsigned mask, T value, unsigned delta,
                                               int width = 32) {
  return devarray::detail::backend::shuffle(
      "__shfl_up_sync", mask, value, width,
      [step = delta % 32](unsigned lane, unsigned first, unsigned) {
        return lane >= first + step ? lane - step : lane;
      });
}
template <class T>
[[gnu::always_inline]] inline T __shfl_down_sync(unsigned mask, T value, unsigned delta,
                                                 int width = 32) {
  return devarray::detail::backend::shuffle(
      "__shfl_down_sync", mask, value, width,
      [step = delta % 32](unsigned lane, unsigned first, unsigned count) {
        return lane + step < first + count ? lane + step : lane;
      });
}
template <class T>
[[gnu::always_inline]] inline T __shfl_xor_sync(unsigned mask, T value, int lane_mask,
                                                int width = 32) {
  return devarray::detail::backend::shuffle("__shfl_xor_sync", mask, value, width,
                                            [flip = static_cast<unsigned>(lane_mask) % 32](
                                                unsigned lane, unsigned first, unsigned count) {
                                              return (lane ^ flip) < first + count ? lane ^ flip
                                                                                   : lane;
                                            });
}

#define DEVARRAY_WARP_REDUCE(name, combined)                                                \
  template <class T>                                                                        \
  T name(unsigned mask, T value) {                                                          \
    return devarray::detail::backend::warp_reduce(#name, mask, value,                       \
                                                  [](auto a, auto b) { return combined; }); \
  }
DEVARRAY_WARP_REDUCE(__reduce_add_sync, (a + b))
DEVARRAY_WARP_REDUCE(__reduce_min_sync, (a < b ? a : b))
DEVARRAY_WARP_REDUCE(__reduce_max_sync, (a > b ? a : b))
DEVARRAY_WARP_REDUCE(__reduce_and_sync, (a & b))
DEVARRAY_WARP_REDUCE(__reduce_or_sync, (a | b))
DEVARRAY_WARP_REDUCE(__reduce_xor_sync, (a ^ b))
#undef DEVARRAY_WARP_REDUCE
