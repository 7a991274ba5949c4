// Gathers and scatters on CUDA. Before a scatter, equal indices settle which of them is the last.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/backend/cuda/for_each.hpp>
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

template <class Move>
struct move_pick {
  pick_walk walk;
  Move move;

  __device__ void operator()(int64_t outer, int64_t pick, int64_t inner) const {
    move(pick,
         walk.outer.offset(outer) + walk.picked.offset(walk.indices[pick]) +
             walk.inner.offset(inner),
         (outer * walk.value_strides[0]) + (pick * walk.value_strides[1]) +
             (inner * walk.value_strides[2]));
  }
};

template <class Element>
struct read_pick {
  const Element* array;
  Element* values;

  __device__ void operator()(int64_t /*pick*/, int64_t in_array, int64_t in_values) const {
    values[in_values] = array[in_array];
  }
};

template <class Element>
struct write_pick {
  Element* array;
  const Element* values;
  last_picks last;

  __device__ void operator()(int64_t pick, int64_t in_array, int64_t in_values) const {
    if (last.slots == nullptr || last.has(pick)) array[in_array] = values[in_values];
  }
};

template <class Op, class T>
struct combine_pick {
  T* array;
  const T* values;

  __device__ void operator()(int64_t /*pick*/, int64_t in_array, int64_t in_values) const {
    const T value = values[in_values];
    if constexpr (!std::same_as<Op, ops::add>) {
      update_on_device(array + in_array, [value](T old) { return combined<Op>(old, value); });
    } else if constexpr (complex_number<T>) {
      auto* const parts = reinterpret_cast<real_t<T>*>(array + in_array);
      backend::atomic_add(parts, value.real());
      backend::atomic_add(parts + 1, value.imag());
    } else {
      backend::atomic_add(array + in_array, value);
    }
  }
};

template <class Move>
void walk_picks(const pick_walk& walk, const Move& move) {
  for_each<int64_t, int64_t, int64_t>({walk.outer.size, walk.count, walk.inner.size},
                                      move_pick<Move>{walk, move});
  count_launch();
}

template <class Element>
void gather_picks(const pick_walk& walk, const Element* array, Element* values) {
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
  walk_picks(walk, write_pick<Element>{array, values, last});
}

template <class Op, class T>
void combine_picks(const pick_walk& walk, T* array, const T* values) {
  walk_picks(walk, combine_pick<Op, T>{array, values});
}

}  // namespace devarray::detail::backend
