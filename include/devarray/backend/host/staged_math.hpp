// A function `around` others, a tile at a time: their arguments, their routines, and its finish.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/scalar/ops/special.hpp>

#include <array>
#include <concepts>
#include <utility>

namespace devarray::detail::backend {

template <class Staged, class T>
struct staged_routine {};

template <class Function, class... Inner, class T>
  requires(has_tile_routine<Inner, input<T>> || ...)
struct staged_routine<ops::around<Function, Inner...>, T> {
  using tile = std::array<T, math_tile>;

  template <class Op>
  struct argument_loop {
    static void run(int count, T* out, const T* in) {
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) out[i] = Function::argument(Op{}, in[i]);
    }
  };

  struct finish_loop {
    template <class... Results>
    static void run(int count, T* out, const T* in, const Results*... results) {
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) out[i] = Function::finish(in[i], results[i]...);
    }
  };

  template <class Op>
  static tile results_of(int count, const T* in) {
    tile arguments;
    tile results;
    run_vectorised<argument_loop<Op>>(count, arguments.data(), in);
    apply_to_tile(Op{}, count, results.data(), std::as_const(arguments).data());
    return results;
  }

  static void run(const Function& /*op*/, int count, T* out, const T* in) {
    run_vectorised<finish_loop>(count, out, in,
                                static_cast<const T*>(results_of<Inner>(count, in).data())...);
  }
};

template <class Op, std::floating_point T>
  requires requires { typename Op::staged; }
struct tile_routine<Op, T> : staged_routine<typename Op::staged, T> {};

}  // namespace devarray::detail::backend
