// Views: strided windows that share ownership of their memory.
#pragma once

#include <devarray/array/base.hpp>
#include <devarray/array/view_state.hpp>

namespace devarray::detail {

/// A view of a list in braces, which array/braces.hpp defines.
template <class T>
class braced;

/// What braces are beside an array of `T`: the type with which NumPy's result comes out.
template <class T>
using braced_beside = braced<std::conditional_t<std::is_integral_v<T>, int64_t, double>>;

template <class X>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<braced<T>> = true;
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
  device_view() : state_(nothing()) {}
  device_view(const device_view&) = default;
  device_view(device_view&&) noexcept = default;
  ~device_view() = default;

  device_view(device_array<element>& array) : state_(detail::access::region_of(array)) {}
  device_view(device_array<element>&& array) : device_view(array) {}
  device_view(const device_array<element>& array)
    requires is_read_only
      : state_(detail::access::region_of(array)) {}

  template <class U>
    requires(is_read_only && std::same_as<U, element>)
  device_view(const device_view<U>& other) : state_(other.state_) {}

  template <class X>
    requires(detail::is_selection<std::remove_cvref_t<X>> &&
             std::same_as<value_type_t<X>, element> &&
             (is_read_only || !std::is_const_v<std::remove_reference_t<X>>))
  device_view(X&& selected) : state_(detail::access::region_of(selected)) {}

  /// Evaluates an expression.
  template <array_like X>
    requires(is_read_only && !detail::is_view<X> && !detail::is_owner<X> &&
             std::same_as<value_type_t<X>, element>)
  device_view(const X& value) : state_(detail::evaluate(detail::to_lazy(value))) {}

  /// On a named view, another view rebinds it.
  device_view& operator=(device_view other) & noexcept {
    state_ = std::move(other.state_);
    return *this;
  }

  template <class X>
    requires(!detail::is_view<std::remove_cvref_t<X>> || !std::is_convertible_v<X, device_view>)
  void operator=(X&& /*value*/) & {
    static_assert(detail::never<X>,
                  "v is a view: say v(_) = x to write into its array, or declare v a "
                  "da::device_array to give it new values as Python's = does");
  }

  /// On a subscript, writes in place: `a(_) = x`, `a(0) = {1, 2}`, `a(0) = a(-1) = 0`.
  template <class X = detail::braced<element>>
  device_view&& operator=(X&& value) && {
    if constexpr (detail::require_writable<T, X>()) {
      if constexpr (!array_like<X>) {
        const auto number = detail::checked_scalar<element>(value);
        if (state_.set_at_once(&number)) return std::move(*this);
      }
      state_.write_temporary([&](const detail::region& target) {
        detail::assign<element>(target, std::forward<X>(value));
      });
    }
    return std::move(*this);
  }

  /// NumPy's subscripts. Basic ones give a view.
  template <class... Index>
  auto operator()(Index&&... index) const {
    if constexpr (sizeof...(Index) == 1 &&
                  (detail::one_of<std::remove_cvref_t<Index>, ellipsis_t> && ...)) {
      return device_view(detail::access{}, state_.pinned());
    } else {
      const auto part_of = [&](const detail::region& whole) {
        return subscript_of(whole, std::forward<Index>(index)...);
      };
      const detail::region* const window = state_.plain_window();
      return window != nullptr ? part_of(*window) : part_of(state_.window());
    }
  }

  using detail::array_methods<device_view>::operator();
  using detail::array_methods<device_view>::reshape;
  using detail::array_methods<device_view>::transpose;

  /// A view with the axes in reverse order, or in the given one.
  device_view transpose() const { return transpose(detail::reversed_axes(this->ndim())); }
  device_view transpose(const dims& axes) const {
    const detail::region whole = state_.window();
    return {detail::access{}, whole.with(detail::transposed(whole.elements, axes))};
  }

