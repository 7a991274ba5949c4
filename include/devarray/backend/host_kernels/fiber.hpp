// A stack to run on, and switching between such stacks.
#pragma once

#include <devarray/backend/host_kernels/stack_switcher.hpp>
#include <devarray/core/error.hpp>
#include <devarray/core/system.hpp>

#include <cstddef>

namespace devarray::detail::backend {

// AddressSanitizer's hooks, which are null without it. It must hear of every switch if any file of
// the program uses it, which no macro of this file can tell.
[[gnu::weak]] void sanitizer_start_switch(
    void** fake_stack, const void* bottom,
    std::size_t bytes) __asm__("__sanitizer_start_switch_fiber");
[[gnu::weak]] void sanitizer_finish_switch(
    void* fake_stack, const void** bottom,
    std::size_t* bytes) __asm__("__sanitizer_finish_switch_fiber");
[[gnu::weak]] void sanitizer_unpoison(const volatile void* bottom,
                                      std::size_t bytes) __asm__("__asan_unpoison_memory_region");

/// Address space for a stack, of which only the touched pages take memory.
class fiber_stack {
 public:
  static constexpr std::size_t bytes = std::size_t{576} * 1024;  // A CUDA thread gets 512 KiB.

  fiber_stack() = default;
  fiber_stack(const fiber_stack&) = delete;
  fiber_stack& operator=(const fiber_stack&) = delete;
  ~fiber_stack() {
    if (mapping_ == nullptr) return;
    if (sanitizer_unpoison != nullptr) sanitizer_unpoison(bottom(), bytes);
    unmap_stack(mapping_, bytes);
    __atomic_fetch_sub(&count, 1, __ATOMIC_RELAXED);
  }

  void allocate() {
    mapping_ = map_stack(bytes, __atomic_load_n(&count, __ATOMIC_RELAXED) < max_guarded);
    if (mapping_ == nullptr) {
      fail<out_of_memory>("launch: cannot map ", bytes, " bytes for the stack of a thread");
    }
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  }

  char* bottom() const { return mapping_; }

 private:
  // A guard page costs two of the 65530 mappings that Linux allows a process by default.
  static constexpr int max_guarded = 16384;
  DEVARRAY_PER_PROCESS static inline int count = 0;

  char* mapping_ = nullptr;
};

/// A suspended line of execution. One that was never started stands for the system's own thread.
/// Destroying a fiber does not unwind its stack. Fibers that meet must use the same switcher.
class fiber {
 public:
  /// Makes the next switch to this fiber call `Entry`, which must never return.
  template <void (*Entry)()>
  void start(const stack_switcher& switcher, std::size_t number) {
    stack_.allocate();
    // Stacks whose tops are a whole number of pages apart would share a few cache sets.
    bottom_ = stack_.bottom();
    size_ = fiber_stack::bytes - (number * 320 % 4096);
    context_ = switcher.prepare(stack_.bottom() + size_, size_, [](stack_arrival arrival) {
      fiber& left = note_suspended(arrival);
      if (sanitizer_finish_switch != nullptr) {
        sanitizer_finish_switch(nullptr, &left.bottom_, &left.size_);
      }
      Entry();
    });
  }

  /// Suspends this fiber, which must be the running one, and runs `next`.
  /// Inlined, because the processor mispredicts every return that follows a switch.
  [[gnu::always_inline]] void switch_to(const stack_switcher& switcher, const fiber& next) {
    if (sanitizer_start_switch != nullptr) return switch_under_sanitizer(switcher, next);
    note_suspended(switcher.jump(next.context_, this));
  }

 private:
  [[gnu::always_inline]] static fiber& note_suspended(stack_arrival arrival) {
    fiber& left = *static_cast<fiber*>(arrival.message);
    left.context_ = arrival.suspended;
    return left;
  }

  [[gnu::cold, gnu::noinline, gnu::no_sanitize_address]] void switch_under_sanitizer(
      const stack_switcher& switcher, const fiber& next) {
    void* fake_stack = nullptr;
    sanitizer_start_switch(&fake_stack, next.bottom_, next.size_);
    fiber& left = note_suspended(switcher.jump(next.context_, this));
    sanitizer_finish_switch(fake_stack, &left.bottom_, &left.size_);
  }

  void* context_ = nullptr;
  fiber_stack stack_;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace devarray::detail::backend
