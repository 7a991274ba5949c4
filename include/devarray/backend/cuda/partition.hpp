// Selection on CUDA: a radix search for the keys, and for a partition one more pass that parts
// them.
#pragma once

#include <devarray/backend/cuda/radix_select.hpp>
#include <devarray/backend/cuda/staged_select.hpp>

namespace devarray::detail::backend {

template <class Key>
inline constexpr int split_items = sizeof(Key) == 8 ? 8 : 16;

/// The totals of the segments that come before this block's in its row.
template <class Key>
__device__ __forceinline__ segment_counts counts_before(const select_plan<Key>& plan,
                                                        unsigned segment) {
  segment_counts earlier{};
  if (segment == 0) return earlier;
  segment_counts mine{};
  for (unsigned k = threadIdx.x; k < segment; k += blockDim.x) {
    mine.less += plan.counts[blockIdx.x - segment + k].less;
    mine.equal += plan.counts[blockIdx.x - segment + k].equal;
  }
  block_exclusive_sum(mine.less, earlier.less);
  block_exclusive_sum(mine.equal, earlier.equal);
  return earlier;
}

/// Stores the items whose bits are set in `chosen`, one after another.
template <class Key, int Items>
__device__ __forceinline__ void stage_items(const Key (&items)[Items], unsigned chosen, Key* to) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if ((chosen & (1U << item)) != 0) *to++ = items[item];
  }
}

/// A block parts a segment a tile at a time, in shared memory, so that its stores coalesce.
template <class Key>
__global__ void __launch_bounds__(block_threads, 4)
    split_kernel(const __grid_constant__ select_plan<Key> plan, Key* const parted,
                 int64_t* const order) {
  constexpr int items = split_items<Key>;
  unsigned row = blockIdx.x;
  const unsigned segment = plan.segments.take_digit(row);
  const rank_search<Key>& search = plan.searches[row];
  const auto pivot = static_cast<Key>(search.prefix);
  const unsigned start = segment * plan.segment_length;
  const unsigned end = ::min(start + plan.segment_length, static_cast<unsigned>(plan.rows.length));
  const segment_counts earlier = counts_before(plan, segment);
  unsigned next[3] = {earlier.less, search.less + earlier.equal,
                      search.less + search.equal + (start - earlier.less - earlier.equal)};

  const int64_t row_start = row * plan.rows.length;
  const Key* const values = plan.rows.values + row_start;
  Key* const tile = block_memory<Key>();
  const unsigned in_tile = (warp_in_block() * items * warp_threads) + lane_in_warp();
#pragma unroll 1
  for (int64_t top = int64_t{start} - sector_shift(values + start); top < end;
       top += blockDim.x * items) {
    // Each mask has a bit for each of the thread's items.
    const int64_t first = top + in_tile;
    const auto inside =
        static_cast<int>(::min(end - first + warp_threads - 1, int64_t{items} * warp_threads)) >> 5;
    const unsigned valid = inside <= 0 ? 0 : ((1U << inside) - 1) & ~(first < start ? 1U : 0U);
    Key found[items];
    unsigned lows = 0;
    unsigned highs = 0;
    const auto load = [&](bool is_whole) {
#pragma unroll
      for (int item = 0; item < items; ++item) {
        found[item] =
            is_whole || (valid & (1U << item)) != 0 ? values[first + (item * warp_threads)] : 0;
      }
    };
    __all_sync(~0U, valid == (1U << items) - 1) ? load(true) : load(false);
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const Key key = plan.rows.code.distinct_key(found[item]);
      lows |= key < pivot ? 1U << item : 0;
      highs |= key > pivot ? 1U << item : 0;
    }
    lows &= valid;
    highs &= valid;
    const unsigned sames = valid & ~(lows | highs);

    constexpr unsigned one_high = 1U << 16U;  // Two counts fit one sum.
    unsigned totals = 0;
    const unsigned before = block_exclusive_sum(__popc(lows) + (__popc(highs) * one_high), totals);
    unsigned sizes[3] = {totals % one_high, 0, totals / one_high};
    if (parted == nullptr) {
#pragma unroll
      for (int item = 0; item < items; ++item) {
        const unsigned place = in_tile + (item * warp_threads);
        found[item] = static_cast<Key>(place);
      }
    }
    stage_items(found, lows, tile + (before % one_high));
    stage_items(found, highs, tile + (sizes[0] + (before / one_high)));
    if (__syncthreads_or(static_cast<int>(sames)) != 0) {
      stage_items(found, sames,
                  tile + (sizes[0] + sizes[2] + block_exclusive_sum(__popc(sames), sizes[1])));
      __syncthreads();
    }
    const auto store = [&](unsigned& to, unsigned slot, unsigned count) {
      if (parted != nullptr) {
        store_together(parted + row_start + to, count, [&](unsigned k) { return tile[slot + k]; });
      } else {
        store_together(order + row_start + to, count,
                       [&](unsigned k) { return top + static_cast<int64_t>(tile[slot + k]); });
      }
      to += count;
    };
    store(next[0], 0, sizes[0]);
    store(next[2], sizes[0], sizes[2]);
    if (sizes[1] > 0) store(next[1], sizes[0] + sizes[2], sizes[1]);
  }
}

template <class Key>
void find_places(const coded_rows<Key>& rows, const sorted_places& places, neighbours<Key>* found) {
  select_plan<Key> plan{};
  plan.rows = rows;
  plan.places = places;
  plan.found = found;
  if (rows.length <= longest_staged_row<Key>) return select_staged(plan);
  for (; plan.first_place < places.count; plan.first_place += most_targets) {
    plan.targets =
        static_cast<int>(std::min<int64_t>(places.count - plan.first_place, most_targets));
    search_ranks(plan, [] {});
  }
}

template <class Key>
void partition_rows(const coded_rows<Key>& rows, int64_t rank, Key* parted, int64_t* order) {
  select_plan<Key> plan{};
  plan.rows = rows;
  plan.rank = static_cast<unsigned>(rank);
  if (rows.length <= longest_staged_row<Key>) return select_staged(plan, parted, order);
  plan.targets = 1;
  search_ranks(plan, [&] {
    constexpr int64_t window = split_items<Key> * warp_threads;
    constexpr int64_t per_sector = sector_bytes / sizeof(Key);
    const bool is_aligned =
        rows.length % per_sector == 0 && sector_phase(rows.values, sizeof(Key)) == 0;
    const int64_t windows = ceil_div(plan.segment_length + (is_aligned ? 0 : per_sector), window);
    const int64_t warps = ceil_div(windows, ceil_div(windows, block_threads / warp_threads));
    start_kernel("partitioning", split_kernel<Key>,
                 {static_cast<unsigned>(rows.count * plan.segments.value),
                  static_cast<unsigned>(warps * warp_threads), current_native(),
                  static_cast<std::size_t>(warps * window) * sizeof(Key)},
                 plan, parted, order);
    count_launch();
  });
}

}  // namespace devarray::detail::backend
