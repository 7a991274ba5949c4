// The bodies of atomics.hpp.
#pragma once

#include <devarray/core/atomics.hpp>

namespace devarray::detail {

DEVARRAY_COLD void sole_thread::introduce_thread() {
  const void* const changing = &is_busy;
  const void* const shared = &owner;
  for (const void* seen = owner; seen != shared; seen = owner) {
    if (seen == nullptr) {
      if (owner.compare_exchange_strong(seen, can_fence_all_threads() ? this_thread() : shared))
        return;
    } else if (seen != changing && owner.compare_exchange_strong(seen, changing)) {
      // After the fence, either the sole thread sees that it is one no more, or we see it busy.
      fence_all_threads();
      while (is_busy) yield_thread();
      owner = shared;
    } else {
      yield_thread();
    }
  }
}

}  // namespace devarray::detail
