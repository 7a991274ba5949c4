// Runs the threads of one block in turns, so that they can wait for each other.
#pragma once

#include <devarray/backend/host_kernels/fiber.hpp>
#include <devarray/backend/host_kernels/kernel_thread.hpp>
#include <devarray/core/error.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <ios>
#include <string_view>
#include <utility>
#include <vector>

namespace devarray::detail::backend {

inline constexpr unsigned warp_size = 32;

/// One lane's part in a warp-wide operation.
struct warp_request {
  std::string_view operation;
  unsigned mask = 0;  ///< The lanes to wait for, or 0 for those that come to this same call.
  std::uint64_t value = 0;
};

/// What a lane learns from it. `values` holds until the lane next waits.
struct warp_reply {
  unsigned lane;
  unsigned members;
  unsigned nonzero;  ///< The members whose value was not 0.
  const std::array<std::uint64_t, warp_size>* values;
};

/// A block starts as a plain loop over its threads, and comes here at its first barrier. Earlier
/// threads have then returned, the current one keeps the system's stack, and later ones get
/// fibers. One warp runs until each of its lanes has returned or reached the block's barrier, and
/// then the next; each thread switches straight to its successor.
class block_scheduler {
 public:
  [[gnu::always_inline]] static block_scheduler& current() {
    if (this_block.scheduler == nullptr) take_over(best_switcher());
    return *this_block.scheduler;
  }

  /// Waits for every thread that has not returned. Gives the number that voted true.
  [[gnu::always_inline]] int barrier(bool vote, int line) {
    if (line != barrier_line_) open_barrier(line);
    votes_ += vote ? 1 : 0;
    yield();
    return counted_votes_;
  }

  /// Waits for the lanes of the request that have not returned.
  [[gnu::always_inline]] warp_reply exchange(const warp_request& request) {
    const unsigned lane = thread_ % warp_size;
    requests_[lane] = request;
    waiting_ |= 1U << lane;
    yield();
    return {lane, members_[lane], nonzero_ & members_[lane], &values_};
  }

  unsigned lane() const { return thread_ % warp_size; }

 private:
  static constexpr unsigned max_threads = 1024;

  [[gnu::noinline]] static void take_over(const stack_switcher& offered) {
    if (this_block.run_thread == nullptr) {
      fail<launch_error>("barriers and warp functions work only in a kernel run by da::launch");
    }
    static thread_local block_scheduler scheduler;
    scheduler.begin_block(offered);
    this_block.scheduler = &scheduler;
    this_block.finish = [] { scheduler.finish_block(); };
  }

  void begin_block(const stack_switcher& offered) {
    const unsigned count = blockDim.x * blockDim.y * blockDim.z;
    thread_ = first_ = threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
    prepare_fibers(offered, count - first_);
    if (!(shape_ == blockDim)) number_threads(count);
    warps_ = (count + warp_size - 1) / warp_size;
    for (unsigned warp = 0; warp < warps_; ++warp) {
      live_[warp] = lanes_below(count, warp) & ~lanes_below(first_, warp);
    }
    warp_ = first_ / warp_size;
    ready_ = live_[warp_] & ~(1U << lane());
    waiting_ = 0;
    barrier_line_ = votes_ = 0;
    running_ = fibers_.data();
  }

  /// Fibers serve block after block, unless an error left them in the middle of a kernel, or this
  /// kernel's file offers a faster way to switch.
  void prepare_fibers(const stack_switcher& offered, unsigned count) {
    if (!idle_ || (offered.is_fast && !switcher_.is_fast)) {
      switcher_ = offered;
      fibers_ = std::vector<fiber>(max_threads);
      started_ = 1;
    }
    idle_ = false;
    for (; started_ < count; ++started_) fibers_[started_].start<run_fiber>(switcher_, started_);
  }

  void number_threads(unsigned count) {
    shape_ = blockDim;
    indices_.resize(count);
    for (unsigned i = 0; i < count; ++i) {
      indices_[i] = {i % shape_.x, i / shape_.x % shape_.y, i / shape_.x / shape_.y};
    }
  }

  static unsigned lanes_below(unsigned thread, unsigned warp) {
    if (thread / warp_size != warp) return thread / warp_size > warp ? ~0U : 0U;
    return (1U << (thread % warp_size)) - 1;
  }

  /// Called on the system's stack when its thread has returned: runs the others to their end.
  void finish_block() {
    retire();
    yield();
    idle_ = true;
    this_block.scheduler = nullptr;
  }

  [[noreturn]] static void run_fiber() {
    block_scheduler& self = *this_block.scheduler;
    while (true) {
      fiber* next = self.fibers_.data();
      try {
        this_block.run_thread(this_block.kernel);
        self.retire();
        next = &self.next_fiber();
      } catch (...) {
        self.failure_ = std::current_exception();
      }
      self.resume(*next);
    }
  }

  void retire() { live_[warp_] &= ~(1U << lane()); }

  [[gnu::always_inline]] void yield() {
    resume(next_fiber());
    if (failure_) rethrow();
  }

