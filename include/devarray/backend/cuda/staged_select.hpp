// Selection in rows that fit shared memory: a block takes a row, and searches it a byte at a time.
// The small tables cost less for each row than those of radix_select.hpp, but need more passes.
#pragma once

#include <devarray/backend/cuda/radix_select.hpp>

namespace devarray::detail::backend {

inline constexpr int64_t staged_keys_per_warp = 1024;

template <class Key>
inline constexpr int64_t longest_staged_row = sizeof(Key) == 8 ? 4096 : 8192;

/// A row's keys in shared memory, and a table of counts before them.
template <class Key>
class staged_row {
  using wide = wide_key_t<Key>;
  static constexpr unsigned byte_values = 256;
  static constexpr unsigned width = vector_bytes / sizeof(Key);

 public:
  static constexpr std::size_t bytes_for(int64_t length) {
    return (byte_values * sizeof(unsigned)) +
           (static_cast<std::size_t>(length + warp_threads) * sizeof(Key));
  }

  /// The last pack is filled up with the least key, and ranks count those too.
  __device__ explicit staged_row(const coded_rows<Key>& rows)
      : length_(static_cast<unsigned>(rows.length)), filling_((0 - length_) % width) {
    visit_together<2 * bytes_in_flight>(
        rows.values + (blockIdx.x * rows.length), length_,
        [&](Key value, unsigned index) { keys()[index] = rows.code.distinct_key(value); });
    if (threadIdx.x < filling_) keys()[length_ + threadIdx.x] = 0;
  }

  /// The key of a rank, how many are less, and how many equal it. Every thread gets the answer.
  __device__ __forceinline__ rank_search<Key> search(unsigned rank) const {
    rank_search<Key> found{};
    auto* const table = block_memory<uint4>();
#pragma unroll 1
    for (int shift = 8 * (sizeof(Key) - 1); shift >= 0; shift -= 8) {
      __syncthreads();
      if (threadIdx.x < warp_threads) table[threadIdx.x] = table[threadIdx.x + warp_threads] = {};
      __syncthreads();
      for_each_key([&](wide key) {
        const wide byte = (key ^ found.prefix) >> shift;
        if (byte < byte_values) atomicAdd(block_memory<unsigned>() + byte, 1);
      });
      __syncthreads();
      const found_digit digit = find_byte(table, rank + filling_ - found.less);
      found.prefix |= wide{digit.digit} << shift;
      found.less += digit.less;
      found.equal = digit.equal;
      if (digit.equal > 1 || shift == 0) continue;

      // One key is left, which saves counting its other bytes.
      __shared__ wide only_key;
      for_each_key([&](wide key) {
        if ((key ^ found.prefix) >> shift == 0) only_key = key;
      });
      __syncthreads();
      found.prefix = only_key;
      break;
    }
    (found.prefix == 0 ? found.equal : found.less) -= filling_;
    return found;
  }

  /// The keys about a rank. Only the first thread gets them.
  __device__ __forceinline__ neighbours<Key> neighbours_of(unsigned rank) const {
    __shared__ wide greatest_of_all[2];
    if (threadIdx.x == 0) greatest_of_all[0] = greatest_of_all[1] = 0;
    const rank_search<Key> found = search(rank);
    wide greatest = 0;
    wide nearest_above = 0;  // As in `rank_search`.
    for_each_key([&](wide key) {
      greatest = ::max(greatest, key);
      nearest_above = ::max(nearest_above, found.prefix - key);
    });
    greatest = warp_greatest(greatest);
    nearest_above = warp_greatest(nearest_above);
    if (lane_in_warp() == 0) {
      atomicMax(greatest_of_all, greatest);
      atomicMax(greatest_of_all + 1, nearest_above);
    }
    __syncthreads();
    if (threadIdx.x != 0) return {};
    const bool repeats = rank + 1 < found.less + found.equal || rank + 1 == length_;
    return {static_cast<Key>(found.prefix),
            static_cast<Key>(found.prefix - (repeats ? 0 : greatest_of_all[1])),
            static_cast<Key>(greatest_of_all[0])};
  }

