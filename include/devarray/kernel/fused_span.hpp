// The window through which a kernel computes an expression's elements as it needs them.
#pragma once

#include <devarray/array/lazy.hpp>
#include <devarray/kernel/span.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace devarray::detail {

template <class X>
using formula_of = decltype(to_lazy(std::declval<const X&>()).formula);

/// One operand of a formula, broadcast to the formula's shape.
template <class T, int Rank>
struct spanned_operand {
  const std::byte* base;
  int64_t offset;
  int64_t strides[Rank > 0 ? Rank : 1];

  DEVARRAY_FN operand_value_t<T> at(const int64_t* index) const {
    int64_t place = offset;
    for (int axis = 0; axis < Rank; ++axis) place += index[axis] * strides[axis];
    if constexpr (std::same_as<T, position>) {
      return place;
    } else {
      return reinterpret_cast<const T*>(base)[place];
    }
  }
};

template <class Types, int Rank>
struct spanned_operands;

template <class... Ts, int Rank>
struct spanned_operands<type_list<Ts...>, Rank> {
  slots<spanned_operand<Ts, Rank>...> all;

  /// What a formula reads at one index.
  struct values {
    const spanned_operands* operands;
    const int64_t* index;

    template <std::size_t K>
    DEVARRAY_FN auto get() const {
      return slot_at<K>(operands->all).at(index);
    }
  };

  template <std::size_t... K>
  void place([[maybe_unused]] const std::array<strided, sizeof...(K)>& placed,
             std::index_sequence<K...> /*all*/) {
    [[maybe_unused]] const auto copy = [](const strided& from, auto& to) {
      to.base = from.base;
      to.offset = from.offset;
      std::copy(from.strides.begin(), from.strides.end(), to.strides);
    };
    (copy(placed[K], slot_at<K>(all)), ...);
  }
};

template <class Span>
class bound_fused;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A kernel's parameter for an expression of type `X`, which is never stored: each call computes
/// one element. It is read-only, and its indices are not checked.
template <class X, int Rank = 1>
class fused_span {
  static_assert(Rank >= 0 && Rank <= max_rank, "a span has from 0 to 8 axes");

 public:
  using value_type = value_type_t<X>;

  /// The element at one index for each axis.
  template <std::integral... Index>
  DEVARRAY_FN value_type operator()(Index... index) const {
    static_assert(sizeof...(Index) == Rank, "give a span one index for each of its axes");
    const int64_t at[]{static_cast<int64_t>(index)..., 0};
    return formula_.template evaluate<0>(typename operands::values{&operands_, at});
  }
  /// The same as `s(index)`, for a span with one axis.
  template <std::integral Index>
  DEVARRAY_FN value_type operator[](Index index) const {
    return (*this)(index);
  }

  /// The number of axes.
  DEVARRAY_FN static constexpr int ndim() { return Rank; }
  /// The length of an axis.
  DEVARRAY_FN int64_t extent(int axis) const { return extents_[axis]; }
  /// The number of elements.
  DEVARRAY_FN int64_t size() const {
    int64_t count = 1;
    for (int axis = 0; axis < Rank; ++axis) count *= extents_[axis];
    return count;
  }

 private:
  friend class detail::bound_fused<fused_span>;
  using formula = detail::formula_of<X>;
  using operands = detail::spanned_operands<typename formula::operand_types, Rank>;

  explicit fused_span(const formula& what) : formula_(what) {}

  formula formula_;
  operands operands_{};
  int64_t extents_[Rank > 0 ? Rank : 1] = {};
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

template <class Parameter>
inline constexpr bool is_fused_span = false;
template <class X, int Rank>
inline constexpr bool is_fused_span<fused_span<X, Rank>> = true;

/// An expression on its way into a kernel.
template <class Span>
class bound_fused {
  using formula = typename Span::formula;
  static constexpr std::size_t count = operand_count<formula>;

 public:
  template <class X>
  static constexpr bool takes = std::same_as<formula_of<X>, formula>;

  explicit bound_fused(lazy<formula>&& value) : value_(std::move(value)) {
    for (operand& each : value_.operands) {
      if (each->shared()) each = stored_part(each);
    }
  }

  void prepare() const {}

  /// The operands are looked up only now, since preparing a write may have moved them to a copy.
  Span parameter() {
    readings_ = std::make_unique<std::array<reading, count>>();
    std::array<strided, count> placed;
    for (std::size_t k = 0; k != count; ++k) {
      reading& source = (*readings_)[k];
      source.begin(value_.operands[k].get());
      source->order_read();
      source->place_in_loop(value_.shape, placed[k]);
    }
    Span result(value_.formula);
    result.operands_.place(placed, std::make_index_sequence<count>{});
    std::copy(value_.shape.begin(), value_.shape.end(), result.extents_);
    return result;
  }

  void finish() { readings_.reset(); }

 private:
  lazy<formula> value_;
  std::unique_ptr<std::array<reading, count>> readings_;
};

}  // namespace devarray::detail
