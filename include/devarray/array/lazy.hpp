// Lazy values: a formula, its operands and a shape. How they are built, sliced and evaluated.
#pragma once

#include <devarray/array/record.hpp>
#include <devarray/backend/map.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/plan/formula.hpp>
#include <devarray/scalar/dtype.hpp>

#include <array>
#include <span>

namespace devarray::inline DEVARRAY_ABI {

template <class T>
class device_array;
template <class T>
class device_view;
template <class Formula>
class expression;
template <class T>
class host_array;

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {
struct array_tag {};
}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// An array, a view or an expression: what a generic function takes.
template <class X>
concept array_like = std::is_base_of_v<detail::array_tag, std::remove_cvref_t<X>>;

/// The element type of an array, a view or an expression, or of a reference to one.
template <class X>
using value_type_t = typename std::remove_cvref_t<X>::value_type;

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

using devarray::array_like;
using devarray::value_type_t;

/// Each operand broadcasts to `shape`.
template <class Formula>
struct lazy {
  using value_type = typename Formula::value_type;

  Formula formula;
  std::array<operand, operand_count<Formula>> operands;
  dims shape;
};

template <class T>
lazy<input<T>> lazy_input(const region& source) {
  return {{}, {make_operand(source)}, source.shape()};
}

/// The library's way into the array classes.
struct access {
  template <class X>
  static auto to_lazy(X&& x) {
    return std::forward<X>(x).to_lazy();
  }
  template <class X>
  static const region& region_of(const X& x) {
    return x.place();
  }
  /// Calls `write(region)` on what `=` or `+=` on `target` changes.
  template <class X, class Write>
  static void write_through(X&& target, const Write& write) {
    std::forward<X>(target).write_through(write);
  }
  /// `+=` and its kin on a temporary selection.
  template <class X, class Combine, class Value>
  static void update(X&& selected, const Combine& combine, Value&& value) {
    std::forward<X>(selected).update(combine, std::forward<Value>(value));
  }
  /// The array that a temporary selection stands for.
  template <class X>
  static auto release(X&& selected) {
    return std::forward<X>(selected).release();
  }
  template <class Array, class... Args>
  static Array make(Args&&... args) {
    return Array(access{}, std::forward<Args>(args)...);
  }
};

/// An array, view or expression as a lazy value; anything else as a constant.
template <class X>
auto to_lazy(X&& x) {
  if constexpr (array_like<X>) {
    return access::to_lazy(std::forward<X>(x));
  } else {
    return lazy<constant<std::remove_cvref_t<X>>>{{x}, {}, {}};
  }
}

template <class Formula>
expression<Formula> to_expression(lazy<Formula>&& value) {
  return access::make<expression<Formula>>(std::move(value));
}

/// The operands and the shape of an argument, whatever its formula.
struct lazy_argument {
  std::span<operand> operands;
  const dims* shape;
};

/// Moves the operands of all `arguments` to `operands`, and gives the shape that they broadcast to.
dims join_arguments(std::initializer_list<lazy_argument> arguments, operand* operands);

template <class Op, class... Formulas>
lazy<applied<Op, Formulas...>> apply_lazily(const Op& op, lazy<Formulas>&&... args) {
  lazy<applied<Op, Formulas...>> result{{op, {{args.formula}...}}, {}, {}};
  result.shape = join_arguments({{args.operands, &args.shape}...}, result.operands.data());
  return result;
}

/// The expression `op(args...)`, with broadcasting and no promotion. Forward the arguments: a
/// temporary that is copied counts as a live reader, which makes the next write copy its operands.
template <class Op, class... Args>
auto fuse(const Op& op, Args&&... args) {
  return to_expression(apply_lazily(op, to_lazy(std::forward<Args>(args))...));
}

template <class To>
struct convert_op {
  template <class From>
  DEVARRAY_FN To operator()(From value) const {
    return convert<To>(value);
  }
};

template <class To, class Formula>
auto converted(lazy<Formula>&& value) {
  if constexpr (std::is_same_v<To, typename Formula::value_type>) {
    return std::move(value);
  } else {
    return apply_lazily(convert_op<To>{}, std::move(value));
  }
}

template <class To, class X>
auto cast_to(X&& x) {
  return to_expression(converted<To>(to_lazy(std::forward<X>(x))));
}

using layout_change = function_ref<layout(const layout&)>;

/// Applies a change of layout, such as a slice, to every operand.
void rearrange(std::span<operand> operands, dims& shape, layout_change change);

/// The operands of one loop over `shape`: the output and then the inputs, all ready on the current
/// stream. Queue the loop's work while this lives.
class bound_operands {
 public:
  bound_operands(const dims& shape, const region& output, std::span<const operand> inputs);

  loop_nest& nest() { return nest_; }

 private:
  small_array<reading> readings_;
  small_array<strided> operands_;
  loop_nest nest_;
};

template <class Dependent>
constexpr bool require_kernels() {
  static_assert(
      backend::compiles_kernels || never<Dependent>,
      "evaluating an expression for CUDA needs nvcc: use devarray_target() or a .cu file");
  return backend::compiles_kernels;
}

/// A lazy value with the type of its formula erased, so that what takes one is compiled once.
struct erased_lazy {
  backend::evaluator formula;
  std::span<const operand> operands;
  const dims* shape;
};

template <class Formula>
erased_lazy erased(const lazy<Formula>& value) {
  if constexpr (require_kernels<Formula>()) {
    return {backend::evaluator_for(value.formula), value.operands, &value.shape};
  } else {
    return {};
  }
}

/// Stores `value` in `output`, which it broadcasts to and overlaps at most element for element.
void store(const region& output, const erased_lazy& value);

region evaluate(const erased_lazy& value);

template <class Formula>
void store(const region& output, const lazy<Formula>& value) {
  store(output, erased(value));
}

template <class Formula>
region evaluate(const lazy<Formula>& value) {
  return evaluate(erased(value));
}

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/lazy.ipp>
#endif
