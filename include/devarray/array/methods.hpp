// NumPy's methods: `a.sum(0)` is `sum(a, 0)`. The topics come after the arrays, so each method
// finds its function by argument-dependent lookup when it is called.
#pragma once

#include <devarray/array/reduce_options.hpp>
#include <devarray/core/config.hpp>

#include <concepts>
#include <initializer_list>
#include <utility>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and qualifiers.
namespace devarray::detail::method {

// Defines `call_NAME`. The deleted function hides any other meaning of the name from it.
#define DEVARRAY_FUNCTION(NAME, HEADER)                                                          \
  template <class>                                                                               \
  void NAME() = delete;                                                                          \
  template <class... Named, class... Args>                                                       \
  auto call_##NAME(Args&&... args) {                                                             \
    constexpr bool is_found = requires { NAME<Named...>(std::forward<Args>(args)...); };         \
    static_assert(is_found, "this method needs <devarray/" HEADER ">, and takes what da::" #NAME \
                            " takes after the array");                                           \
    if constexpr (is_found) return NAME<Named...>(std::forward<Args>(args)...);                  \
  }

DEVARRAY_FUNCTION(all, "reduce.hpp")
DEVARRAY_FUNCTION(any, "reduce.hpp")
DEVARRAY_FUNCTION(argmax, "reduce.hpp")
DEVARRAY_FUNCTION(argmin, "reduce.hpp")
DEVARRAY_FUNCTION(argsort, "sort.hpp")
DEVARRAY_FUNCTION(clip, "math.hpp")
DEVARRAY_FUNCTION(conj, "math.hpp")
DEVARRAY_FUNCTION(cumprod, "scan.hpp")
DEVARRAY_FUNCTION(cumsum, "scan.hpp")
DEVARRAY_FUNCTION(diagonal, "shape.hpp")
DEVARRAY_FUNCTION(dot, "matmul.hpp")
DEVARRAY_FUNCTION(flatten, "shape.hpp")
DEVARRAY_FUNCTION(imag, "math.hpp")
DEVARRAY_FUNCTION(max, "reduce.hpp")
DEVARRAY_FUNCTION(mean, "reduce.hpp")
DEVARRAY_FUNCTION(min, "reduce.hpp")
DEVARRAY_FUNCTION(prod, "reduce.hpp")
DEVARRAY_FUNCTION(ravel, "shape.hpp")
DEVARRAY_FUNCTION(real, "math.hpp")
DEVARRAY_FUNCTION(repeat, "shape.hpp")
DEVARRAY_FUNCTION(round, "math.hpp")
DEVARRAY_FUNCTION(sort, "sort.hpp")
DEVARRAY_FUNCTION(squeeze, "shape.hpp")
DEVARRAY_FUNCTION(stddev, "statistics.hpp")
DEVARRAY_FUNCTION(sum, "reduce.hpp")
DEVARRAY_FUNCTION(swapaxes, "shape.hpp")
DEVARRAY_FUNCTION(take, "indexing.hpp")
DEVARRAY_FUNCTION(trace, "matmul.hpp")
DEVARRAY_FUNCTION(var, "statistics.hpp")

#undef DEVARRAY_FUNCTION

}  // namespace devarray::detail::method

// A temporary is passed on as one, since only then is an expression known to have no other user.
#define DEVARRAY_METHOD_ON(QUALIFIED, SELF, NAME)                                                \
  template <class... Named, class... Args>                                                       \
  auto NAME(Args&&... args) QUALIFIED {                                                          \
    return method::call_##NAME<Named...>(static_cast<SELF>(*this), std::forward<Args>(args)...); \
  }
#define DEVARRAY_METHOD(NAME)                      \
  DEVARRAY_METHOD_ON(const&, const Derived&, NAME) \
  DEVARRAY_METHOD_ON(&&, Derived&&, NAME)
#define DEVARRAY_VIEW_METHOD(NAME) \
  DEVARRAY_METHOD(NAME)            \
  DEVARRAY_METHOD_ON(&, Derived&, NAME)

// These spell out their parameters, so that axes and options can be given in braces.
#define DEVARRAY_REDUCTION_ON(QUALIFIED, SELF, NAME, FUNCTION, OPTIONS)                \
  template <class... Named, axes_argument Axes = braced_axes>                          \
  auto NAME(const Axes& axes, OPTIONS options = {}) QUALIFIED {                        \
    return method::call_##FUNCTION<Named...>(static_cast<SELF>(*this), axes, options); \
  }                                                                                    \
  template <class... Named>                                                            \
  auto NAME(OPTIONS options = {}) QUALIFIED {                                          \
    return method::call_##FUNCTION<Named...>(static_cast<SELF>(*this), options);       \
  }
#define DEVARRAY_REDUCTION(NAME)                                            \
  DEVARRAY_REDUCTION_ON(const&, const Derived&, NAME, NAME, reduce_options) \
  DEVARRAY_REDUCTION_ON(&&, Derived&&, NAME, NAME, reduce_options)
// NOLINTEND(bugprone-macro-parentheses)

namespace devarray::detail {

/// A subscript in braces, which is NumPy's list of indices.
struct braced_subscript {
  struct item : integer {
    template <std::integral I>
    item(I index) : integer(index) {
      static_assert(!std::same_as<I, bool>, "write a mask as da::array({true, false})");
    }
  };

