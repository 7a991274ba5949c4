// A buffer that knows which streams use it and which live expressions read it.
#pragma once

#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace devarray::detail {

/// The owner of memory that is not the pool's.
class lender {
 public:
  lender() = default;
  lender(const lender&) = delete;
  lender& operator=(const lender&) = delete;
  virtual ~lender() = default;

  /// All of our work on the memory is queued on `last`, or comes before what is.
  virtual void end_loan(const queue& last) = 0;
};

/// Which `device_array` has a buffer. A graph compares two of these to see a rebinding.
struct binding {
  const region* holder = nullptr;
  int64_t assignments = 0;
};

class storage {
 public:
  explicit storage(int64_t bytes)
      : allocation_(memory_pool::instance().take(bytes)), device_(allocation_.home->device) {}
  /// An allocation of the pool's, or else of `owner`'s.
  explicit storage(allocation memory, std::unique_ptr<lender> owner = nullptr)
      : allocation_(std::move(memory)),
        device_(allocation_.home->device),
        lender_(std::move(owner)) {}
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;
  ~storage() {
    try {
      if (!readers_.empty()) wait_for_reads(*allocation_.home);
      if (lender_) lender_->end_loan(*allocation_.home);
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
    }
    if (!lender_) memory_pool::instance().give_back(std::move(allocation_));
  }

  std::byte* memory() const { return allocation_.memory; }
  int64_t bytes() const { return allocation_.bytes; }
  int device() const { return device_; }
  bool is_borrowed() const { return lender_ != nullptr; }

  void require_device(int device) const {
    if (device == device_) return;
    fail<value_error>("an array on device ", device_, " cannot be used on device ", device,
                      ": use da::copy_to_device, or choose its device with da::device_scope");
  }

  /// Makes `reader` wait for the last write.
  void order_read(const queue_ref& reader) {
    if (!is_sole_user(*reader)) order_shared_read(reader);
  }

  /// Makes `writer` wait for the last write and for the reads since.
  void order_write(const queue_ref& writer) {
    if (!is_sole_user(*writer)) order_shared_write(writer);
  }

  /// Says that the uses so far on `user` end at `done`, so that other queues need not wait for its
  /// later work. Only transfers do, since a mark for every kernel would slow down a lone stream.
  void note_done(const queue_ref& user, const mark_ref& done) {
    const std::scoped_lock lock(guard_);
    // Another thread may have been cleared to read, and not have queued its work yet.
    if (thread_ != this_thread()) return;
    sole_queue_ = nullptr;
    if (user == allocation_.home) home_done_ = done;
    for (reading& each : readers_) {
      if (each.on == user) each.done = done;
    }
  }

  binding bound;

 private:
  friend class operand_record;

  struct reading {
    queue_ref on;
    mark_ref done;
  };

  static const void* this_thread() { return &current_operation; }

  /// One thread on one stream takes no lock.
  bool is_sole_user(const queue& user) const {
    return sole_queue_.load(std::memory_order_acquire) == &user &&
           thread_.load(std::memory_order_relaxed) == this_thread();
  }

  [[gnu::noinline]] void order_shared_read(const queue_ref& reader) {
    const std::scoped_lock lock(guard_);
    if (thread_ != this_thread()) thread_ = nullptr;
    if (reader == allocation_.home) {
      home_done_.reset();
      if (readers_.empty()) sole_queue_ = reader.get();
      return;
    }
    for (reading& each : readers_) {
      if (each.on == reader) return each.done.reset();
    }
    require_device(reader->device);
    follow(*allocation_.home, *reader, home_done_.get());
    readers_.push_back({reader, nullptr});
    sole_queue_ = nullptr;
  }

  [[gnu::noinline]] void order_shared_write(const queue_ref& writer) {
    const std::scoped_lock lock(guard_);
    require_device(writer->device);
    follow(*allocation_.home, *writer, home_done_.get());
    wait_for_reads(*writer);
    allocation_.home = writer;
    home_done_.reset();
    thread_ = this_thread();
    sole_queue_ = writer.get();
  }

  [[gnu::noinline]] void wait_for_reads(const queue& follower) {
    for (const reading& each : readers_) follow(*each.on, follower, each.done.get());
    readers_.clear();
  }

  std::mutex guard_;
  allocation allocation_;  // Its home is the queue of the last write.
  int device_;
  std::atomic<const queue*> sole_queue_{allocation_.home.get()};  // Null with readers or a mark.
  std::atomic<const void*> thread_{this_thread()};  // The last writer's, unless another has read.
  mark_ref home_done_;
  std::vector<reading> readers_;  // The other queues that have read it since.
  operand_record* first_record_ = nullptr;
  std::unique_ptr<lender> lender_;
};

}  // namespace devarray::detail
