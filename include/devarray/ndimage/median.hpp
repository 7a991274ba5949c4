// Medians: a fixed network of comparisons for small windows, and a sliding set for large ones.
#pragma once

#include <devarray/backend/sort.hpp>
#include <devarray/ndimage/keys.hpp>
#include <devarray/ndimage/taps.hpp>
#include <devarray/scalar/set_bits.hpp>

#include <algorithm>

namespace devarray::detail::image {

/// Lists all taps of a footprint, then those that leave it when it moves one step along an axis,
/// then those that have entered. The last two groups are equally long.
struct sliding_candidates {
  footprint_reader footprint;
  int size;  ///< Along that axis.
  int step;  ///< Between the indices of neighbours along it.

  DEVARRAY_FN bool operator()(int64_t i, tap<int>& found) const {
    const auto group = static_cast<int>(i / footprint.layout.count);
    const auto index = static_cast<int>(i % footprint.layout.count);
    if (!footprint.has(index)) return false;
    const int at = index / step % size;
    if (group == 1 && at > 0 && footprint.has(index - step)) return false;
    if (group == 2 && at < size - 1 && footprint.has(index + step)) return false;
    found = {footprint.layout.offset(index), group};
    return true;
  }
};

/// The median of up to `Size` keys, where `Size` is odd. Of more than half the keys, neither the
/// least nor the greatest can be the median, so both make way for the next key, again and again.
template <class Key, int Size>
struct median_network {
  static constexpr int buffers = 2;
  static constexpr int held = (Size / 2) + 2;

  tap_pointers<int> list;
  int count;

  struct inputs {
    const Key* from[Size];
    Key unused[Size];  ///< All ones past `count`. Those keys are the highest and lowest in turn.

    DEVARRAY_FN Key at(int k, int p) const {
      return static_cast<Key>(k % 2 == 0 ? from[k][p] | unused[k] : from[k][p] & ~unused[k]);
    }
  };

  DEVARRAY_FN static void order(Key& a, Key& b) {
    const Key low = b < a ? b : a;
    b = b < a ? a : b;
    a = low;
  }

  template <int Left>
  DEVARRAY_FN static Key narrow(Key (&keys)[held], const inputs& in, int p) {
    unrolled<Left / 2>([&](int i) { order(keys[i], keys[Left - 1 - i]); });
    unrolled<(Left - 1) / 2>([&](int i) { order(keys[0], keys[i + 1]); });
    unrolled<(Left - 1) / 2>([&](int i) { order(keys[Left - 2 - i], keys[Left - 1]); });
    if constexpr (Left == 3) {
      return keys[1];
    } else {
      keys[0] = in.at((2 * held) - Left, p);
      return narrow<Left - 1>(keys, in, p);
    }
  }

  DEVARRAY_FN const Key* operator()(team members, const tile<Key>& loaded) const {
    inputs in;
    unrolled<Size>([&](int k) {
      in.from[k] = loaded.values + (k < count ? list.taps[k].offset : 0);
      in.unused[k] = static_cast<Key>(k < count ? Key{0} : ~Key{0});
    });
    Key* const results = loaded.buffer(1);
    members.each_simd(loaded.span, [=](int p) {
      Key keys[held];
      unrolled<held>([&](int k) { keys[k] = in.at(k, p); });
      results[p] = narrow<held>(keys, in, p);
    });
    return results;
  }
};

/// A set of ranks, as bits. It remembers where it last found one, as the next is likely near.
class rank_set {
 public:
  DEVARRAY_FN rank_set(std::uint32_t* words, int count) : words_(words) {
    for (int i = 0; i < count; ++i) words[i] = 0;
  }

  /// Adds a rank with a `change` of 1, and removes it with −1.
  DEVARRAY_FN void flip(std::uint32_t rank, int change) {
    words_[rank / 32] ^= 1U << (rank % 32);
    below_ += rank / 32 < word_ ? change : 0;
  }

  /// The member that has `smaller` members below it.
  DEVARRAY_FN std::uint32_t find(int smaller) {
    while (below_ > smaller) below_ -= count_set_bits(words_[--word_]);
    while (below_ + count_set_bits(words_[word_]) <= smaller) {
      below_ += count_set_bits(words_[word_++]);
    }
    std::uint32_t bits = words_[word_];
    for (int i = below_; i < smaller; ++i) bits &= bits - 1;
    return (32 * word_) + static_cast<std::uint32_t>(lowest_set_bit(bits));
  }

 private:
  std::uint32_t* words_;
  std::uint32_t word_ = 0;
  int below_ = 0;  // The members in the words before `word_`.
};

/// Each element of a sorted tile has a rank of its own, so a window is a set of bits. Sliding it
/// costs only its two edges, whatever the element type.
template <class Key>
struct sliding_median {
  static constexpr int sliders = team::size < 64 ? team::size : 64;
  static constexpr int64_t element_bytes = (2 * sizeof(Key)) + sizeof(int) + ((sliders + 7) / 8);

  tap_pointers<int> list;
  int count;
  const int64_t* orders;  ///< The indices that sort each tile.
  tile_grid grid;
  int axis;  ///< Of the grid.

  DEVARRAY_FN int line_start(int line) const {
    int start = 0;
    for (int i = grid.rank - 1; i >= 0; --i) {
      if (i == axis) continue;
      start += line % grid.axes[i].core * grid.axes[i].pitch;
      line /= grid.axes[i].core;
    }
    return start;
  }

