// Lazy values: a formula, its operands and a shape. How they are built, sliced and evaluated.
#pragma once

#include <devarray/array/planner.hpp>
#include <devarray/plan/reuse.hpp>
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

  explicit lazy(const Formula& what) : formula(what) {}
  lazy(const Formula& what, std::array<operand, operand_count<Formula>>&& inputs,
       const dims& extents)
      : formula(what), operands(std::move(inputs)), shape(extents) {}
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
  /// A named expression as the `computed` operand that all its users share.
  template <class X>
  static auto to_shared(const X& x) {
    return x.to_shared();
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
  /// `+=` and its kin on a temporary view or selection.
  template <class X, class Combine, class Value>
  static void update(X&& selected, const Combine& combine, Value&& value) {
    std::forward<X>(selected).update(combine, std::forward<Value>(value));
  }
  /// The array that a temporary selection stands for.
  template <class X>
  static auto release(X&& selected) {
    return std::forward<X>(selected).release();
  }
  /// Has a temporary selection store its values in the buffer of `owner`, if that can be reused.
  template <class X>
  static bool gather_into(X& selected, region& owner) {
    return selected.gather_into(owner);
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
    return lazy(constant<std::remove_cvref_t<X>>{x});
  }
}

template <class Formula>
expression<Formula> to_expression(lazy<Formula>&& value) {
  return access::make<expression<Formula>>(std::move(value));
}

template <class Op, class... Formulas>
lazy<applied<Op, Formulas...>> apply_lazily(const Op& op, lazy<Formulas>&&... args);

/// The formula of a named expression, and `void` for anything else.
template <class X>
struct named_formula : std::type_identity<void> {};
template <class Formula>
struct named_formula<expression<Formula>&> : std::type_identity<Formula> {};
template <class Formula>
struct named_formula<const expression<Formula>&> : std::type_identity<Formula> {};

/// Whether a named expression is small enough to be computed again inside each of its users.
/// Pasting one that has another pasted into it multiplies the work, so its limit is lower.
template <class Formula>
constexpr bool is_pasted() {
  if constexpr (std::is_void_v<Formula>) {
    return true;
  } else {
    using traits = formula_traits<Formula>;
    return operand_count<Formula> <= (traits::has_named ? 4 : 6) &&
           (backend::computes_in_cache ? !traits::is_costly && traits::cost <= 12
                                       : traits::cost <= 48);
  }
}

/// `x` as a part of a larger formula. A temporary is pasted in, since it has no other user.
template <class X>
auto to_argument(X&& x) {
  using Formula = typename named_formula<X>::type;
  if constexpr (!is_pasted<Formula>()) {
    return access::to_shared(x);
  } else if constexpr (formula_traits<Formula>::cost > 0 && !formula_traits<Formula>::has_named) {
    return apply_lazily(named_op{}, to_lazy(x));
  } else {
    return to_lazy(std::forward<X>(x));
  }
}

/// `x`, about to be sliced or turned into a temporary, which will be pasted into its user.
template <class X>
auto to_slice(X&& x) {
  if constexpr (is_pasted<typename named_formula<X>::type>()) {
    return to_lazy(std::forward<X>(x));
  } else {
    return access::to_shared(x);
  }
}

/// `x` as the whole of a loop's formula. Where sharing costs nothing, it may spare a later use.
template <class X>
auto to_whole_formula(X&& x) {
  if constexpr (backend::computes_in_cache) {
    return to_slice(std::forward<X>(x));
  } else {
    return to_lazy(std::forward<X>(x));
  }
}

template <class Op, class... Formulas>
lazy<applied<Op, Formulas...>> apply_lazily(const Op& op, lazy<Formulas>&&... args) {
  lazy<applied<Op, Formulas...>> result({op, {{args.formula}...}});
  join_arguments({{args.operands, &args.shape}...}, result.operands.data(), result.shape);
  return result;
}

/// The expression `op(args...)`, with broadcasting and no promotion. Forward the arguments: a
/// temporary that is copied counts as a live reader, which makes the next write copy its operands.
template <class Op, class... Args>
auto fuse(const Op& op, Args&&... args) {
  return to_expression(apply_lazily(op, to_argument(std::forward<Args>(args))...));
}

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
  return to_expression(converted<To>(to_argument(std::forward<X>(x))));
}

template <class Dependent>
constexpr bool require_kernels() {
  static_assert(
      backend::compiles_kernels || never<Dependent>,
      "evaluating an expression for CUDA needs nvcc: use devarray_target() or a .cu file");
  return backend::compiles_kernels;
}

/// A formula as it is run, with its costly parts made reusable.
template <class Formula>
class planned_formula {
 public:
  using type = decltype(with_reusable_parts(std::declval<Formula>()));

  explicit planned_formula(const Formula& given) : formula(with_reusable_parts(given)) {
    if constexpr (part_count > 0 && backend::compiles_kernels) {
      auto* next = parts_.data();
      visit_reusable_parts<0>(formula, [&]<class Part>(const Part& part, std::size_t first) {
        *next++ = {backend::evaluator_for_part(part), first, operand_count<Part>};
      });
    }
  }
  planned_formula(const planned_formula&) = delete;
  planned_formula& operator=(const planned_formula&) = delete;
  ~planned_formula() = default;

  /// `value`, whose formula this is, for a loop that compiles the formula itself.
  erased_lazy inputs_of(const lazy<Formula>& value) const {
    erased_lazy inputs{{}, value.operands, &value.shape, parts_};
    if constexpr (part_count > 0 || formula_traits<Formula>::has_computed) inputs.plan = plan_loop;
    return inputs;
  }

  /// `value`, ready to be stored.
  erased_lazy erase(const lazy<Formula>& value) const {
    erased_lazy result = inputs_of(value);
    if constexpr (require_kernels<Formula>()) result.formula = backend::evaluator_for(formula);
    return result;
  }

  type formula;

 private:
  static constexpr std::size_t part_count = formula_traits<Formula>::template part_count<false>;

  std::array<reusable_part, part_count> parts_;
};

/// `value` with its type erased. It refers to a temporary, so use it in the same statement.
template <class Formula>
class erased {
 public:
  explicit erased(const lazy<Formula>& value)
      : formula_(value.formula), value_(formula_.erase(value)) {}

  operator const erased_lazy&() const { return value_; }

 private:
  planned_formula<Formula> formula_;
  erased_lazy value_;
};

template <class Formula>
class shared_formula final : public shared_values {
 public:
  explicit shared_formula(const lazy<Formula>& value)
      : shared_values(value.operands, value.shape, was_reused), planned_(value.formula) {
    const erased_lazy whole = planned_.erase(value);
    formula_ = whole.formula;
    parts_ = whole.parts;
  }

 private:
  static inline std::atomic<bool> was_reused;

  planned_formula<Formula> planned_;
};

template <class Formula>
void store(const region& output, const lazy<Formula>& value) {
  store(output, erased(value));
}

template <class Formula>
region evaluate(const lazy<Formula>& value) {
  return evaluate(erased(value));
}

}  // namespace devarray::detail
