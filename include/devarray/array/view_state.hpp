// What a view holds, whatever its element type: a window on an array, or one element's value.
#pragma once

#include <devarray/array/record.hpp>

#include <initializer_list>
#include <utility>

namespace devarray::detail {

using region_writer = function_ref<void(const region& target)>;

/// `a(i, j)` is a record, and so keeps its value when `a` changes, as NumPy's scalars do. Only the
/// very result of the subscript writes to `a`: a name or a copy writes to itself.
class view_state {
 public:
  explicit view_state(region window) : window_(std::move(window)) {}

  /// The element with an index for every axis.
  view_state(const region& whole, std::initializer_list<integer> indices);

  view_state(const view_state& other);
  view_state(view_state&& other) noexcept;
  view_state& operator=(view_state other) noexcept;
  ~view_state() = default;

  const layout& elements() const { return value_ ? *value_->covered().elements : window_.elements; }

  /// Null for a value.
  const region* plain_window() const { return value_ ? nullptr : &window_; }

  /// Where the elements are, for reading.
  const region& place() const { return value_ ? value_->settle() : window_; }

  /// The same for a view of them, which for a value is a copy.
  region window() const;

  /// Where a write shows in this view. A value becomes a window on memory of its own for that.
  const region& pinned() const;

  /// A record of the elements.
  operand share() const { return value_ ? value_ : make_operand(window_); }

  /// The same from a view that is about to end.
  operand take();

  /// Copies contiguous elements to the host.
  void download(void* to) const;

  void write_named(region_writer write) const;
  void write_temporary(region_writer write);

  /// The same for `+=` and its kin, which also read the `old` values.
  void update_temporary(function_ref<void(const region& target, view_state&& old)> update);

  /// Stores a number in a temporary element with no loop, if it can.
  bool set_at_once(const void* number);

 private:
  explicit view_state(operand value) : value_(std::move(value)) {}

  bool become_target();
  void end_write();

  mutable region window_;
  mutable operand value_;  // In place of the window.
  mutable bool is_subscript_ = false;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/view_state.ipp>
#endif
