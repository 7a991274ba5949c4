// What a subscript with index arrays or masks returns.
#pragma once

#include <devarray/array/compound.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace devarray::inline DEVARRAY_ABI {

template <class T, class Picks>
class selection;

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

template <class T, class Picks>
inline constexpr bool is_selection<selection<T, Picks>> = true;
template <class T, class Picks>
inline constexpr bool is_owner<selection<T, Picks>> = true;
template <class T, class Picks>
struct element_of<selection<T, Picks>> : std::type_identity<T> {};

/// Stands for the picks of a const array or an expression, which are gathered at once.
template <bool OfExpression>
struct read_only_picks {
  template <class T, class... Args>
  void assign(Args&&... /*args*/) const {
    static_assert(!OfExpression || never<T>,
                  "an expression is read-only: make an array of it with .eval() and write to that");
    static_assert(OfExpression || never<T>, "this array is read-only: write to a .copy() of it");
  }
  template <class T, class... Args>
  void update(Args&&... /*args*/) const {
    assign<T>();
  }
};

/// A gather that is put off, because a write through the subscript needs none. A write to the array
/// has it happen first, on whichever thread, since that costs less than a copy of the array.
template <class T, class Picks>
class pending_gather final : public deferred_read {
 public:
  /// A record of the array, which owns the gather.
  static operand make(const region& array, Picks&& picks) {
    std::unique_ptr<deferred_read> made = std::make_unique<pending_gather>(std::move(picks));
    return operand_record::make(array, array.elements, &made);
  }

  static pending_gather& of(const operand& source) {
    return static_cast<pending_gather&>(*source->deferred());
  }

  explicit pending_gather(Picks&& picks) : picks_(std::move(picks)) {}

  void finish(const operand& source) override {
    const std::scoped_lock lock(guard_);
    if (is_over_) return;
    const recording_pause if_named_before(source->is_outside_recording());
    values_ = picks_.template gather<T>(*reading(source));
    is_over_ = true;
  }

  region take_values(const operand& source) {
    finish(source);
    return std::move(values_);
  }

  /// Gathers into the buffer of an array that is to be rebound to the values, if none could tell.
  bool finish_into(const operand& source, region& owner) {
    const std::scoped_lock lock(guard_);
    if (is_over_) return false;
    const dims shape = picks_.shape(source->shape());
    if (!can_reuse(owner, shape, {})) return false;
    picks_.template gather_into<T>(*reading(source), owner);
    if (owner.shape() != shape) owner.elements = contiguous_layout(shape);
    is_over_ = true;
    return true;
  }

  /// Ends `source`, and calls `write(picks, array)` in place of gathering. False if the array has
  /// gone.
  template <class Write>
  static bool write_instead(operand& source, const Write& write) {
    const region array = source->origin();
    if (!array.buffer && source->buffer() != nullptr) return false;
    Picks picks = of(source).give_up();
    source = nullptr;
    write(picks, array);
    return true;
  }

 private:
  Picks give_up() {
    const std::scoped_lock lock(guard_);
    is_over_ = true;
    return std::move(picks_);
  }

  spin_lock guard_;
  Picks picks_;
  region values_;
  bool is_over_ = false;
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The elements that index arrays or masks pick. `a(mask) = x` and `a(idx) += x` write to `a`.
/// In every other use, and once it has a name, it is a `device_array` of their values.
template <class T, class Picks>
class selection : public detail::array_base<selection<T, Picks>, T> {
 public:
  /// Shape (0,).
  selection() = default;
  selection(const selection& other) : values_(other.array()) {}
  selection(selection&& other) noexcept { move_from(other); }
  ~selection() = default;

  /// On a named selection, rebinds it as it would an array.
  selection& operator=(const selection& other) & {
    if (this != &other) rebind(other.array());
    return *this;
  }
  selection& operator=(selection&& other) & noexcept {
    if (this != &other) move_from(other);
    return *this;
  }
  template <class X>
    requires(!std::same_as<std::remove_cvref_t<X>, selection>)
  selection& operator=(X&& value) & {
    rebind(std::forward<X>(value));
    return *this;
  }

  /// On a subscript, writes to the picked elements. Of equal indices, the last wins.
  template <class X = detail::braced<T>>
  void operator=(X&& value) && {
    if constexpr (detail::require_writable<T, X>()) {
      const bool is_written =
          write_through_subscript([&](Picks& picks, const detail::region& target) {
            picks.template assign<T>(target, std::forward<X>(value));
          });
      if (!is_written) array()(ellipsis) = std::forward<X>(value);
    }
  }

  /// A named selection is an array, also for a function that takes one by reference.
  operator device_array<T>&() & { return array(); }
  operator const device_array<T>&() const& { return array(); }
  operator device_array<T>&&() && { return std::move(array()); }

