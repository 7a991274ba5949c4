// The bodies of storage.hpp: the end of a buffer, and the list of those whose memory users can
// name.
#pragma once

#include <devarray/array/record.hpp>

#include <mutex>
#include <vector>

namespace devarray::detail {

struct exposed_buffers {
  spin_lock guard;
  interval_index index;
};

DEVARRAY_PER_PROCESS inline constinit exposed_buffers exposed;

DEVARRAY_COLD void storage::list_as_exposed() {
  {
    const std::scoped_lock lock(exposed.guard);
    if (is_exposed_) return;
    low = address_of(memory());
    high = low + bytes();
    exposed.index.insert(*this);
    is_exposed_ = true;
  }
  if (!is_borrowed()) return;
  ++live_borrows;
  visit_aliases(low, high, [this](storage& other) {
    if (owner_ == nullptr && !other.is_borrowed() && other.try_add_view()) owner_ = &other;
  });
}

DEVARRAY_COLD void storage::visit_aliases(int64_t first, int64_t last,
                                          function_ref<void(storage&)> visit) {
  std::vector<storage_ref> aliases;
  {
    const std::scoped_lock lock(exposed.guard);
    exposed.index.visit_meeting(first, last, [&](interval& each) {
      auto& other = static_cast<storage&>(each);
      if (&other == this) return;
      aliases.emplace_back();
      // One with no view left may still have records.
      const std::scoped_lock its_lock(other.guard_);
      if (other.is_given_back_) return aliases.pop_back();
      other.views_.add(1);
      aliases.back() = storage_ref::adopt(&other);
    });
  }
  for (const storage_ref& each : aliases) visit(*each);
}

DEVARRAY_COLD void storage::order_aliases(const queue_ref& user, bool is_write) {
  visit_aliases(low, high, [&](storage& other) {
    if (other.device() != device()) return;
    is_write ? other.order_write(user) : other.order_read(user);
  });
}

DEVARRAY_INLINE answer storage::ask(question asked, int64_t itemsize, const layout& elements,
                                    function_ref<answer()> find) {
  // A write through a user's pointer, or a graph's next launch, would go unnoticed.
  if (is_exposed_ || is_recording()) return find();
  if (has_facts_) {
    const std::scoped_lock lock(guard_);
    if (const auto known = facts_->find(asked, itemsize, elements)) return *known;
  }
  const answer found = find();
  auto fresh = has_facts_ ? nullptr : std::make_unique<facts>();
  const std::scoped_lock lock(guard_);
  if (fresh) facts_.swap(fresh);
  facts_->add(asked, itemsize, elements, found);
  has_facts_ = true;
  return found;
}

DEVARRAY_INLINE void storage::end_view() noexcept {
  if (views_.add_if_above(1, -1)) return;
  guard_.lock();
  if (view_count() == 1 && should_shed_records()) {
    guard_.unlock();
    operand_record::shed(*this);
    guard_.lock();
  }
  views_.add(-1);
  unlock_and_collect();
}

DEVARRAY_INLINE void storage::unlock_and_collect() noexcept {
  if (record_count_ > 0 || view_count() > 0) return guard_.unlock();
  const bool gives_back = !std::exchange(is_given_back_, true);
  const bool is_remembered = former_records_ > 0;
  if (gives_back && is_remembered) ++former_records_;  // So that the object outlasts this call.
  guard_.unlock();
  if (gives_back) {
    if (is_exposed_) {
      const std::scoped_lock lock(exposed.guard);
      exposed.index.erase(*this);
      if (is_borrowed()) --live_borrows;
    }
    give_back();
    if (owner_ != nullptr) owner_->end_view();
  }
  if (!is_remembered) {
    delete this;
  } else if (gives_back) {
    guard_.lock();
    --former_records_;
    unlock_and_collect();
  }
}

}  // namespace devarray::detail
