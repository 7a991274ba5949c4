// How the library's functions take hold of their arguments: to read, to write, or rearranged.
#pragma once

#include <devarray/array/device_array.hpp>
#include <devarray/array/expression.hpp>

namespace devarray::detail {

/// An array or a view: something with memory.
template <class X>
concept stored = is_owner<std::remove_cvref_t<X>> || is_view<std::remove_cvref_t<X>>;

template <class X>
struct element_of : std::type_identity<const value_type_t<X>> {};
template <class T>
struct element_of<device_array<T>> : std::type_identity<T> {};
template <class T>
struct element_of<device_view<T>> : std::type_identity<T> {};
template <class T>
struct element_of<const device_view<T>> : std::type_identity<T> {};

/// The element type of `X`, const if `X` cannot be written through.
template <class X>
using element_t = typename element_of<std::remove_reference_t<X>>::type;

template <class X>
using braced_for = braced_beside<value_type_t<X>>;

template <class T>
device_array<T> adopt(region whole) {
  return access::make<device_array<T>>(std::move(whole));
}

template <class T>
device_view<T> view_of(region window) {
  return access::make<device_view<T>>(std::move(window));
}

/// A view for reading: no copy for an array or a view, and an expression is evaluated.
template <array_like X>
device_view<const value_type_t<X>> readable(const X& x) {
  return x;
}

/// The same, as contiguous elements of type `T`. Copies only if it must.
template <class T, array_like X>
device_view<const T> contiguous(const X& x) {
  if constexpr (stored<X> && std::is_same_v<T, value_type_t<X>>) {
    if (x.is_contiguous()) return x;
  }
  return view_of<const T>(evaluate(converted<T>(to_lazy(x))));
}

/// A view that writes where `x += …` would.
template <stored X>
device_view<element_t<X>> writable(X&& x) {
  if constexpr (std::is_lvalue_reference_v<X>) {
    return x(ellipsis);  // A named 0-d value moves to memory of its own, and follows the write.
  } else {
    region target;
    access::write_through(std::forward<X>(x), [&](const region& found) { target = found; });
    return view_of<element_t<X>>(std::move(target));
  }
}

/// The first element, ready to be read on the current stream.
template <stored X>
const value_type_t<X>* read_pointer(const X& x) {
  return reinterpret_cast<const value_type_t<X>*>(access::region_of(x).order_read());
}

/// The first element, ready to be written on the current stream: live expressions have moved to a
/// copy.
template <class T>
T* write_pointer(const device_view<T>& x) {
  static_assert(!std::is_const_v<T>, "this array is read-only: write to a .copy() of it");
  const region target = access::region_of(x(ellipsis));
  preserve_readers(target);
  return reinterpret_cast<T*>(target.order_write());
}

/// `x` under a change of layout that moves no element: a view of an array or a view, and a lazy
/// expression of anything else.
template <array_like X, class Change>
auto rearranged(X&& x, const Change& change) {
  if constexpr (stored<X>) {
    const region whole = access::region_of(device_view<element_t<X>>(x)(ellipsis));
    return view_of<element_t<X>>(whole.with(change(whole.elements)));
  } else {
    auto value = to_slice(std::forward<X>(x));
    rearrange(value.operands, value.shape, change);
    return to_expression(std::move(value));
  }
}

template <class U, class X>
auto reinterpreted(X&& x) {
  using T = value_type_t<X>;
  static_assert(std::is_trivially_copyable_v<U> && !std::is_const_v<U>,
                "elements must be trivially copyable, and not const");
  static_assert(!std::same_as<U, bool> || std::same_as<T, bool>,
                "a byte other than 0 and 1 is no bool: use .astype<bool>()");
  // Nor may such a byte be written to a bool.
  constexpr bool is_read_only =
      std::is_const_v<element_t<X>> || (std::same_as<T, bool> && !std::same_as<U, bool>);
  const region whole = access::region_of(device_view<element_t<X>>(x)(ellipsis));
  return view_of<std::conditional_t<is_read_only, const U, U>>(
      with_itemsize(whole, sizeof(U), alignof(U)));
}

/// The offsets of a layout, as an int64 expression that reads no memory.
inline expression<input<position>> positions(const layout& offsets) {
  return to_expression(lazy_input<position>({nullptr, 0, offsets}));
}

/// Each element's index in C order.
inline expression<input<position>> flat_indices(const dims& shape) {
  checked_size(shape);
  return positions(contiguous_layout(shape));
}

/// Each element's index along `axis`.
inline expression<input<position>> indices_along(const dims& shape, int axis) {
  layout offsets{shape, dims::filled(shape.rank(), 0)};
  offsets.strides[axis] = 1;
  return positions(offsets);
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The axes in reverse order, or in the given one.
template <detail::array_like X>
auto transpose(X&& x) {
  return std::forward<X>(x).transpose();
}
template <detail::array_like X>
auto transpose(X&& x, const dims& axes) {
  return std::forward<X>(x).transpose(axes);
}

/// Another shape, of which one extent may be −1.
template <detail::array_like X>
auto reshape(X&& x, const dims& shape) {
  return std::forward<X>(x).reshape(shape);
}

/// `x` repeated to fill `shape`, with no copy: a read-only view, or a lazy expression.
template <detail::array_like X>
auto broadcast_to(X&& x, const dims& shape) {
  detail::checked_size(shape);
  const auto repeat = [&](const detail::layout& of) { return detail::broadcast_layout(of, shape); };
  if constexpr (detail::stored<X>) {
    return detail::rearranged(detail::readable(x), repeat);
  } else {
    return detail::rearranged(std::forward<X>(x), repeat);
  }
}

/// An independent, contiguous array of the values.
template <detail::array_like X>
auto copy(const X& x) {
  return x.copy();
}

}  // namespace devarray::inline DEVARRAY_ABI
