// Loading a formula's operands into registers, one element or one 16-byte pack at a time.
#pragma once

#include <devarray/backend/cuda/indexing.hpp>
#include <devarray/plan/reuse.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// The bytes of memory that an operand of this type takes.
template <class T>
inline constexpr int stored_size =
    std::is_same_v<T, position> ? 0 : int{sizeof(operand_value_t<T>)};

/// How many elements go in a pack, so that the widest of these types fills one vector access.
template <class... Ts>
inline constexpr int pack_width =
    ((stored_size<Ts> == 0 || std::has_single_bit(unsigned{stored_size<Ts>})) && ...)
        ? std::max(vector_bytes / std::max({1, stored_size<Ts>...}), 1)
        : 1;

template <class T, int Width>
struct alignas(Width == 1 ? alignof(T) : sizeof(T) * Width) pack {
  T at[Width];
};

/// The built-in type that moves so many bytes in one instruction. Left to itself, the compiler
/// moves a pack of structs or of small integers piece by piece.
template <std::size_t Bytes>
using word_t = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<
        Bytes == 8, uint2,
        std::conditional_t<Bytes == 4, unsigned,
                           std::conditional_t<Bytes == 2, unsigned short, unsigned char>>>>;

template <class T>
inline constexpr bool is_one_word = sizeof(T) == alignof(T) && sizeof(T) <= vector_bytes;

template <class T>
__device__ T load_whole(const void* from) {
  if constexpr (is_one_word<T> && !std::is_arithmetic_v<T>) {
    const word_t<sizeof(T)> word = *static_cast<const word_t<sizeof(T)>*>(from);
    T value;
    memcpy(static_cast<void*>(&value), &word, sizeof(T));
    return value;
  } else {
    return *static_cast<const T*>(from);
  }
}

template <class T>
__device__ void store_whole(void* to, const T& value) {
  if constexpr (is_one_word<T> && !std::is_arithmetic_v<T>) {
    word_t<sizeof(T)> word;
    memcpy(&word, &value, sizeof(T));
    *static_cast<word_t<sizeof(T)>*>(to) = word;
  } else {
    *static_cast<T*>(to) = value;
  }
}

/// With 1024 threads on a multiprocessor, this keeps the 32 KiB of loads in flight that an H100
/// needs to reach its bandwidth.
inline constexpr int bytes_in_flight = 32;

/// The blocks that must fit a multiprocessor. For a small formula they are half of what it can
/// hold, which leaves a thread 64 registers. A large one would spill.
template <class Formula, class Total>
inline constexpr int fewest_resident_blocks =
    !formula_traits<Formula>::is_costly && operand_count<Formula> <= 3 && sizeof(Total) <= 24 &&
            sizeof(typename Formula::value_type) <= vector_bytes
        ? 4
        : 1;

/// How many elements a thread must load at once to keep that many bytes in flight.
template <class... Inputs>
constexpr int items_in_flight(type_list<Inputs...> /*inputs*/, int most) {
  constexpr int bytes = (0 + ... + (may_be_absent<Inputs> ? 0 : stored_size<Inputs>));
  int items = 1;
  while (items < most && items * bytes < bytes_in_flight) items *= 2;
  return items;
}

/// The shared memory whose size the launch gave.
template <class T>
__device__ T* block_memory() {
  extern __shared__ __align__(vector_bytes) std::byte devarray_block_memory[];
  return reinterpret_cast<T*>(devarray_block_memory);
}

/// Gives back `value`, of which the compiler then knows nothing. So it neither derives the value
/// again at each use, nor keeps all that follows from it in registers across an outer loop.
template <class T>
__device__ T opaque(T value) {
  if constexpr (sizeof(T) == 4) {
    asm volatile("" : "+r"(value));
  } else {
    asm volatile("" : "+l"(value));
  }
  return value;
}

template <class T>
__device__ T* bytes_after(T* address, int64_t bytes) {
  using byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  return reinterpret_cast<T*>(reinterpret_cast<byte*>(address) + bytes);
}

__device__ inline unsigned lane_in_warp() { return threadIdx.x % warp_threads; }
__device__ inline unsigned warp_in_block() { return threadIdx.x / warp_threads; }

template <class T>
__device__ T* element_at(const flat_operand& operand, int offset) {
  return reinterpret_cast<T*>(operand.address) + offset;
}

/// Each operand's offset at `Count` flat indices, which are `step` apart.
template <int Count, std::size_t Operands>
struct offsets {
  int of[Count][Operands];

