// The bodies of interval_index.hpp.
#pragma once

#include <devarray/core/interval_index.hpp>

#include <initializer_list>

namespace devarray::detail {

/// A scrambled address serves as a random number.
inline std::uint64_t priority_of(const interval* node) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(node) * golden_ratio;
  return (mixed ^ (mixed >> 32U)) * golden_ratio;
}

inline bool comes_before(const interval& a, const interval& b) {
  return a.low != b.low ? a.low < b.low : priority_of(&a) < priority_of(&b);
}

inline interval* refreshed(interval* node) {
  node->highest_below = node->high;
  for (const interval* child : {node->left, node->right}) {
    if (child != nullptr && child->highest_below > node->highest_below) {
      node->highest_below = child->highest_below;
    }
  }
  return node;
}

DEVARRAY_INLINE interval* interval_index::with(interval* root, interval& added) {
  if (root == nullptr) return &added;
  const bool goes_left = comes_before(added, *root);
  interval*& side = goes_left ? root->left : root->right;
  interval* const child = side = with(side, added);
  if (priority_of(child) < priority_of(root)) return refreshed(root);
  interval*& inner = goes_left ? child->right : child->left;
  side = inner;
  inner = refreshed(root);
  return refreshed(child);
}

DEVARRAY_INLINE interval* interval_index::without(interval* root, const interval& removed) {
  if (root == &removed) return merged(root->left, root->right);
  interval*& side = comes_before(removed, *root) ? root->left : root->right;
  side = without(side, removed);
  return refreshed(root);
}

DEVARRAY_INLINE interval* interval_index::merged(interval* before, interval* after) {
  if (before == nullptr || after == nullptr) return before == nullptr ? after : before;
  if (priority_of(before) > priority_of(after)) {
    before->right = merged(before->right, after);
    return refreshed(before);
  }
  after->left = merged(before, after->left);
  return refreshed(after);
}

DEVARRAY_INLINE void interval_index::visit_below(interval* root, std::int64_t low,
                                                 std::int64_t high,
                                                 function_ref<void(interval&)> visit) {
  for (; root != nullptr && root->highest_below > low; root = root->right) {
    if (root->left != nullptr) visit_below(root->left, low, high, visit);
    if (root->low >= high) return;
    if (root->high > low) visit(*root);
  }
}

}  // namespace devarray::detail
