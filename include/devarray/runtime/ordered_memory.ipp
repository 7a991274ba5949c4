// The bodies of ordered_memory.hpp.
#pragma once

#include <devarray/runtime/ordered_memory.hpp>

#include <memory>
#include <mutex>

namespace devarray::detail {

DEVARRAY_INLINE ordered_memory::ordered_memory(allocation memory, std::unique_ptr<lender> owner)
    : allocation_(std::move(memory)),
      device_(allocation_.home->device),
      is_borrowed_(owner != nullptr),
      lender_(std::move(owner)) {}

DEVARRAY_INLINE void ordered_memory::require_device(int device) const {
  if (device == device_) return;
  fail<value_error>("an array on device ", device_, " cannot be used on device ", device,
                    ": use da::copy_to_device, or choose its device with da::device_scope");
}

DEVARRAY_INLINE void ordered_memory::order_read(const queue_ref& reader) {
  if (!is_sole_user(*reader)) order_shared_read(reader);
}

DEVARRAY_INLINE void ordered_memory::order_write(const queue_ref& writer) {
  if (!is_sole_user(*writer)) order_shared_write(writer);
}

DEVARRAY_INLINE void ordered_memory::note_done(const queue_ref& user, const mark_ref& done) {
  const std::scoped_lock lock(guard_);
  // Another thread may have been cleared to read, and not have queued its work yet.
  if (thread_ != this_thread()) return;
  sole_queue_ = nullptr;
  if (user == allocation_.home) home_done_ = done;
  for (other_reader& each : readers_) {
    if (each.on == user) each.done = done;
  }
}

DEVARRAY_INLINE void ordered_memory::await_launch() {
  awaits_launch_ = true;
  sole_queue_ = nullptr;
}

DEVARRAY_INLINE void ordered_memory::give_back() noexcept {
  try {
    if (!readers_.empty()) wait_for_reads(*allocation_.home);
    if (lender_) lender_->end_loan(*allocation_.home);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
  }
  if (!is_borrowed_) memory_pool::instance().give_back(std::move(allocation_));
  lender_.reset();
}

DEVARRAY_INLINE void ordered_memory::order_shared_read(const queue_ref& reader) {
  const std::scoped_lock lock(guard_);
  if (awaits_launch_) {
    fail<launch_error>("an array that a graph makes has no values before its first launch");
  }
  if (thread_ != this_thread()) thread_ = nullptr;
  if (reader == allocation_.home) {
    home_done_.reset();
    if (readers_.empty()) sole_queue_ = reader.get();
    return;
  }
  for (other_reader& each : readers_) {
    if (each.on == reader) return each.done.reset();
  }
  require_device(reader->device);
  follow(*allocation_.home, *reader, home_done_.get());
  readers_.push_back({reader, nullptr});
  sole_queue_ = nullptr;
}

DEVARRAY_INLINE void ordered_memory::order_shared_write(const queue_ref& writer) {
  const std::scoped_lock lock(guard_);
  require_device(writer->device);
  follow(*allocation_.home, *writer, home_done_.get());
  wait_for_reads(*writer);
  allocation_.home = writer;
  home_done_.reset();
  awaits_launch_ = false;
  thread_ = this_thread();
  sole_queue_ = writer.get();
}

DEVARRAY_INLINE void ordered_memory::wait_for_reads(const queue& follower) {
  for (const other_reader& each : readers_) follow(*each.on, follower, each.done.get());
  readers_.clear();
}

}  // namespace devarray::detail