  [[gnu::always_inline]] void resume(fiber& next) {
    fiber& running = *std::exchange(running_, &next);
    if (&running != &next) running.switch_to(switcher_, next);
  }

  [[noreturn, gnu::noinline]] void rethrow() {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  /// Makes the next ready thread the current one. After the last, gives the system's stack.
  [[gnu::always_inline]] fiber& next_fiber() {
    if (ready_ == 0 && !find_ready_lanes()) return fibers_[0];
    thread_ = (warp_ * warp_size) + lowest(ready_);
    ready_ &= ready_ - 1;
    become_thread(indices_[thread_]);
    return fibers_[thread_ - first_];
  }

  [[gnu::noinline]] bool find_ready_lanes() {
    if (waiting_ != 0) {
      complete_warp_requests();
      return true;
    }
    if (enter_live_warp(warp_ + 1)) return true;
    counted_votes_ = std::exchange(votes_, 0);
    barrier_line_ = 0;
    return enter_live_warp(0);
  }

  bool enter_live_warp(unsigned from) {
    warp_ = from;
    while (warp_ < warps_ && live_[warp_] == 0) ++warp_;
    if (warp_ == warps_) return false;
    ready_ = live_[warp_];
    return true;
  }

  [[gnu::noinline]] void open_barrier(int line) {
    if (barrier_line_ != 0) {
      fail<launch_error>("deadlock: it waits at the __syncthreads on line ", line, ", but thread ",
                         indices_[barrier_opener_], " waits at the one on line ", barrier_line_);
    }
    barrier_line_ = line;
    barrier_opener_ = thread_;
  }

  /// No lane of the warp can run, and only its own lanes could free those that wait.
  void complete_warp_requests() {
    nonzero_ = 0;
    unsigned unmasked = 0;
    for (unsigned left = waiting_; left != 0;) {
      const warp_request& request = requests_[lowest(left)];
      const unsigned group = lanes_asking(request);
      left &= ~group;
      if (request.mask == 0) {
        unmasked = unmasked != 0 ? unmasked : group;
      } else if (group == (request.mask & live_[warp_])) {
        release(group);
      }
    }
    // Last, so that as many lanes as possible have come together.
    if (ready_ == 0) release(unmasked);
    if (ready_ == 0) report_warp_deadlock();
  }

  unsigned lanes_asking(const warp_request& request) const {
    unsigned group = 0;
    for (unsigned left = waiting_; left != 0; left &= left - 1) {
      const warp_request& other = requests_[lowest(left)];
      if (other.mask == request.mask && (request.mask != 0 || other.value == request.value) &&
          (other.operation.data() == request.operation.data() ||
           other.operation == request.operation)) {
        group |= 1U << lowest(left);
      }
    }
    return group;
  }

  void release(unsigned group) {
    for (unsigned left = group; left != 0; left &= left - 1) {
      const unsigned lane = lowest(left);
      members_[lane] = group;
      values_[lane] = requests_[lane].value;
      nonzero_ |= (values_[lane] != 0 ? 1U : 0U) << lane;
    }
    ready_ |= group;
    waiting_ &= ~group;
  }

  [[noreturn]] void report_warp_deadlock() const {
    const warp_request& request = requests_[lowest(waiting_)];
    const unsigned absent = lowest(request.mask & live_[warp_] & ~lanes_asking(request));
    const index3 other = indices_[(warp_ * warp_size) + absent];
    become_thread(indices_[(warp_ * warp_size) + lowest(waiting_)]);
    if ((waiting_ >> absent & 1U) == 0) {
      fail<launch_error>("deadlock: its ", request.operation, " waits for thread ", other,
                         ", which waits at the __syncthreads on line ", barrier_line_);
    }
    fail<launch_error>("deadlock: its ", request.operation, " with mask 0x", std::hex, request.mask,
                       std::dec, " waits for thread ", other, ", which waits at ",
                       requests_[absent].operation, " with mask 0x", std::hex,
                       requests_[absent].mask);
  }

  static unsigned lowest(unsigned lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

  stack_switcher switcher_{};
  std::vector<fiber> fibers_;  // For thread `first_` and those after it.
  unsigned started_ = 0;
  bool idle_ = false;
  fiber* running_ = nullptr;
  std::exception_ptr failure_;  // On its way from a fiber to the system's stack.

  index3 shape_;
  std::vector<index3> indices_;
  unsigned first_ = 0;
  unsigned thread_ = 0;
  unsigned warps_ = 0;
  std::array<unsigned, max_threads / warp_size> live_{};

  int barrier_line_ = 0;  // 0 while no thread waits at the block's barrier.
  unsigned barrier_opener_ = 0;
  int votes_ = 0;
  int counted_votes_ = 0;

  // The running warp. A live lane that is neither ready nor waiting is at the block's barrier.
  unsigned warp_ = 0;
  unsigned ready_ = 0;
  unsigned waiting_ = 0;
  unsigned nonzero_ = 0;
  std::array<warp_request, warp_size> requests_{};
  std::array<unsigned, warp_size> members_{};
  std::array<std::uint64_t, warp_size> values_{};
};

}  // namespace devarray::detail::backend
