// The bodies of overlap.hpp.
#pragma once

#include <devarray/core/overlap.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace devarray::detail {

/// Decides whether Σ step·x = target has a solution with each x between 0 and its limit.
class bounded_sum {
 public:
  void add(int64_t step, int64_t limit) {
    if (step == 0 || limit == 0) return;
    term* const place = std::find_if(terms_.data(), end(), [&](term t) { return t.step <= step; });
    if (place != end() && place->step == step) {
      place->limit += limit;
      return;
    }
    for (term* moved = end(); moved != place; --moved) *moved = moved[-1];
    *place = {step, limit};
    ++count_;
  }

  /// The problem is hard in general, so a long search gives up and answers yes.
  bool may_reach(int64_t target) {
    int budget = 4096;
    return search(terms_.data(), target, budget);
  }

 private:
  struct term {
    int64_t step;
    int64_t limit;
  };

  term* end() { return terms_.data() + count_; }

  bool search(const term* first, int64_t target, int& budget) {
    if (first == end()) return target == 0;
    int64_t divisor = first->step;
    int64_t rest_reach = 0;
    for (const term* rest = first + 1; rest != end(); ++rest) {
      divisor = std::gcd(divisor, rest->step);
      rest_reach += rest->step * rest->limit;
    }
    if (target % divisor != 0) return false;
    const int64_t highest = std::min(first->limit, target / first->step);
    const int64_t lowest = ceil_div(std::max<int64_t>(target - rest_reach, 0), first->step);
    for (int64_t x = lowest; x <= highest; ++x) {
      --budget;
      if (budget < 0 || search(first + 1, target - (x * first->step), budget)) return true;
    }
    return false;
  }

  std::array<term, (2 * max_rank) + 1> terms_{};  // By falling step.
  int count_ = 0;
};

DEVARRAY_INLINE int64_t address_of(const void* memory) {
  return static_cast<int64_t>(reinterpret_cast<std::uintptr_t>(memory));
}

DEVARRAY_INLINE bool may_overlap(const footprint& a, const footprint& b) {
  if (a.elements->size() == 0 || b.elements->size() == 0) return false;
  const address_range in_a = a.addresses();
  const address_range in_b = b.addresses();
  if (in_a.high <= in_b.low || in_b.high <= in_a.low) return false;
  if (in_a.high - in_a.low == a.itemsize && in_b.high - in_b.low == b.itemsize) return true;

  // A shared byte is so many steps up from a's first byte and so many down from b's last.
  bounded_sum steps;
  for (const footprint& side : {a, b}) {
    for (int axis = 0; axis < side.elements->rank(); ++axis) {
      steps.add(std::abs(side.elements->strides[axis]) * side.itemsize,
                side.elements->shape[axis] - 1);
    }
    steps.add(1, side.itemsize - 1);
  }
  return steps.may_reach(in_b.high - 1 - in_a.low);
}

DEVARRAY_INLINE bool element_for_element(const footprint& target, const footprint& source) {
  const layout& written = *target.elements;
  if (target.itemsize != source.itemsize) return false;
  if (target.address(written.offset) != source.address(source.elements->offset)) return false;
  const dims read = broadcast_strides(*source.elements, written.shape);
  for (int axis = 0; axis < written.rank(); ++axis) {
    if (written.shape[axis] != 1 && written.strides[axis] != read[axis]) return false;
  }
  return true;
}

}  // namespace devarray::detail
