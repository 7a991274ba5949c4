// The precompiled library: selecting by a mask.
#include <devarray/backend/select.hpp>
#include <devarray/plan/picks.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/select.hpp>
#else
#include <devarray/backend/host/select.hpp>
#endif

namespace devarray::detail::backend {

template <std::size_t Size>
using words = element_words<Size, Size>;

template void count_selected(const bool*, int64_t, int64_t*);
template void select_indices(const bool*, int64_t, int64_t*);
template void select(const bool*, int64_t, const words<1>*, int64_t, words<1>*);
template void select(const bool*, int64_t, const words<2>*, int64_t, words<2>*);
template void select(const bool*, int64_t, const words<4>*, int64_t, words<4>*);
template void select(const bool*, int64_t, const words<8>*, int64_t, words<8>*);
template void select(const bool*, int64_t, const words<16>*, int64_t, words<16>*);

#ifdef DEVARRAY_CUDA
template void select(const flag_set&, const words<1>*, int64_t, words<1>*);
template void select(const flag_set&, const words<2>*, int64_t, words<2>*);
template void select(const flag_set&, const words<4>*, int64_t, words<4>*);
template void select(const flag_set&, const words<8>*, int64_t, words<8>*);
template void select(const flag_set&, const words<16>*, int64_t, words<16>*);
#endif

}  // namespace devarray::detail::backend