  /// Fills `length` outputs from the position `p` on.
  DEVARRAY_FN void slide(const tile<Key>& in, const std::uint32_t* ranks, rank_set window, int p,
                         int length) const {
    const int64_t* const order = orders + (in.index * in.elements);
    const int members = count;
    const int pitch = grid.axes[axis].pitch;
    const int edge = (list.summary->count - members) / 2;
    const tap<int>* const leaving = list.taps + members;
    const tap<int>* const entering = leaving + edge;
    for (int k = 0; k < members; ++k) window.flip(ranks[p + list.taps[k].offset], 1);
    while (true) {
      in.buffer(1)[p] = in.values[order[window.find(members / 2)]];
      if (--length == 0) return;
      for (int k = 0; k < edge; ++k) {
        window.flip(ranks[p + leaving[k].offset], -1);
        window.flip(ranks[p + pitch + entering[k].offset], 1);
      }
      p += pitch;
    }
  }

  DEVARRAY_FN const Key* operator()(team members, const tile<Key>& in) const {
    const int64_t* const order = orders + (in.index * in.elements);
    auto* const ranks = reinterpret_cast<std::uint32_t*>(in.buffer(2));
    members.each(in.elements, [=](int i) { ranks[order[i]] = static_cast<std::uint32_t>(i); });

    int64_t outputs = 1;
    for (int i = 0; i < grid.rank; ++i) outputs *= grid.axes[i].core;
    members.each_simd(sliders, [=, this](int slider) {
      const tile_axis& along = grid.axes[axis];
      const int words = in.room / 32;
      std::uint32_t* const bits = ranks + in.room + (int64_t{slider} * words);
      const auto end = static_cast<int>(outputs * (slider + 1) / sliders);
      for (auto next = static_cast<int>(outputs * slider / sliders); next < end;) {
        const int at = next % along.core;
        const int length = along.core - at < end - next ? along.core - at : end - next;
        slide(in, ranks, {bits, words}, line_start(next / along.core) + (at * along.pitch), length);
        next += length;
      }
    });
    return in.buffer(1);
  }
};

/// Copies tiles out for sorting.
template <class Reader>
struct gather_tiles {
  tile_grid grid;
  int64_t first_tile;
  const typename Reader::input* input;
  typename Reader::value* keys;
  Reader reader;

  DEVARRAY_FN void operator()(team members, int64_t index, std::byte* memory) const {
    const tile_map map(grid, memory);
    map.move_to(members, first_tile + index);
    map.load(members, input, reader, keys + (index * grid.elements));
  }
};

template <class Bits>
region sliding_medians(const region& input, const window& of, const key_reader<Bits>& narrow,
                       const flag_array& footprint, int64_t count) {
  using key = sort_key_t<Bits>;
  using reader_type = key_reader<Bits, key>;
  const reader_type reader{narrow.code, narrow.outside};
  // Larger tiles have less margin to sort, but spread a window's ranks more thinly.
  const int64_t elements = std::max<int64_t>(4096, 16 * std::min<int64_t>(count, 1 << 20));
  const tile_plan plan = plan_tiles(of, {sliding_median<key>::element_bytes, 0, elements});
  const tap_layout& taps = plan.taps;

  int longest = 0;
  for (int i = 1; i < taps.rank; ++i) {
    if (taps.sizes[i] >= taps.sizes[longest]) longest = i;
  }
  dependent_t<sliding_candidates, Bits> candidates{
      {taps, footprint.flags()}, taps.sizes[longest], 1};
  for (int i = longest + 1; i < taps.rank; ++i) candidates.step *= taps.sizes[i];
  const auto list = list_taps<int>(candidates, 3 * int64_t{taps.count}, 3 * count);

  constexpr int64_t sorted_at_once = int64_t{1} << 22;  // Bounds the working memory.
  const int64_t batch = std::min(ceil_div(sorted_at_once, plan.grid.elements), plan.tiles);
  const region keys = allocate_region({batch, plan.grid.elements}, sizeof(key));
  const region orders = allocate_region({batch, plan.grid.elements}, sizeof(int64_t));
  region output = allocate_region(of.shape, sizeof(Bits));
  for (int64_t first = 0; first < plan.tiles; first += batch) {
    const int64_t tiles = std::min(batch, plan.tiles - first);
    backend::for_each_tile(tiles, plan.grid.table_bytes,
                           gather_tiles<reader_type>{plan.grid, first, to_read<Bits>(input),
                                                     to_write<key>(keys), reader});
    backend::order_rows(to_write<key>(keys), to_write<int64_t>(orders), tiles, plan.grid.elements);
    const sliding_median<key> filter{list.pointers(), static_cast<int>(count),
                                     to_read<int64_t>(orders), plan.grid, taps.tile_axes[longest]};
    filter_into(output, input, plan, first, tiles, reader, filter, key_writer<Bits>{reader.code});
  }
  return output;
}

template <int Size, class Bits>
region network_medians(const region& input, const window& of, const key_reader<Bits>& reader,
                       const flag_array& footprint, int64_t count) {
  using filter = median_network<Bits, Size>;
  const tile_plan plan = plan_tiles(of, {filter::buffers * int64_t{sizeof(Bits)}});
  const dependent_t<sliding_candidates, Bits> candidates{{plan.taps, footprint.flags()}, 1, 1};
  const auto list = list_taps<int>(candidates, plan.taps.count, count);
  return filtered(input, plan, reader, filter{list.pointers(), static_cast<int>(count)},
                  key_writer<Bits>{reader.code});
}

template <class Bits>
region medians(const region& input, const window& of, const key_reader<Bits>& reader,
               const flag_array& footprint) {
  const operation_scope named(of.name);
  const int64_t count = count_members(of, footprint);
  if (!input.buffer) return allocate_region(of.shape, sizeof(Bits));
  if (count <= 9) return network_medians<9>(input, of, reader, footprint, count);
  if (count <= 27) return network_medians<27>(input, of, reader, footprint, count);
  return sliding_medians(input, of, reader, footprint, count);
}

}  // namespace devarray::detail::image
