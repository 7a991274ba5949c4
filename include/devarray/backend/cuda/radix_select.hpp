// Finding the key of a given rank, a digit at a time from the highest. Each pass counts the next
// digit of the keys that begin as the wanted one does. A block takes a whole row through all
// passes, or else a segment of one through a single pass.
#pragma once

#include <devarray/backend/cuda/together.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/ranks.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

inline constexpr int digit_bits = 11;
inline constexpr unsigned digit_count = 1U << digit_bits;
inline constexpr int most_targets = 4;  // Ranks that are sought together.

template <class Key>
inline constexpr int digit_passes = ((8 * sizeof(Key)) + digit_bits - 1) / digit_bits;

/// Keys in the width of an atomic instruction.
template <class Key>
using wide_key_t = std::conditional_t<sizeof(Key) == 8, unsigned long long, unsigned>;

/// The search for one rank in one row. It starts as zeros.
template <class Key>
struct rank_search {
  wide_key_t<Key> prefix;  // The digits found so far, and at last the key.
  unsigned less;           // Keys under that prefix.
  unsigned equal;          // Keys that have it.

  // From the last pass: the greatest key, and the greatest of `prefix` − key as it wraps round,
  // which is that of the least key above those that pass counted.
  wide_key_t<Key> greatest;
  wide_key_t<Key> nearest_above;
};

/// Of a segment, the keys that are less than the wanted one, and those equal to it.
struct segment_counts {
  unsigned less;
  unsigned equal;
};

enum class select_step : unsigned { whole_rows, count_segments, choose_digit, tally_segments };

template <class Key>
struct select_plan {
  coded_rows<Key> rows;
  sorted_places places;  // If there are none, the one target is `rank`.
  unsigned rank;
  int first_place;
  int targets;
  neighbours<Key>* found;

  select_step step;
  int pass;
  divisor segments;
  unsigned segment_length;
  rank_search<Key>* searches;  // For each row and target, as is the next.
  unsigned* digit_counts;
  segment_counts* counts;  // For each segment of a partition, as is the next.
  unsigned* last_digit_counts;
};

/// The bits of a key that a pass counts.
template <class Key>
struct key_digit {
  int shift;
  unsigned values;

  DEVARRAY_FN explicit key_digit(int pass) {
    const int left = (8 * int{sizeof(Key)}) - (pass * digit_bits);
    shift = left > digit_bits ? left - digit_bits : 0;
    values = 1U << (left - shift);
  }
  __device__ wide_key_t<Key> lower_bits() const { return (wide_key_t<Key>{values} << shift) - 1; }
};

/// A digit, the keys under it, and those that have it.
struct found_digit {
  unsigned digit;
  unsigned less;
  unsigned equal;
};

/// Called by a whole warp. Each lane has the counts of some consecutive digits.
class digit_finder {
 public:
  __device__ digit_finder(const unsigned* counts, unsigned digits)
      : counts_(counts), share_(digits / warp_threads) {
    const unsigned* const mine = counts + (lane_in_warp() * share_);
    if (share_ < 4) {
      own_ = *mine;
    } else {
      // Lanes begin at different packs, and so read different banks.
#pragma unroll 4
      for (unsigned k = 0; k < share_; k += 4) {
        const auto four = load_whole<uint4>(mine + ((k + (4 * lane_in_warp())) & (share_ - 1)));
        own_ += four.x + four.y + four.z + four.w;
      }
    }
    up_to_ = warp_inclusive_sum(own_);
  }

  __device__ unsigned total() const { return __shfl_sync(~0U, up_to_, warp_threads - 1); }

  /// `rank` is under the total.
  __device__ found_digit find(unsigned rank) const {
    const int owner = __popc(__ballot_sync(~0U, up_to_ <= rank));
    unsigned less = __shfl_sync(~0U, up_to_ - own_, owner);
#pragma unroll 1
    for (unsigned first = owner * share_;; first += warp_threads) {
      const unsigned count = lane_in_warp() < share_ ? counts_[first + lane_in_warp()] : 0;
      const unsigned up_to = less + warp_inclusive_sum(count);
      const int lane = __popc(__ballot_sync(~0U, up_to <= rank));
      if (lane < warp_threads) {
        return {first + lane, __shfl_sync(~0U, up_to - count, lane), __shfl_sync(~0U, count, lane)};
      }
      less = __shfl_sync(~0U, up_to, warp_threads - 1);
    }
  }

