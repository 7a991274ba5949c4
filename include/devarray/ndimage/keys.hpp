// Filters that only compare work on sort keys, so that all types of one size share their kernels.
// NaN has the highest key in either direction, so a minimum is the maximum of the descending keys.
#pragma once

#include <devarray/ndimage/numbers.hpp>
#include <devarray/ndimage/window.hpp>
#include <devarray/sort/keys.hpp>

#include <bit>
#include <cmath>

namespace devarray::detail::image {

template <class Bits, class Key = Bits>
struct key_reader {
  using input = Bits;
  using value = Key;

  to_key_op<Bits> code;
  Key outside;

  DEVARRAY_FN Key operator()(Bits element) const {
    // No floating type has one byte, and the general code would cost more than a filter of bytes.
    return static_cast<Key>(sizeof(Bits) == 1 ? element ^ code.if_clear : code(element));
  }
};

template <class Bits>
struct key_writer {
  using output = Bits;

  to_key_op<Bits> code;

  template <class Key>
  DEVARRAY_FN Bits operator()(Key key) const {
    return static_cast<Bits>(sizeof(Bits) == 1 ? key ^ code.if_clear
                                               : from_key_op<Bits>{code}(key));
  }
};

template <class T>
key_reader<element_bits_t<T>> keys_of(bool descending) {
  require_real<T>();
  key_reader<element_bits_t<T>> reader{key_code<T>(descending, equal_values::stay_apart), 0};
  // Keys stay valid bools.
  if constexpr (std::same_as<T, bool>) reader.code.if_set = reader.code.if_clear &= 1;
  return reader;
}

/// A `cval` beyond an integer type's range compares as the nearest end of it does.
template <class T>
key_reader<element_bits_t<T>> keys_of(const window& of, bool descending) {
  if (std::integral<T> && std::isnan(of.cval)) {
    fail<value_error>(of.name, ": cval is NaN, which ", dtype_name<T>(), " cannot hold");
  }
  auto reader = keys_of<T>(descending);
  reader.outside = reader(std::bit_cast<element_bits_t<T>>(saturating_writer<T>{}(of.cval)));
  return reader;
}

}  // namespace devarray::detail::image
