// Stream compaction, on the current stream. `size` is never zero.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/plan/loop.hpp>

namespace devarray::detail::backend {

/// Stores the number of flags that are set. `Count` is `int64_t`.
template <class Count>
void count_selected(const bool* flags, int64_t size, Count* count);

/// Stores the index of each flag that is set, in order. `Index` is `int64_t`.
template <class Index>
void select_indices(const bool* flags, int64_t size, Index* out);

/// Whether `select` takes elements of type `T`.
template <class T>
inline constexpr bool can_select = sizeof(T) == alignof(T) && sizeof(T) <= 16;

/// Stores `values[i * stride]` for each i whose flag is set, in order. `Words` is a `words_of`.
template <class Words>
void select(const bool* flags, int64_t size, const Words* values, int64_t stride, Words* out);

/// The same for a mask that is a formula, which it never stores. It stores the number of values in
/// `count`, and then calls `allocate`, which gives null for none. It may do nothing and return
/// false.
template <class Formula, class Words>
bool select_where(const Formula& formula, const loop_nest& nest, const Words* values,
                  int64_t stride, int64_t* count, function_ref<Words*()> allocate);

/// Whether there is a `select_where`.
#ifdef __CUDACC__
constexpr bool selects_by_formula = true;
#else
constexpr bool selects_by_formula = false;
#endif

}  // namespace devarray::detail::backend

#ifdef __CUDACC__
#include <devarray/backend/cuda/flags.hpp>
#endif

#if DEVARRAY_BODIES && defined(__CUDACC__)
#include <devarray/backend/cuda/select.hpp>
#elif DEVARRAY_BODIES && !defined(DEVARRAY_CUDA)
#include <devarray/backend/host/select.hpp>
#endif
