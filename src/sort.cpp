// The precompiled library: sorting.
#include <devarray/backend/sort.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/sort.hpp>
#else
#include <devarray/backend/host/sort.hpp>
#endif

namespace devarray::detail::backend {

template void sort_rows(std::uint16_t*, int64_t, int64_t);
template void sort_rows(std::uint32_t*, int64_t, int64_t);
template void sort_rows(std::uint64_t*, int64_t, int64_t);
template void order_rows(std::uint16_t*, int64_t*, int64_t, int64_t);
template void order_rows(std::uint32_t*, int64_t*, int64_t, int64_t);
template void order_rows(std::uint64_t*, int64_t*, int64_t, int64_t);

}  // namespace devarray::detail::backend
