// Sharing a batch among the cores, since CBLAS and LAPACKE have no batched routines.
#pragma once

#include <devarray/device/threads.hpp>

namespace devarray::detail::backend {

/// Calls `body(first, last)` on ranges that cover `count` matrices of `cost` multiplications each.
/// Large ones go one at a time, and use the library's own threads.
template <class Body>
void share_matrices(int64_t count, int64_t cost, const Body& body) {
  constexpr int64_t threaded_by_library = int64_t{1} << 16;
  constexpr int64_t most_callers = 32;  // OpenBLAS has a fixed number of work buffers.
  if (cost >= threaded_by_library) return body(int64_t{0}, count);
  const int64_t group = ceil_div(count, most_callers);
  parallel_ranges(ceil_div(count, group), group * cost, [&](int64_t first, int64_t last) {
    body(first * group, std::min(last * group, count));
  });
}

}  // namespace devarray::detail::backend
