// Arrays from host data, and back.
#pragma once

#include <devarray/array/braces.hpp>

#include <initializer_list>

namespace devarray::detail {

/// The shape of a `host_array`, and the length of any other range.
template <host_range Range>
dims shape_of_range(const Range& range) {
  if constexpr (requires { dims(range.shape()); }) {
    return range.shape();
  } else {
    return {std::size(range)};
  }
}

template <class Range>
constexpr bool require_host_range() {
  static_assert(host_range<Range>,
                "this needs a contiguous host range, such as a std::vector (but not of bool), a "
                "std::span or a da::host_array");
  return host_range<Range>;
}

template <class X, class Range>
void upload_into(X&& target, const Range& values) {
  using T = value_type_t<X>;
  constexpr bool is_writable = !std::is_const_v<element_t<X>>;
  static_assert(is_writable, "this array is read-only: write to a .copy() of it");
  static_assert(is_view<X>,
                "copy_from_host needs a named array or a view: write a(m) = da::to_device(v)");
  if constexpr (is_writable && is_view<X> && require_host_range<const Range>()) {
    static_assert(same_element<uploaded_t<const Range>, T>,
                  "copy_from_host needs the array's element type: write a(_) = da::to_device(v)");
    const operation_scope named("copy_from_host");
    if (const auto given = static_cast<int64_t>(std::size(values)); given != target.size()) {
      fail<shape_error>("copy_from_host: ", given, " values do not fill shape ", target.shape());
    }
    forbid_waiting("copy_from_host");
    // An element is a copy, which only `=` writes through.
    if (target.ndim() > 0 && target.is_contiguous()) {
      const region whole = access::region_of(target);
      preserve_readers(whole);
      return upload(whole, std::data(values));
    }
    region staged = allocate_region(target.shape(), sizeof(T));
    upload(staged, std::data(values));
    std::forward<X>(target) = adopt<T>(std::move(staged));
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Copies a contiguous host range to the device, with `shape`, of which one extent may be −1.
template <class Range>
auto to_device(const Range& values, const dims& shape) {
  if constexpr (detail::require_host_range<const Range>()) {
    using T = detail::uploaded_t<const Range>;
    const dims wanted = detail::resolve_reshape({std::size(values)}, shape);
    detail::region result = detail::allocate_region(wanted, sizeof(T));
    detail::upload(result, std::data(values));
    return detail::adopt<T>(std::move(result));
  }
}

/// Copies a contiguous host range to the device. A `host_array` keeps its shape.
template <class Range>
auto to_device(const Range& values) {
  if constexpr (detail::require_host_range<const Range>()) {
    return to_device(values, detail::shape_of_range(values));
  }
}

/// An uninitialised array with the type and shape of a host range or of an array.
template <class Like>
auto device_array_like(const Like& like) {
  if constexpr (detail::array_like<Like>) {
    using T = detail::value_type_t<Like>;
    return detail::adopt<T>(detail::allocate_region(like.shape(), sizeof(T)));
  } else if constexpr (detail::require_host_range<const Like>()) {
    using T = detail::uploaded_t<const Like>;
    return detail::adopt<T>(detail::allocate_region(detail::shape_of_range(like), sizeof(T)));
  }
}

/// The values on the host. Waits for the device.
template <detail::array_like X>
auto copy_to_host(const X& x) {
  return x.copy_to_host();
}

/// Copies the values into a contiguous host range of the same type and size.
template <detail::array_like X, class Range>
void copy_to_host(const X& x, Range&& into) {
  x.copy_to_host(into);
}

/// An array from numbers or arrays in nested braces, `array<float>({{1, 2}, {3, 4}})`, or a 0-d
/// one.
template <class T>
device_array<detail::device_type_t<T>> array(
    const detail::nested_list<detail::device_type_t<T>>& values) {
  return detail::adopt<detail::device_type_t<T>>(values.to_device());
}

/// The same with the type that NumPy would choose, for numbers that are all of one C++ type.
template <int&... NoType, detail::scalar S>
auto array(S value) {
  return array<detail::default_type_t<S>>(value);
}
template <int&... NoType, detail::scalar S>
auto array(std::initializer_list<S> values) {
  using T = detail::default_type_t<S>;
  return array<T>(detail::nested_list<T>::of(values));
}
template <int&... NoType, detail::scalar S>
auto array(std::initializer_list<std::initializer_list<S>> rows) {
  using T = detail::default_type_t<S>;
  return array<T>(detail::nested_list<T>::of(rows));
}

/// Integers and floating-point numbers together give `double`, and so do arrays of it.
template <int&... NoType, class List = detail::nested_list<double, detail::list_type::guessed>>
auto array(std::initializer_list<std::type_identity_t<List>> items) {
  const List values(items);
  if (!values.has_floating()) {
    detail::fail<value_error>("array: name the type of this list, as in array<int64_t>(…)");
  }
  return detail::adopt<double>(values.to_device());
}

/// With a complex item among them, they give `complex<double>`.
template <int&... NoType,
          class List = detail::nested_list<complex<double>, detail::list_type::guessed>>
auto array(const std::type_identity_t<List>& values) {
  return detail::adopt<complex<double>>(values.to_device());
}

/// Arrays of one C++ type keep their element type.
template <int&... NoType, array_like X>
  requires(!detail::one_of<value_type_t<X>, double, complex<double>>)
auto array(std::initializer_list<X> values) {
  return array<value_type_t<X>>(detail::nested_list<value_type_t<X>>::of(values));
}

/// The same as `copy` of an array, `stack` of a range of them, and `to_device` of a host range.
template <int&... NoType, class X>
  requires(detail::host_range<const X> || array_like<X>)
auto array(const X& values) {
  if constexpr (array_like<X>) {
    return values.copy();
  } else if constexpr (array_like<detail::host_element_t<const X>>) {
    using T = value_type_t<detail::host_element_t<const X>>;
    return array<T>(detail::nested_list<T>::of(values));
  } else {
    return to_device(values);
  }
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

template <class X, class... Index>
auto subscript_with_lists(X& x, Index&&... index) {
  const auto as_subscript = []<class I>(const I& each) -> decltype(auto) {
    if constexpr (std::same_as<I, braced_subscript>) {
      return listed<dependent_t<int64_t, I>>(each.items);
    } else {
      return each;
    }
  };
  return x(as_subscript(index)...);
}

}  // namespace devarray::detail
