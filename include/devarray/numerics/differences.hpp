// Differences between neighbours, and what goes at their ends.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce/exact_conversion.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/option_value.hpp>
#include <devarray/shape/assembly.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/piece_plans.hpp>

#include <concepts>
#include <optional>
#include <vector>

namespace devarray::detail {

struct to_exact_op {
  template <class T>
  DEVARRAY_FN exact_real operator()(T value) const {
    return to_exact(value);
  }
};

/// `readable_as`, for `exact_real` too.
template <class Held, array_like X>
device_view<const Held> held_as(const X& x) {
  if constexpr (std::same_as<Held, exact_real>) {
    return fuse(to_exact_op{}, x);
  } else {
    return readable_as<Held>(x);
  }
}

/// What `diff` puts at one end: nothing, or a scalar or any array whose values `T` holds.
template <class T>
class diff_end {
 public:
  diff_end() = default;

  template <class Given>
    requires array_like<Given> || scalar<Given>
  diff_end(const Given& given) {
    static_assert(!std::same_as<T, bool> || one_of<operand_element_t<Given>, bool, weak<bool>>,
                  "the differences of bools are bools: extend with false, or use diff<int>");
    if constexpr (array_like<Given>) {
      using U = value_type_t<Given>;
      if (!all_convert_exactly<T>("diff", given)) {
        refuse_option("diff", "a value to prepend or append", dtype_of<T>(),
                      dtype_of<promote_t<T, U>>());
      }
      values_ = view_of<const T>(evaluate(converted<T>(to_lazy(given))));
    } else {
      values_ = view_of<const T>(evaluate(to_lazy(option_value<T>("diff", given))));
    }
  }

  explicit operator bool() const { return values_.has_value(); }

  /// Adds the values, if any, to the parts of a join. A single one fills a slice across the axis.
  template <class Held>
  void add_to(std::vector<device_view<const Held>>& parts, dims shape, int axis) const {
    if (!values_) return;
    shape[axis] = 1;
    parts.push_back(held_as<Held>(values_->ndim() == 0 ? broadcast_to(*values_, shape) : *values_));
  }

 private:
  std::optional<device_view<const T>> values_;
};

template <class Held, class T>
device_view<const Held> with_ends(const device_view<const Held>& values, int axis,
                                  const diff_end<T>& prepend, const diff_end<T>& append) {
  if (!prepend && !append) return values;
  std::vector<device_view<const Held>> parts;
  prepend.add_to(parts, values.shape(), axis);
  parts.push_back(values);
  append.add_to(parts, values.shape(), axis);
  return readable(join_arrays("diff", parts, join_kind::as_given, axis));
}

/// The differences of order `n`, as `T`. 16-bit floats round only at the end, and integers that
/// `T` would round are subtracted first.
/// `ends` are none, or what to prepend and what to append.
template <class T, array_like X, class... Ends>
device_array<T> differences_of(const X& x, int64_t n, int64_t axis, const Ends&... ends) {
  using U = value_type_t<X>;
  using computed = compute_t<T>;
  constexpr bool would_round = floating<T> && !complex_number<U> && !holds_every<computed, U>;
  using held = std::conditional_t<would_round, exact_real, computed>;
  using subtract = std::conditional_t<std::same_as<T, bool>, ops::not_equal, ops::subtract>;
  using first_step = std::conditional_t<would_round, difference_op, subtract>;
  if (n < 0) fail<value_error>("diff: the order, ", n, ", is negative");
  if (n == 0) return cast_to<T>(x);
  require_axes("diff", x.shape(), 1);
  const int along = normalize_axis("diff", axis, x.ndim());

  device_view<const held> values = held_as<held>(x);
  if constexpr (sizeof...(Ends) > 0) values = with_ends(values, along, ends...);
  device_array<computed> result = cast_to<computed>(of_neighbours(first_step{}, values, along));
  for (int64_t done = 1; done < n && result.shape(along) > 0; ++done) {
    result = of_neighbours(subtract{}, readable(result), along).eval();
  }
  return rounded_to<T>(std::move(result));
}

}  // namespace devarray::detail
