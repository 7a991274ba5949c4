// Uninitialised memory for one thread's tiles.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace devarray::detail::backend {

inline constexpr int64_t cache_line = 64;

/// The elements of a tile: few enough for the tiles of a few operands to stay in the cache.
inline constexpr int64_t tile_length = 1024;

/// One block, allocated at first use.
class tile_buffer {
 public:
  [[gnu::noinline]] std::byte* get(int64_t bytes) {
    if (bytes > capacity_) {
      memory_.reset(
          static_cast<std::byte*>(::operator new(static_cast<std::size_t>(bytes), alignment)));
      capacity_ = bytes;
    }
    return memory_.get();
  }

 private:
  static constexpr std::align_val_t alignment{cache_line};
  struct release {
    void operator()(std::byte* memory) const { ::operator delete(memory, alignment); }
  };

  std::unique_ptr<std::byte, release> memory_;
  int64_t capacity_ = 0;
};

/// Many blocks, the first few on the stack: allocating them takes longer than a small loop.
class tile_arena {
 public:
  struct block {
    std::byte* bytes = nullptr;
    int64_t capacity = 0;
  };

  tile_arena() {}  // NOLINT(*-use-equals-default, *-member-init): it must not clear its memory.

  /// Makes `owned` hold at least `bytes`. If it has to grow, it loses what it held.
  std::byte* get(block& owned, int64_t bytes) {
    if (bytes > owned.capacity) grow(owned, std::max(bytes, 2 * owned.capacity));
    return owned.bytes;
  }

 private:
  [[gnu::noinline]] void grow(block& owned, int64_t bytes) {
    // The spare lines keep tiles from lying whole pages apart, where loads wait for stores.
    const int64_t taken = (ceil_div(bytes, cache_line) + 3) * cache_line;
    if (used_ + taken > int64_t{sizeof inside_}) {
      owned = {outside_.emplace_back().get(bytes), bytes};
    } else {
      owned = {inside_ + used_, bytes};
      used_ += taken;
    }
  }

  int64_t used_ = 0;
  std::vector<tile_buffer> outside_;
  alignas(cache_line) std::byte inside_[28 << 10];
};

}  // namespace devarray::detail::backend