  /// Another shape, of which one extent may be −1. As in NumPy, it copies if strides cannot do it.
  device_view reshape(const dims& shape) const {
    const dims wanted = detail::resolve_reshape(extents(), shape);
    const detail::region whole = state_.window();
    if (const auto same = detail::reshaped(whole.elements, wanted)) {
      return {detail::access{}, whole.with(*same)};
    }
    return {detail::access{}, detail::evaluate(to_lazy()).with(detail::contiguous_layout(wanted))};
  }

  /// The step along each axis, in elements.
  dims strides() const { return state_.elements().strides; }

  /// Whether the elements follow one another in C order.
  bool is_contiguous() const { return detail::is_contiguous(extents(), state_.elements().strides); }

  /// The bytes of the elements.
  int64_t nbytes() const { return this->size() * int64_t{sizeof(T)}; }

  /// The first element in device memory, ready on the current stream. Taking a pointer that can
  /// write counts as a write, so the expressions that are alive now keep their values.
  T* data() const {
    if constexpr (is_read_only) {
      return reinterpret_cast<T*>(detail::lend_for_reading(place()));
    } else {
      return reinterpret_cast<T*>(detail::lend_for_writing(state_.pinned()));
    }
  }

 private:
  friend struct detail::access;
  friend detail::array_base<device_view, element>;
  friend class device_array<element>;
  friend class device_view<const element>;

  device_view(detail::access /*tag*/, detail::region window) : state_(std::move(window)) {}
  device_view(detail::access /*tag*/, detail::view_state&& state) : state_(std::move(state)) {}
  device_view(const detail::region& whole, std::initializer_list<integer> indices)
      : state_(whole, indices) {}

  static detail::region nothing() {
    detail::region none;
    none.itemsize = sizeof(T);
    none.elements.make_empty();
    return none;
  }

  template <class... Index>
  static auto subscript_of(const detail::region& whole, Index&&... index) {
    if constexpr ((detail::basic_subscript<Index> && ...)) {
      if constexpr ((std::integral<std::remove_cvref_t<Index>> && ...)) {
        if (whole.elements.rank() == sizeof...(Index)) {
          return device_view(whole, std::initializer_list<integer>{integer(index)...});
        }
      }
      return device_view(detail::access{},
                         whole.with(detail::subscripts_of(index...)(whole.elements)));
    } else {
      return detail::advanced_subscripts_for<Index...>::template select_in<device_view>(
          whole, std::forward<Index>(index)...);
    }
  }

  const detail::region& place() const { return state_.place(); }
  const dims& extents() const { return state_.elements().shape; }

  void download(void* to) const {
    is_contiguous() ? state_.download(to) : detail::download(to, detail::evaluate(to_lazy()));
  }

  detail::lazy<detail::input<element>> to_lazy() const& {
    return {{}, {state_.share()}, extents()};
  }
  detail::lazy<detail::input<element>> to_lazy() && {
    detail::lazy<detail::input<element>> result{{}, {}, extents()};
    result.operands[0] = state_.take();
    return result;
  }

  template <class Write>
  void write_through(const Write& write) const& {
    state_.write_named(write);
  }
  template <class Write>
  void write_through(const Write& write) && {
    state_.write_temporary(write);
  }

  template <class Combine, class X>
  void update(const Combine& combine, X&& x) && {
    state_.update_temporary([&](const detail::region& target, detail::view_state&& old) {
      auto value = detail::lazy_to_write<element>(
          combine(device_view(detail::access{}, std::move(old)), std::forward<X>(x)));
      detail::write(target, std::move(value));
    });
  }

  [[no_unique_address]] detail::unpacking_hint to_unpack_an_array_call_unstack_with_a_count_;
  detail::view_state state_;
};

template <class T>
device_view(device_array<T>&) -> device_view<T>;
template <class T>
device_view(const device_array<T>&) -> device_view<const T>;

}  // namespace devarray::inline DEVARRAY_ABI
