// Two ways to switch between stacks behind one interface: Boost.Context's, and ucontext's.
//
// The choice is a value and changes no type, so that files built with and without
// DEVARRAY_BOOST_CONTEXT can be linked together, and even wait at the same barrier.
#pragma once

#include <devarray/core/config.hpp>

#include <ucontext.h>

#include <cstddef>
#include <new>

#ifdef DEVARRAY_BOOST_CONTEXT
// The layer beneath boost::context::fiber, whose switches cannot be shown to AddressSanitizer.
#include <boost/context/detail/fcontext.hpp>
#endif

namespace devarray::detail::backend {

/// What a stack learns when it is switched to. It has the layout of Boost's `transfer_t`.
struct stack_arrival {
  void* suspended;  ///< Where to jump to resume the stack that was left.
  void* message;
};

struct stack_switcher {
  /// Readies the `bytes` below `top`, so that the first jump to the result calls `entry`.
  void* (*prepare)(void* top, std::size_t bytes, void (*entry)(stack_arrival));
  stack_arrival (*jump)(void* to, void* message);
  bool is_fast;
};

struct ucontext_switching {
  /// A suspended stack holds its own record.
  struct record {
    ucontext_t context{};
    void (*entry)(stack_arrival) = nullptr;
    stack_arrival arrival{};
  };

  static void* prepare(void* top, std::size_t bytes, void (*entry)(stack_arrival)) {
    auto* const first = new (static_cast<record*>(top) - 1) record{.entry = entry};
    getcontext(&first->context);
    first->context.uc_stack.ss_sp = static_cast<char*>(top) - bytes;
    first->context.uc_stack.ss_size = bytes - sizeof(record);
    first->context.uc_link = nullptr;
    makecontext(&first->context, [] { entered->entry(entered->arrival); }, 0);
    return first;
  }

  static stack_arrival jump(void* to, void* message) {
    record suspended;
    entered = static_cast<record*>(to);
    entered->arrival = {&suspended, message};
    swapcontext(&suspended.context, &entered->context);
    return suspended.arrival;
  }

  static inline constinit thread_local record* entered = nullptr;
};

// Each has a name of its own, so that the linker keeps both.
#ifdef DEVARRAY_BOOST_CONTEXT
inline namespace with_boost {
inline stack_switcher best_switcher() {
  // Not wrapped in functions of ours: the processor mispredicts every return that follows a switch.
  const auto untyped = [](auto* function) { return reinterpret_cast<void (*)()>(function); };
  return {reinterpret_cast<decltype(stack_switcher::prepare)>(
              untyped(boost::context::detail::make_fcontext)),
          reinterpret_cast<decltype(stack_switcher::jump)>(
              untyped(boost::context::detail::jump_fcontext)),
          true};
}
}  // namespace with_boost
#else
inline namespace without_boost {
inline stack_switcher best_switcher() {
  return {ucontext_switching::prepare, ucontext_switching::jump, false};
}
}  // namespace without_boost
#endif

}  // namespace devarray::detail::backend
