// The filters and the grey morphology of ndimage.
#include <devarray/graph.hpp>
#include <devarray/ndimage.hpp>

#include "support/images.hpp"

#include <cmath>
#include <limits>
#include <numeric>

using da::_;
using da::dims;
using std::int64_t;
using std::uint8_t;

namespace {

using text = std::string;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Runs the cases whose last arguments are the usual options, which `function` gets first.
template <class... Args, class Function>
void run_filter(conformance& suite, const text& name, const Function& function) {
  suite.run<Args..., text, double, dims, da::axis_list>(
      name,
      [&](Args... args, const text& mode, double cval, const dims& origin, da::axis_list axes) {
        return function(
            ndi::filter_options{boundaries_of(mode), cval, one_or_each<da::integer>(origin), axes},
            args...);
      });
}

template <class... Args, class Function>
void run_filter1d(conformance& suite, const text& name, const Function& function) {
  suite.run<Args..., int, text, double, int>(
      name, [&](Args... args, int axis, const text& mode, double cval, int origin) {
        return function(ndi::filter1d_options{axis, boundary_of(mode), cval, origin}, args...);
      });
}

auto sizes_or_flags(const dims& size) { return one_or_each<da::integer>(size); }
auto sizes_or_flags(const view<bool>& footprint) { return footprint; }

ndi::grey_options grey(const ndi::filter_options& options,
                       const da::detail::real_array& heights = {}) {
  return {.structure = heights,
          .mode = options.mode,
          .cval = options.cval,
          .origin = options.origin,
          .axes = options.axes};
}

template <class T, class Within>
void run_ordered(conformance& suite) {
  const auto run = [&](const text& name, const auto& function) {
    run_filter<view<T>, Within>(suite, name,
                                [&](const auto& options, auto x, const Within& within) {
                                  return function(x, sizes_or_flags(within), options);
                                });
  };
  run("minimum_filter", [](const auto&... all) { return ndi::minimum_filter(all...); });
  run("maximum_filter", [](const auto&... all) { return ndi::maximum_filter(all...); });
  run("median_filter", [](const auto&... all) { return ndi::median_filter(all...); });
  if constexpr (!std::same_as<T, std::int16_t>) {
    run("grey_erosion",
        [](auto x, const auto& in, const auto& o) { return ndi::grey_erosion(x, in, grey(o)); });
    run("grey_dilation",
        [](auto x, const auto& in, const auto& o) { return ndi::grey_dilation(x, in, grey(o)); });
    run("grey_opening",
        [](auto x, const auto& in, const auto& o) { return ndi::grey_opening(x, in, grey(o)); });
    run("grey_closing",
        [](auto x, const auto& in, const auto& o) { return ndi::grey_closing(x, in, grey(o)); });
  }
}

template <class Function>
void run_raised(conformance& suite, const text& name, const Function& function) {
  run_filter<view<float>, view<double>>(suite, name,
                                        [&](const auto& options, auto x, auto heights) {
                                          return function(x, grey(options, heights));
                                        });
  run_filter<view<uint8_t>, view<bool>, view<double>>(
      suite, name, [&](const auto& options, auto x, auto footprint, auto heights) {
        return function(x, footprint, grey(options, heights));
      });
}

template <class T>
void run_for_type(conformance& suite) {
  run_filter<view<T>, view<double>>(
      suite, "correlate", [](const auto& o, auto x, auto w) { return ndi::correlate(x, w, o); });
  run_filter<view<T>, view<double>>(
      suite, "convolve", [](const auto& o, auto x, auto w) { return ndi::convolve(x, w, o); });
  run_filter1d<view<T>, view<double>>(suite, "correlate1d", [](const auto& o, auto x, auto w) {
    return ndi::correlate1d(x, w, o);
  });
  run_filter1d<view<T>, view<double>>(
      suite, "convolve1d", [](const auto& o, auto x, auto w) { return ndi::convolve1d(x, w, o); });
  suite.run<view<T>, doubles, dims, text, double, double, std::optional<dims>, da::axis_list>(
      "gaussian_filter", [](auto x, const doubles& sigma, dims order, const text& mode, double cval,
                            double truncate, const std::optional<dims>& radius, auto axes) {
        return ndi::gaussian_filter(x, one_or_each<da::detail::any_real>(sigma),
                                    {sizes_or_flags(order), boundaries_of(mode), cval, truncate,
                                     sizes_or_flags(radius.value_or(dims{})), axes});
      });
  run_filter<view<T>, dims>(suite, "uniform_filter", [](const auto& options, auto x, dims size) {
    return ndi::uniform_filter(x, sizes_or_flags(size), options);
  });
  run_ordered<T, dims>(suite);
  run_ordered<T, view<bool>>(suite);
}

template <class T>
void run_derivatives(conformance& suite) {
  suite.run<view<T>, int, text, double>("sobel",
                                        [](auto x, int axis, const text& mode, double cval) {
                                          return ndi::sobel(x, axis, {boundaries_of(mode), cval});
                                        });
  suite.run<view<T>, text, double, da::axis_list>(
      "laplace", [](auto x, const text& mode, double cval, auto axes) {
        return ndi::laplace(x, {boundaries_of(mode), cval, axes});
      });
}

struct window_results {
  doubles sums;
  doubles minima;
  doubles medians;
};

/// Of each window of an image of three axes, gathered by definition. Beyond the edges the image
/// wraps round, or else is 5.
window_results by_definition(const da::host_array<float>& image,
                             const da::host_array<bool>& footprint, bool wraps) {
  const dims shape = image.shape();
  const dims size = footprint.shape();
  window_results results;
  doubles window;
  for (int64_t i = 0; i < image.size(); ++i) {
    window.clear();
    const int64_t place[] = {i / shape[2] / shape[1], i / shape[2] % shape[1], i % shape[2]};
    for (int64_t k = 0; k < footprint.size(); ++k) {
      if (!footprint.data()[k]) continue;
      const int64_t tap[] = {k / size[2] / size[1], k / size[2] % size[1], k % size[2]};
      int64_t index = 0;
      bool is_inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        const int64_t extent = shape.data()[axis];
        const int64_t at = place[axis] + tap[axis] - (size.data()[axis] / 2);
        is_inside = is_inside && at >= 0 && at < extent;
        index = (index * extent) + (((at % extent) + extent) % extent);
      }
      window.push_back(is_inside || wraps ? image.data()[index] : 5);
    }
    results.sums.push_back(std::accumulate(window.begin(), window.end(), 0.0));
    results.minima.push_back(*std::min_element(window.begin(), window.end()));
    const auto middle = window.begin() + (std::ssize(window) / 2);
    std::nth_element(window.begin(), middle, window.end());
    results.medians.push_back(*middle);
  }
  return results;
}

}  // namespace

