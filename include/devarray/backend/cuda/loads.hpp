// Loading a formula's operands into registers, one element or one 16-byte pack at a time.
#pragma once

#include <devarray/backend/cuda/indexing.hpp>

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

template <class T, std::size_t Operands>
__device__ T* element_at(const origins<Operands>& from, std::size_t operand, int offset) {
  return reinterpret_cast<T*>(from.address[operand]) + offset;
}

/// The step within a pack. The division is exact, and a shift is cheaper than a signed one.
template <int Width>
__device__ int lane_stride(int pack_stride) {
  return pack_stride >> std::countr_zero(unsigned{Width});
}

/// `Width` consecutive elements of every input of a formula. Input k is operand k + 1 of the nest.
template <int Width, class Types, class Indices = std::make_index_sequence<Types::size>>
struct loaded;

template <int Width, class... Ts, std::size_t... Index>
struct loaded<Width, type_list<Ts...>, std::index_sequence<Index...>> {
  static constexpr std::size_t operands = sizeof...(Ts) + 1;

  slots<pack<operand_value_t<Ts>, Width>...> packs;
  bool is_present[operands];

  /// One of the `Width` elements, as a formula reads it.
  struct lane {
    const loaded& values;
    int index;

    template <std::size_t Input>
    __device__ auto get() const {
      return slot_at<Input>(values.packs).at[index];
    }

    template <std::size_t Input>
    __device__ bool has() const {
      return values.is_present[Input];
    }
  };

  template <class Formula>
  __device__ typename Formula::value_type evaluate(const Formula& formula, int index = 0) const {
    return formula.template evaluate<0>(lane{*this, index});
  }

  /// `pack_strides` lead from one pack to the next. Lanes from `valid` on repeat the last valid
  /// one.
  __device__ void load([[maybe_unused]] const origins<operands>& from,
                       [[maybe_unused]] const offsets<operands>& at,
                       [[maybe_unused]] const offsets<operands>& pack_strides,
                       [[maybe_unused]] int valid = Width) {
    (load_input<Index, Ts>(from, at.of[Index + 1], pack_strides.of[Index + 1], valid), ...);
  }

  template <std::size_t Input, class T>
  __device__ void load_input(const origins<operands>& from, int offset,
                             [[maybe_unused]] int pack_stride = 0,
                             [[maybe_unused]] int valid = Width) {
    auto& into = slot_at<Input>(packs);
    if constexpr (std::is_same_v<T, position>) {
      const int stride = lane_stride<Width>(pack_stride);
#pragma unroll
      for (int i = 0; i < Width; ++i) {
        into.at[i] = from.position[Input + 1] + (offset + (::min(i, valid - 1) * stride));
      }
    } else if constexpr (may_be_absent<T>) {
      is_present[Input] = from.address[Input + 1] != nullptr;
      if (is_present[Input])
        load_input<Input, operand_value_t<T>>(from, offset, pack_stride, valid);
    } else {
      const T* const first = element_at<T>(from, Input + 1, offset);
      if (Width == 1 || pack_stride == 0) {
        const T value = load_whole<T>(first);
#pragma unroll
        for (int i = 0; i < Width; ++i) into.at[i] = value;
      } else if (valid == Width) {
        into = load_whole<pack<T, Width>>(first);
      } else {
#pragma unroll
        for (int i = 0; i < Width; ++i) into.at[i] = load_whole<T>(first + ::min(i, valid - 1));
      }
    }
  }
};

/// How many lanes of pack `index` hold elements, when the last pack has `tail` of them.
template <int Width>
__device__ int valid_lanes(unsigned index, unsigned count, int tail) {
  return Width > 1 && index + 1 == count ? tail : Width;
}

inline int tail_lanes(const loop_nest& nest, int width) {
  return static_cast<int>((nest.shape.back() + width - 1) % width) + 1;
}

}  // namespace devarray::detail::backend
