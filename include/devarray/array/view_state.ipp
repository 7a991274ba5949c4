// The bodies of view_state.hpp.
#pragma once

#include <devarray/array/transfer.hpp>
#include <devarray/array/view_state.hpp>

namespace devarray::detail {

DEVARRAY_INLINE view_state::view_state(const region& whole, std::initializer_list<integer> indices)
    : is_subscript_(true) {
  window_.itemsize = whole.itemsize;
  const layout& of = whole.elements;
  window_.elements.offset = of.offset;
  int axis = 0;
  for (const integer index : indices) {
    const bool is_plain = index >= 0 && index < of.shape[axis];
    window_.elements.offset +=
        (is_plain ? index.value : normalize_index(index, of.shape[axis], axis)) * of.strides[axis];
    ++axis;
  }
  value_ = operand_record::make(whole, window_.elements);
}

DEVARRAY_INLINE view_state::view_state(const view_state& other)
    : window_(other.window_), value_(other.value_), is_subscript_(other.is_subscript_) {
  end_write();
  is_subscript_ = false;
}

DEVARRAY_INLINE view_state::view_state(view_state&& other) noexcept
    : value_(std::move(other.value_)), is_subscript_(std::exchange(other.is_subscript_, false)) {
  if (!value_ || is_subscript_) window_ = std::move(other.window_);
  other.window_.elements.make_empty();
  end_write();
}

DEVARRAY_INLINE view_state& view_state::operator=(view_state other) noexcept {
  window_ = std::move(other.window_);
  value_ = std::move(other.value_);
  is_subscript_ = false;
  return *this;
}

/// After a write an element is still a window on its array, but what is made of it must be a value.
inline void view_state::end_write() {
  if (!is_subscript_ || value_) return;
  value_ = make_operand(window_);
  window_.buffer = nullptr;
}

DEVARRAY_INLINE region view_state::window() const {
  if (!value_) return window_;
  const reading found(value_);
  // What a graph reads of a value from outside is a copy already.
  return value_->is_outside_recording() ? *found : copy_extent(*found);
}

DEVARRAY_INLINE const region& view_state::pinned() const {
  if (value_) {
    window_ = window();
    value_ = nullptr;
    is_subscript_ = false;
  }
  return window_;
}

DEVARRAY_INLINE operand view_state::take() {
  is_subscript_ = false;
  operand taken = value_ ? std::move(value_) : make_operand(window_);
  // Letting go lets `a = a(_) * 2` reuse the buffer. The last view stays, since its end could make
  // the expression take a copy.
  if (!window_.buffer || window_.buffer->view_count() > 1) {
    window_.buffer = nullptr;
    window_.elements.make_empty();
  }
  return taken;
}

DEVARRAY_INLINE void view_state::download(void* to) const {
  value_ ? detail::download(to, *reading(value_)) : detail::download(to, window_);
}

DEVARRAY_INLINE void view_state::write_named(region_writer write) const {
  if (!value_ || value_->is_outside_recording()) return write(pinned());
  const region own = window();
  write(own);
  value_ = make_operand(own);
  is_subscript_ = false;
}

/// Makes the result of `a(i, j)` a window on that element, unless its array has gone.
inline bool view_state::become_target() {
  if (!is_subscript_ || !value_) return false;
  window_.buffer = value_->origin_buffer();
  return static_cast<bool>(window_.buffer);
}

DEVARRAY_INLINE void view_state::write_temporary(region_writer write) {
  if (!become_target()) return write_named(write);
  value_ = nullptr;
  write(window_);
}

DEVARRAY_INLINE void view_state::update_temporary(
    function_ref<void(const region& target, view_state&& old)> update) {
  // An element's own record serves to read it.
  if (become_target()) return update(window_, view_state(std::move(value_)));
  write_named([&](const region& target) { update(target, view_state(target)); });
}

DEVARRAY_INLINE bool view_state::set_at_once(const void* number) {
  if (!device::host_reaches_device_memory || !is_subscript_ || !value_ || is_recording() ||
      !value_->overwrite_if_alone(number)) {
    return false;
  }
  count_launch();
  return true;
}

}  // namespace devarray::detail
