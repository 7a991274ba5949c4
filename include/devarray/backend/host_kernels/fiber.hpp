// A stack to run on, and switching between such stacks: Boost.Context's, or else ucontext's.
#pragma once

#include <devarray/core/error.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>

#ifdef DEVARRAY_BOOST_CONTEXT
// The layer beneath boost::context::fiber, whose switches cannot be shown to AddressSanitizer.
#include <boost/context/detail/fcontext.hpp>
#else
#include <ucontext.h>
#endif

#ifdef __SANITIZE_ADDRESS__
#define DEVARRAY_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define DEVARRAY_ADDRESS_SANITIZER 1
#endif
#endif

#ifdef DEVARRAY_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace devarray::detail::backend {

/// Address space for a stack, of which only the touched pages take memory.
class fiber_stack {
 public:
  static constexpr std::size_t bytes = std::size_t{576} * 1024;  // A CUDA thread gets 512 KiB.

  fiber_stack() = default;
  fiber_stack(const fiber_stack&) = delete;
  fiber_stack& operator=(const fiber_stack&) = delete;
  ~fiber_stack() {
    if (mapping_ == nullptr) return;
#ifdef DEVARRAY_ADDRESS_SANITIZER
    __asan_unpoison_memory_region(bottom(), bytes);
#endif
    munmap(mapping_, page() + bytes);
    __atomic_fetch_sub(&count, 1, __ATOMIC_RELAXED);
  }

  void allocate() {
    void* const mapping = mmap(nullptr, page() + bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
      fail<out_of_memory>("launch: cannot map ", bytes, " bytes for the stack of a thread");
    }
    mapping_ = static_cast<char*>(mapping);
    if (__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) < max_guarded) {
      mprotect(mapping_, page(), PROT_NONE);
    }
  }

  char* bottom() const { return mapping_ + page(); }

 private:
  static std::size_t page() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

  // A guard page costs two of the 65530 mappings that Linux allows a process by default.
  static constexpr int max_guarded = 16384;
  static inline int count = 0;

  char* mapping_ = nullptr;
};

/// A suspended line of execution. One that was never started stands for the system's own thread.
/// Destroying a fiber does not unwind its stack.
class fiber {
 public:
  /// Makes the next switch to this fiber call `Entry`, which must never return.
  template <void (*Entry)()>
  void start(std::size_t number) {
    stack_.allocate();
    // Stacks whose tops are a whole number of pages apart would share a few cache sets.
    bottom_ = stack_.bottom();
    size_ = fiber_stack::bytes - (number * 320 % 4096);
#ifdef DEVARRAY_BOOST_CONTEXT
    context_ = boost::context::detail::make_fcontext(
        stack_.bottom() + size_, size_, [](boost::context::detail::transfer_t from) {
          static_cast<fiber*>(from.data)->context_ = from.fctx;
          end_switch(nullptr);
          Entry();
        });
#else
    getcontext(&context_);
    context_.uc_stack.ss_sp = stack_.bottom();
    context_.uc_stack.ss_size = size_;
    context_.uc_link = nullptr;
    void (*const enter)() = [] {
      end_switch(nullptr);
      Entry();
    };
    makecontext(&context_, enter, 0);
#endif
  }

  /// Suspends this fiber, which must be the running one, and runs `next`.
  /// Inlined, because the processor mispredicts every return that follows a switch.
  [[gnu::always_inline]] void switch_to(fiber& next) {
    void* const fake_stack = begin_switch(next);
#ifdef DEVARRAY_BOOST_CONTEXT
    const auto from = boost::context::detail::jump_fcontext(next.context_, this);
    static_cast<fiber*>(from.data)->context_ = from.fctx;
#else
    swap(next);
#endif
    end_switch(fake_stack);
  }

 private:
#ifdef DEVARRAY_ADDRESS_SANITIZER
  static inline constinit thread_local fiber* leaving = nullptr;

  [[gnu::no_sanitize_address]] void* begin_switch(const fiber& next) {
    void* fake_stack = nullptr;
    leaving = this;
    __sanitizer_start_switch_fiber(&fake_stack, next.bottom_, next.size_);
    return fake_stack;
  }
  static void end_switch(void* fake_stack) {
    __sanitizer_finish_switch_fiber(fake_stack, &leaving->bottom_, &leaving->size_);
  }
#else
  static void* begin_switch(const fiber& /*next*/) { return nullptr; }
  static void end_switch(void* /*fake_stack*/) {}
#endif

#ifdef DEVARRAY_BOOST_CONTEXT
  boost::context::detail::fcontext_t context_ = nullptr;
#else
  // Apart from the kernel, which the compiler would otherwise treat as if it called setjmp.
  [[gnu::noinline]] void swap(const fiber& next) { swapcontext(&context_, &next.context_); }

  ucontext_t context_{};
#endif
  fiber_stack stack_;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace devarray::detail::backend
