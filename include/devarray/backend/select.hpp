// Stream compaction, on the current stream.
//
// `count_selected(flags, size, count)` stores the number of flags that are set.
// `select(flags, size, value, out)` stores `value(i)` for each i whose flag is set, in order.
// `size` is not zero, and `out` has room for as many values as there are flags set.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/select.hpp>
#elif defined(DEVARRAY_CUDA)
#include <cstdint>

namespace devarray::detail::backend {

template <class Count>
void count_selected(const bool* flags, std::int64_t size, Count* count);
template <class Value, class T>
void select(const bool* flags, std::int64_t size, const Value& value, T* out);

}  // namespace devarray::detail::backend
#else
#include <devarray/backend/host/select.hpp>
#endif
