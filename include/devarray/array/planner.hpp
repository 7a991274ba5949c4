// The planner, which sees to it that costly values are not computed over and over, nor huge ones
// stored.
//
// A named expression that is too large to paste into its users becomes `shared_values`, which they
// read as one operand. For each loop, the planner either stores those values, or makes their
// formula a step that runs piece by piece just ahead of the loop. It also stores the costly parts
// of a formula that are broadcast.
#pragma once

#include <devarray/array/erased.hpp>

#include <atomic>
#include <memory>
#include <vector>

namespace devarray::detail {

class shared_values {
 public:
  /// `was_reused` belongs to the formula's type, and says what became of the last such values.
  shared_values(std::span<const operand> operands, const dims& shape,
                std::atomic<bool>& was_reused);
  shared_values(const shared_values&) = delete;
  shared_values& operator=(const shared_values&) = delete;
  virtual ~shared_values() {
    if (uses_ == 1) was_reused_.store(false, std::memory_order_relaxed);
  }

  int device() const { return device_; }

  /// Whether an expression may go on using these. Those of a graph's change at each launch.
  bool can_be_kept() const {
    return recording_id_ == 0 || (is_recording() && recording_id_ == active_recorder->id);
  }

  /// A record of the values in memory.
  operand stored();

 protected:
  backend::evaluator formula_;
  std::span<const reusable_part> parts_;

 private:
  friend class planner;
  friend class shared_slot;

  /// Whether these are far more than their inputs, and too many to hold without need.
  bool is_huge() const;

  /// Whether computing these twice takes less than a round trip through memory, past the caches.
  bool is_cheaper_than_memory() const;

  spin_lock guard_;
  std::vector<operand> operands_;  // Until the values are stored.
  operand stored_;
  dims shape_;
  int64_t largest_input_ = 0;
  int64_t computed_ = 0;  // Elements, over all loops so far.
  int uses_ = 0;
  int depth_ = 1;  // Of the longest chain of shared values beneath.
  int device_ = device::active_device();
  int64_t recording_id_ = is_recording() ? active_recorder->id : 0;
  std::atomic<bool>& was_reused_;
};

/// Where an expression keeps its shared values, which it makes at their first use on any thread.
class shared_slot {
 public:
  shared_slot() = default;
  shared_slot(const shared_slot& other) : record_(other.get()) {}
  shared_slot(shared_slot&& other) noexcept : record_(std::move(other.record_)) {}
  shared_slot& operator=(shared_slot other) noexcept {
    record_ = std::move(other.record_);
    return *this;
  }
  ~shared_slot() = default;

  /// A record of all the values.
  operand get_or(function_ref<std::shared_ptr<shared_values>()> make);

 private:
  operand get() const;

  mutable spin_lock guard_;
  operand record_;
};

/// A record of memory for a record of shared values, which are stored for that.
operand stored_part(const operand& part);

std::unique_ptr<loop_plan> plan_loop(const erased_lazy& value, const dims& shape, storing wanted);

/// The device of the first operand that has memory, or else the current one.
inline int device_of(std::span<const operand> operands) {
  for (const operand& each : operands) {
    if (each && each->buffer() != nullptr) return each->buffer()->device();
    if (each && each->shared()) return each->shared()->device();
  }
  return device::active_device();
}

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/planner.ipp>
#endif
