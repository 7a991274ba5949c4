// The distributed array that owns its rows, and the halos around them.
#pragma once

#include <devarray/distributed/exchange.hpp>
#include <devarray/distributed/expression.hpp>

#include <algorithm>
#include <utility>

namespace devarray::distributed {

/// Rows kept before and after a rank's own, for copies of its neighbours'.
struct halo {
  integer width = 0;
  /// Whether the last row comes before the first. Otherwise halos stop at the array's ends.
  bool periodic = false;
};

/// An array split in blocks along its first axis. A value, like `device_array`.
template <class T>
class array : public detail::distributed_base<array<T>, T> {
  using base = detail::distributed_base<array, T>;

 public:
  array(const array&) = default;
  array(array&&) noexcept = default;
  array& operator=(const array&) & = default;
  array& operator=(array&&) & noexcept = default;
  ~array() = default;

  /// Evaluates an expression, or copies a view, with no communication.
  template <class Local>
  array(expression<Local> value)
      : base(detail::split_of(value)), stored_(std::move(value).local()) {}

  /// The same with room for halos, which `exchange_halos` fills.
  template <detail::distributed_like X>
  array(const X& value, const distributed::halo& around) : base(detail::split_of(value)) {
    detail::require_safe_cast<T, X>();
    if (around.width < 0 || !this->is_split() ||
        (around.periodic && around.width > this->shape(0))) {
      detail::fail<value_error>("no halo of ", around.width.value, " rows fits ", split());
    }
    halo_ = {std::min(around.width.value, this->shape(0)), around.periodic};
    stored_ = zeros<T>(split().shape_with(padded_rows().size()));
    local()(ellipsis) = value.local();
  }

  /// NumPy's rebinding, which drops the halos. To write in place and keep them, say `a(_) = x`.
  template <class Local>
  array& operator=(expression<Local> value) & {
    detail::row_partition next = detail::split_of(value);
    stored_ = std::move(value).local();
    this->split_ = std::move(next);
    halo_ = {};
    return *this;
  }

  /// This rank's rows, as an ordinary contiguous view.
  device_view<T> local() { return own_rows(device_view<T>(stored_)); }
  device_view<const T> local() const { return own_rows(device_view<const T>(stored_)); }

  /// This rank's rows with their halos. A rank with no rows has no halos.
  device_view<T> padded() { return stored_; }
  device_view<const T> padded() const { return stored_; }
  /// The rows of `padded()` in the whole array. Periodic halos reach past its ends.
  row_range padded_rows() const { return padded_rows(this->comm().rank()); }

  /// Collective. Copies into each halo the rows that it stands for, from however many ranks.
  void exchange_halos() {
    detail::exchange messages(this->comm(), detail::copy_region<T>);
    const std::string call = detail::call_on("exchange_halos", *this, ", ", halo_.width.value,
                                             halo_.periodic ? " periodic" : "", " rows");
    messages.run(call, [&] {
      if (halo_.width == 0) {
        if (this->size() == 0) return;
        detail::fail<value_error>("the array has no halos: make it with array(x, {.width = 1})");
      }
      plan_halo(messages, [&](int rank) {
        return row_range{padded_rows(rank).start, split().rows(rank).start};
      });
      plan_halo(messages, [&](int rank) {
        return row_range{split().rows(rank).stop, padded_rows(rank).stop};
      });
    });
  }

  /// NumPy's basic subscripts, in the whole array's indices. The first is `_` or a forward slice.
  template <class... Index>
  auto operator()(const Index&... index) {
    return this->select(local(), index...);
  }
  template <class... Index>
  auto operator()(const Index&... index) const {
    return this->select(local(), index...);
  }

 private:
  friend struct detail::distributed_access;

  array(detail::distributed_access /*tag*/, detail::row_partition split, device_array<T> own)
      : base(std::move(split)), stored_(std::move(own)) {}

  const detail::row_partition& split() const { return this->split_; }

  row_range padded_rows(int rank) const {
    const row_range own = split().rows(rank);
    if (own.size() == 0 || halo_.width == 0) return own;
    const row_range wide{own.start - halo_.width, own.stop + halo_.width};
    return halo_.periodic ? wide : detail::overlap(wide, {0, this->shape(0)});
  }

  template <class View>
  View own_rows(const View& all) const {
    if (halo_.width == 0) return all;
    const int64_t before = this->rows().start - padded_rows().start;
    return all(slice(before, before + this->rows().size()));
  }

  template <class Wanted>
  void plan_halo(detail::exchange& messages, const Wanted& wanted) {
    const detail::held_rows all{detail::access::region_of(stored_), padded_rows().start};
    detail::preserve_readers(all.part(wanted(this->comm().rank())));
    for (const int turns : {-1, 0, 1}) {
      detail::plan_rows(messages, split(), all, wanted, all, turns * this->shape(0));
    }
  }

  device_array<T> stored_;
  distributed::halo halo_;
};

template <detail::distributed_like X>
array(const X&) -> array<detail::value_type_t<X>>;
template <detail::distributed_like X>
array(const X&, const halo&) -> array<detail::value_type_t<X>>;

}  // namespace devarray::distributed

namespace devarray::detail {

/// Collective. The array whose rows on each rank are `make()`.
template <class Make>
auto make_together(const std::string& call, const row_partition& split, const Make& make) {
  using T = value_type_t<std::invoke_result_t<Make>>;
  device_array<T> own;
  together(split.comm(), call, [&] { own = make(); });
  return distributed_access::make<distributed::array<T>>(split, std::move(own));
}

}  // namespace devarray::detail