TEST_CASE("image filters conform to SciPy") {
  conformance suite("image_filters");
  run_for_type<uint8_t>(suite);
  run_for_type<float>(suite);
  run_for_type<double>(suite);
  run_ordered<std::int16_t, dims>(suite);
  run_derivatives<uint8_t>(suite);
  run_derivatives<float>(suite);
  suite.run<view<double>, double, int, int, text, double, double, std::optional<dims>>(
      "gaussian_filter1d", [](auto x, double sigma, int axis, int order, const text& mode,
                              double cval, double truncate, const std::optional<dims>& radius) {
        return ndi::gaussian_filter1d(x, sigma,
                                      {axis, order, boundary_of(mode), cval, truncate,
                                       sizes_or_flags(radius.value_or(dims{}))});
      });
  suite.run<view<uint8_t>>("as_floats", [](auto x) {
    return std::tuple{ndi::sobel<float>(x), ndi::gaussian_filter<float>(x, 1),
                      ndi::uniform_filter<float>(x)};
  });
  run_filter1d<view<float>, int>(suite, "uniform_filter1d", [](const auto& o, auto x, int n) {
    return ndi::uniform_filter1d(x, n, o);
  });
  run_filter1d<view<float>, int>(suite, "minimum_filter1d", [](const auto& o, auto x, int n) {
    return ndi::minimum_filter1d(x, n, o);
  });
  run_filter1d<view<float>, int>(suite, "maximum_filter1d", [](const auto& o, auto x, int n) {
    return ndi::maximum_filter1d(x, n, o);
  });
  run_raised(suite, "grey_erosion", [](const auto&... all) { return ndi::grey_erosion(all...); });
  run_raised(suite, "grey_dilation", [](const auto&... all) { return ndi::grey_dilation(all...); });
  run_raised(suite, "grey_opening", [](const auto&... all) { return ndi::grey_opening(all...); });
  run_raised(suite, "grey_closing", [](const auto&... all) { return ndi::grey_closing(all...); });
  suite.finish();
}

