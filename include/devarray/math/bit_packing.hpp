// Moving between flags and the bits of bytes, along one axis.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/array/views.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace devarray::detail {

/// The shape as lines along an axis: flattened if there is none, and 0-d as one element.
struct bit_lines {
  dims shape;
  int axis = 0;

  bit_lines(std::string_view operation, const dims& of, optional_axis given)
      : shape(given.axis && !of.empty() ? of : dims{product(of)}) {
    if (given.axis) axis = normalize_axis(operation, *given.axis, shape.rank());
  }
};

/// The bytes of a word as its flags, the first in the lowest byte. One product gathers them.
struct pack_flags_op {
  std::uint64_t spreader;

  explicit pack_flags_op(bool first_is_high)
      : spreader(first_is_high ? 0x8040201008040201U : 0x0102040810204080U) {}

  DEVARRAY_FN std::uint8_t operator()(std::uint64_t flags) const {
    return static_cast<std::uint8_t>((flags * spreader) >> 56U);
  }
};

/// The reverse: each byte of the word gets one bit, as 0 or 1.
struct unpack_flags_op {
  std::uint64_t places;

  explicit unpack_flags_op(bool first_is_high)
      : places(first_is_high ? 0x0102040810204080U : 0x8040201008040201U) {}

  DEVARRAY_FN std::uint64_t operator()(std::uint8_t byte) const {
    constexpr std::uint64_t ones = 0x0101010101010101U;
    return ((((byte * ones) & places) + (0x7f * ones)) >> 7U) & ones;
  }
};

/// Flags whose axis lies last in memory, so that each eight along it are one word.
struct flag_words {
  region words;
  region flags;

  flag_words(const bit_lines& lines, int64_t count) {
    dims order = all_axes(lines.shape.rank() - 1);
    order.insert(lines.axis, order.rank());
    dims stored = lines.shape;
    stored.erase(lines.axis);
    stored.push_back(count);
    words = allocate_region(stored, sizeof(std::uint64_t));
    stored.back() *= 8;
    flags = {words.buffer, 1, transposed(contiguous_layout(stored), order)};
    words.elements = transposed(words.elements, order);
  }
};

/// `count` positions of an axis, from `first`.
inline region part_of_axis(region of, int axis, int64_t first, int64_t count) {
  of.elements.offset += first * of.elements.strides[axis];
  of.elements.shape[axis] = count;
  return of;
}

template <array_like X>
auto packed_bits(const X& x, const bit_lines& lines, bool first_is_high) {
  using word = dependent_t<std::uint64_t, X>;
  const int64_t length = lines.shape[lines.axis];
  const int64_t bytes = ceil_div(length, 8);
  const auto pack = [&](const region& words) {
    return fuse(pack_flags_op(first_is_high), view_of<const word>(words)).eval();
  };
  if constexpr (stored<X> && std::same_as<value_type_t<X>, bool>) {
    const region& given = access::region_of(x);
    if (x.is_contiguous() && lines.axis == lines.shape.rank() - 1 && length % 8 == 0 &&
        address_of(given.base()) % 8 == 0 && given.elements.offset % 8 == 0) {
      return pack(with_itemsize(
          given.with({lines.shape, contiguous_layout(lines.shape).strides, given.elements.offset}),
          8, 8));
    }
  }
  const flag_words room(lines, bytes);
  if (length % 8 != 0) store(part_of_axis(room.words, lines.axis, bytes - 1, 1), to_lazy(word{0}));
  region flags = part_of_axis(room.flags, lines.axis, 0, length);
  if (lines.shape != x.shape()) flags.elements = contiguous_layout(x.shape());
  store(flags, converted<bool>(to_lazy(x)));
  return pack(room.words);
}

template <class Byte>
device_array<Byte> unpacked_bits(const device_view<const Byte>& bytes, const bit_lines& lines,
                                 std::optional<int64_t> count, bool first_is_high) {
  const int64_t length = lines.shape[lines.axis];
  dims shape = lines.shape;
  int64_t& bits = shape[lines.axis];
  bits = count.value_or(8 * length) + (count.value_or(0) < 0 ? 8 * length : 0);
  if (bits < 0) {
    fail<value_error>("unpackbits: a count of ", bits - (8 * length), " drops more than the ",
                      8 * length, " bits");
  }
  const flag_words room(lines, length);
  store(room.words, to_lazy(fuse(unpack_flags_op(first_is_high), bytes.reshape(lines.shape))));
  if (bits == 8 * length && lines.axis == shape.rank() - 1) return adopt<Byte>(room.flags);
  const region result = allocate_region(shape, 1);
  const int64_t kept = std::min(bits, 8 * length);
  store(part_of_axis(result, lines.axis, 0, kept),
        lazy_input<Byte>(part_of_axis(room.flags, lines.axis, 0, kept)));
  store(part_of_axis(result, lines.axis, kept, bits - kept), to_lazy(Byte{0}));
  return adopt<Byte>(result);
}

}  // namespace devarray::detail
