// The members that arrays, views and expressions share.
#pragma once

#include <devarray/array/host_array.hpp>
#include <devarray/array/methods.hpp>
#include <devarray/array/print.hpp>
#include <devarray/array/transfer.hpp>
#include <devarray/array/write.hpp>
#include <devarray/core/subscript.hpp>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>

namespace devarray::detail {

/// `x.view<U>()`, which array/views.hpp defines.
template <class U, class X>
auto reinterpreted(X&& x);

/// `x.copy_from_host(values)`, which array/from_host.hpp defines.
template <class X, class Range>
void upload_into(X&& target, const Range& values);

/// A compiler repeats this name when it refuses the conversion to a number.
struct write_dot_item_to_get_the_number;

/// The type of a member whose name a compiler repeats when it refuses `auto [a, b] = x`.
struct unpacking_hint {};

template <class Derived, class T>
class array_base : public array_tag, public array_methods<Derived> {
 public:
  using value_type = T;

  /// The extent of each axis.
  dims shape() const { return self().extents(); }
  /// The extent of one axis, counted from either end.
  int64_t shape(integer axis) const {
    return self().extents()[normalize_axis("shape", axis, ndim())];
  }
  /// The extents of an array that must have `Rank` axes: `auto [h, w] = a.shape<2>()`.
  template <std::size_t Rank>
  std::array<int64_t, Rank> shape() const {
    const dims& all = self().extents();
    if (all.size() != Rank) fail<shape_error>("shape<", Rank, ">: the shape is ", all);
    std::array<int64_t, Rank> extents{};
    std::copy(all.begin(), all.end(), extents.begin());
    return extents;
  }
  /// The number of axes.
  int ndim() const { return self().extents().rank(); }
  /// The number of elements.
  int64_t size() const { return product(self().extents()); }

  /// The index of the device that holds the values; the current one if they take no memory.
  int device() const { return device_of(to_lazy(self()).operands); }

  /// The values as another type, lazily. Floating values saturate in an integer type.
  template <class U>
  auto astype() const& {
    return cast_to<device_type_t<U>>(self());
  }
  template <class U>
  auto astype() && {
    return cast_to<device_type_t<U>>(static_cast<Derived&&>(*this));
  }

  /// A view of the same bytes as another type. If its size differs, so does the last extent.
  template <class U>
  auto view() const& {
    return reinterpreted<device_type_t<U>>(self());
  }
  template <class U>
  auto view() & {
    return reinterpreted<device_type_t<U>>(static_cast<Derived&>(*this));
  }
  template <class U>
  auto view() && {
    return view<U>();
  }

  /// An independent, contiguous array of the values.
  device_array<T> copy() const { return device_array<T>(self()); }
  /// The same as `copy()`: computes an expression once.
  device_array<T> eval() const { return copy(); }

  /// The values on the host. Waits for the device.
  host_array<host_type_t<T>> copy_to_host() const {
    auto result = access::make<host_array<host_type_t<T>>>(shape());
    copy_to_host(result);
    return result;
  }

  /// Copies the values, in C order, into a contiguous range of the same type and size.
  template <class Range>
  void copy_to_host(Range&& into) const {
    constexpr bool matches = writable_host_range_of<Range, T>;
    static_assert(matches,
                  "copy_to_host needs a contiguous, writable range of the array's element type: "
                  "convert with .astype<T>() first");
    if constexpr (matches) {
      if (const auto room = static_cast<int64_t>(std::size(into)); room != size()) {
        fail<shape_error>("copy_to_host: shape ", shape(), " does not fill a range of ", room);
      }
      self().download(std::data(into));
    }
  }

  /// Overwrites the values, in C order, from a contiguous range of the same type and size.
  template <class Range>
  void copy_from_host(const Range& values) const& {
    upload_into(self()(ellipsis), values);
  }
  template <class Range>
  void copy_from_host(const Range& values) & {
    upload_into(static_cast<Derived&>(*this)(ellipsis), values);
  }
  template <class Range>
  void copy_from_host(const Range& values) && {
    upload_into(static_cast<Derived&&>(*this), values);
  }

  /// The value of an array with one element. Waits for the device.
  host_type_t<T> item() const {
    if (size() != 1) fail<shape_error>("item: an array of shape ", shape(), " is not one element");
    const operation_scope named("item");
    std::array<std::byte, sizeof(T)> bytes;
    self().download(bytes.data());
    return __builtin_bit_cast(host_type_t<T>, bytes);
  }

  template <class Number, class Cure = write_dot_item_to_get_the_number>
    requires std::is_arithmetic_v<Number>
  explicit operator Number() const = delete;  // The value is on the device: write .item().

  /// NumPy's layout. Of a large array, only what is shown is computed and transferred.
  friend std::ostream& operator<<(std::ostream& out, const Derived& x) {
    return out << printed(erased(to_lazy(x)), printed_type<T>());
  }

 private:
  friend Derived;
  array_base() = default;

  const Derived& self() const { return static_cast<const Derived&>(*this); }
};

/// The change of layout that basic subscripts make.
template <std::size_t Count>
struct subscripts {
  std::array<subscript, Count> list;

  layout operator()(const layout& of) const { return subscripted(of, list); }
};

template <class... Index>
subscripts<sizeof...(Index)> subscripts_of(const Index&... index) {
  return {{subscript(index)...}};
}

/// Subscripts with index arrays or masks, which <devarray/indexing.hpp> specialises for `true`.
template <bool HasArrays>
struct advanced_subscripts {
  template <class Source, class... Index>
  static auto select(Source&& source, Index&&... /*index*/) {
    static_assert(never<Source>,
                  "a subscript is an integer, da::slice, da::_, da::ellipsis, da::newaxis or, with "
                  "<devarray/indexing.hpp>, a device array of integers or bools");
    return std::forward<Source>(source);
  }
  template <class View, class... Index>
  static View select_in(const region& /*whole*/, Index&&... /*index*/) {
    return select(View());
  }
};

/// A tuple or a container with index arrays, as `nonzero` gives. It stands for all the subscripts.
template <class Index>
inline constexpr bool is_subscript_group = false;
template <template <class...> class Group, class... Xs>
inline constexpr bool is_subscript_group<Group<Xs...>> = (array_like<Xs> || ...);
template <array_like X, std::size_t Count>
inline constexpr bool is_subscript_group<std::array<X, Count>> = true;

template <class... Index>
using advanced_subscripts_for = advanced_subscripts<(
    (array_like<Index> || is_subscript_group<std::remove_cvref_t<Index>>) || ...)>;

}  // namespace devarray::detail
