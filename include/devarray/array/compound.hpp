// `+=` and its kin: the operator's result, written in place.
#pragma once

#include <devarray/array/operators.hpp>

namespace devarray::detail {

/// `target(_) = combine(target, x)`. A temporary selection writes to the array that it came from.
template <class Target, class Combine, class X>
void update(Target&& target, const Combine& combine, X&& x) {
  using T = element_t<Target>;
  if constexpr (is_selection<Target>) {
    access::update(std::forward<Target>(target), combine, std::forward<X>(x));
  } else if constexpr (!stored<Target>) {
    access::write_through(target, 0);
  } else if constexpr (host_range<X>) {
    static_assert(never<X>, "host data must be moved first: use da::to_device(x)");
  } else if constexpr (require_writable<T, std::invoke_result_t<Combine, device_view<T>, X>>()) {
    if constexpr (is_view<Target>) {
      access::update(std::forward<Target>(target), combine, std::forward<X>(x));
    } else {
      access::write_through(std::forward<Target>(target), [&](const region& place) {
        auto value = lazy_to_write<T>(combine(view_of<T>(place), std::forward<X>(x)));
        write(place, std::move(value));
      });
    }
  }
}

/// What `+=` returns. A temporary selection is spent by the write.
template <class Target>
using updated_t = std::conditional_t<is_selection<Target>, void, Target&&>;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

// NOLINTBEGIN(bugprone-use-after-move): the write spends only a selection, which is not returned.
#define DEVARRAY_COMPOUND_ASSIGNMENT(op)                                       \
  template <detail::array_like Target, class X = detail::braced_for<Target>>   \
  detail::updated_t<Target> operator op## = (Target && target, X && x) {       \
    const auto combine = []<class A, class B>(A&& a, B&& b) {                  \
      return std::forward<A>(a) op std::forward<B>(b);                         \
    };                                                                         \
    detail::update(std::forward<Target>(target), combine, std::forward<X>(x)); \
    return static_cast<detail::updated_t<Target>>(target);                     \
  }

DEVARRAY_COMPOUND_ASSIGNMENT(+)
DEVARRAY_COMPOUND_ASSIGNMENT(-)
DEVARRAY_COMPOUND_ASSIGNMENT(*)
DEVARRAY_COMPOUND_ASSIGNMENT(/)
DEVARRAY_COMPOUND_ASSIGNMENT(%)
DEVARRAY_COMPOUND_ASSIGNMENT(&)
DEVARRAY_COMPOUND_ASSIGNMENT(|)
DEVARRAY_COMPOUND_ASSIGNMENT(^)
DEVARRAY_COMPOUND_ASSIGNMENT(<<)
DEVARRAY_COMPOUND_ASSIGNMENT(>>)
// NOLINTEND(bugprone-use-after-move)

#undef DEVARRAY_COMPOUND_ASSIGNMENT

}  // namespace devarray::inline DEVARRAY_ABI
