// The array that owns its device memory.
#pragma once

#include <devarray/array/device_view.hpp>

namespace devarray::detail {

template <class T, class X>
constexpr bool require_safe_cast() {
  static_assert(can_cast_safely<value_type_t<X>, T>,
                "this conversion could lose values: ask for it with .astype<T>()");
  return can_cast_safely<value_type_t<X>, T>;
}

/// A temporary selection, whose memory an array of `T` can take over.
template <class X, class T>
concept selection_of = is_selection<X> && std::same_as<value_type_t<X>, T>;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Contiguous device memory in C order, with a shape. A value: copies are deep, moves are free.
template <class T>
class device_array : public detail::array_base<device_array<T>, T> {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "elements must be trivially copyable, and not const");
  static_assert(std::is_same_v<T, detail::device_type_t<T>>,
                "device arrays hold da::complex, which mixes with std::complex");

 public:
  /// Shape (0,). Other shapes come from `empty`, `zeros` and the like.
  device_array() noexcept : owned_(device_view<T>::nothing()) {}
  device_array(const device_array& other)
      : device_array(detail::access{}, detail::copy_extent(other.owned_)) {}
  device_array(device_array&& other) noexcept : owned_(other.release()) {
    detail::note_holder(owned_);
  }
  ~device_array() = default;

  /// Evaluates an expression, or copies a view. Only NumPy's safe casts apply.
  template <detail::array_like X>
    requires(!std::same_as<std::remove_cvref_t<X>, device_array>)
  device_array(X&& value) {
    if constexpr (detail::selection_of<X, T>) {
      owned_ = detail::access::release(std::forward<X>(value)).release();
    } else if constexpr (detail::require_safe_cast<T, X>()) {
      owned_ =
          detail::evaluate(detail::converted<T>(detail::to_whole_formula(std::forward<X>(value))));
    }
    detail::note_holder(owned_);
  }

  template <detail::host_range Range>
  device_array(const Range& /*values*/) {
    static_assert(detail::never<Range>, "host data must be moved first: use da::to_device(x)");
  }

  /// NumPy's rebinding: earlier views keep what they saw. To write in place, say `a(_) = x`.
  device_array& operator=(const device_array& other) & {
    if (this == &other) return *this;
    if (!detail::can_reuse(owned_, other.extents(), {})) return *this = device_array(other);
    detail::device::copy_bytes(owned_.order_write(), other.owned_.order_read(), owned_.bytes(),
                               detail::current_native());
    owned_.elements = other.owned_.elements;
    return *this;
  }
  device_array& operator=(device_array&& other) & noexcept {
    detail::replace_buffer(owned_, other.release());
    return *this;
  }
  template <class X>
    requires(!std::same_as<std::remove_cvref_t<X>, device_array>)
  device_array& operator=(X&& value) & {
    if constexpr (detail::host_range<X>) {
      static_assert(detail::never<X>, "host data must be moved first: use da::to_device(x)");
    } else if constexpr (!detail::array_like<X>) {
      static_assert(detail::never<X>, "to fill an array with a scalar, say a(_) = x");
    } else if constexpr (detail::selection_of<X, T>) {
      if (!detail::access::gather_into(value, owned_))
        *this = detail::access::release(std::forward<X>(value));
    } else if constexpr (detail::require_safe_cast<T, X>()) {
      detail::rebind(
          owned_,
          detail::erased(detail::converted<T>(detail::to_whole_formula(std::forward<X>(value)))));
    }
    return *this;
  }

  /// NumPy's subscripts. Basic ones give a view.
  template <class... Index>
  auto operator()(Index&&... index) {
    return device_view<T>::subscript_of(owned_, std::forward<Index>(index)...);
  }
  template <class... Index>
  auto operator()(Index&&... index) const {
    return device_view<const T>::subscript_of(owned_, std::forward<Index>(index)...);
  }

  using detail::array_methods<device_array>::operator();
  using detail::array_methods<device_array>::reshape;
  using detail::array_methods<device_array>::transpose;

  /// A view with the axes in reverse order, or in the given one.
  device_view<T> transpose() { return device_view<T>(*this).transpose(); }
  device_view<const T> transpose() const { return device_view<const T>(*this).transpose(); }
  device_view<T> transpose(const dims& axes) { return device_view<T>(*this).transpose(axes); }
  device_view<const T> transpose(const dims& axes) const {
    return device_view<const T>(*this).transpose(axes);
  }

  /// A view with another shape, of which one extent may be −1. A temporary stays an array.
  device_view<T> reshape(const dims& shape) & { return {detail::access{}, reshaped(shape)}; }
  device_view<const T> reshape(const dims& shape) const& {
    return {detail::access{}, reshaped(shape)};
  }
  device_array reshape(const dims& shape) && {
    owned_ = reshaped(shape);
    return std::move(*this);
  }

  /// The step along each axis, in elements.
  dims strides() const { return owned_.elements.strides; }
  /// Always true.
  bool is_contiguous() const { return true; }
  /// The bytes of the elements.
  int64_t nbytes() const { return static_cast<int64_t>(owned_.bytes()); }

  /// The elements in device memory, ready on the current stream. Taking a pointer that can write
  /// counts as a write, so the expressions that are alive now keep their values.
  T* data() { return reinterpret_cast<T*>(detail::lend_for_writing(owned_)); }
  const T* data() const { return reinterpret_cast<const T*>(detail::lend_for_reading(owned_)); }

 private:
  friend struct detail::access;
  friend detail::array_base<device_array, T>;

  /// Takes a whole contiguous buffer.
  device_array(detail::access /*tag*/, detail::region owned) : owned_(std::move(owned)) {
    detail::note_holder(owned_);
  }

  detail::region release() {
    detail::region taken(std::move(owned_.buffer), sizeof(T), owned_.elements);
    owned_.elements.make_empty();
    return taken;
  }
  detail::region reshaped(const dims& shape) const {
    return owned_.with(detail::contiguous_layout(detail::resolve_reshape(extents(), shape)));
  }

  const detail::region& place() const { return owned_; }
  void download(void* to) const { detail::download(to, owned_); }
  const dims& extents() const { return owned_.shape(); }
  detail::lazy<detail::input<T>> to_lazy() const { return detail::lazy_input<T>(owned_); }

  template <class Write>
  void write_through(const Write& write) {
    write(owned_);
  }

  [[no_unique_address]] detail::unpacking_hint to_unpack_an_array_call_unstack_with_a_count_;
  detail::region owned_ = device_view<T>::nothing();
};

template <detail::array_like X>
device_array(X&&) -> device_array<detail::value_type_t<X>>;

}  // namespace devarray::inline DEVARRAY_ABI
