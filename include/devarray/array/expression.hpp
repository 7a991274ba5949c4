// Expressions: read-only values that are computed, fused, where they are used.
#pragma once

#include <devarray/array/base.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// What operators and elementwise functions return. It keeps the values that its operands had when
/// it was made, so it is safe in `auto`. It is fused into what uses it, or computed once where
/// that costs less.
template <class Formula>
class expression : public detail::array_base<expression<Formula>, typename Formula::value_type> {
  using element = typename Formula::value_type;

 public:
  expression(const expression&) = default;
  expression(expression&& other) noexcept
      : value_(other.release()), shared_(std::move(other.shared_)) {}
  expression& operator=(const expression&) & = default;
  expression& operator=(expression&& other) & noexcept {
    value_ = other.release();
    shared_ = std::move(other.shared_);
    return *this;
  }
  ~expression() = default;

  template <class X>
  void operator=(X&& /*value*/) && {
    write_through(0);
  }
  template <class X>
    requires(!std::same_as<std::remove_cvref_t<X>, expression>)
  void operator=(X&& /*value*/) & {
    write_through(0);
  }

  /// NumPy's subscripts. Basic ones stay lazy.
  template <class... Index>
  auto operator()(Index&&... index) const& {
    return for_slicing()(std::forward<Index>(index)...);
  }
  template <class... Index>
  auto operator()(Index&&... index) && {
    if constexpr ((detail::basic_subscript<Index> && ...)) {
      return std::move(*this).rearranged(detail::subscripts_of(index...));
    } else {
      return detail::advanced_subscripts_for<Index...>::select(std::move(*this),
                                                               std::forward<Index>(index)...);
    }
  }

  using detail::array_methods<expression>::operator();
  using detail::array_methods<expression>::reshape;
  using detail::array_methods<expression>::transpose;

  /// The axes in reverse order, or in the given one. Stays lazy.
  auto transpose() const& { return for_slicing().transpose(); }
  expression transpose() && {
    return std::move(*this).transpose(detail::reversed_axes(this->ndim()));
  }
  auto transpose(const dims& axes) const& { return for_slicing().transpose(axes); }
  expression transpose(const dims& axes) && {
    return std::move(*this).rearranged(
        [&](const detail::layout& of) { return detail::transposed(of, axes); });
  }

  /// Evaluates into an array of another shape, of which one extent may be −1.
  device_array<element> reshape(const dims& shape) const { return this->eval().reshape(shape); }

 private:
  friend struct detail::access;
  friend detail::array_base<expression, element>;

  expression(detail::access /*tag*/, detail::lazy<Formula>&& value) : value_(std::move(value)) {}

  const dims& extents() const { return value_.shape; }
  void download(void* to) const { detail::download(to, detail::evaluate(to_lazy())); }
  detail::lazy<Formula> to_lazy() const& {
    require_operands();
    return value_;
  }
  detail::lazy<Formula> to_lazy() && {
    require_operands();
    return release();
  }

  auto for_slicing() const { return detail::to_expression(detail::to_slice(*this)); }

  detail::lazy<detail::computed<element>> to_shared() const {
    require_operands();
    const auto make = [&]() -> std::shared_ptr<detail::shared_values> {
      return std::make_shared<detail::shared_formula<Formula>>(value_);
    };
    return {{}, {shared_.get_or(make)}, value_.shape};
  }

  void require_operands() const {
    if (!value_.operands.empty() && !value_.operands.front()) {
      detail::fail<value_error>("an expression cannot be used after it has been moved from");
    }
  }

  /// Leaves the shape (0,) behind, as moving an array does.
  detail::lazy<Formula> release() {
    return {value_.formula, std::move(value_.operands), std::exchange(value_.shape, {0})};
  }

  template <class Change>
  expression rearranged(const Change& change) && {
    detail::lazy<Formula> value = std::move(*this).to_lazy();
    detail::rearrange(value.operands, value.shape, change);
    return {detail::access{}, std::move(value)};
  }

  template <class Write>
  void write_through(const Write& /*write*/) const {
    static_assert(detail::never<Write>,
                  "an expression is read-only: make an array of it with .eval() and write to that");
  }

  [[no_unique_address]] detail::unpacking_hint to_unpack_an_array_call_unstack_with_a_count_;
  detail::lazy<Formula> value_;
  mutable detail::shared_slot shared_;
};

}  // namespace devarray::inline DEVARRAY_ABI
