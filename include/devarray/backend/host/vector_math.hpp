// Tile routines: operations on a tile of values at once, for those that compilers do not vectorise.
#pragma once

#include <devarray/backend/host/simd.hpp>

#include <cstdint>
#include <type_traits>

namespace devarray::detail::backend {

/// Short enough for a formula's intermediate tiles to stay in the first-level cache.
inline constexpr std::int64_t math_tile = 256;

/// Where an operation has a tile routine, a specialisation with
/// `static void run(const Op&, int count, Result* out, const Args*... in)`. It gets at most
/// `math_tile` values, and `out` is not one of the inputs.
template <class Op, class... Args>
struct tile_routine {};

struct each_value_loop {
  template <class Op, class Out, class... In>
  static void run(Op op, int count, Out* out, const In*... in) {
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) out[i] = op(in[i]...);
  }
};

/// An operation with a loop of its own cannot be vectorised from outside. It may offer
/// `on_batch<Count>(results, values...)`, whose innermost loops go over a batch of values. One
/// whose result is a struct says whether it `is_real`, and so may use the widest vectors.
template <class Op, class... In>
  requires requires(const Op& op, std::invoke_result_t<Op, In...>* out, const In*... in) {
    op.template on_batch<1>(out, in...);
  }
struct tile_routine<Op, In...> {
  using result = std::invoke_result_t<Op, In...>;

  struct loop {
    static void run(Op op, int count, result* out, const In*... in) {
      constexpr int batch = 64;
      int at = 0;
      for (; at + batch <= count; at += batch) op.template on_batch<batch>(out + at, (in + at)...);
      for (; at < count; ++at) out[at] = op(in[at]...);
    }
  };

  static void run(const Op& op, int count, result* out, const In*... in) {
    if constexpr (std::is_floating_point_v<result> || requires { requires Op::is_real; }) {
      run_widest<loop>(op, count, out, in...);
    } else {
      run_vectorised<loop>(op, count, out, in...);
    }
  }
};

/// Runs `op` on a tile, by its tile routine if it has one.
template <class Op, class Out, class... In>
void apply_to_tile(const Op& op, int count, Out* out, const In*... in) {
  if constexpr (requires { tile_routine<Op, In...>::run; }) {
    tile_routine<Op, In...>::run(op, count, out, in...);
  } else {
    run_vectorised<each_value_loop>(op, count, out, in...);
  }
}

/// An intermediate result of a tile routine.
template <class T>
class value_tile {
 public:
  template <class Op, class... In>
  value_tile(const Op& op, int count, const In*... in) {
    apply_to_tile(op, count, values_, in...);
  }

  const T* get() const { return values_; }

 private:
  alignas(64) T values_[math_tile];
};

template <class Op, class... In>
value_tile(const Op&, int, const In*...) -> value_tile<std::invoke_result_t<Op, In...>>;

struct all_values_loop {
  template <class Test, class... In>
  static void run(Test test, int count, bool* answer, const In*... in) {
    int failures = 0;
    for (int i = 0; i < count; ++i) failures |= int{!test(in[i]...)};
    *answer = failures == 0;
  }
};

template <class Test, class... In>
bool holds_for_tile(const Test& test, int count, const In*... in) {
  bool answer = true;
  run_vectorised<all_values_loop>(test, count, &answer, in...);
  return answer;
}

/// Computes again, with the scalar `op`, the values that a tile routine's formula does not suit.
template <class Op, class Test, class Out, class In>
void mend_tile(const Op& op, const Test& is_ordinary, int count, Out* out, const In* in) {
  if (holds_for_tile(is_ordinary, count, in)) return;
  for (int i = 0; i < count; ++i) {
    if (!is_ordinary(in[i])) out[i] = op(in[i]);
  }
}

}  // namespace devarray::detail::backend
