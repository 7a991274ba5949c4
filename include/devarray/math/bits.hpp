// Packing flags into bytes, and unpacking them.
#pragma once

#include <devarray/math/bit_packing.hpp>

#include <concepts>
#include <cstdint>
#include <optional>

namespace devarray::inline DEVARRAY_ABI {

/// Which bit of a byte is the first of its eight flags: the highest, or the lowest.
enum class bitorder : std::uint8_t { big, little };

/// The options of `packbits`.
struct packbits_options {
  detail::named_only tag{};
  devarray::bitorder bitorder = devarray::bitorder::big;
};

/// The options of `unpackbits`.
struct unpackbits_options {
  detail::named_only tag{};
  /// How many bits to give along the axis, with zeros past the end. If negative, how many to drop.
  std::optional<int64_t> count{};
  devarray::bitorder bitorder = devarray::bitorder::big;
};

/// Each eight elements along an axis, or in C order, as a byte with a 1 for those that are not
/// zero.
template <array_like X>
device_array<std::uint8_t> packbits(const X& x, detail::optional_axis axis,
                                    packbits_options options = {}) {
  static_assert(std::integral<value_type_t<X>>, "packbits takes bools or integers: pass x != 0");
  return detail::packed_bits(x, {"packbits", x.shape(), axis}, options.bitorder == bitorder::big);
}
template <array_like X>
device_array<std::uint8_t> packbits(const X& x, packbits_options options = {}) {
  return packbits(x, _, options);
}

/// Each byte as eight zeros and ones along an axis, or in C order.
template <array_like X>
device_array<std::uint8_t> unpackbits(const X& x, detail::optional_axis axis,
                                      const unpackbits_options& options = {}) {
  static_assert(std::same_as<value_type_t<X>, std::uint8_t>,
                "unpackbits takes uint8_t: for the bytes of others, pass x.view<uint8_t>()");
  return detail::unpacked_bits(detail::readable(x), {"unpackbits", x.shape(), axis}, options.count,
                               options.bitorder == bitorder::big);
}
template <array_like X>
device_array<std::uint8_t> unpackbits(const X& x, const unpackbits_options& options = {}) {
  return unpackbits(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
