// Views: strided windows that share ownership of their memory.
#pragma once

#include <devarray/array/base.hpp>
#include <devarray/array/element.hpp>

namespace devarray::detail {

template <class X>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<device_view<T>> = true;

template <class X>
inline constexpr bool is_owner = false;
template <class T>
inline constexpr bool is_owner<device_array<T>> = true;

/// What index arrays and masks pick: an owner that <devarray/indexing.hpp> defines.
template <class X>
inline constexpr bool is_selection = false;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A strided window on an array; `const T` if it is read-only. It shares ownership of the memory,
/// so it never dangles. Take a `device_view<T>` to write and a `device_view<const T>` to read.
///
/// With an integer for every axis, a subscript gives a 0-d value instead: `a(i, j) = x` writes to
/// `a`, but once named it neither sees nor makes changes to `a`.
template <class T>
class device_view : public detail::array_base<device_view<T>, std::remove_const_t<T>> {
  using element = std::remove_const_t<T>;
  static constexpr bool is_read_only = std::is_const_v<T>;

 public:
  /// Shape (0,).
  device_view() = default;
  device_view(const device_view& other) : window_(other.window_), value_(other.value_) {}
  device_view(device_view&& other) noexcept
      : window_(std::exchange(other.window_, nothing())),
        value_(std::move(other.value_)),
        is_subscript_(other.is_subscript_) {}
  ~device_view() = default;

  device_view(device_array<element>& array) : window_(detail::access::region_of(array)) {}
  device_view(device_array<element>&& array) : device_view(array) {}
  device_view(const device_array<element>& array)
    requires is_read_only
      : window_(detail::access::region_of(array)) {}
  template <class U>
    requires(is_read_only && std::same_as<U, element>)
  device_view(const device_view<U>& other) : window_(other.window_), value_(other.value_) {}
  template <class X>
    requires(detail::is_selection<std::remove_cvref_t<X>> &&
             std::same_as<detail::value_type_t<X>, element> &&
             (is_read_only || !std::is_const_v<std::remove_reference_t<X>>))
  device_view(X&& selected) : window_(detail::access::region_of(selected)) {}
  /// Evaluates an expression.
  template <detail::array_like X>
    requires(is_read_only && !detail::is_view<X> && !detail::is_owner<X> &&
             std::same_as<detail::value_type_t<X>, element>)
  device_view(const X& value) : window_(detail::evaluate(detail::to_lazy(value))) {}

  /// On a named view, another view rebinds it.
  device_view& operator=(device_view other) & noexcept {
    window_ = std::move(other.window_);
    value_ = std::move(other.value_);
    is_subscript_ = false;
    return *this;
  }
  template <class X>
    requires(!detail::is_view<std::remove_cvref_t<X>> || !std::is_convertible_v<X, device_view>)
  void operator=(X&& /*value*/) & {
    static_assert(detail::never<X>, "to write through a named view v, say v(_) = x");
  }

  /// On a subscript, writes in place: `a(_) = x`, `a(0) = a(1)`.
  template <class X>
  void operator=(X&& value) && {
    if constexpr (detail::require_writable<T, X>()) {
      std::move(*this).write_through([&](const detail::region& target) {
        detail::assign<element>(target, std::forward<X>(value));
      });
    }
  }

  /// NumPy's subscripts. Basic ones give a view.
  template <class... Index>
  auto operator()(Index&&... index) const {
    if constexpr (sizeof...(Index) == 1 &&
                  (detail::one_of<std::remove_cvref_t<Index>, ellipsis_t> && ...)) {
      return device_view(detail::access{}, pinned());
    } else {
      const auto part_of = [&](const detail::region& whole) {
        return subscript_of(whole, std::forward<Index>(index)...);
      };
      return value_ ? part_of(window()) : part_of(window_);
    }
  }

  /// A view with the axes in reverse order, or in the given one.
  device_view transpose() const { return transpose(detail::reversed_axes(this->ndim())); }
  device_view transpose(const dims& axes) const {
    const detail::region whole = window();
    return {detail::access{}, whole.with(detail::transposed(whole.elements, axes))};
  }

  /// Another shape, of which one extent may be −1. As in NumPy, it copies if strides cannot do it.
  device_view reshape(const dims& shape) const {
    const dims wanted = detail::resolve_reshape(extents(), shape);
    const detail::region whole = window();
    if (const auto same = detail::reshaped(whole.elements, wanted)) {
      return {detail::access{}, whole.with(*same)};
    }
    return {detail::access{}, packed().with(detail::contiguous_layout(wanted))};
  }

