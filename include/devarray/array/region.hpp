// An array with its element type erased, and the records through which expressions read one.
#pragma once

#include <devarray/core/overlap.hpp>
#include <devarray/plan/loop.hpp>
#include <devarray/runtime/storage.hpp>

#include <memory>
#include <vector>

namespace devarray::detail {

/// A strided window on a buffer. Empty arrays have no buffer, and neither have positions, whose
/// itemsize is 0.
struct region {
  std::shared_ptr<storage> buffer;
  int64_t itemsize = 0;
  layout elements;

  const dims& shape() const { return elements.shape; }
  std::byte* base() const { return buffer ? buffer->memory() : nullptr; }
  std::byte* first() const { return buffer ? base() + (elements.offset * itemsize) : nullptr; }
  std::size_t bytes() const { return static_cast<std::size_t>(elements.size() * itemsize); }
  footprint covered() const { return {base(), itemsize, &elements}; }
  region with(const layout& other) const { return {buffer, itemsize, other}; }

  /// As an operand of a loop over `shape`, which it broadcasts to.
  strided in_loop(const dims& shape) const {
    return {base(), itemsize, elements.offset, broadcast_strides(elements, shape)};
  }

  /// Readies the memory for work on the current stream. These two know nothing of expressions.
  const std::byte* order_read(const queue_ref& reader = current_queue()) const {
    if (buffer)
      is_recording() ? active_recorder->note_use(*this, false) : buffer->order_read(reader);
    return first();
  }
  std::byte* order_write(const queue_ref& writer = current_queue()) const {
    if (buffer)
      is_recording() ? active_recorder->note_use(*this, true) : buffer->order_write(writer);
    return first();
  }
};

inline bool may_overlap(const region& a, const region& b) {
  return a.buffer && b.buffer && may_overlap(a.covered(), b.covered());
}

[[gnu::noinline]] inline region allocate_region(const dims& shape, int64_t itemsize) {
  const int64_t bytes = checked_size(shape, static_cast<std::size_t>(itemsize)) * itemsize;
  region fresh{bytes > 0 ? std::make_shared<storage>(bytes) : nullptr, itemsize,
               contiguous_layout(shape)};
  if (is_recording()) fresh.order_write();
  return fresh;
}

/// Notes that a `device_array` with `owned` as its member has come to hold the buffer.
inline void note_holder(const region& owned) noexcept {
  if (!owned.buffer) return;
  if (is_recording()) active_recorder->note_move(owned.buffer);
  owned.buffer->bound.holder = &owned;
}

/// Gives a `device_array` another buffer.
inline void replace_buffer(region& owned, region&& other) noexcept {
  if (owned.buffer) {
    if (is_recording()) active_recorder->note_move(owned.buffer);
    owned.buffer->bound = {nullptr, owned.buffer->bound.assignments + 1};
  }
  owned = std::move(other);
  note_holder(owned);
  if (owned.buffer) ++owned.buffer->bound.assignments;
}

/// Copies all the memory from the lowest element to the highest, and keeps the strides.
[[gnu::noinline]] inline region copy_extent(const region& source) {
  if (source.elements.size() == 0) return {nullptr, source.itemsize, source.elements};
  const offset_range range = offsets_of(source.elements);
  const region copy = allocate_region({range.count()}, source.itemsize);
  source.order_read();
  device::copy_bytes(copy.base(), source.base() + (range.low * source.itemsize), copy.bytes(),
                     current_native());
  return copy.with({source.shape(), source.elements.strides, source.elements.offset - range.low});
}

/// A read that was put off, and that costs less than a copy of all it could touch.
struct deferred_read {
  void (*run)(const void* reader) = nullptr;
  const void* reader = nullptr;
};

/// What an expression reads. The buffer knows its records, so that a write can first point them
/// at a copy of the old values.
class operand_record : public std::enable_shared_from_this<operand_record> {
 public:
  explicit operand_record(region source) : source_(std::move(source)) { link(); }
  operand_record(const operand_record&) = delete;
  operand_record& operator=(const operand_record&) = delete;
  ~operand_record() { unlink(); }

  /// A graph reads an expression from outside in a copy, which later writes do not change.
  const region& source() const {
    return is_outside_recording() ? active_recorder->frozen(*this, source_) : source_;
  }

  /// That of the recording in which this was made, or 0.
  int64_t recording_id() const { return recording_id_; }
  bool is_outside_recording() const {
    return is_recording() && recording_id_ != active_recorder->id && source_.buffer;
  }

  void defer(deferred_read read) { deferred_ = read; }

  /// Runs the deferred read, if there is one, after which the record needs no copy.
  bool finish_reading() const {
    if (deferred_.run == nullptr) return false;
    deferred_.run(deferred_.reader);
    return true;
  }

  void point_at(region copy) {
    unlink();
    source_ = std::move(copy);
    link();
  }

  /// The records on `written`'s buffer that it overlaps, less those that `is_exempt` accepts.
  /// A write that is only being recorded does not concern those from outside the recording.
  template <class Exempt>
  static std::vector<std::shared_ptr<operand_record>> overlapping(const region& written,
                                                                  const Exempt& is_exempt) {
    std::vector<std::shared_ptr<operand_record>> found;
    const std::scoped_lock lock(written.buffer->guard_);
    for (operand_record* each = written.buffer->first_record_; each; each = each->next_) {
      if (is_exempt(each) || each->is_outside_recording() || !may_overlap(written, each->source_))
        continue;
      if (auto alive = each->weak_from_this().lock()) found.push_back(std::move(alive));
    }
    return found;
  }

 private:
  void link() {
    if (!source_.buffer) return;
    const std::scoped_lock lock(source_.buffer->guard_);
    link_to_this_ = &source_.buffer->first_record_;
    next_ = std::exchange(*link_to_this_, this);
    if (next_ != nullptr) next_->link_to_this_ = &next_;
  }

  void unlink() {
    if (!source_.buffer) return;
    const std::scoped_lock lock(source_.buffer->guard_);
    *link_to_this_ = next_;
    if (next_ != nullptr) next_->link_to_this_ = link_to_this_;
  }

  region source_;
  deferred_read deferred_;
  int64_t recording_id_ = is_recording() ? active_recorder->id : 0;
  operand_record* next_ = nullptr;
  operand_record** link_to_this_ = nullptr;
};

using operand = std::shared_ptr<operand_record>;

[[gnu::noinline]] inline operand make_operand(region source) {
  return std::make_shared<operand_record>(std::move(source));
}

}  // namespace devarray::detail