TEST_CASE("filters of images with several tiles match their definitions") {
  const std::pair<dims, dims> shapes_and_sizes[] = {{{1, 131, 301}, {1, 3, 4}},
                                                    {{23, 37, 41}, {4, 3, 3}},
                                                    {{101, 113, 3}, {2, 5, 1}},
                                                    {{1, 1, 35003}, {1, 1, 34}},
                                                    {{1, 9, 14}, {1, 67, 65}}};
  bool wraps = false;
  for (const auto& [shape, size] : shapes_and_sizes) {
    wraps = !wraps;
    CAPTURE(shape, size);
    const auto image = noise<float>(shape, 1000);
    const auto x = da::to_device(image);
    const ndi::filter_options options{wraps ? ndi::mode::wrap : ndi::mode::constant, 5};
    auto flags = noise<bool>(size, 9);
    const auto footprint = da::to_device(flags);
    window_results expected = by_definition(image, flags, wraps);
    CHECK(differences(ndi::correlate(x, footprint, options), expected.sums) == 0);
    CHECK(differences(ndi::minimum_filter(x, footprint, options), expected.minima) == 0);
    CHECK(differences(ndi::median_filter(x, footprint, options), expected.medians) == 0);

    std::fill(flags.begin(), flags.end(), true);
    expected = by_definition(image, flags, wraps);
    CHECK(differences(ndi::minimum_filter(x, size, options), expected.minima) == 0);
    const auto count = static_cast<float>(flags.size());
    auto sums = (ndi::uniform_filter(x, size, options) * count).copy_to_host();
    CHECK(std::equal(expected.sums.begin(), expected.sums.end(), sums.begin(),
                     [](double a, double b) { return std::abs(a - b) <= 1e-6 * a; }));
  }
}

TEST_CASE("a NaN reaches only the windows that hold it") {
  const auto x = da::array<float>({4, -not_a_number, 1, 7, 1, 4});
  const auto shown = [](const auto& result) {
    floats all = values(result);
    std::replace_if(all.begin(), all.end(), [](float value) { return std::isnan(value); }, -1.F);
    return all;
  };
  CHECK(shown(ndi::uniform_filter(x, 3)) == floats{-1, -1, -1, 3, 4, 3});
  CHECK(shown(ndi::minimum_filter(x, 3)) == floats{-1, -1, -1, 1, 1, 1});
  CHECK(shown(ndi::maximum_filter(x, da::array({1, 0, 1}))) == floats{-1, 4, -1, 1, 7, 4});
  CHECK(shown(ndi::grey_dilation(x, {.structure = da::ones({3})})) == floats{-1, -1, -1, 8, 8, 5});
  // For a median it sorts last, as a very high value would.
  CHECK(shown(ndi::median_filter(x, 3)) == floats{4, 4, 7, 1, 4, 4});
  CHECK(shown(ndi::median_filter(x, 31, {.mode = ndi::mode::wrap})) == floats(6, 4));
}