  // Unsigned arithmetic wraps, and the sums are in range where their terms are not.
  __device__ __forceinline__ offsets(const flat_axes& axes, const flat_operand* operands,
                                     unsigned first, unsigned step = 0) {
    unsigned sums[Count][Operands];
#pragma unroll
    for (std::size_t k = 0; k < Operands; ++k) {
      sums[0][k] = first * operands[k].steps[0];
#pragma unroll
      for (int item = 1; item < Count; ++item) {
        sums[item][k] = sums[item - 1][k] + (step * operands[k].steps[0]);
      }
    }
#pragma unroll 1
    for (int axis = 1; axis < axes.rank; ++axis) {
#pragma unroll
      for (int item = 0; item < Count; ++item) {
        const unsigned steps = axes.spans[axis].quotient(first + (item * step));
#pragma unroll
        for (std::size_t k = 0; k < Operands; ++k) sums[item][k] += steps * operands[k].steps[axis];
      }
    }
    memcpy(of, sums, sizeof(of));
  }
};

/// `Count` elements of every input of a formula. Input k is operand k + 1 of the nest.
template <int Count, class Types, class Indices = std::make_index_sequence<Types::size>>
struct loaded;

template <int Count, class... Ts, std::size_t... Index>
struct loaded<Count, type_list<Ts...>, std::index_sequence<Index...>> {
  template <class T>
  struct row {
    T at[Count];
  };

  slots<row<operand_value_t<Ts>>...> rows;
  const flat_operand* operands;

  __device__ explicit loaded(const flat_operand* from) : operands(from) {}

  /// For use in a loop that may leave items out. Unset, each would take a register all the way
  /// round.
  __device__ void clear() { rows = {}; }

  /// One of the `Count` elements, as a formula reads it.
  struct element {
    const loaded& values;
    int item;

    template <std::size_t Input>
    __device__ auto get() const {
      return slot_at<Input>(values.rows).at[item];
    }

    template <std::size_t Input>
    __device__ bool has() const {
      return values.operands[Input + 1].address != nullptr;
    }
  };

  template <class Formula>
  __device__ typename Formula::value_type evaluate(const Formula& formula, int item) const {
    return formula.template evaluate<0>(element{*this, item});
  }

  /// Fills `Width` items from `item` on. In a pack, an operand has a step of 1 or of 0.
  template <int Width = 1, class Offset>
  __device__ void load([[maybe_unused]] int item, [[maybe_unused]] const Offset* offsets) {
    (load_input<Index, Ts, Width>(item, offsets[Index + 1]), ...);
  }

  /// Fills the first `valid` items, which are each operand's `item_step` apart, and begin `skipped`
  /// such steps after `offsets`.
  template <class Offset>
  __device__ __forceinline__ void load_spaced([[maybe_unused]] const Offset* offsets, int valid,
                                              [[maybe_unused]] int64_t skipped = 0) {
    [[maybe_unused]] int64_t further[] = {0, (skipped * operands[Index + 1].item_step)...};
#pragma unroll
    for (int item = 0; item < Count; ++item) {
      if (item >= valid) break;
      (load_input<Index, Ts>(item, offsets[Index + 1], further[Index + 1]), ...);
      ((further[Index + 1] += operands[Index + 1].item_step), ...);
    }
  }

  /// `further` is in the units of `item_step`.
  template <std::size_t Input, class T, int Width = 1, class Offset>
  __device__ void load_input(int item, Offset offset, int64_t further = 0) {
    using value = operand_value_t<T>;
    const flat_operand& from = operands[Input + 1];
    value* const into = slot_at<Input>(rows).at + item;
    if constexpr (std::is_same_v<T, position>) {
#pragma unroll
      for (int i = 0; i < Width; ++i)
        into[i] = from.position + (offset + (i * from.steps[0])) + further;
    } else if (!may_be_absent<T> || from.address != nullptr) {
      const value* const first =
          bytes_after(reinterpret_cast<const value*>(from.address) + offset, further);
      pack<value, Width> found;
      if (Width == 1 || from.steps[0] == 0) {
        const auto one = load_whole<value>(first);
#pragma unroll
        for (value& each : found.at) each = one;
      } else {
        found = load_whole<pack<value, Width>>(first);
      }
#pragma unroll
      for (int i = 0; i < Width; ++i) into[i] = found.at[i];
    }
  }
};

}  // namespace devarray::detail::backend
