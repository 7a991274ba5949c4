// The bodies of record.hpp.
#pragma once

#include <devarray/array/record.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE void operand::release() noexcept {
  if (record_->shares_.add(-1) == 1) delete record_;
}

inline operand_record::operand_record(int64_t itemsize, const layout& elements)
    : source_{nullptr, itemsize, elements} {}

DEVARRAY_INLINE operand operand_record::make(const region& whole, const layout& elements,
                                             std::unique_ptr<deferred_read>* deferred) {
  operand made;
  operand_record& record = *(made.record_ = new operand_record(whole.itemsize, elements));
  if (deferred != nullptr) record.deferred_ = std::move(*deferred);
  if (!whole.buffer || elements.size() == 0) return made;
  if (is_recording()) active_recorder->note_buffer(whole.buffer);
  record.source_.buffer = storage_ref::adopt(whole.buffer.get());
  if (elements.rank() == 0) {
    record.low = address_of(record.source_.first());
    record.high = record.low + whole.itemsize;
    record.bytes_read_ = whole.itemsize;
  } else if (elements.rank() == 1 && elements.strides[0] == 1) {
    record.low = address_of(whole.base()) + (elements.offset * whole.itemsize);
    record.bytes_read_ = elements.shape[0] * whole.itemsize;
    record.high = record.low + record.bytes_read_;
  } else {
    const address_range range = record.covered().addresses();
    record.low = range.low;
    record.high = range.high;
    record.bytes_read_ = std::min(range.high - range.low, distinct_size(elements) * whole.itemsize);
  }
  if (deferred != nullptr) record.bytes_read_ = 0;
  storage& buffer = *whole.buffer;
  const std::scoped_lock lock(buffer.guard_);
  buffer.records_.insert(record);
  ++buffer.record_count_;
  buffer.bytes_read_ += record.bytes_read_;
  record.is_linked_ = true;
  return made;
}

DEVARRAY_INLINE operand operand_record::make_shared_part(std::shared_ptr<shared_values> values,
                                                         int64_t itemsize, const layout& elements) {
  operand made;
  made.record_ = new operand_record(itemsize, elements);
  made->shared_ = std::move(values);
  return made;
}

/// The buffer's guard is held.
inline void operand_record::unlink() {
  storage& buffer = *source_.buffer;
  buffer.records_.erase(*this);
  --buffer.record_count_;
  buffer.bytes_read_ -= bytes_read_;
  is_linked_ = false;
}

inline operand_record::~operand_record() {
  operand successor;
  successor.record_ = successor_.load(std::memory_order_relaxed);
  if (!source_.buffer) return;
  storage& buffer = *source_.buffer;
  buffer.guard_.lock();
  const bool was_linked = is_linked_;
  if (was_linked) {
    unlink();
  } else {
    --buffer.former_records_;
  }
  source_.buffer.release();
  if (!was_linked || buffer.view_count() > 0 || !buffer.should_shed_records()) {
    buffer.unlock_and_collect();
    return;
  }
  buffer.views_.add(1);
  buffer.guard_.unlock();
  buffer.end_view();
}

DEVARRAY_INLINE void reading::begin(operand_record* record) {
  if (record->is_outside_recording()) record = active_recorder->frozen(*record);
  while (true) {
    // A thread that moves the record sets its successor and then waits for no readings, so either
    // it sees this one, or this one sees the successor.
    if (!record->has_moved()) {
      record->readings_.add(1);
      if (!record->has_moved()) break;
      record->readings_.add(-1);
    }
    record = record->successor_;
  }
  if (record->is_lost_) {
    record->readings_.add(-1);
    fail<value_error>(
        "an expression has no values: it read a graph's result before the first launch, or "
        "borrowed memory that could not be copied when the borrow ended");
  }
  record_ = record;
  ++open_on_this_thread;
}

DEVARRAY_INLINE void reading::end() noexcept {
  --open_on_this_thread;
  record_->readings_.add(-1);
}

