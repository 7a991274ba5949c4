// The precompiled library: sorting.
#include <devarray/backend/sort.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/sort.hpp>
#else
#include <devarray/backend/host/sort.hpp>
#endif

namespace devarray::detail::backend {

template void sort_rows(const coded_rows<std::uint16_t>&, std::uint16_t*);
template void sort_rows(const coded_rows<std::uint32_t>&, std::uint32_t*);
template void sort_rows(const coded_rows<std::uint64_t>&, std::uint64_t*);
template void order_rows(std::uint16_t*, int64_t*, int64_t, int64_t);
template void order_rows(std::uint32_t*, int64_t*, int64_t, int64_t);
template void order_rows(std::uint64_t*, int64_t*, int64_t, int64_t);

}  // namespace devarray::detail::backend
