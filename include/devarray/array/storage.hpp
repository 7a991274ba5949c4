// A buffer, which knows the views that hold it and the live expressions that read it.
#pragma once

#include <devarray/array/facts.hpp>
#include <devarray/core/interval_index.hpp>
#include <devarray/runtime/ordered_memory.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

namespace devarray::detail {

/// Which `device_array` has a buffer. A graph compares two of these to see a rebinding.
struct binding {
  const region* holder = nullptr;
  int64_t assignments = 0;
};

/// The memory goes when no view holds it and no record reads it. The object stays while a record
/// remembers that it came from here.
class storage final : public ordered_memory, private interval {
 public:
  /// Begins with one view, which a `storage_ref` must adopt.
  explicit storage(allocation memory, std::unique_ptr<lender> owner = nullptr)
      : ordered_memory(std::move(memory), std::move(owner)) {}

  /// Notes that a pointer to this memory is in a user's hands, so that a borrow may share it.
  void expose() {
    if (!is_exposed_.load(std::memory_order_acquire)) list_as_exposed();
  }

  /// Whether another buffer may have some of the same memory: a borrow, or what it borrows from.
  bool may_have_aliases() const {
    return is_exposed_.load(std::memory_order_relaxed) && live_borrows > 0;
  }

  /// Visits those that have some of the bytes from `first` up to `last`.
  void visit_aliases(int64_t first, int64_t last, function_ref<void(storage&)> visit);

  /// Orders `user` after the other streams that have used this memory, under any of its names.
  void order_use(const queue_ref& user, bool is_write) {
    is_write ? order_write(user) : order_read(user);
    if (is_write && has_facts_.load(std::memory_order_relaxed))
      has_facts_.store(false, std::memory_order_relaxed);
    if (may_have_aliases()) order_aliases(user, is_write);
  }

  /// The answer about some elements: from `find`, or remembered since the last write.
  answer ask(question asked, int64_t itemsize, const layout& elements, function_ref<answer()> find);

  int view_count() const { return views_; }

  /// Whether the caller's view is the only one, and so many records are all that read it.
  bool is_alone_with(int64_t records) {
    if (view_count() != 1 || may_have_aliases()) return false;
    const std::scoped_lock lock(guard_);
    return record_count_ == records && view_count() == 1;
  }

  binding bound;

 private:
  friend class storage_ref;
  friend class operand_record;

  DEVARRAY_PER_PROCESS static inline std::atomic<int64_t> live_borrows;

  ~storage() = default;

  void list_as_exposed();
  void order_aliases(const queue_ref& user, bool is_write);

  /// Fails if the last view has ended.
  bool try_add_view() { return views_.add_if_above(0, 1); }

  void end_view() noexcept;

  /// Whether, with no view left, the records should move to copies: they would hold far more memory
  /// than they read, or memory whose owner is about to use it again.
  bool should_shed_records() const {
    constexpr int64_t not_worth_a_copy = 256;
    return record_count_ > 0 && (is_borrowed() || (bytes_read_ <= bytes() / 4 &&
                                                   bytes() - bytes_read_ > not_worth_a_copy));
  }

  /// Unlocks `guard_`, and frees whatever nothing needs any more.
  void unlock_and_collect() noexcept;

  spin_lock guard_;  // For the records, the counts below, and the end of the last view.
  shared_number<int> views_ = 1;
  interval_index records_;
  int64_t record_count_ = 0;
  int64_t bytes_read_ = 0;
  int64_t former_records_ = 0;
  bool is_given_back_ = false;
  spin_lock moving_;  // Held by the thread that is moving records to copies.
  std::atomic<bool> is_exposed_ = false;
  std::atomic<bool> has_facts_ = false;
  std::unique_ptr<facts> facts_;
  storage* owner_ = nullptr;  // The array that a borrow is of, if it is ours. Counts as a view.
};

/// One view's share in a buffer.
class storage_ref {
 public:
  storage_ref() = default;
  storage_ref(std::nullptr_t) {}
  storage_ref(const storage_ref& other) : held_(other.held_) {
    if (held_ != nullptr) held_->views_.add(1);
  }
  storage_ref(storage_ref&& other) noexcept : held_(other.release()) {}
  storage_ref& operator=(storage_ref other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }
  ~storage_ref() {
    if (held_ != nullptr) held_->end_view();
  }

  /// Takes over a view that is already counted.
  static storage_ref adopt(storage* counted) {
    storage_ref result;
    result.held_ = counted;
    return result;
  }

  /// Lets go without ending the view.
  storage* release() { return std::exchange(held_, nullptr); }

  storage* get() const { return held_; }
  storage* operator->() const { return held_; }
  storage& operator*() const { return *held_; }
  explicit operator bool() const { return held_ != nullptr; }
  friend bool operator==(const storage_ref&, const storage_ref&) = default;

 private:
  storage* held_ = nullptr;
};

}  // namespace devarray::detail
