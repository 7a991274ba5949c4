// A formula over contiguous inputs: one simd loop, with tiles only around maths functions.
//
// This is all that the host compiles for each expression. Strides, broadcasting and threads are
// the business of the plain code that calls it.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/plan/reuse.hpp>
#include <devarray/scalar/dtype.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>

namespace devarray::detail::backend {

/// A formula that reads an array, and is evaluated with the element's index.
template <class T>
struct array_input {
  using value_type = T;
  using operand_types = type_list<>;

  const T* values;

  template <std::size_t First>
  T evaluate(int64_t index) const {
    if constexpr (std::is_same_v<T, bool>) {  // g++ does not vectorise a choice by a loaded bool.
      return reinterpret_cast<const unsigned char*>(values)[index] != 0;
    } else {
      return values[index];
    }
  }
};

template <class Op, class... Args>
concept has_tile_routine = requires { tile_routine<Op, typename Args::value_type...>::run; };

template <class Formula>
inline constexpr bool ends_in_tile_routine = false;
template <class Op, class... Args>
inline constexpr bool ends_in_tile_routine<applied<Op, Args...>> = has_tile_routine<Op, Args...>;

template <class T>
inline constexpr std::size_t tile_bytes = math_tile * sizeof(T);

/// The bytes of intermediate tiles that a formula may need.
template <class Formula>
inline constexpr std::size_t workspace_bytes = 0;
template <class Op, class... Args>
inline constexpr std::size_t workspace_bytes<applied<Op, Args...>> =
    (0 + ... + workspace_bytes<Args>)+(
        has_tile_routine<Op, Args...> ? (tile_bytes<typename applied<Op, Args...>::value_type> +
                                         ... + tile_bytes<typename Args::value_type>)
                                      : 0);

template <class Formula>
inline constexpr std::size_t workspace_bytes<reusable<Formula>> =
    workspace_bytes<Formula> + tile_bytes<typename Formula::value_type>;

struct store_loop {
  template <class Bound, class T>
  static void run(const Bound* bound, T* out, int64_t count) {
    const Bound local = *bound;  // Stores through `out` cannot change a local.
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) out[i] = local.template evaluate<0>(i);
  }
};

/// Whether a bound formula is cheap arithmetic on real numbers, which AVX-512 runs faster.
template <class Bound>
inline constexpr bool is_simple_arithmetic = std::is_arithmetic_v<typename Bound::value_type>;
template <class Op, class... Args>
inline constexpr bool is_simple_arithmetic<applied<Op, Args...>> =
    !is_costly_op<Op> && std::is_arithmetic_v<typename applied<Op, Args...>::value_type> &&
    (is_simple_arithmetic<Args> && ...);

template <class Bound, class T>
void store_values(const Bound& bound, T* out, int64_t count) {
  if constexpr (is_simple_arithmetic<Bound>) {
    run_widest<store_loop>(&bound, out, count);
  } else if constexpr (formula_traits<Bound>::runs_users_code) {
    run_users_code<store_loop>(&bound, out, count);
  } else {
    run_vectorised<store_loop>(&bound, out, count);
  }
}

/// Binds a formula to a stretch of its inputs, running its maths functions on the way.
class tile_binder {
 public:
  tile_binder(const void* const* inputs, int64_t start, int64_t count,
              std::span<std::byte> workspace)
      : inputs_(inputs),
        start_(start),
        count_(count),
        free_(workspace.data()),
        end_(free_ + workspace.size()) {}

  template <std::size_t First, class T>
  auto bind(const input<T>& /*formula*/) {
    using value = operand_value_t<T>;
    return array_input<value>{static_cast<const value*>(inputs_[First]) + start_};
  }

  template <std::size_t First, class T>
  constant<T> bind(const constant<T>& formula) {
    return formula;
  }

  template <std::size_t First, class Formula>
  auto bind(const reusable<Formula>& part) {
    using value = typename Formula::value_type;
    const auto* const stored = static_cast<const value*>(inputs_[First + operand_count<Formula>]);
    return array_input<value>{stored != nullptr ? stored + start_
                                                : as_array(bind<First>(part.formula))};
  }

  template <std::size_t First, class Formula>
  auto bind(const applied<named_op, Formula>& named) {
    return bind<First>(slot_at<0>(named.args));
  }

  template <std::size_t First, class Op, class... Args>
  auto bind(const applied<Op, Args...>& formula) {
    return bind_arguments<First>(formula, std::index_sequence_for<Args...>{});
  }

  /// An input that is read several times in a row, as in `h * h + h`, is widened once.
  template <std::size_t First, std::same_as<float16> Half>
    requires has_tile_routine<convert_op<float>, input<Half>>
  array_input<float> bind(const applied<convert_op<float>, input<Half>>& formula) {
    if (inputs_[First] != widened_input_) {
      // Tiles at this end of the workspace are never given back.
      auto* const values = reinterpret_cast<float*>(end_ -= tile_bytes<float>);
      run_routine<First>(formula, values, std::index_sequence<0>{});
      widened_input_ = inputs_[First];
      widened_ = values;
    }
    return {widened_};
  }

  /// Stores the values of a formula that ends in a tile routine.
  template <class Op, class... Args, class T>
  void store(const applied<Op, Args...>& formula, T* results) {
    run_routine<0>(formula, results, std::index_sequence_for<Args...>{});
  }

