// Grids of coordinates.
#pragma once

#include <devarray/array/grid_lines.hpp>

#include <concepts>
#include <cstdint>

namespace devarray::inline DEVARRAY_ABI {

/// Which axes the first two inputs of `meshgrid` run along: `xy` swaps them, as for a picture.
enum class indexing : std::uint8_t { xy, ij };

/// The options of `meshgrid`.
struct meshgrid_options {
  devarray::indexing indexing = devarray::indexing::xy;
  bool sparse = false;  ///< Whether to leave the other axes at size 1, for broadcasting.
};

/// A tuple with one coordinate array for each input: `auto [x, y] = meshgrid(u, v)`.
template <array_like... Xs>
auto meshgrid(const Xs&... axes) {
  return detail::coordinate_grids(true, false, std::index_sequence_for<Xs...>{}, axes...);
}
template <array_like X, array_like Y>
auto meshgrid(const X& x, const Y& y, meshgrid_options options) {
  return detail::coordinate_grids(options.indexing == indexing::xy, options.sparse,
                                  std::make_index_sequence<2>{}, x, y);
}
template <array_like X, array_like Y, array_like Z>
auto meshgrid(const X& x, const Y& y, const Z& z, meshgrid_options options) {
  return detail::coordinate_grids(options.indexing == indexing::xy, options.sparse,
                                  std::make_index_sequence<3>{}, x, y, z);
}

/// A tuple of full coordinate arrays, int64 from slices.
/// `auto [i, j] = mgrid(slice(3), slice(1, 5))`.
template <class T = void, std::same_as<slice>... Slices>
auto mgrid(const Slices&... ranges) {
  return detail::grid_of(false, detail::grid_line<T>(ranges)...);
}

/// The same in `double`, from braces. In `mgrid({0, 1, 0.25}, {-1, 1, 5i})`, `5i` is five points.
template <class T = void, std::size_t... Size>
auto mgrid(const detail::grid_number (&... ranges)[Size]) {
  return detail::grid_of(false, detail::grid_line<T>(ranges)...);
}

/// `mgrid`, but each array has size 1 on the other axes, for broadcasting.
template <class T = void, std::same_as<slice>... Slices>
auto ogrid(const Slices&... ranges) {
  return detail::grid_of(true, detail::grid_line<T>(ranges)...);
}
template <class T = void, std::size_t... Size>
auto ogrid(const detail::grid_number (&... ranges)[Size]) {
  return detail::grid_of(true, detail::grid_line<T>(ranges)...);
}

}  // namespace devarray::inline DEVARRAY_ABI
