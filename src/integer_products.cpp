// The precompiled library: products of integer matrices on the host, which need no BLAS.
#include <devarray/core/config.hpp>

#ifndef DEVARRAY_CUDA

#include <devarray/backend/host/integer_products.ipp>

namespace devarray::detail::backend {

template void multiply_integers(const gemm_plan&, const bool*, const bool*, bool*);
template void multiply_integers(const gemm_plan&, const std::uint8_t*, const std::uint8_t*,
                                std::uint8_t*);
template void multiply_integers(const gemm_plan&, const std::uint16_t*, const std::uint16_t*,
                                std::uint16_t*);
template void multiply_integers(const gemm_plan&, const std::uint32_t*, const std::uint32_t*,
                                std::uint32_t*);
template void multiply_integers(const gemm_plan&, const std::uint64_t*, const std::uint64_t*,
                                std::uint64_t*);

}  // namespace devarray::detail::backend

#endif
