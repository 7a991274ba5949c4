// Finding what a sort would put at some places, in time linear in the length.
//
// Rows are contiguous, and their values are the bits of elements of 16, 32 or 64 bits, which `code`
// turns into keys. There is at least one value, and no row is longer than `selection_pays` allows.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/plan/ranks.hpp>

namespace devarray::detail::backend {

/// Whether finding so many places in each row costs less than sorting the rows.
constexpr bool selection_pays(int64_t length, int64_t places) {
#ifdef DEVARRAY_CUDA
  return length > (places == 1 ? 256 : 1024) && length < (int64_t{1} << 31) && places <= 12;
#else
  return length > 128 && places <= 12;
#endif
}

/// Stores the values about each place, for each row: `found[place × rows + row]`.
template <class Key>
void find_places(const coded_rows<Key>& rows, const sorted_places& places, neighbours<Key>* found);

/// Stores each row with the value of this `rank` in its place, none greater before it, and none
/// less after it. If `parted` is null, it stores those values' indices in `order`. The arrangement
/// is the same in every run.
template <class Key>
void partition_rows(const coded_rows<Key>& rows, int64_t rank, Key* parted, int64_t* order);

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES && defined(__CUDACC__)
#include <devarray/backend/cuda/partition.hpp>
#elif DEVARRAY_BODIES && !defined(DEVARRAY_CUDA)
#include <devarray/backend/host/partition.hpp>
#endif
