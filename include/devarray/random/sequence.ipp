// The bodies of sequence.hpp.
#pragma once

#include <devarray/random/sequence.hpp>

#include <memory>
#include <utility>

namespace devarray::detail {

DEVARRAY_INLINE recorded_draws& recorded_draws::current() {
  std::unique_ptr<graph_step>& step = active_recorder->before_launch();
  if (!step) step = std::make_unique<recorded_draws>();
  return static_cast<recorded_draws&>(*step);
}

DEVARRAY_INLINE void recorded_draws::add_copy(std::shared_ptr<sequence_state> to,
                                              std::shared_ptr<const sequence_state> from) {
  changes_.push_back({std::move(to), std::move(from), {}});
}

DEVARRAY_INLINE const draw_start* recorded_draws::add_draw(std::shared_ptr<sequence_state> state,
                                                           const draw_request& request,
                                                           table_writer writer) {
  const int64_t slot = draws_ % draw_batch::capacity;
  if (slot == 0) {
    const recording_pause for_real;
    tables_.push_back(allocate_region({draw_batch::capacity}, sizeof(draw_start)));
  }
  changes_.push_back({std::move(state), nullptr, request});
  ++draws_;
  write_table_ = writer;
  return reinterpret_cast<const draw_start*>(tables_.back().order_read()) + slot;
}

DEVARRAY_INLINE void recorded_draws::run() {
  draw_batch batch{};
  auto table = tables_.begin();
  int64_t done = 0;
  for (const change& each : changes_) {
    if (each.copied) {
      *each.state = *each.copied;
      continue;
    }
    const int64_t slot = done++ % draw_batch::capacity;
    batch.starts[slot] = each.state->take(each.request);
    if (slot + 1 == draw_batch::capacity || done == draws_) write_table_(*table++, batch, slot + 1);
  }
}

DEVARRAY_INLINE std::shared_ptr<sequence_state> random_sequence::own_copy(
    const sequence_state& state) {
  return std::make_shared<sequence_state>(state);
}

}  // namespace devarray::detail
