// The sorting primitives, on contiguous rows of unsigned keys of 16, 32 or 64 bits.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/plan/ranks.hpp>

namespace devarray::detail::backend {

/// Stores the values of each row in the order of their keys. There is at least one, and `sorted`
/// may be the values themselves.
template <class Key>
void sort_rows(const coded_rows<Key>& rows, Key* sorted);

/// Stores the indices that sort each row stably, and spoils the keys.
template <class Key>
void order_rows(Key* keys, int64_t* order, int64_t rows, int64_t length);

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES && defined(__CUDACC__)
#include <devarray/backend/cuda/sort.hpp>
#elif DEVARRAY_BODIES && !defined(DEVARRAY_CUDA)
#include <devarray/backend/host/sort.hpp>
#endif
