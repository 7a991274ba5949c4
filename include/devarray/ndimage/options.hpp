// The options of ndimage's functions, with SciPy's names, order and defaults.
#pragma once

#include <devarray/array/reduce_options.hpp>
#include <devarray/ndimage/arguments.hpp>
#include <devarray/ndimage/boundary.hpp>

#include <optional>

namespace devarray::ndimage {

/// The options of most filters. Each list has a value for each of `axes`.
struct filter_options {
  detail::image::per_axis<ndimage::mode> mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;                    ///< The value there for `mode::constant`.
  detail::image::per_axis<integer> origin = 0;  ///< Moves the window towards lower indices.
  axis_list axes = _;                           ///< The axes to filter.
};

/// The options of the filters along one axis.
struct filter1d_options {
  integer axis = -1;                            ///< The axis to filter.
  ndimage::mode mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;                    ///< The value there for `mode::constant`.
  integer origin = 0;                           ///< Moves the window towards lower indices.
};

/// The options of `gaussian_filter`.
struct gaussian_options {
  detail::image::per_axis<integer> order = 0;                            ///< Of the derivative.
  detail::image::per_axis<ndimage::mode> mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;                  ///< The value there for `mode::constant`.
  detail::any_real truncate = 4;              ///< The kernel's radius in standard deviations.
  detail::image::per_axis<integer> radius{};  ///< In elements, in place of `truncate`.
  axis_list axes = _;                         ///< The axes to filter.
};

/// The options of `gaussian_filter1d`.
struct gaussian1d_options {
  integer axis = -1;                            ///< The axis to filter.
  integer order = 0;                            ///< Of the derivative.
  ndimage::mode mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;                    ///< The value there for `mode::constant`.
  detail::any_real truncate = 4;                ///< The kernel's radius in standard deviations.
  detail::image::per_axis<integer> radius{};    ///< In elements, in place of `truncate`.
};

/// The options of `sobel`.
struct sobel_options {
  detail::image::per_axis<ndimage::mode> mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;  ///< The value there for `mode::constant`.
};

/// The options of `laplace`.
struct laplace_options {
  detail::image::per_axis<ndimage::mode> mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;  ///< The value there for `mode::constant`.
  axis_list axes = _;         ///< The axes whose second differences are added.
};

/// The options of grey erosion, dilation, opening and closing.
struct grey_options {
  detail::named_only tag{};
  detail::real_array structure{};  ///< Heights that erosion subtracts and dilation adds.
  detail::image::per_axis<ndimage::mode> mode = ndimage::mode::reflect;  ///< Beyond the edges.
  detail::any_real cval = 0;                    ///< The value there for `mode::constant`.
  detail::image::per_axis<integer> origin = 0;  ///< Moves the structure.
  axis_list axes = _;                           ///< The axes that the structure spans.
};

/// The options of binary erosion, dilation, opening and closing.
struct binary_options {
  detail::named_only tag{};
  integer iterations = 1;                       ///< Below 1: until nothing changes.
  detail::image::flag_array mask{};             ///< Only where it is true may elements change.
  integer border_value = 0;                     ///< Whether all beyond the edges is true.
  detail::image::per_axis<integer> origin = 0;  ///< Moves the structure.
  axis_list axes = _;                           ///< The axes that the structure spans.
};

/// The options of `binary_fill_holes`.
struct fill_holes_options {
  detail::named_only tag{};
  detail::image::per_axis<integer> origin = 0;  ///< Moves the structure.
  axis_list axes = _;                           ///< The axes that the structure spans.
};

/// The options of `map_coordinates` and `shift`.
struct interpolation_options {
  integer order = 3;                             ///< Of the spline: 0, 1 or 3.
  ndimage::mode mode = ndimage::mode::constant;  ///< Beyond the edges.
  detail::any_real cval = 0;                     ///< The value there for the constant modes.
  bool prefilter = true;                         ///< False if the input is from `spline_filter`.
};

/// The options of `affine_transform`.
struct affine_options {
  detail::image::per_axis<detail::any_real> offset = 0;  ///< Added to the input's coordinates.
  dims output_shape{};                                   ///< By default, the input's.
  integer order = 3;                                     ///< Of the spline: 0, 1 or 3.
  ndimage::mode mode = ndimage::mode::constant;          ///< Beyond the edges.
  detail::any_real cval = 0;  ///< The value there for the constant modes.
  bool prefilter = true;      ///< False if the input is from `spline_filter`.
};

/// The options of `zoom`.
struct zoom_options {
  integer order = 3;                             ///< Of the spline: 0, 1 or 3.
  ndimage::mode mode = ndimage::mode::constant;  ///< Beyond the edges.
  detail::any_real cval = 0;                     ///< The value there for the constant modes.
  bool prefilter = true;                         ///< False if the input is from `spline_filter`.
  bool grid_mode = false;  ///< Whether the outer edges of the end elements meet, not their centres.
};

/// The options of `rotate`.
struct rotate_options {
  dims axes{1, 0};      ///< The plane of the rotation.
  bool reshape = true;  ///< Whether the result grows to hold all the input.
  integer order = 3;    ///< Of the spline: 0, 1 or 3.
  ndimage::mode mode = ndimage::mode::constant;  ///< Beyond the edges.
  detail::any_real cval = 0;                     ///< The value there for the constant modes.
  bool prefilter = true;                         ///< False if the input is from `spline_filter`.
};

/// The options of `spline_filter`.
struct spline_options {
  integer order = 3;                           ///< Only 3.
  ndimage::mode mode = ndimage::mode::mirror;  ///< The mode that the interpolation will use.
};

}  // namespace devarray::ndimage
