// Sharing a range of work among the cores.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/core/function_ref.hpp>
#include <devarray/device/recorder.hpp>

namespace devarray::detail::device {

/// While a graph is recorded, a primitive hands itself to `defer`. One that does not ends here.
inline void forbid_running() {
  forbid_recording("this operation", "the host back end cannot replay it");
}

/// Defers the work of a primitive whose caller counts the launch.
template <class Work>
void defer_uncounted(const Work& work) {
  defer(work);
  active_recorder->launch_is_deferred = true;
}

/// The threads that parallel work may use. That is one inside a user's own parallel region, and in
/// a child of `fork` whose parent had started threads.
int thread_count();

/// Below about so many simple operations, waking the other threads costs more than it saves.
inline constexpr int64_t parallel_threshold = int64_t{1} << 16;

using range_body = function_ref<void(int64_t first, int64_t last)>;

/// Tasks whose cost varies, as that of users' code does, are shared in smaller parts.
enum class task_costs : std::uint8_t { even, uneven };

/// Calls `body` on ranges that cover `count` tasks, each of about `task_cost` simple operations.
/// Where the ranges end depends on the thread count, so results must not.
void parallel_ranges(int64_t count, int64_t task_cost, range_body body,
                     task_costs costs = task_costs::even);

/// The same for tasks of unknown cost. A few stay on this thread while they prove to be cheap.
void share_items_if_slow(int64_t count, range_body body);

}  // namespace devarray::detail::device

#if DEVARRAY_HOST_BODIES
#include <devarray/device/threads.ipp>
#endif