DEVARRAY_INLINE region operand_record::source() const {
  reading values;
  values.begin(const_cast<operand_record*>(this));  // NOLINT(*-cast): only the count changes.
  return *values;
}

DEVARRAY_INLINE storage_ref operand_record::origin_buffer() const {
  const bool is_alive = source_.buffer && source_.buffer->try_add_view();
  return storage_ref::adopt(is_alive ? source_.buffer.get() : nullptr);
}

DEVARRAY_INLINE bool operand_record::overwrite_if_alone(const void* element) {
  storage& buffer = *source_.buffer;
  if (share_count() > 1 || buffer.may_have_aliases()) return false;
  const std::scoped_lock lock(buffer.guard_);
  if (!is_linked_ || buffer.view_count() == 0) return false;
  int readers = 0;
  if (buffer.record_count_ > 1)
    buffer.records_.visit_meeting(low, high, [&](interval&) { ++readers; });
  if (readers > 1) return false;
  buffer.order_use(current_queue(), true);
  std::memcpy(source_.first(), element, static_cast<std::size_t>(source_.itemsize));
  return true;
}

DEVARRAY_COLD const region& operand_record::settle() {
  while (true) {
    operand_record* last = nullptr;
    region held;
    {
      reading values;
      values.begin(this);
      last = values.record_;
      if (last->is_settled_ || is_outside_recording()) return last->source_;
      held = *values;
    }
    const std::scoped_lock moving(held.buffer->moving_);
    if (last->has_moved()) continue;
    operand own = make_operand(copy_extent(held));
    own->is_settled_ = true;
    last->move_to(std::move(own));
  }
}

DEVARRAY_INLINE operand operand_record::try_share() {
  operand share;
  if (shares_.add_if_above(0, 1)) share.record_ = this;
  return share;
}

DEVARRAY_COLD operand operand_record::lost() {
  operand nothing = make_operand({});
  nothing->is_lost_ = true;
  return nothing;
}

/// The caller holds a view of the buffer, and its `moving_` lock. The record stays in the index
/// until the last reading of it has ended, so that other writers find it and wait too.
DEVARRAY_COLD void operand_record::move_to(operand successor) {
  successor_ = std::exchange(successor.record_, nullptr);
  while (readings_ > 0) yield_thread();
  const std::scoped_lock lock(source_.buffer->guard_);
  unlink();
  ++source_.buffer->former_records_;
}

/// Rows or shifted slices are kept by one copy of the memory that they span, if that is not much
/// more than they read. They are in order of address.
DEVARRAY_COLD bool operand_record::move_together(storage& buffer,
                                                 std::span<const operand> records) {
  const region& first = records.front()->source_;
  int64_t end = 0;
  int64_t bytes_read = 0;
  const operand_record* previous = nullptr;
  for (const operand& each : records) {
    const region& source = each->source_;
    if (source.itemsize != first.itemsize) return false;
    end = std::max(end, each->high);
    if (previous == nullptr || previous->source_.elements != source.elements) {
      bytes_read += each->bytes_read_;
    }
    previous = each.get();
  }
  const int64_t span = end - records.front()->low;
  if (records.size() == 1 || span >= 2 * bytes_read) return false;
  const int64_t start = (records.front()->low - address_of(buffer.memory())) / first.itemsize;
  const region copy = copy_extent(first.with({{span / first.itemsize}, {1}, start}));
  for (const operand& each : records) {
    layout shifted = each->source_.elements;
    shifted.offset -= start;
    each->move_to(make(copy, shifted));
  }
  return true;
}