  /// The step along each axis, in elements.
  dims strides() const { return elements().strides; }
  /// Whether the elements follow one another in C order.
  bool is_contiguous() const { return detail::is_contiguous(extents(), elements().strides); }
  /// The bytes of the elements.
  int64_t nbytes() const { return this->size() * int64_t{sizeof(T)}; }

  /// The first element in device memory, ready on the current stream. Taking a pointer that can
  /// write counts as a write, so the expressions that are alive now keep their values.
  T* data() const {
    if constexpr (is_read_only) {
      return reinterpret_cast<T*>(detail::lend_for_reading(place()));
    } else {
      return reinterpret_cast<T*>(detail::lend_for_writing(pinned()));
    }
  }

 private:
  friend struct detail::access;
  friend detail::array_base<device_view, element>;
  friend class device_array<element>;
  friend class device_view<const element>;

  device_view(detail::access /*tag*/, detail::region window) : window_(std::move(window)) {}

  device_view(detail::access /*tag*/, detail::operand value)
      : value_(std::move(value)), is_subscript_(true) {}

  static detail::region nothing() { return {nullptr, sizeof(T), detail::no_elements}; }

  template <class... Index>
  static auto subscript_of(const detail::region& whole, Index&&... index) {
    if constexpr ((detail::basic_subscript<Index> && ...)) {
      if constexpr ((std::integral<std::remove_cvref_t<Index>> && ...)) {
        // With an integer for every axis NumPy gives a copy, not a view.
        if (whole.elements.rank() == sizeof...(Index)) {
          return device_view(detail::access{}, detail::element_at(whole, {integer(index)...}));
        }
      }
      return device_view(detail::access{},
                         whole.with(detail::subscripts_of(index...)(whole.elements)));
    } else {
      return detail::advanced_subscripts_for<Index...>::select(device_view(detail::access{}, whole),
                                                               std::forward<Index>(index)...);
    }
  }

  /// Where the elements are, for reading.
  const detail::region& place() const { return value_ ? value_->settle() : window_; }

  /// The same for a view of them. A value gives a copy, as NumPy's scalars do.
  detail::region window() const { return value_ ? detail::copy_of_value(value_) : window_; }

  /// Where a write shows in this view. A value becomes a view of memory of its own for that.
  const detail::region& pinned() const {
    if (value_) window_ = detail::copy_of_value(value_);
    value_ = nullptr;
    return window_;
  }

  const detail::layout& elements() const {
    return value_ ? *value_->covered().elements : window_.elements;
  }
  const dims& extents() const { return elements().shape; }
  detail::region packed() const { return is_contiguous() ? place() : detail::evaluate(to_lazy()); }

  void download(void* to) const {
    value_ ? detail::download(to, *detail::reading(value_)) : detail::download(to, packed());
  }

  detail::lazy<detail::input<element>> to_lazy() const& {
    if (value_) return {{}, {value_}, {}};
    return detail::lazy_input<element>(window_);
  }

  detail::lazy<detail::input<element>> to_lazy() && {
    if (value_) return {{}, {std::move(value_)}, {}};
    detail::lazy<detail::input<element>> result = detail::lazy_input<element>(window_);
    // Letting go lets `a = a(_) * 2` reuse the buffer. The last view stays, since its end could
    // make the expression take a copy.
    if (window_.buffer && window_.buffer->view_count() > 1) window_ = nothing();
    return result;
  }

  template <class Write>
  void write_through(const Write& write) const& {
    if (!value_ || value_->is_outside_recording()) return write(pinned());
    detail::write_to_copy(value_, write);
  }

  template <class Write>
  void write_through(const Write& write) && {
    value_&& is_subscript_ ? detail::write_to_element(value_, write) : write_through(write);
  }

  mutable detail::region window_ = nothing();
  mutable detail::operand value_;  // In place of the window, for a 0-d value.
  bool is_subscript_ = false;  // Whether that value is the very result of `a(i, j)`, not a copy.
};

template <class T>
device_view(device_array<T>&) -> device_view<T>;
template <class T>
device_view(const device_array<T>&) -> device_view<const T>;

}  // namespace devarray::inline DEVARRAY_ABI
