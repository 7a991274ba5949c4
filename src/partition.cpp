// The precompiled library: selection for medians, quantiles and partitions.
#include <devarray/backend/partition.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/partition.hpp>
#else
#include <devarray/backend/host/partition.hpp>
#endif

namespace devarray::detail::backend {

template void find_places(const coded_rows<std::uint16_t>&, const sorted_places&,
                          neighbours<std::uint16_t>*);
template void find_places(const coded_rows<std::uint32_t>&, const sorted_places&,
                          neighbours<std::uint32_t>*);
template void find_places(const coded_rows<std::uint64_t>&, const sorted_places&,
                          neighbours<std::uint64_t>*);
template void partition_rows(const coded_rows<std::uint16_t>&, int64_t, std::uint16_t*, int64_t*);
template void partition_rows(const coded_rows<std::uint32_t>&, int64_t, std::uint32_t*, int64_t*);
template void partition_rows(const coded_rows<std::uint64_t>&, int64_t, std::uint64_t*, int64_t*);

}  // namespace devarray::detail::backend
