// The same values in many layouts, and walking a shape in plain code.
#pragma once

#include "arrays.hpp"

#include <array>

enum class arranged : std::uint8_t { contiguous, offset, reversed, stepped, transposed, padded };

inline constexpr std::array all_arrangements{arranged::contiguous, arranged::offset,
                                             arranged::reversed,   arranged::stepped,
                                             arranged::transposed, arranged::padded};

/// An uninitialised view of `shape` that lies in memory as `how` says.
template <class T>
da::device_view<T> empty_view(const da::dims& shape, arranged how) {
  using da::_;
  using da::slice;
  da::dims stored = shape;
  const std::int64_t size = da::detail::product(shape);
  switch (shape.empty() && how != arranged::offset ? arranged::contiguous : how) {
    case arranged::offset:
      return da::empty<T>({size + 1})(slice(1, _)).reshape(shape);
    case arranged::reversed:
      return da::empty<T>({size})(slice(_, _, -1)).reshape(shape);
    case arranged::stepped:
      stored.back() *= 2;
      return da::empty<T>(stored)(da::ellipsis, slice(_, _, 2));
    case arranged::transposed:
      std::reverse(stored.begin(), stored.end());
      return da::empty<T>(stored).transpose();
    case arranged::padded:
      stored.back() += 16;
      return da::empty<T>(stored)(da::ellipsis, slice(shape.back()));
    default:
      return da::empty<T>(shape);
  }
}

/// A view with the values of `x` that lies in memory as `how` says.
template <class X>
auto arrange(const X& x, arranged how) {
  auto view = empty_view<typename X::value_type>(x.shape(), how);
  view(da::ellipsis) = x;
  return view;
}

/// The flat index in an array of `part` that broadcasts onto element `flat` of `whole`.
inline std::size_t broadcast_index(std::size_t flat, const da::dims& whole, const da::dims& part) {
  auto rest = static_cast<std::int64_t>(flat);
  std::int64_t index = 0;
  std::int64_t stride = 1;
  for (int back = 1; back <= part.rank(); ++back) {
    const std::int64_t extent = whole[whole.rank() - back];
    if (part[part.rank() - back] != 1) {
      index += rest % extent * stride;
      stride *= extent;
    }
    rest /= extent;
  }
  return static_cast<std::size_t>(index);
}

/// Small whole numbers in no simple order, so that every sum of them is exact.
template <class T>
std::vector<T> scrambled(const da::dims& shape, unsigned seed = 1) {
  std::vector<T> numbers(static_cast<std::size_t>(da::detail::product(shape)));
  for (T& number : numbers) {
    seed = (seed * 1664525U) + 1013904223U;
    number = static_cast<T>(static_cast<int>(seed >> 25U) - 64);
  }
  return numbers;
}
