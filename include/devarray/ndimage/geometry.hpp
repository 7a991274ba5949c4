// Where in the input each output of a geometric transform lies.
#pragma once

#include <devarray/ndimage/options.hpp>

#include <limits>
#include <string_view>

namespace devarray::detail::image {

/// An axis of the input. For the output at index i, its coordinate is
/// `min((offset + matrix · i) * scale + shift, limit)`. SciPy rounds in that order, and the last
/// bit decides on which side of an edge or a tie a point lies.
struct input_axis {
  double matrix[max_rank] = {};
  double offset = 0;
  double scale = 1;
  double shift = 0;
  double limit = std::numeric_limits<double>::infinity();
  /// Whether the coordinates are indices inside the axis, so that nothing is to be interpolated.
  bool is_fixed = false;
};

struct geometry {
  std::string_view name;
  ndimage::interpolation_options options;
  dims input_shape;
  dims output_shape;
  input_axis axes[max_rank];

  /// Checks the options, and starts from the transform that moves nothing.
  geometry(std::string_view operation, const dims& of, const ndimage::interpolation_options& given);

  /// Finds the axes that stay as they are.
  void fix_unmoved_axes();
};

geometry plan_mapping(const dims& of, const dims& coordinates,
                      const ndimage::interpolation_options& options);

geometry plan_affine(const dims& of, const affine_matrix& matrix,
                     const ndimage::affine_options& options);

geometry plan_shift(const dims& of, const per_axis<any_real>& shift,
                    const ndimage::interpolation_options& options);

geometry plan_zoom(const dims& of, const per_axis<any_real>& zoom,
                   const ndimage::zoom_options& options);

geometry plan_rotation(const dims& of, double degrees, const ndimage::rotate_options& options);

/// The transform that adds `margin` elements at both ends of the axes that `of` interpolates along.
geometry plan_margins(const geometry& of, int64_t margin);

struct sampled_axis : input_axis {
  int64_t extent = 0;
  int64_t stride = 0;
  int64_t first_coordinate = 0;  ///< In the caller's array of them.
  double margin = 0;             ///< The elements that were added before the input's first.
};

/// A geometry as its kernel takes it. The output's axes are the last of `max_rank`.
struct sampling_plan {
  static constexpr int patch_size = 1024;

  sampled_axis axes[max_rank];  ///< The fixed ones first. The last counts as interpolated.
  int rank = 0;
  int fixed_axes = 0;
  mode beyond = mode::constant;
  int64_t outputs[max_rank] = {};
  int rows = 0;  ///< Of a patch of outputs.
  int columns = 0;
  int64_t patches = 0;
};

/// For an output that is not empty. `stored` is the input's shape with any margins.
sampling_plan plan_sampling(const geometry& of, const dims& stored, bool is_mapped);

}  // namespace devarray::detail::image

#if DEVARRAY_HOST_BODIES
#include <devarray/ndimage/geometry.ipp>
#endif