 private:
  const unsigned* counts_;
  unsigned share_;
  unsigned own_ = 0;
  unsigned up_to_;
};

template <class T>
__device__ T warp_greatest(T value) {
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    value = ::max(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

/// What a last pass finds besides the digits.
enum class also_find : std::uint8_t { nothing, neighbours, lesser_keys };

/// Adds the digits of a block's keys to `Targets` tables in shared memory. Returns how many of this
/// thread's keys are under the first target's prefix, if it is asked to.
template <int Targets, also_find Also, class Key>
__device__ __forceinline__ unsigned count_digits(const select_plan<Key>& plan, const Key* values,
                                                 unsigned count, key_digit<Key> digit,
                                                 rank_search<Key>* searches) {
  using wide = wide_key_t<Key>;
  const wide lower_bits = digit.lower_bits();
  wide prefixes[Targets];
  wide nearest[Targets] = {};
  wide greatest = 0;
  unsigned less = 0;
#pragma unroll
  for (int k = 0; k < Targets; ++k) prefixes[k] = k < plan.targets ? searches[k].prefix : ~wide{0};
  visit_together(values, count, [&](Key value, unsigned /*index*/) {
    const wide key = plan.rows.code.distinct_key(value);
#pragma unroll
    for (int k = 0; k < Targets; ++k) {
      if ((key & ~lower_bits) == prefixes[k]) {
        atomicAdd(
            block_memory<unsigned>() + (k * digit_count) + ((key & lower_bits) >> digit.shift), 1);
      }
      if (Also == also_find::neighbours)
        nearest[k] = ::max(nearest[k], (prefixes[k] | lower_bits) - key);
    }
    if (Also == also_find::neighbours) greatest = ::max(greatest, key);
    if (Also == also_find::lesser_keys) less += key < prefixes[0] ? 1 : 0;
  });
  if (Also == also_find::neighbours) {
    greatest = warp_greatest(greatest);
#pragma unroll
    for (int k = 0; k < Targets; ++k) {
      const wide found = warp_greatest(nearest[k]);
      if (k >= plan.targets || lane_in_warp() != 0) continue;
      atomicMax(&searches[k].nearest_above, found);
      atomicMax(&searches[k].greatest, greatest);
    }
  }
  return less;
}

/// A warp extends a target's prefix by the digit that holds its rank.
template <class Key>
__device__ __forceinline__ void choose_digit(const select_plan<Key>& plan, int pass, int64_t row,
                                             int target, const unsigned* counts,
                                             rank_search<Key>& search) {
  const key_digit<Key> digit(pass);
  const int place = plan.first_place + target;
  const auto wanted = plan.found == nullptr
                          ? plan.rank
                          : static_cast<unsigned>(plan.places.rank(place, row, plan.rows.count));
  const rank_search<Key> known = search;
  const unsigned rank = wanted - known.less;
  const digit_finder finder(counts, digit.values);
  const found_digit found = finder.find(rank);
  const auto key = known.prefix | (wide_key_t<Key>{found.digit} << digit.shift);
  __syncwarp();
  if (lane_in_warp() == 0) {
    search.prefix = key;
    search.less = known.less + found.less;
    search.equal = found.equal;
  }
  if (plan.found == nullptr || pass + 1 < digit_passes<Key>) return;

  auto next = key;
  if (rank + 1 == found.less + found.equal && wanted + 1 < plan.rows.length) {
    next = rank + 1 < finder.total() ? known.prefix | finder.find(rank + 1).digit
                                     : (known.prefix | digit.lower_bits()) - known.nearest_above;
  }
  const from_key_op<Key> value_of{plan.rows.code};
  if (lane_in_warp() != 0) return;
  plan.found[(place * plan.rows.count) + row] = {value_of(static_cast<Key>(key)),
                                                 value_of(static_cast<Key>(next)),
                                                 value_of(static_cast<Key>(known.greatest))};
}

/// A warp finishes a segment's counts, now that the last digit is known.
template <class Key>
__device__ __forceinline__ void tally_segment(const select_plan<Key>& plan, unsigned row) {
  const unsigned digits = key_digit<Key>(digit_passes<Key> - 1).values;
  const unsigned* const counts = plan.last_digit_counts + (std::size_t{blockIdx.x} * digits);
  const unsigned digit = static_cast<unsigned>(plan.searches[row].prefix) & (digits - 1);
  unsigned less = 0;
  for (unsigned k = threadIdx.x; k < digit; k += warp_threads) less += counts[k];
  less = warp_inclusive_sum(less);
  if (threadIdx.x != warp_threads - 1) return;
  plan.counts[blockIdx.x] = {plan.counts[blockIdx.x].less + less, counts[digit]};
}

/// Adds a block's tables to its row's. After the last pass, a partition keeps the block's own too.
template <class Key>
__device__ __forceinline__ void hand_over_counts(const select_plan<Key>& plan, unsigned* row_tables,
                                                 unsigned slots, bool is_last, unsigned less) {
  const auto* const tables = block_memory<unsigned>();
  const bool keeps_counts = is_last && plan.counts != nullptr;
  for (unsigned k = threadIdx.x; k < slots; k += blockDim.x) {
    if (tables[k] != 0) atomicAdd(row_tables + k, tables[k]);
    if (keeps_counts) plan.last_digit_counts[(std::size_t{blockIdx.x} * slots) + k] = tables[k];
  }
  if (!keeps_counts) return;
  less = warp_inclusive_sum(less);
  if (lane_in_warp() == warp_threads - 1) atomicAdd(&plan.counts[blockIdx.x].less, less);
}

template <class Key>
__global__ void __launch_bounds__(2 * block_threads, 2)
    radix_select_kernel(const __grid_constant__ select_plan<Key> plan) {
  __shared__ rank_search<Key> own_searches[most_targets];
  const bool has_row = plan.step == select_step::whole_rows;
  unsigned row = blockIdx.x;
  const unsigned segment =
      plan.step == select_step::choose_digit ? 0 : plan.segments.take_digit(row);
  if (plan.step == select_step::tally_segments) return tally_segment(plan, row);
  const std::size_t first_target = std::size_t{row} * plan.targets;
  rank_search<Key>* const searches = has_row ? own_searches : plan.searches + first_target;
  auto* const tables = block_memory<unsigned>();
  const unsigned start = segment * plan.segment_length;
  const Key* const values = plan.rows.values + (row * plan.rows.length) + start;
  const unsigned count =
      ::min(plan.segment_length, static_cast<unsigned>(plan.rows.length) - start);
  if (threadIdx.x < most_targets) own_searches[threadIdx.x] = {};

#pragma unroll 1
  for (int pass = plan.pass; pass < (has_row ? digit_passes<Key> : plan.pass + 1); ++pass) {
    const key_digit<Key> digit(pass);
    const bool is_last = pass + 1 == digit_passes<Key>;
    const int table_count = pass == 0 ? 1 : plan.targets;  // At first all prefixes are alike.
    const unsigned slots = ((table_count - 1) * digit_count) + digit.values;
    unsigned* const row_tables =
        has_row ? tables
                : plan.digit_counts +
                      (((pass * plan.rows.count * plan.targets) + first_target) * digit_count);
    if (plan.step != select_step::choose_digit) {
#pragma unroll 2
      for (unsigned k = threadIdx.x; k < slots / 4; k += blockDim.x) block_memory<uint4>()[k] = {};
      __syncthreads();
      unsigned less = 0;
      if (!is_last && table_count > 1) {
        count_digits<most_targets, also_find::nothing>(plan, values, count, digit, searches);
      } else if (table_count > 1) {
        count_digits<most_targets, also_find::neighbours>(plan, values, count, digit, searches);
      } else if (is_last && plan.found != nullptr) {
        count_digits<1, also_find::neighbours>(plan, values, count, digit, searches);
      } else if (is_last && !has_row) {
        less = count_digits<1, also_find::lesser_keys>(plan, values, count, digit, searches);
      } else {
        count_digits<1, also_find::nothing>(plan, values, count, digit, searches);
      }
      __syncthreads();
      if (!has_row) return hand_over_counts(plan, row_tables, slots, is_last, less);
    }
#pragma unroll 1
    for (int target = warp_in_block(); target < plan.targets; target += blockDim.x / warp_threads) {
      choose_digit(plan, pass, row, target, row_tables + (pass == 0 ? 0 : target * digit_count),
                   searches[target]);
    }
    __syncthreads();
  }
  if (has_row && plan.searches != nullptr && threadIdx.x == 0) plan.searches[row] = own_searches[0];
}

/// Runs the searches of a plan whose rows and targets are set, and then calls `use` while their
/// results are in memory. A partition needs `counts` for its segments.
template <class Key>
void search_ranks(select_plan<Key>& plan, function_ref<void()> use) {
  constexpr int64_t blocks_to_fill_a_gpu = 1024;
  const int64_t rows = plan.rows.count;
  const bool partitions = plan.found == nullptr;
  const int64_t shortest_segment = partitions ? 32768 : 16384;  // To pay for its tables.
  const int64_t segments = std::max<int64_t>(
      std::min(blocks_to_fill_a_gpu / rows, plan.rows.length / shortest_segment), 1);
  const int64_t length = ceil_div(plan.rows.length, segments * warp_threads) * warp_threads;
  plan.segments = divisor(ceil_div(plan.rows.length, length));
  plan.segment_length = static_cast<unsigned>(length);
  const int64_t blocks = rows * plan.segments.value;
  const bool is_split = segments > 1;

  const int64_t searches = is_split || partitions ? rows * plan.targets : 0;
  const int64_t table_bytes = is_split ? searches * digit_passes<Key> * digit_count * 4 : 0;
  const int64_t search_bytes = searches * int64_t{sizeof(rank_search<Key>)};
  const int64_t tallied = is_split && partitions ? blocks : 0;
  const int64_t zeroed = table_bytes + search_bytes + (tallied * int64_t{sizeof(segment_counts)});
  const scratch memory(zeroed + (tallied * key_digit<Key>(digit_passes<Key> - 1).values * 4));
  plan.digit_counts = reinterpret_cast<unsigned*>(memory.data());
  plan.searches =
      searches > 0 ? reinterpret_cast<rank_search<Key>*>(memory.data() + table_bytes) : nullptr;
  plan.counts = tallied > 0 ? reinterpret_cast<segment_counts*>(plan.searches + searches) : nullptr;
  plan.last_digit_counts = reinterpret_cast<unsigned*>(plan.counts + tallied);

  // More threads share the larger tables of more targets.
  const int64_t wanted_warps = std::max<int64_t>(length / 1024, int64_t{2} * plan.targets);
  const int64_t warps = std::min<int64_t>(wanted_warps, plan.targets > 2 ? 16 : 8);
  const auto launch = [&](select_step step, int64_t grid, int64_t block_warps, int64_t tables) {
    plan.step = step;
    start_kernel("selecting", radix_select_kernel<Key>,
                 {static_cast<unsigned>(grid), static_cast<unsigned>(block_warps * warp_threads),
                  current_native(), static_cast<std::size_t>(tables * digit_count * 4)},
                 plan);
    count_launch();
  };
  plan.pass = 0;
  if (!is_split) launch(select_step::whole_rows, rows, warps, plan.targets);
  if (is_split) zero_bytes(memory.data(), static_cast<std::size_t>(zeroed), current_native());
  for (; is_split && plan.pass < digit_passes<Key>; ++plan.pass) {
    launch(select_step::count_segments, blocks, warps, plan.targets);
    launch(select_step::choose_digit, rows, plan.targets, 0);
  }
  if (tallied > 0) launch(select_step::tally_segments, blocks, 1, 0);
  use();
}

}  // namespace devarray::detail::backend