  braced_subscript(std::initializer_list<item> list) : items(list) {}

  std::initializer_list<item> items;
};

/// `x(index...)` with each `braced_subscript` made an array, which array/from_host.hpp defines.
template <class X, class... Index>
auto subscript_with_lists(X& x, Index&&... index);

template <class Derived>
class array_methods {
 public:
  DEVARRAY_REDUCTION(all)
  DEVARRAY_REDUCTION(any)
  DEVARRAY_REDUCTION(argmax)
  DEVARRAY_REDUCTION(argmin)
  DEVARRAY_REDUCTION(max)
  DEVARRAY_REDUCTION(mean)
  DEVARRAY_REDUCTION(min)
  DEVARRAY_REDUCTION(prod)
  DEVARRAY_REDUCTION(sum)
  DEVARRAY_REDUCTION_ON(const&, const Derived&, std, stddev, variance_options)
  DEVARRAY_REDUCTION_ON(const&, const Derived&, var, var, variance_options)

  DEVARRAY_METHOD(clip)
  DEVARRAY_METHOD(conj)
  DEVARRAY_METHOD(imag)
  DEVARRAY_METHOD(real)
  DEVARRAY_METHOD(round)
  DEVARRAY_METHOD_ON(const&, const Derived&, argsort)
  DEVARRAY_METHOD_ON(const&, const Derived&, cumprod)
  DEVARRAY_METHOD_ON(const&, const Derived&, cumsum)
  DEVARRAY_METHOD_ON(const&, const Derived&, dot)
  DEVARRAY_METHOD_ON(const&, const Derived&, flatten)
  DEVARRAY_METHOD_ON(const&, const Derived&, repeat)
  DEVARRAY_METHOD_ON(const&, const Derived&, take)
  DEVARRAY_METHOD_ON(const&, const Derived&, trace)
  DEVARRAY_VIEW_METHOD(diagonal)
  DEVARRAY_VIEW_METHOD(ravel)
  DEVARRAY_VIEW_METHOD(squeeze)
  DEVARRAY_VIEW_METHOD(swapaxes)

  /// `a({0, 2})` and `a(_, {0, 2})`: a list in braces as the first or the second subscript.
  template <std::same_as<braced_subscript> List = braced_subscript>
  auto operator()(List&& list) const {
    return subscript_with_lists(static_cast<const Derived&>(*this), list);
  }
  template <std::same_as<braced_subscript> List = braced_subscript>
  auto operator()(List&& list) {
    return subscript_with_lists(static_cast<Derived&>(*this), list);
  }
  template <class A = braced_subscript, class B = braced_subscript, class... Rest>
    requires one_of<braced_subscript, A, B>
  auto operator()(A&& a, B&& b, Rest&&... rest) const {
    return subscript_with_lists(static_cast<const Derived&>(*this), a, b, rest...);
  }
  template <class A = braced_subscript, class B = braced_subscript, class... Rest>
    requires one_of<braced_subscript, A, B>
  auto operator()(A&& a, B&& b, Rest&&... rest) {
    return subscript_with_lists(static_cast<Derived&>(*this), a, b, rest...);
  }

  /// Sets every element.
  template <class Value>
  void fill(const Value& value) {
    static_cast<Derived&>(*this)(ellipsis) = value;
  }

  /// Sorts an axis in place.
  template <std::integral Axis = int>
  void sort(Axis axis = -1) {
    auto& self = static_cast<Derived&>(*this);
    self(ellipsis) = method::call_sort(self, axis);
  }

  /// `transpose()`.
  auto T() const& { return static_cast<const Derived&>(*this).transpose(); }
  auto T() & { return static_cast<Derived&>(*this).transpose(); }
  auto T() && { return static_cast<Derived&&>(*this).transpose(); }

  /// `reshape({2, 3})` and `transpose({1, 0})` without the braces.
  template <std::integral... I>
    requires(sizeof...(I) > 1)
  auto reshape(I... extents) const& {
    return static_cast<const Derived&>(*this).reshape({extents...});
  }
  template <std::integral... I>
    requires(sizeof...(I) > 1)
  auto reshape(I... extents) & {
    return static_cast<Derived&>(*this).reshape({extents...});
  }
  template <std::integral... I>
    requires(sizeof...(I) > 1)
  auto reshape(I... extents) && {
    return static_cast<Derived&&>(*this).reshape({extents...});
  }
  template <std::integral... I>
    requires(sizeof...(I) > 1)
  auto transpose(I... axes) const {
    return static_cast<const Derived&>(*this).transpose({axes...});
  }
  template <std::integral... I>
    requires(sizeof...(I) > 1)
  auto transpose(I... axes) {
    return static_cast<Derived&>(*this).transpose({axes...});
  }

 private:
  template <class, class>
  friend class array_base;
  array_methods() = default;
};

}  // namespace devarray::detail

#undef DEVARRAY_METHOD_ON
#undef DEVARRAY_METHOD
#undef DEVARRAY_VIEW_METHOD
#undef DEVARRAY_REDUCTION_ON
#undef DEVARRAY_REDUCTION