 private:
  template <std::size_t First, class Op, class... Args, class T, std::size_t... Index>
  void run_routine(const applied<Op, Args...>& formula, T* results,
                   std::index_sequence<Index...> /*all*/) {
    std::byte* const before_arguments = free_;
    tile_routine<Op, typename Args::value_type...>::run(
        formula.op, static_cast<int>(count_), results,
        as_array(bind<First + operands_before<Index, Args...>>(slot_at<Index>(formula.args)))...);
    free_ = before_arguments;
  }

  template <std::size_t First, class Op, class... Args, std::size_t... Index>
  auto bind_arguments(const applied<Op, Args...>& formula, std::index_sequence<Index...> /*all*/) {
    if constexpr (has_tile_routine<Op, Args...>) {
      auto* const results = new_tile<typename applied<Op, Args...>::value_type>();
      run_routine<First>(formula, results, std::index_sequence<Index...>{});
      return array_input<typename applied<Op, Args...>::value_type>{results};
    } else {
      return rebuilt(formula.op, bind<First + operands_before<Index, Args...>>(
                                     slot_at<Index>(formula.args))...);
    }
  }

  template <class Op, class... Bound>
  static applied<Op, Bound...> rebuilt(const Op& op, const Bound&... args) {
    return {op, {{args}...}};
  }

  template <class T>
  const T* as_array(const array_input<T>& bound) {
    return bound.values;
  }

  template <class Bound>
  const typename Bound::value_type* as_array(const Bound& bound) {
    auto* const values = new_tile<typename Bound::value_type>();
    store_values(bound, values, count_);
    return values;
  }

  template <class T>
  T* new_tile() {
    return reinterpret_cast<T*>(std::exchange(free_, free_ + tile_bytes<T>));
  }

  const void* const* inputs_;
  int64_t start_;
  int64_t count_;
  std::byte* free_;
  std::byte* end_;
  const void* widened_input_ = nullptr;
  const float* widened_ = nullptr;
};

template <class Formula>
void evaluate_run(const void* formula, const void* const* inputs, void* out, int64_t count) {
  alignas(64) std::byte workspace[workspace_bytes<Formula> + 1];
  const int64_t step = workspace_bytes<Formula> > 0 ? math_tile : count;
  const auto& typed = *static_cast<const Formula*>(formula);
  for (int64_t start = 0; start < count; start += step) {
    const int64_t length = std::min(step, count - start);
    auto* const results = static_cast<typename Formula::value_type*>(out) + start;
    tile_binder binder(inputs, start, length, {workspace, workspace_bytes<Formula>});
    if constexpr (ends_in_tile_routine<Formula>) {
      // A tile routine may read its arguments again after it has written.
      if (std::count(inputs, inputs + operand_count<Formula>, out) == 0) {
        binder.store(typed, results);
        continue;
      }
    }
    store_values(binder.bind<0>(typed), results, length);
  }
}

/// How to copy an object of unknown type, for a graph to keep. Most need no code of their own.
struct copier {
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::shared_ptr<const void> (*clone)(const void* original) = nullptr;
};

template <class T>
inline constexpr copier copier_of{sizeof(T), alignof(T)};
template <class T>
  requires(!std::is_trivially_copy_constructible_v<T>)
inline constexpr copier copier_of<T>{.clone = [](const void* original) {
  return std::shared_ptr<const void>(new T(*static_cast<const T*>(original)));
}};

/// A formula with its type erased. With no `run`, the values are those of the one input.
struct evaluator {
  void (*run)(const void* formula, const void* const* inputs, void* out, int64_t count) = nullptr;
  const void* formula = nullptr;
  int64_t value_size = 0;
  int64_t cost = 1;
  bool is_costly = false;
  bool runs_users_code = false;  ///< Then `cost` is a guess.
  std::size_t input_count = 1;
  std::size_t first_input = 0;  ///< Of a step, among the inputs of its loop.
  const copier* formula_type = &copier_of<char>;
};

/// A step hands its values on in tiles, which never leave the processor's cache.
inline constexpr bool computes_in_cache = true;

/// A reduction that finds an index is given the values alone, in the order of their indices.
inline constexpr bool counts_indices = true;

template <class Formula>
evaluator evaluator_for(const Formula& formula) {
  evaluator erased{.value_size = sizeof(typename Formula::value_type)};
  if constexpr (!is_plain_input<Formula> &&
                !std::is_same_v<Formula, computed<typename Formula::value_type>>) {
    erased.run = evaluate_run<Formula>;
    erased.formula = &formula;
    erased.formula_type = &copier_of<Formula>;
    erased.cost = std::max<int64_t>(formula_traits<Formula>::cost, 1);
    erased.is_costly = formula_traits<Formula>::is_costly;
    erased.runs_users_code = formula_traits<Formula>::runs_users_code;
    erased.input_count = operand_count<Formula>;
  }
  return erased;
}

template <class Formula>
evaluator evaluator_for_part(const Formula& formula) {
  return evaluator_for(formula);
}

/// A formula and the steps that give its computed operands.
struct program {
  evaluator formula;
  std::span<const evaluator> steps{};

  /// Whether the values are those of the first input.
  bool is_plain_copy() const { return formula.run == nullptr && steps.empty(); }

  int64_t cost() const {
    int64_t total = formula.cost;
    for (const evaluator& each : steps) total += each.cost;
    return total;
  }

  bool runs_users_code() const {
    return formula.runs_users_code ||
           std::any_of(steps.begin(), steps.end(),
                       [](const evaluator& each) { return each.runs_users_code; });
  }
};

}  // namespace devarray::detail::backend