TEST_CASE("filters keep range, digits and flat regions") {
  constexpr float largest = std::numeric_limits<float>::max();
  CHECK(values(ndi::uniform_filter(da::full<float>({2}, largest), 4)) == floats(2, largest));
  CHECK(values(ndi::correlate1d(da::full<float>({2}, largest), da::array({0.25, 0.0, 0.25}))) ==
        floats(2, largest / 2));
  CHECK(values(ndi::uniform_filter(da::array<float>({1e30, 0, 0, 0, 3}), 3))[3] == 1);
  CHECK(values(ndi::correlate(da::array({2.0}), da::array({1e-20}))) == doubles{2e-20});
  CHECK(std::abs(ndi::correlate(da::ones<float>({1}), da::full({10000}, 1e-4)).item() - 1) < 2e-6);
  CHECK(values(ndi::gaussian_filter(da::full<float>({3}, 0.7), 2, {.order = 1})) == floats(3, 0));

  const auto levels = da::broadcast_to(da::arange<uint8_t>(256), {2, 256}).eval();
  for (const double sigma : {0.5, 1.0, 1.5, 2.0, 3.0, 10.0}) {
    CHECK(values(ndi::gaussian_filter1d(levels, sigma, {.axis = 0})) == values(levels));
  }

  constexpr int64_t big = int64_t{1} << 60;
  const auto wide = da::array<int64_t>({big + 2, big + 1, big + 3});
  CHECK(values(ndi::median_filter(wide, 3)) == longs{big + 2, big + 2, big + 3});
  CHECK(values(ndi::minimum_filter(wide, 3)) == longs{big + 1, big + 1, big + 1});

  using bytes = std::vector<uint8_t>;
  const auto ends = da::array<uint8_t>({0, 255});
  CHECK(values(ndi::grey_erosion(ends, {.structure = da::ones({1})})) == bytes{0, 254});
  CHECK(values(ndi::grey_dilation(ends, {.structure = da::ones({1})})) == bytes{1, 255});
  CHECK(values(ndi::minimum_filter(ends, 2, {.mode = ndi::mode::constant, .cval = 1000})) ==
        bytes{0, 0});
}

TEST_CASE("filters neither wait nor transfer, and so can be recorded") {
  auto x = da::zeros<float>({4, 5});
  auto y = da::zeros<float>({4, 5});
  const auto weights = da::array({{1.0, 2.0}, {3.0, 4.0}});
  const auto chain = [&] {
    const auto smooth = ndi::uniform_filter(ndi::gaussian_filter(ndi::correlate(x, weights), 1));
    return ndi::sobel(ndi::median_filter(ndi::grey_opening(smooth, {2, 3}), 6));
  };
  CHECK(work_of(chain).transfers == 0);
  const da::graph step([&] { y(_) = chain(); });
  x(_) = da::to_device(noise<float>({4, 5}, 100));
  step.launch();
  CHECK(values(y) == values(chain()));
  CHECK(values(y) != floats(20, 0));
}

TEST_CASE("a filter's error names the operation and the value") {
  const auto x = da::ones<uint8_t>({4, 5});
  using da::shape_error;
  using da::value_error;
  CHECK(message_of<value_error>([&] { ndi::uniform_filter(x, {3, 0}); }) ==
        "uniform_filter: the size, 0, is not from 1 to 268435456");
  CHECK(message_of<value_error>([&] { ndi::median_filter(x, 4, {.origin = 2}); }) ==
        "median_filter: the origin, 2, is not from -2 to 1, as a size of 4 needs");
  CHECK(message_of<value_error>([&] { ndi::median_filter(x, 100000); }) ==
        "median_filter: a window of size (100000, 100000) is too large for shape (4, 5)");
  CHECK(message_of<value_error>([&] { ndi::gaussian_filter(x, -1); }) ==
        "gaussian_filter: sigma, -1, is not 0 or more");
  CHECK(message_of<value_error>([&] { ndi::gaussian_filter(x, 1, {.truncate = -2}); }) ==
        "gaussian_filter: truncate, -2, is not 0 or more");
  CHECK(message_of<shape_error>([&] { ndi::gaussian_filter(x, {1, 2, 3}); }) ==
        "gaussian_filter: sigma has 3 values for 2 axes");
  CHECK(message_of<value_error>([&] { ndi::correlate(x, x, {.axes = {1, 0}}); }) ==
        "correlate: with weights, the axes (1, 0) must be in order");
  CHECK(message_of<value_error>([&] { ndi::maximum_filter(x, 3, {.cval = not_a_number}); }) ==
        "maximum_filter: cval is NaN, which uint8 cannot hold");
  CHECK(message_of<value_error>([&] { ndi::grey_erosion(x, {.cval = 3}); }) ==
        "grey_erosion: it needs a size, a footprint or a structure");
  CHECK(
      message_of<shape_error>([&] { ndi::grey_erosion(x, 3, {.structure = da::ones({2, 3})}); }) ==
      "grey_erosion: a structure of shape (2, 3) does not match the size or footprint, (3, 3)");
  CHECK(values(x) == std::vector<uint8_t>(20, 1));
}
