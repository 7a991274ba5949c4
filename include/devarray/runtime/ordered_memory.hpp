// Memory that knows which streams use it, and makes each wait for the others.
#pragma once

#include <devarray/core/atomics.hpp>
#include <devarray/runtime/pool.hpp>

#include <atomic>
#include <memory>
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

class ordered_memory {
 public:
  /// An allocation of the pool's, or else of `owner`'s.
  ordered_memory(allocation memory, std::unique_ptr<lender> owner);
  ordered_memory(const ordered_memory&) = delete;
  ordered_memory& operator=(const ordered_memory&) = delete;

  std::byte* memory() const { return allocation_.memory; }
  int64_t bytes() const { return allocation_.bytes; }
  int device() const { return device_; }
  bool is_borrowed() const { return is_borrowed_; }

  void require_device(int device) const;

  /// Makes `reader` wait for the last write.
  void order_read(const queue_ref& reader);

  /// Makes `writer` wait for the last write and for the reads since.
  void order_write(const queue_ref& writer);

  /// Says that the uses so far on `user` end at `done`, so that other queues need not wait for its
  /// later work. Only transfers do, since a mark for every kernel would slow down a lone stream.
  void note_done(const queue_ref& user, const mark_ref& done);

  /// The work that fills this was only recorded, so reading it is an error until the next write.
  void await_launch();
  bool awaits_launch() const { return awaits_launch_; }

 protected:
  ~ordered_memory() = default;

  /// Hands the memory to the pool or to its owner, for use after the work that is queued.
  void give_back() noexcept;

 private:
  struct other_reader {
    queue_ref on;
    mark_ref done;
  };

  static const void* this_thread() { return sole_thread::this_thread(); }

  /// One thread on one stream takes no lock.
  bool is_sole_user(const queue& user) const {
    return sole_queue_.load(std::memory_order_acquire) == &user &&
           thread_.load(std::memory_order_relaxed) == this_thread();
  }

  void order_shared_read(const queue_ref& reader);

  void order_shared_write(const queue_ref& writer);

  void wait_for_reads(const queue& follower);

  spin_lock guard_;
  allocation allocation_;  // Its home is the queue of the last write.
  int device_;
  bool is_borrowed_;
  std::atomic<bool> awaits_launch_ = false;
  std::atomic<const queue*> sole_queue_{allocation_.home.get()};  // Null with readers or a mark.
  std::atomic<const void*> thread_{this_thread()};  // The last writer's, unless another has read.
  mark_ref home_done_;
  std::vector<other_reader> readers_;  // The other queues that have read it since.
  std::unique_ptr<lender> lender_;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/ordered_memory.ipp>
#endif
