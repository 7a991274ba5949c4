// Gathers and scatters on CUDA. Before a scatter, equal indices settle which of them is the last.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/backend/cuda/for_each.hpp>
#include <devarray/backend/cuda/pick_rows.hpp>
#include <devarray/plan/picks.hpp>
#include <devarray/runtime/pool.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <bit>

namespace devarray::detail::backend {

/// A hash table from an index to the last pick that has it, so that its size follows the number
/// of picks and not the array. A slot holds that pick plus one, or 0 while it is free.
struct last_picks {
  using slot = unsigned long long;

  slot* slots;
  index_list indices;
  int bits;
  bool is_direct;  // Whether every index has a slot of its own.

  __device__ slot home(int64_t index) const {
    constexpr slot golden_ratio = 0x9e3779b97f4a7c15;
    return is_direct ? static_cast<slot>(index)
                     : (static_cast<slot>(index) * golden_ratio) >> (64 - bits);
  }
  __device__ slot after(slot at) const { return (at + 1) & ((slot{1} << bits) - 1); }

  __device__ void enter(int64_t pick) const {
    const int64_t index = indices[pick];
    const auto entry = static_cast<slot>(pick) + 1;
    slot at = home(index);
    for (; !is_direct; at = after(at)) {
      const slot held = atomicCAS(slots + at, slot{0}, entry);
      if (held == 0) return;
      if (indices[held - 1] == index) break;
    }
    atomicMax(slots + at, entry);
  }

  __device__ bool has(int64_t pick) const {
    const int64_t index = indices[pick];
    slot at = home(index);
    while (!is_direct && indices[slots[at] - 1] != index) at = after(at);
    return slots[at] == static_cast<slot>(pick) + 1;
  }
};

struct enter_pick {
  __device__ void operator()(int64_t pick, const last_picks& table) const { table.enter(pick); }
};

template <class Element>
struct read_pick {
  const Element* array;
  Element* values;

  static constexpr bool may_skip = false;
  __device__ bool skips(int64_t /*pick*/) const { return false; }
  __device__ Element load(pick_offsets at) const {
    return load_whole<Element>(array + at.in_array);
  }
  __device__ void store(pick_offsets at, const Element& value) const {
    store_whole(values + at.in_values, value);
  }
};

template <class Element>
struct write_pick {
  Element* array;
  const Element* values;
  last_picks last;

  static constexpr bool may_skip = true;
  __device__ bool skips(int64_t pick) const { return last.slots != nullptr && !last.has(pick); }
  __device__ Element load(pick_offsets at) const {
    return load_whole<Element>(values + at.in_values);
  }
  __device__ void store(pick_offsets at, const Element& value) const {
    store_whole(array + at.in_array, value);
  }
};

template <class Op, class T>
struct combine_pick {
  T* array;
  const T* values;

  static constexpr bool may_skip = false;
  __device__ bool skips(int64_t /*pick*/) const { return false; }
  __device__ T load(pick_offsets at) const { return load_whole<T>(values + at.in_values); }
  __device__ void store(pick_offsets at, const T& value) const {
    if constexpr (!std::same_as<Op, ops::add>) {
      update_on_device(array + at.in_array, [value](T old) { return combined<Op>(old, value); });
    } else if constexpr (complex_number<T>) {
      auto* const parts = reinterpret_cast<real_t<T>*>(array + at.in_array);
      backend::atomic_add(parts, value.real());
      backend::atomic_add(parts + 1, value.imag());
    } else {
      backend::atomic_add(array + at.in_array, value);
    }
  }
};

template <class Element>
void gather_picks(const pick_walk& walk, const Element* array, Element* values) {
  using packed = words_for_pack<Element>;
  if (pick_walk in_packs = walk; count_in_packs(in_packs, array, values, sizeof(Element))) {
    return walk_picks(in_packs, read_pick<packed>{reinterpret_cast<const packed*>(array),
                                                  reinterpret_cast<packed*>(values)});
  }
  walk_picks(walk, read_pick<Element>{array, values});
}

template <class Element>
void scatter_picks(const pick_walk& walk, Element* array, const Element* values, repeats known) {
  // Depends on the element, so that only programs that scatter compile the table's kernel.
  using table = dependent_t<last_picks, Element>;
  const bool is_contested =
      known == repeats::any_values && walk.count > 1 && walk.value_strides[1] != 0;
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(walk.count - 1))) + 1;
  const int64_t slots = is_contested ? std::min(int64_t{1} << bits, walk.picked.size) : 0;
  const int64_t bytes = slots * int64_t{sizeof(last_picks::slot)};
  const scratch memory(bytes);
  const table last{reinterpret_cast<last_picks::slot*>(memory.data()), walk.indices, bits,
                   slots == walk.picked.size};
  if (is_contested) {
    zero_bytes(last.slots, static_cast<std::size_t>(bytes), current_native());
    for_each<int64_t>({walk.count}, enter_pick{}, last);
    count_launch();
  }
  using packed = words_for_pack<Element>;
  if (pick_walk in_packs = walk; count_in_packs(in_packs, array, values, sizeof(Element))) {
    return walk_picks(in_packs, write_pick<packed>{reinterpret_cast<packed*>(array),
                                                   reinterpret_cast<const packed*>(values), last});
  }
  walk_picks(walk, write_pick<Element>{array, values, last});
}

template <class Op, class T>
void combine_picks(const pick_walk& walk, T* array, const T* values) {
  walk_picks(walk, combine_pick<Op, T>{array, values});
}

}  // namespace devarray::detail::backend
