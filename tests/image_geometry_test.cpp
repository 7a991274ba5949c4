// The geometric transforms of ndimage.
#include <devarray/graph.hpp>
#include <devarray/ndimage.hpp>

#include "support/images.hpp"

#include <cmath>
#include <limits>

using da::_;
using da::dims;
using std::int64_t;

namespace {

using text = std::string;

template <class... Args, class Function>
void run_transform(conformance& suite, const text& name, const Function& function) {
  suite.run<Args..., int, text, double, bool>(
      name, [&](const Args&... args, int order, const text& mode, double cval, bool prefilter) {
        return function(ndi::interpolation_options{order, boundary_of(mode), cval, prefilter},
                        args...);
      });
}

auto reals(const doubles& list) { return one_or_each<da::detail::any_real>(list); }

template <class T>
void run_mapping(conformance& suite) {
  run_transform<view<T>, view<double>>(suite, "mapped", [](auto options, auto x, auto points) {
    return ndi::map_coordinates(x, points, options);
  });
}

template <class T>
void run_transforms(conformance& suite) {
  run_mapping<T>(suite);
  run_transform<view<T>, view<double>, doubles, dims>(
      suite, "affine", [](auto o, auto x, auto matrix, const doubles& offset, dims shape) {
        return ndi::affine_transform(x, matrix,
                                     {reals(offset), shape, o.order, o.mode, o.cval, o.prefilter});
      });
  run_transform<view<T>, doubles>(suite, "shift", [](auto options, auto x, const doubles& by) {
    return ndi::shift(x, reals(by), options);
  });
  run_transform<view<T>, doubles, bool>(
      suite, "zoom", [](auto o, auto x, const doubles& by, bool on_grid) {
        return ndi::zoom(x, reals(by), {o.order, o.mode, o.cval, o.prefilter, on_grid});
      });
  run_transform<view<T>, double, dims, bool>(
      suite, "rotate", [](auto o, auto x, double angle, dims axes, bool reshape) {
        return ndi::rotate(x, angle, {axes, reshape, o.order, o.mode, o.cval, o.prefilter});
      });
}

}  // namespace

TEST_CASE("geometric transforms conform to SciPy") {
  conformance suite("image_geometry");
  run_transforms<std::uint8_t>(suite);
  run_transforms<float>(suite);
  run_transforms<double>(suite);
  run_mapping<std::int16_t>(suite);
  suite.run<view<double>, text>("spline_filter", [](auto x, const text& mode) {
    return ndi::spline_filter(x, {.mode = boundary_of(mode)});
  });
  suite.finish();
}

TEST_CASE("a quarter turn of a large image moves each element whole") {
  const auto x = da::to_device(noise<std::uint8_t>({2, 141, 203}, 256));
  const auto expected = x.transpose({0, 2, 1})(_, da::slice(_, _, -1)).copy_to_host();
  for (const int order : {0, 1, 3}) {
    CHECK(differences(ndi::rotate(x, 90, {.axes = {1, 2}, .order = order}), expected) == 0);
  }
}

TEST_CASE("a matrix may be in braces or on the host") {
  const auto x = da::array({{1.0, 2.0}, {3.0, 4.0}});
  CHECK(values(ndi::affine_transform(x, {{0, 1}, {1, 0}}, {.order = 1})) == doubles{1, 3, 2, 4});
  CHECK(values(ndi::affine_transform(x, {0, 0.5}, {.order = 1})) == doubles{1, 1.5, 1, 1.5});
  const auto flip = da::array({{-1, 0, 1}, {0, 1, 0}}).copy_to_host();
  CHECK(values(ndi::affine_transform(x, flip, {.order = 0})) == doubles{3, 4, 1, 2});
  CHECK(message_of<da::shape_error>([&] { ndi::affine_transform(x, {{1, 0}, {0, 1, 2}}); }) ==
        "affine_transform: the matrix has rows of 2 and 3 values");
}

TEST_CASE("transforms keep what rounding could lose") {
  // 27 / 13 × 13 is a little over 27.
  CHECK(values(ndi::zoom(da::ones({28}), 0.5, {.order = 1})) == doubles(14, 1));
  CHECK(values(ndi::shift(da::full<float>({3}, 0.7), 0)) == floats(3, 0.7F));
  CHECK(values(ndi::shift<float>(da::array<std::uint8_t>({1, 2}), -0.5, {.order = 1})) ==
        floats{1.5, 0});

  constexpr int64_t big = (int64_t{1} << 60) + 1;
  CHECK(values(ndi::zoom(da::array<int64_t>({big}), 2, {.order = 0})) == longs{big, big});
  CHECK(values(ndi::zoom(da::array<bool>({true, false}), 2)) == ints{1, 1, 0, 0});

  auto line = da::ones({100});
  line(0) = std::numeric_limits<double>::quiet_NaN();
  const doubles moved = values(ndi::shift(line, 0.5));
  CHECK(std::isnan(moved[1]));
  CHECK(std::abs(moved[40] - 1) < 1e-15);
}

TEST_CASE("transforms can be recorded") {
  auto x = da::zeros<float>({4, 5});
  auto y = da::zeros<float>({4, 5});
  const auto turned = [&] {
    return ndi::rotate(x, 20, {.reshape = false, .mode = ndi::mode::nearest});
  };
  const da::graph step([&] { y(_) = turned(); });
  x(_) = da::to_device(noise<float>({4, 5}, 100));
  step.launch();
  CHECK(values(y) == values(turned()));
  CHECK(values(y) != floats(20, 0));
}

TEST_CASE("a transform's error names the operation and the value") {
  const auto x = da::ones({4, 5});
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(message_of<da::value_error>([&] { ndi::zoom(x, 2, {.order = 2}); }) ==
        "zoom: the order, 2, is not 0, 1 or 3");
  CHECK(message_of<da::value_error>([&] { ndi::rotate(x, infinity); }) ==
        "rotate: the angle, inf, is not finite");
  CHECK(message_of<da::value_error>([&] { ndi::shift(x, {0, -infinity}); }) ==
        "shift: the shift, -inf, is not finite");
  CHECK(message_of<da::value_error>([&] { ndi::spline_filter(x, {.order = 5}); }) ==
        "spline_filter: the order, 5, is not 3");
}
