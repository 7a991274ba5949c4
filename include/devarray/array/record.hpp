// The records through which expressions read arrays, and which keep them true when arrays change.
#pragma once

#include <devarray/array/region.hpp>

#include <atomic>
#include <memory>
#include <span>

namespace devarray::detail {

class operand;

/// A read that was put off, and that costs less than a copy of all that it could touch.
class deferred_read {
 public:
  deferred_read() = default;
  deferred_read(const deferred_read&) = delete;
  deferred_read& operator=(const deferred_read&) = delete;
  virtual ~deferred_read() = default;

  /// Reads now from the record that owns this, unless that is done. Any thread may call this.
  virtual void finish(const operand& source) = 0;
};

class shared_values;

/// A share in a record.
class operand {
 public:
  operand() = default;
  operand(std::nullptr_t) {}
  operand(const operand& other);
  operand(operand&& other) noexcept : record_(std::exchange(other.record_, nullptr)) {}
  operand& operator=(operand other) noexcept {
    std::swap(record_, other.record_);
    return *this;
  }
  ~operand() {
    if (record_ != nullptr) release();
  }

  operand_record* get() const { return record_; }
  operand_record* operator->() const { return record_; }
  explicit operator bool() const { return record_ != nullptr; }
  friend bool operator==(const operand&, const operand&) = default;

 private:
  friend class operand_record;

  void release() noexcept;

  operand_record* record_ = nullptr;
};

/// The values that a region held when the record was made. The buffer knows its records, and before
/// a write it moves those concerned: each gets a successor, which is a record of a copy.
///
/// Any thread may do that, so the elements are used only through a `reading`.
class operand_record : private interval {
 public:
  operand_record(const operand_record&) = delete;
  operand_record& operator=(const operand_record&) = delete;

  /// The record takes over a `deferred` read, and a write has that finish instead of making a copy.
  static operand make(const region& whole, const layout& elements,
                      std::unique_ptr<deferred_read>* deferred = nullptr);
  deferred_read* deferred() const { return deferred_.get(); }

  /// Some of a shared expression's values. `elements` is a layout on them as if they were
  /// contiguous.
  static operand make_shared_part(std::shared_ptr<shared_values> values, int64_t itemsize,
                                  const layout& elements);

  /// Null for a record of memory.
  const std::shared_ptr<shared_values>& shared() const { return shared_; }

  const dims& shape() const { return source_.shape(); }

  /// The elements as a view, for a record of memory that no user can write.
  region source() const;

  /// Moves to a copy of its own, which stays where it is for as long as the record lives.
  const region& settle();

  /// The elements that the record was made of. There is no buffer if no view of it is left.
  region origin() const { return {origin_buffer(), source_.itemsize, source_.elements}; }
  storage_ref origin_buffer() const;

  /// Copies an element on the host to where this record of one element reads. Does nothing and
  /// returns false unless an array has that memory, and nothing else reads it.
  bool overwrite_if_alone(const void* element);

  /// Where the record was made. It reads there until it `has_moved()`.
  const storage* buffer() const { return source_.buffer.get(); }
  footprint covered() const { return source_.covered(); }

  bool has_moved() const { return successor_.load() != nullptr; }

  /// Null for a record that is being destroyed.
  operand try_share();
  int share_count() const { return shares_; }

  /// That of the recording in which this was made, or 0.
  int64_t recording_id() const { return recording_id_; }

  /// A graph reads an expression from outside in a copy, which later writes do not change.
  bool is_outside_recording() const {
    return is_recording() && recording_id_ != active_recorder->id && source_.buffer;
  }

  /// Moves the records that a write to `target` would change, less those that `is_exempt` accepts.
  /// On return, no other thread is reading the old elements through them.
  static void preserve(const region& target, function_ref<bool(const operand_record&)> is_exempt);

 private:
  friend class operand;
  friend class reading;
  friend class storage;

  operand_record(int64_t itemsize, const layout& elements);
  ~operand_record();

  static operand lost();
  static void preserve_in(storage& buffer, const region& target,
                          function_ref<bool(const operand_record&)> is_exempt);
  static void shed(storage& buffer) noexcept;
  static void move_all(storage& buffer, std::span<const operand> records);
  static bool move_together(storage& buffer, std::span<const operand> records);
  void move_to(operand successor);
  void unlink();

  region source_;  // Its buffer is not counted as a view.
  shared_number<int> shares_ = 1;
  shared_number<int> readings_ = 0;
  std::atomic<operand_record*> successor_ = nullptr;  // Holds a share.
  int64_t bytes_read_ = 0;
  int64_t recording_id_ = is_recording() ? active_recorder->id : 0;
  std::shared_ptr<shared_values> shared_;
  std::unique_ptr<deferred_read> deferred_;
  bool is_linked_ = false;
  bool is_settled_ = false;
  bool is_lost_ = false;
};

inline operand::operand(const operand& other) : record_(other.record_) {
  if (record_ != nullptr) record_->shares_.add(1);
}

inline operand make_operand(const region& source) {
  return operand_record::make(source, source.elements);
}

/// For its lifetime, a record's elements stay where they are, and other threads' writes to them
/// wait. So queue the work that reads them within it, and write to no array meanwhile.
class reading {
 public:
  reading() = default;
  explicit reading(const operand& record) { begin(record.get()); }
  reading(const reading&) = delete;
  reading& operator=(const reading&) = delete;
  ~reading() {
    if (record_ != nullptr) end();
  }

  void begin(operand_record* record);

  const region& operator*() const { return record_->source_; }
  const region* operator->() const { return &record_->source_; }

 private:
  friend class operand_record;

  void end() noexcept;

  DEVARRAY_PER_PROCESS static inline constinit thread_local int open_on_this_thread = 0;

  operand_record* record_ = nullptr;
};

/// How many of `holders` hold `record`, if nothing else does; otherwise 0.
int sole_holders(const operand_record& record, std::span<const operand> holders);

/// Lets live expressions keep the values that a write to `target` is about to change. Records that
/// only `dying` holds are left alone.
void preserve_readers(const region& target, std::span<const operand> dying = {});

/// The first element of `target`, for a user or another library to write now or later.
std::byte* lend_for_writing(const region& target);

/// The first element of `source`, for a user or another library to read.
const std::byte* lend_for_reading(const region& source);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/record.ipp>
#include <devarray/array/storage.ipp>
#endif
