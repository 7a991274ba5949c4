// The neighbourhood that a filter looks at, checked against an image's shape.
#pragma once

#include <devarray/ndimage/options.hpp>

#include <array>
#include <string_view>
#include <vector>

namespace devarray::detail::image {

/// All but `axes` have an entry for every axis of the image.
struct window {
  std::string_view name;  ///< The operation's.
  dims shape;
  dims axes;    ///< Those to filter, in the caller's order.
  dims size;    ///< 1 along the others.
  dims before;  ///< How many of its elements come before the one that gets the result.
  std::array<mode, max_rank> modes{};
  double cval = 0;
  bool is_reversed = false;  ///< Whether weights and footprints are to be read backwards.

  window(std::string_view operation, const dims& of, const ndimage::filter_options& options,
         const per_axis<integer>& sizes);

  /// For weights, a footprint or a structure of the shape `given`.
  static window of_array(std::string_view operation, const dims& of,
                         const ndimage::filter_options& options, std::string_view what,
                         const dims& given);

  static window of_neighbourhood(std::string_view operation, const dims& of,
                                 const ndimage::filter_options& options,
                                 const neighbourhood& given);

  static window of_grey(std::string_view operation, const dims& of,
                        const ndimage::grey_options& options, const neighbourhood& given);

  /// Mirrored through its centre, for a convolution or a dilation.
  window reversed() const;

  /// Its part along one axis, or for −1 along none.
  window along(int64_t axis) const;

  /// The axes of a separable filter's passes. If there is nothing to do, one pass on −1 copies.
  dims passes() const;
};

ndimage::filter_options on_one_axis(const ndimage::filter1d_options& options);

/// The number of elements in a footprint or a box, which must have some.
int64_t count_members(const window& of, const flag_array& footprint);

/// A Gaussian, or a derivative of it, at the whole numbers from −radius to radius.
struct gaussian_shape {
  double variance = 1;
  int64_t order = 0;
  int64_t radius = 0;
  double total = 1;  ///< Of the Gaussian's values, which it is divided by.
};

struct gaussian_plan {
  window whole;
  dims passes;
  std::vector<gaussian_shape> kernels;  ///< One for each pass.
};

gaussian_plan plan_gaussian(std::string_view operation, const dims& of,
                            const per_axis<any_real>& sigma,
                            const ndimage::gaussian_options& options);

}  // namespace devarray::detail::image

#if DEVARRAY_HOST_BODIES
#include <devarray/ndimage/window.ipp>
#endif
