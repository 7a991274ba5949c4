// Writing in place. Every write comes through here, which is what keeps expressions true.
#pragma once

#include <devarray/array/transfer.hpp>

#include <span>

namespace devarray::detail {

/// Writes `value` over `target` as if it had been evaluated first. It uses up `operands`, which are
/// those of `value`. `copy` is the formula that copies an array of the same type.
void write(const region& target, const erased_lazy& value, std::span<operand> operands,
           const backend::evaluator& copy);

template <class Formula>
void write(const region& target, lazy<Formula>&& value) {
  if constexpr (require_kernels<Formula>()) {
    const input<typename Formula::value_type> copy;
    write(target, erased<Formula>(value), value.operands, backend::evaluator_for(copy));
  }
}

/// As in NumPy, `a(_) = b` lets `b` have more axes than `a` if those in front are of size 1.
void drop_leading_ones(std::span<operand> operands, dims& shape, int rank);

/// Whether a write in place may convert `X`, an array or a scalar, to `T`.
template <class T, class X>
constexpr bool is_writable_as() {
  using given = std::remove_cvref_t<X>;
  if constexpr (array_like<X>) {
    return can_cast_same_kind<value_type_t<X>, T>;
  } else {
    return std::integral<given> ? numeric<T> : can_cast_same_kind<given, T>;
  }
}

template <class T, class X>
constexpr bool require_writable() {
  constexpr bool is_host_data = host_range<X> && !is_writable_as<std::remove_const_t<T>, X>();
  static_assert(!std::is_const_v<T>, "this array is read-only: write to a .copy() of it");
  static_assert(!is_host_data,
                "host data must be moved first: use da::to_device(x), or a.copy_from_host(x)");
  static_assert(is_host_data || is_writable_as<std::remove_const_t<T>, X>(),
                "this write would change the kind of number: convert with .astype<T>() first");
  return !std::is_const_v<T> && is_writable_as<std::remove_const_t<T>, X>();
}

/// The right side of a write into an array of `T`, converted.
template <class T, class X>
auto lazy_to_write(X&& x) {
  if constexpr (array_like<X>) {
    return converted<T>(to_whole_formula(std::forward<X>(x)));
  } else {
    return to_lazy(checked_scalar<T>(x));
  }
}

/// `target(_) = x`.
template <class T, class X>
void assign(const region& target, X&& x) {
  auto value = lazy_to_write<T>(std::forward<X>(x));
  drop_leading_ones(value.operands, value.shape, target.shape().rank());
  write(target, std::move(value));
}

/// Whether `value` can be evaluated straight into the buffer of `owner`, with no one the wiser.
bool can_reuse(const region& owner, const dims& shape, std::span<const operand> inputs);

/// `owner = value`, NumPy's rebinding.
void rebind(region& owner, const erased_lazy& value);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/write.ipp>
#endif
