// Ranges of addresses, among which those that meet a given range are found in logarithmic time.
#pragma once

#include <devarray/core/function_ref.hpp>

#include <cstdint>

namespace devarray::detail {

/// The addresses from `low` up to `high`. What an index holds derives from this, so that adding it
/// allocates nothing.
struct interval {
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t highest_below = 0;  // The greatest `high` of this and its descendants.
  interval* left = nullptr;
  interval* right = nullptr;
};

/// A treap: a search tree by `low`, which random priorities keep shallow.
class interval_index {
 public:
  bool empty() const { return root_ == nullptr; }

  void insert(interval& added) {
    added.highest_below = added.high;
    added.left = added.right = nullptr;
    root_ = root_ == nullptr ? &added : with(root_, added);
  }

  void erase(interval& removed) {
    const bool is_alone = root_ == &removed && removed.left == nullptr && removed.right == nullptr;
    root_ = is_alone ? nullptr : without(root_, removed);
  }

  /// Visits those that share an address with the range, in order of `low`.
  void visit_meeting(std::int64_t low, std::int64_t high,
                     function_ref<void(interval&)> visit) const {
    if (root_ != nullptr) visit_below(root_, low, high, visit);
  }

 private:
  static interval* with(interval* root, interval& added);
  static interval* without(interval* root, const interval& removed);
  static interval* merged(interval* before, interval* after);
  static void visit_below(interval* root, std::int64_t low, std::int64_t high,
                          function_ref<void(interval&)> visit);

  interval* root_ = nullptr;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/interval_index.ipp>
#endif