DEVARRAY_COLD void operand_record::move_all(storage& buffer, std::span<const operand> records) {
  std::vector<operand> to_copy;
  for (const operand& each : records) {
    if (each->has_moved()) continue;
    if (each->deferred_ || (buffer.awaits_launch() && !is_recording())) {
      if (each->deferred_ && !buffer.awaits_launch()) each->deferred_->finish(each);
      each->move_to(lost());
    } else {
      to_copy.push_back(each);
    }
  }
  if (to_copy.empty() || move_together(buffer, to_copy)) return;
  operand copy;
  const region* copied = nullptr;
  for (const operand& each : to_copy) {
    const region& source = each->source_;
    if (!copy || source.itemsize != copied->itemsize || source.elements != copied->elements) {
      copy = make_operand(snapshot(source));
      copied = &source;
    }
    each->move_to(copy);
  }
}

DEVARRAY_COLD void operand_record::shed(storage& buffer) noexcept {
  // This thread would wait for its own reading, or for its own lock.
  if (reading::open_on_this_thread > 0) return;
  if (!buffer.moving_.try_lock()) {
    if (!buffer.is_borrowed()) return;
    buffer.moving_.lock();
  }
  std::vector<operand> records;
  try {
    {
      const std::scoped_lock lock(buffer.guard_);
      records.reserve(static_cast<std::size_t>(buffer.record_count_));
      buffer.records_.visit_meeting(0, INT64_MAX, [&](interval& each) {
        if (operand share = static_cast<operand_record&>(each).try_share()) {
          records.push_back(std::move(share));
        }
      });
    }
    // What a recording has used, its graph holds. So this is memory from outside.
    const recording_pause for_real;
    const device_switch there(buffer.device());
    move_all(buffer, records);
  } catch (const std::exception&) {
    // Our own memory can stay as it is. Borrowed memory is about to change.
    for (const operand& each : records) {
      if (buffer.is_borrowed() && !each->has_moved()) each->move_to(lost());
    }
  }
  buffer.moving_.unlock();
}

inline void operand_record::preserve_in(storage& buffer, const region& target,
                                        function_ref<bool(const operand_record&)> is_exempt) {
  const address_range written = target.covered().addresses();
  std::vector<operand> found;
  const auto find = [&] {
    found.clear();
    const std::scoped_lock lock(buffer.guard_);
    buffer.records_.visit_meeting(written.low, written.high, [&](interval& each) {
      auto& record = static_cast<operand_record&>(each);
      // A write that is only being recorded does not concern records from outside the recording.
      if (is_exempt(record) || record.is_outside_recording()) return;
      if (!may_overlap(target, record.source_)) return;
      if (operand share = record.try_share()) found.push_back(std::move(share));
    });
    return !found.empty();
  };
  // Another thread may have sliced a record while it was being moved, so look again.
  while (find()) {
    const std::scoped_lock moving(buffer.moving_);
    move_all(buffer, found);
  }
}

DEVARRAY_INLINE void operand_record::preserve(const region& target,
                                              function_ref<bool(const operand_record&)> is_exempt) {
  if (!target.buffer || target.elements.size() == 0) return;
  preserve_in(*target.buffer, target, is_exempt);
  if (!target.buffer->may_have_aliases()) return;
  const address_range written = target.covered().addresses();
  target.buffer->visit_aliases(written.low, written.high,
                               [&](storage& alias) { preserve_in(alias, target, is_exempt); });
}

DEVARRAY_INLINE int sole_holders(const operand_record& record, std::span<const operand> holders) {
  int count = 0;
  for (const operand& each : holders) count += each.get() == &record ? 1 : 0;
  return count > 0 && count == record.share_count() ? count : 0;
}

DEVARRAY_INLINE void preserve_readers(const region& target, std::span<const operand> dying) {
  operand_record::preserve(
      target, [&](const operand_record& each) { return sole_holders(each, dying) > 0; });
}

DEVARRAY_INLINE std::byte* lend_for_writing(const region& target) {
  if (!target.buffer) return nullptr;
  target.buffer->expose();
  preserve_readers(target);
  return target.order_write();
}

DEVARRAY_INLINE const std::byte* lend_for_reading(const region& source) {
  if (source.buffer) source.buffer->expose();
  return source.order_read();
}

}  // namespace devarray::detail
