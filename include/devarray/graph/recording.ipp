// The bodies of recording.hpp.
#pragma once

#include <devarray/graph/recording.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace devarray::detail {

DEVARRAY_COLD bool graph_buffer::was_rebound() const {
  // An array may move to another address, and two swaps put both arrays back.
  return memory->bound.assignments != bound.assignments && memory->bound.holder != bound.holder;
}

DEVARRAY_COLD recording::recording(recorded_graph& graph)
    : recorder(next_id()),
      graph_(graph),
      outer_(current_queue()),
      inner_(queue_of(graph.captured)),
      scope_(graph.captured),
      hook_(backend::require_captured) {
  graph.id = id;
  graph.device = outer_->device;
  graph.work.emplace(inner_->native);
  ++open_recordings;
  active_recorder = this;
}

DEVARRAY_COLD recording::~recording() {
  for (const auto& [address, each] : inside_) each.memory->await_launch();
  inside_.clear();
  active_recorder = nullptr;
  if (!is_complete_) graph_.work.reset();
  --open_recordings;
  for (allocation& each : spare_) {
    each.home = outer_;
    memory_pool::instance().give_back(std::move(each));
  }
  try {
    follow(*outer_, *inner_);  // Arrays that outlive the recording were allocated there.
  } catch (const error&) {     // NOLINT(bugprone-empty-catch): the device is lost.
  }
}

DEVARRAY_COLD void recording::finish() {
  graph_.work->end();  // NOLINT(*-optional-access): the constructor made it.
  for (auto& [address, each] : outside_) {
    if (each.is_used) graph_.buffers.push_back(std::move(each.buffer));
  }
  recycle_temporaries();
  for (const auto& [address, each] : inside_) keep_whole(each.memory, each.shape);
  for (; !spare_.empty(); spare_.pop_back()) {
    spare_.back().home = outer_;
    keep_whole(storage_ref::adopt(new storage(spare_.back())), {});
  }
  is_complete_ = true;
}

DEVARRAY_COLD allocation recording::take(int64_t bytes) {
  recycle_temporaries();
  const auto fits = [&](const allocation& each) { return each.bytes == bytes; };
  allocation taken;
  if (const auto found = std::find_if(spare_.begin(), spare_.end(), fits); found != spare_.end()) {
    taken = *found;
    spare_.erase(found);
  } else {
    const recording_pause for_real;
    taken = memory_pool::instance().take(bytes);
    taken.home = inner_;
  }
  taken_.insert(taken.memory);
  return taken;
}

DEVARRAY_COLD bool recording::take_back(allocation& freed) noexcept {
  if (freed.home != inner_) return false;
  spare_.push_back(std::move(freed));
  return true;
}

DEVARRAY_COLD void recording::note_use(const region& used, bool is_written) {
  used.buffer->require_device(graph_.device);
  if (is_inside(*used.buffer)) {
    inside_.try_emplace(used.buffer.get(), temporary{used.buffer, used.shape()});
    return;
  }
  outsider& found = find_outside(used.buffer);
  if (!std::exchange(found.is_used, true)) found.buffer.shape = used.shape();
  std::vector<region>& written = found.buffer.written;
  if (!is_written && written.empty()) found.buffer.is_read = true;
  const auto is_same = [&](const region& each) {
    return each.itemsize == used.itemsize && each.elements == used.elements;
  };
  if (is_written && std::none_of(written.begin(), written.end(), is_same)) written.push_back(used);
}

DEVARRAY_COLD void recording::note_buffer(const storage_ref& buffer) noexcept {
  if (!is_inside(*buffer)) find_outside(buffer);
}

DEVARRAY_COLD operand_record* recording::frozen(operand_record& outside) {
  if (const auto known = frozen_.find(&outside); known != frozen_.end()) {
    return known->second.copy.get();
  }
  operand copy;
  {
    const recording_pause for_real;
    reading values;
    values.begin(&outside);
    copy = make_operand(snapshot(*values));
  }
  return (frozen_[&outside] = {outside.try_share(), std::move(copy)}).copy.get();
}

DEVARRAY_COLD void recording::add_step(graph_step* step) {
  std::unique_ptr<graph_step> owned(step);
  graph_.steps.push_back(std::move(owned));
}

DEVARRAY_COLD bool recording::is_inside(const storage& buffer) const {
  return !buffer.is_borrowed() && taken_.contains(buffer.memory());
}

DEVARRAY_COLD void recording::recycle_temporaries() {
  std::erase_if(inside_, [](const auto& each) { return each.second.memory->is_alone_with(0); });
}

DEVARRAY_COLD recording::outsider& recording::find_outside(const storage_ref& buffer) {
  return outside_.try_emplace(buffer.get(), outsider{{buffer, buffer->bound, {}}}).first->second;
}

DEVARRAY_COLD void recording::keep_whole(const storage_ref& own, const dims& shape) {
  graph_.buffers.push_back({own, own->bound, shape, {{own, 1, contiguous_layout({own->bytes()})}}});
}

}  // namespace devarray::detail
