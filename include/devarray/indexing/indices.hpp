// Index arrays: checking them, and turning several into one that counts in C order.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/reduce/axes.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace devarray {

/// What becomes of an index that is out of range. Only `raise` waits for the device.
enum class index_mode : std::uint8_t {
  raise,  ///< It throws `index_error`.
  wrap,   ///< It wraps round.
  clip    ///< It becomes the nearest in range, so a negative one becomes 0.
};

/// The options of `take`, `put` and `ravel_multi_index`.
struct index_options {
  detail::named_only tag{};
  index_mode mode = index_mode::raise;  ///< What becomes of an index that is out of range.
};

}  // namespace devarray

namespace devarray::detail {

template <class X>
concept mask_like = array_like<X> && std::same_as<value_type_t<X>, bool>;

template <class X>
concept index_array = array_like<X> && std::integral<value_type_t<X>> && !mask_like<X>;

template <class X>
constexpr bool require_index_arrays() {
  static_assert(index_array<X>,
                "indices are a device array of integers: convert with .astype<int64_t>(), or move "
                "host data with da::to_device(x)");
  return index_array<X>;
}

/// A record of the values in memory, which later writes leave alone. It evaluates only if it must.
template <class Formula>
operand in_memory(lazy<Formula> value) {  // NOLINT(*-value-param): one branch moves from it.
  if constexpr (is_plain_input<Formula>) {
    return std::move(value.operands[0]);
  } else if constexpr (std::is_same_v<Formula, computed<typename Formula::value_type>>) {
    return stored_part(value.operands[0]);
  } else {
    return make_operand(evaluate(value));
  }
}

/// An index array or a mask. A named expression is stored, so that what is known of it is kept.
template <class X>
auto to_indices(X&& x) {
  if constexpr (std::is_void_v<typename named_formula<X>::type>) {
    return to_lazy(std::forward<X>(x));
  } else {
    return access::to_shared(x);
  }
}

template <class T>
lazy<input<T>> lazy_record(operand record) {
  const dims shape = record->shape();
  return {{}, {std::move(record)}, shape};
}

/// The same as `in_memory`, and contiguous.
template <class Formula>
operand in_order(lazy<Formula> value) {
  operand record = in_memory(std::move(value));
  // A copy that a write leaves in its place is contiguous too.
  if (is_contiguous(record->shape(), reading(record)->elements.strides)) return record;
  return make_operand(evaluate(lazy_record<typename Formula::value_type>(std::move(record))));
}

template <class I>
struct index_bounds {
  I lowest;
  I highest;
};

template <class I>
struct index_bounds_reducer {
  using accumulator = index_bounds<I>;
  using result_type = index_bounds<I>;

  DEVARRAY_FN accumulator identity() const {
    return {std::numeric_limits<I>::max(), std::numeric_limits<I>::min()};
  }
  DEVARRAY_FN accumulator as_total(I index) const { return {index, index}; }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {a.lowest < b.lowest ? a.lowest : b.lowest,
            a.highest > b.highest ? a.highest : b.highest};
  }
  DEVARRAY_FN result_type finish(accumulator bounds) const { return bounds; }
};

/// Waits for the device.
template <class I>
index_bounds<I> bounds_of(const device_view<const I>& indices) {
  const operation_scope named("checking indices");
  return reduction("checking indices", indices.shape(), _)
      .run(index_bounds_reducer<I>{}, indices)
      .item();
}

/// The same, with no wait if they have been checked since they were last written.
template <class I>
index_bounds<I> known_bounds(const region& indices) {
  const answer found =
      indices.ask(std::is_signed_v<I> ? question::signed_bounds : question::unsigned_bounds, [&] {
        const index_bounds<I> bounds = bounds_of(view_of<const I>(indices));
        return answer{static_cast<int64_t>(bounds.lowest), static_cast<int64_t>(bounds.highest)};
      });
  return {static_cast<I>(found[0]), static_cast<I>(found[1])};
}

/// What indices refer to. With no `axis`, they count all elements in C order.
struct indexed_axis {
  std::string_view operation;
  int64_t extent;
  std::optional<int> axis = std::nullopt;
  index_mode mode = index_mode::raise;
  bool counts_from_end = true;  // Whether a negative index may.

  bool must_check() const { return mode == index_mode::raise || extent == 0; }

  template <class I>
  void check(I index) const {
    if (integer_less(index, extent) && !integer_less(index, counts_from_end ? -extent : 0)) return;
    fail<index_error>(operation, operation.empty() ? "" : ": ", "index ", +index,
                      " is out of range for ",
                      axis ? "axis " + std::to_string(*axis) + " with " : "", "size ", extent);
  }
};

struct index_into_range {
  int64_t extent;
  index_mode mode;

  template <class I>
  DEVARRAY_FN int64_t operator()(I given) const {
    if constexpr (std::is_unsigned_v<I>) {
      if (integer_less(given, extent)) return static_cast<int64_t>(given);
      return mode == index_mode::clip
                 ? extent - 1
                 : static_cast<int64_t>(given % static_cast<std::uint64_t>(extent));
    } else {
      int64_t index = given;  // NOLINT(bugprone-signed-char-misuse): an int8 is a number here.
      if (mode == index_mode::clip) return index < 0 ? 0 : (index < extent ? index : extent - 1);
      if (mode == index_mode::wrap) index %= extent;
      return index < 0 ? index + extent : index;
    }
  }
};

/// The type that indices are wanted in. A gather or a scatter takes any, which saves a copy.
enum class index_type : std::uint8_t { int64, any };

/// Contiguous indices from 0 up to the extent. Waits, if it has to check them.
template <class Formula>
operand indices_in_range(lazy<Formula> value, const indexed_axis& into, index_type wanted) {
  using I = typename Formula::value_type;
  const dims shape = value.shape;
  auto given = lazy_record<I>(in_memory(std::move(value)));
  if (product(shape) > 0 && into.must_check()) {
    const index_bounds<I> found = known_bounds<I>(*reading(given.operands[0]));
    into.check(found.highest);
    into.check(found.lowest);
    if (!integer_less(found.lowest, 0) &&
        (sizeof(I) == sizeof(int64_t) || wanted == index_type::any)) {
      return in_order(std::move(given));
    }
  }
  return in_memory(apply_lazily(index_into_range{into.extent, into.mode}, std::move(given)));
}

/// The same for a function's argument, which may also be one integer.
template <class Indices>
operand given_indices(const Indices& indices, const indexed_axis& into,
                      index_type wanted = index_type::int64) {
  if constexpr (std::integral<Indices>) {
    if (into.must_check()) into.check(indices);
    return in_memory(to_lazy(index_into_range{into.extent, into.mode}(indices)));
  } else if constexpr (require_index_arrays<Indices>()) {
    return indices_in_range(to_lazy(indices), into, wanted);
  } else {
    return {};
  }
}

struct append_coordinate {
  int64_t extent;

  DEVARRAY_FN int64_t operator()(int64_t flat, int64_t coordinate) const {
    return (flat * extent) + coordinate;
  }
};

/// The C-order index after one more axis. Before the first axis, `flat` is null.
template <class I>
operand with_coordinate(operand flat, operand coordinate, int64_t extent) {
  if (!flat) return coordinate;
  return in_memory(apply_lazily(append_coordinate{extent}, lazy_record<I>(std::move(flat)),
                                lazy_record<I>(std::move(coordinate))));
}

/// `int64_t`, but unknown until a template is used: kernels are compiled only for what is called.
template <class... Dependent>
using index_t = dependent_t<int64_t, Dependent...>;

}  // namespace devarray::detail
