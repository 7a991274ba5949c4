// The morphology of scipy.ndimage. Binary operations take any real array, in which all but zero is
// true, and give `bool`. Their default structure is an element and its nearest neighbours.
#pragma once

#include <devarray/ndimage/binary.hpp>
#include <devarray/ndimage/extremes.hpp>
#include <devarray/ndimage/options.hpp>

namespace devarray::ndimage {

/// A structure of 3 × 3 × … that is true within `connectivity` steps along different axes.
template <class Bool = bool>
device_array<Bool> generate_binary_structure(integer rank, integer connectivity) {
  if (rank < 0 || rank > max_rank) {
    detail::fail<value_error>("generate_binary_structure: the rank, ", rank.value,
                              ", is not from 0 to ", max_rank);
  }
  return detail::image::binary_structure<Bool>(static_cast<int>(rank),
                                               std::max<int64_t>(connectivity, 1));
}

/// True where the structure fits inside the true elements.
template <array_like X, array_like Structure>
auto binary_erosion(const X& x, const Structure& structure, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_erosion", x, structure, options,
                                       detail::image::morphing::erosion);
}
template <array_like X>
auto binary_erosion(const X& x, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_erosion", x, {}, options,
                                       detail::image::morphing::erosion);
}

/// True wherever the structure reaches from a true element.
template <array_like X, array_like Structure>
auto binary_dilation(const X& x, const Structure& structure, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_dilation", x, structure, options,
                                       detail::image::morphing::dilation);
}
template <array_like X>
auto binary_dilation(const X& x, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_dilation", x, {}, options,
                                       detail::image::morphing::dilation);
}

/// An erosion and then a dilation, which removes small objects.
template <array_like X, array_like Structure>
auto binary_opening(const X& x, const Structure& structure, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_opening", x, structure, options,
                                       detail::image::morphing::opening);
}
template <array_like X>
auto binary_opening(const X& x, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_opening", x, {}, options,
                                       detail::image::morphing::opening);
}

/// A dilation and then an erosion, which fills small gaps.
template <array_like X, array_like Structure>
auto binary_closing(const X& x, const Structure& structure, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_closing", x, structure, options,
                                       detail::image::morphing::closing);
}
template <array_like X>
auto binary_closing(const X& x, const binary_options& options = {}) {
  return detail::image::binary_morphed("binary_closing", x, {}, options,
                                       detail::image::morphing::closing);
}

/// True but for the false elements that are joined to the outside.
template <array_like X, array_like Structure>
auto binary_fill_holes(const X& x, const Structure& structure,
                       const fill_holes_options& options = {}) {
  return detail::image::holes_filled(x, structure, options);
}
template <array_like X>
auto binary_fill_holes(const X& x, const fill_holes_options& options = {}) {
  return detail::image::holes_filled(x, {}, options);
}

/// The minimum within a size or a footprint, less the heights in `.structure` if it is given.
template <class X, class T>
auto grey_erosion(const detail::second_choice<X, T>& x,
                  const detail::image::neighbourhood& size_or_footprint,
                  const grey_options& options = {}) {
  return detail::image::grey_morphed("grey_erosion", static_cast<const X&>(x), size_or_footprint,
                                     options, detail::image::morphing::erosion);
}
template <array_like X>
auto grey_erosion(const X& x, const grey_options& options) {
  return detail::image::grey_morphed("grey_erosion", x, {}, options,
                                     detail::image::morphing::erosion);
}

/// The maximum within the reversed size or footprint, plus the heights in `.structure`.
template <class X, class T>
auto grey_dilation(const detail::second_choice<X, T>& x,
                   const detail::image::neighbourhood& size_or_footprint,
                   const grey_options& options = {}) {
  return detail::image::grey_morphed("grey_dilation", static_cast<const X&>(x), size_or_footprint,
                                     options, detail::image::morphing::dilation);
}
template <array_like X>
auto grey_dilation(const X& x, const grey_options& options) {
  return detail::image::grey_morphed("grey_dilation", x, {}, options,
                                     detail::image::morphing::dilation);
}

/// A grey erosion and then a dilation, which removes narrow peaks.
template <class X, class T>
auto grey_opening(const detail::second_choice<X, T>& x,
                  const detail::image::neighbourhood& size_or_footprint,
                  const grey_options& options = {}) {
  return detail::image::grey_morphed("grey_opening", static_cast<const X&>(x), size_or_footprint,
                                     options, detail::image::morphing::opening);
}
template <array_like X>
auto grey_opening(const X& x, const grey_options& options) {
  return detail::image::grey_morphed("grey_opening", x, {}, options,
                                     detail::image::morphing::opening);
}

/// A grey dilation and then an erosion, which fills narrow dips.
template <class X, class T>
auto grey_closing(const detail::second_choice<X, T>& x,
                  const detail::image::neighbourhood& size_or_footprint,
                  const grey_options& options = {}) {
  return detail::image::grey_morphed("grey_closing", static_cast<const X&>(x), size_or_footprint,
                                     options, detail::image::morphing::closing);
}
template <array_like X>
auto grey_closing(const X& x, const grey_options& options) {
  return detail::image::grey_morphed("grey_closing", x, {}, options,
                                     detail::image::morphing::closing);
}

}  // namespace devarray::ndimage