  /// These are the same as an array's.
  template <class... Index>
  auto operator()(Index&&... index) {
    return array()(std::forward<Index>(index)...);
  }
  template <class... Index>
  auto operator()(Index&&... index) const {
    return array()(std::forward<Index>(index)...);
  }
  using detail::array_methods<selection>::operator();
  using detail::array_methods<selection>::reshape;
  using detail::array_methods<selection>::transpose;

  device_view<T> transpose() { return array().transpose(); }
  device_view<const T> transpose() const { return array().transpose(); }
  device_view<T> transpose(const dims& axes) { return array().transpose(axes); }
  device_view<const T> transpose(const dims& axes) const { return array().transpose(axes); }
  device_view<T> reshape(const dims& shape) & { return array().reshape(shape); }
  device_view<const T> reshape(const dims& shape) const& { return array().reshape(shape); }
  device_array<T> reshape(const dims& shape) && { return std::move(array()).reshape(shape); }
  device_array<T> copy() const& { return array(); }
  device_array<T> copy() && { return release(); }
  device_array<T> eval() const& { return array(); }
  device_array<T> eval() && { return release(); }
  dims strides() const { return array().strides(); }
  bool is_contiguous() const { return true; }
  int64_t nbytes() const { return array().nbytes(); }
  T* data() { return array().data(); }
  const T* data() const { return array().data(); }

 private:
  friend struct detail::access;
  friend detail::array_base<selection, T>;

  using gather = detail::pending_gather<T, Picks>;

  selection(detail::access /*tag*/, device_array<T> values) : values_(std::move(values)) {}

  selection(detail::access /*tag*/, const detail::region& source, Picks&& picks)
      : pending_(gather::make(source, std::move(picks))), writes_through_(true) {}

  static constexpr bool can_be_pending = requires(Picks picks) { picks.axes; };

  template <class Write>
  bool write_through_subscript(const Write& write) {
    if constexpr (can_be_pending) {
      if (!std::exchange(writes_through_, false) || !pending_) return false;
      if (gather::write_instead(pending_, write)) return true;
    } else {
      Picks read_only;
      write(read_only, {});
    }
    return false;
  }

  /// Whatever has been moved has had a name, and so writes only to itself. It may be kept for long,
  /// so it gathers now and lets go of its mask or indices.
  void move_from(selection& other) noexcept {
    values_ = std::move(other.values_);
    pending_ = std::move(other.pending_);
    writes_through_ = other.writes_through_ = false;
    try {
      if (!detail::is_recording()) array();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first use tries again.
    }
  }

  const device_array<T>& array() const {
    if constexpr (can_be_pending) {
      const std::scoped_lock lock(guard_);
      if (pending_) {
        detail::region gathered = gather::of(pending_).take_values(pending_);
        const detail::recording_pause not_a_rebinding;
        values_ = detail::adopt<T>(std::move(gathered));
        pending_ = nullptr;
      }
    }
    return values_;
  }

  device_array<T>& array() {
    std::as_const(*this).array();
    return values_;
  }

  bool gather_into(detail::region& owner) {
    if constexpr (requires(Picks picks) { picks.indices; }) {
      if (pending_ && gather::of(pending_).finish_into(pending_, owner)) {
        pending_ = nullptr;
        return true;
      }
    }
    return false;
  }

  device_array<T> release() { return std::move(array()); }

  template <class X>
  void rebind(X&& value) {
    values_ = std::forward<X>(value);
    pending_ = nullptr;
  }

  template <class Combine, class X>
  void update(const Combine& combine, X&& x) && {
    if constexpr (detail::host_range<X>) {
      detail::update(values_, combine, std::forward<X>(x));
    } else if constexpr (detail::require_writable<
                             T, std::invoke_result_t<Combine, device_view<T>, X>>()) {
      const bool is_written =
          write_through_subscript([&](Picks& picks, const detail::region& target) {
            picks.template update<T>(target, combine, std::forward<X>(x));
          });
      if (!is_written) detail::update(device_view<T>(array()), combine, std::forward<X>(x));
    }
  }

  const detail::region& place() const { return detail::access::region_of(array()); }
  void download(void* to) const { detail::download(to, place()); }
  const dims& extents() const { return place().shape(); }
  detail::lazy<detail::input<T>> to_lazy() const { return detail::lazy_input<T>(place()); }

  template <class Write>
  void write_through(const Write& write) {
    write(place());
  }

  mutable detail::spin_lock guard_;  // Threads may share a selection for reading.
  mutable device_array<T> values_;
  mutable detail::operand pending_;  // Owns the gather that is yet to happen.
  bool writes_through_ = false;
};

}  // namespace devarray::inline DEVARRAY_ABI
