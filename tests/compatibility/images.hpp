// Filters, morphology, measurements and interpolation.
#pragma once

#include <devarray/ndimage.hpp>

#include "expect.hpp"

inline void use_image_filters() {
  namespace ndi = da::ndimage;
  using enum ndi::mode;
  const auto m = matrix();
  const auto v = vector();
  const ndi::filter_options all{
      .mode = {wrap, mirror}, .cval = 1, .origin = {0, 1}, .axes = {0, 1}};
  const ndi::filter1d_options one{.axis = 0, .mode = constant, .cval = 1, .origin = 1};
  gives({3, 4}, ndi::correlate(m, m, all));
  gives({3, 4}, ndi::convolve<double>(m, m));
  gives({3, 4}, ndi::correlate1d(m, v, one));
  gives({3, 4}, ndi::convolve1d(m, v));
  gives({3, 4}, ndi::gaussian_filter(m, {1, 0.5},
                                     {.order = {0, 1},
                                      .mode = nearest,
                                      .cval = 0,
                                      .truncate = 3,
                                      .radius = {2, 1},
                                      .axes = _}));
  gives({3, 4},
        ndi::gaussian_filter1d(
            m, 1, {.axis = 0, .order = 1, .mode = reflect, .cval = 0, .truncate = 3, .radius = 2}));
  gives({3, 4}, ndi::uniform_filter(m));
  gives({3, 4}, ndi::uniform_filter1d(m, 3, one));
  gives({3, 4}, ndi::minimum_filter(m, {2, 3}, all));
  gives({3, 4}, ndi::maximum_filter(m, m));
  gives({3, 4}, ndi::minimum_filter1d(m, 3));
  gives({3, 4}, ndi::maximum_filter1d(m, 3));
  gives({3, 4}, ndi::median_filter(m, 3));
  gives({3, 4}, ndi::sobel(m, 0, {.mode = grid_wrap, .cval = 0}));
  gives({3, 4}, ndi::laplace(m, {.mode = grid_mirror, .cval = 0, .axes = 1}));
  gives({3, 4}, ndi::grey_erosion(m, {2, 3}));
  gives({3, 4}, ndi::grey_dilation(m, m));
  gives({3, 4},
        ndi::grey_opening(m, 3, {.mode = grid_constant, .cval = 1, .origin = 1, .axes = 0}));
  gives({3, 4}, ndi::grey_closing(m, {.structure = m}));
}

inline void use_image_regions() {
  namespace ndi = da::ndimage;
  const auto m = matrix();
  const auto square = ndi::generate_binary_structure(2, 2);
  gives<bool>({3, 4}, ndi::binary_erosion(m));
  gives<bool>({3, 4}, ndi::binary_dilation(
                          m, square,
                          {.iterations = 2, .mask = m, .border_value = 1, .origin = 1, .axes = _}));
  gives<bool>({3, 4}, ndi::binary_opening(m, square));
  gives<bool>({3, 4}, ndi::binary_closing(m, {.iterations = 2}));
  gives<bool>({3, 4}, ndi::binary_fill_holes(m, square, {.origin = 0, .axes = _}));
  const auto [labels, count] = ndi::label(m, square);
  gives<int>({3, 4}, labels);
  holds(count == ndi::label<int>(m).num_features);
  holds(ndi::find_objects(labels, 2).at(0).size() == 2);
  gives({3}, ndi::sum_labels(m, labels, places()));
  gives({}, ndi::mean(m, labels, 1));
  gives({}, ndi::minimum(m, labels));
  gives({}, ndi::maximum(m));
  gives({3, 2}, ndi::center_of_mass(m, labels, places()));
}

inline void use_image_transforms() {
  namespace ndi = da::ndimage;
  const auto m = matrix();
  gives({4},
        ndi::map_coordinates(m, m(slice(2)),
                             {.order = 1, .mode = ndi::mode::wrap, .cval = 0, .prefilter = true}));
  gives({2, 5},
        ndi::affine_transform(m, {{1, 0.5}, {0, 1}}, {.offset = {1, 0.5}, .output_shape = {2, 5}}));
  gives({3, 4}, ndi::shift(m, {1, 0.5}));
  gives({6, 8}, ndi::zoom(m, 2, {.grid_mode = true}));
  gives({4, 3}, ndi::rotate(m, 90, {.axes = {0, 1}, .reshape = true}));
  gives({3, 4}, ndi::spline_filter(m, {.order = 3, .mode = ndi::mode::mirror}));
}