  /// Calls `store(place, index, key)` on each key. A warp places its share in order.
  template <class Store>
  __device__ __forceinline__ void part(unsigned rank, const Store& store) const {
    const rank_search<Key> found = search(rank);
    const auto pivot = static_cast<Key>(found.prefix);
    const unsigned start = warp_in_block() * staged_keys_per_warp;
    const unsigned end = ::min(start + unsigned{staged_keys_per_warp}, length_);
    constexpr unsigned one_equal = 1U << 16U;  // Two counts fit one sum.
    unsigned earlier = 0;
    if (blockDim.x > warp_threads) {
      unsigned counts = 0;
      if (end < length_) {
#pragma unroll 8
        for (unsigned k = 0; k < staged_keys_per_warp; k += warp_threads) {
          const Key key = keys()[start + lane_in_warp() + k];
          counts += key < pivot ? 1 : (key == pivot ? one_equal : 0);
        }
      }
      earlier = __shfl_sync(~0U, block_exclusive_sum(counts, counts), 0);
    }
    const unsigned before_me = (1U << lane_in_warp()) - 1;
    unsigned low = earlier % one_equal;
    unsigned same = found.less + (earlier / one_equal);
    // A key that is neither less nor equal goes to this, plus its index, less those two cursors.
    const unsigned high_base = (2 * found.less) + found.equal;
#pragma unroll 1
    for (unsigned index = start + lane_in_warp(); index - lane_in_warp() < end;
         index += warp_threads) {
      const Key key = keys()[index];  // Lanes past the end come last, and move no other.
      const unsigned lows = __ballot_sync(~0U, key < pivot);
      const unsigned sames = __ballot_sync(~0U, key == pivot);
      const unsigned my_low = low + __popc(lows & before_me);
      unsigned my_same = same;
      if (sames != 0) {
        my_same += __popc(sames & before_me);
        same += __popc(sames);
      }
      const unsigned my_high = high_base + index - my_low - my_same;
      if (index < end) store(key < pivot ? my_low : (key == pivot ? my_same : my_high), index, key);
      low += __popc(lows);
    }
  }

 private:
  __device__ static Key* keys() {
    return reinterpret_cast<Key*>(block_memory<unsigned>() + byte_values);
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_key(const Visit& visit) const {
#pragma unroll 1
    for (unsigned first = threadIdx.x * width; first < length_; first += blockDim.x * width) {
      const auto some = load_whole<pack<Key, width>>(keys() + first);
#pragma unroll
      for (const Key key : some.at) visit(key);
    }
  }

  /// Each lane has the counts of eight bytes.
  __device__ static found_digit find_byte(const uint4* table, unsigned rank) {
    const uint4 low = table[2 * lane_in_warp()];
    const uint4 high = table[(2 * lane_in_warp()) + 1];
    const unsigned in_low = low.x + low.y + low.z + low.w;
    const unsigned own = in_low + high.x + high.y + high.z + high.w;
    const unsigned up_to = warp_inclusive_sum(own);
    found_digit found{8 * lane_in_warp(), up_to - own, 0};
    const auto passes = [&](unsigned count, unsigned bytes) {
      const bool does_pass = found.less + count <= rank;
      found.less += does_pass ? count : 0;
      found.digit += does_pass ? bytes : 0;
      return does_pass;
    };
    const uint4 four = passes(in_low, 4) ? high : low;
    const uint2 two = passes(four.x + four.y, 2) ? uint2{four.z, four.w} : uint2{four.x, four.y};
    found.equal = passes(two.x, 1) ? two.y : two.x;
    const int owner = __popc(__ballot_sync(~0U, up_to <= rank));
    return {__shfl_sync(~0U, found.digit, owner), __shfl_sync(~0U, found.less, owner),
            __shfl_sync(~0U, found.equal, owner)};
  }

  unsigned length_;
  unsigned filling_;
};

/// Finds the plan's places or, if it has none, parts each row as `partition_rows` does.
template <class Key>
__global__ void __launch_bounds__(block_threads, 4)
    staged_select_kernel(const __grid_constant__ select_plan<Key> plan, Key* parted,
                         int64_t* order) {
  const staged_row<Key> row(plan.rows);
  const from_key_op<Key> value_of{plan.rows.code};
  if (plan.found == nullptr) {
    const int64_t start = blockIdx.x * plan.rows.length;
    return row.part(plan.rank, [&](unsigned place, unsigned index, Key key) {
      if (parted != nullptr) return void((parted + start)[place] = value_of(key));
      (order + start)[place] = index;
    });
  }
#pragma unroll 1
  for (int place = 0; place < plan.places.count; ++place) {
    const auto keys = row.neighbours_of(
        static_cast<unsigned>(plan.places.rank(place, blockIdx.x, plan.rows.count)));
    if (threadIdx.x != 0) continue;
    plan.found[(place * plan.rows.count) + blockIdx.x] = {
        value_of(keys.below), value_of(keys.above), value_of(keys.last)};
  }
}

template <class Key>
void select_staged(const select_plan<Key>& plan, Key* parted = nullptr, int64_t* order = nullptr) {
  const int64_t warps = ceil_div(plan.rows.length, staged_keys_per_warp);
  start_kernel("selecting", staged_select_kernel<Key>,
               {static_cast<unsigned>(plan.rows.count), static_cast<unsigned>(warps * warp_threads),
                current_native(), staged_row<Key>::bytes_for(plan.rows.length)},
               plan, parted, order);
  count_launch();
}

}  // namespace devarray::detail::backend
