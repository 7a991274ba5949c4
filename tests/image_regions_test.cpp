// The binary morphology, the labelling and the measurements of ndimage.
#include <devarray/graph.hpp>
#include <devarray/ndimage.hpp>

#include "support/images.hpp"

using da::_;
using da::dims;
using std::int64_t;

namespace {

using text = std::string;

template <class... Arrays, class Function>
void run_binary_with(conformance& suite, const text& name, const Function& function) {
  suite.run<Arrays..., int, int, dims, da::axis_list>(
      name,
      [&](Arrays... arrays, int iterations, int border, const dims& origin, da::axis_list axes) {
        return function(ndi::binary_options{.iterations = iterations,
                                            .border_value = border,
                                            .origin = one_or_each<da::integer>(origin),
                                            .axes = axes},
                        arrays...);
      });
}

template <class Function>
void run_binary(conformance& suite, const text& name, const Function& function) {
  const auto unmasked = [&](const auto& options, auto... arrays) {
    return function(arrays..., options);
  };
  run_binary_with<view<bool>>(suite, name, unmasked);
  run_binary_with<view<float>>(suite, name, unmasked);
  run_binary_with<view<bool>, view<bool>>(suite, name, unmasked);
  run_binary_with<view<bool>, view<bool>, view<bool>>(
      suite, name, [&](auto options, auto x, auto structure, auto mask) {
        options.mask = mask;
        return function(x, structure, options);
      });
}

template <class Function>
void run_measure(conformance& suite, const text& name, const Function& function) {
  suite.run<view<float>>(name, function);
  suite.run<view<float>, view<int>>(name, function);
  suite.run<view<float>, view<int64_t>>(name, function);
  suite.run<view<float>, view<int>, int>(name, function);
  suite.run<view<float>, view<int>, view<int64_t>>(name, function);
  suite.run<view<float>, view<int64_t>, view<int64_t>>(name, function);
  suite.run<view<std::uint8_t>, view<int>, view<int64_t>>(name, function);
}

/// The starts and stops in one list, with −1 for a label that is absent.
longs ends_of(const std::vector<std::vector<da::slice>>& objects) {
  longs ends;
  for (const auto& box : objects) {
    if (box.empty()) ends.push_back(-1);
    for (const da::slice& along : box)
      ends.insert(ends.end(), {along.start.value_or(-2), along.stop.value_or(-2)});
  }
  return ends;
}

/// The labels of a matrix, by a flood from each new element in turn.
ints flooded_labels(const da::host_array<bool>& image, bool joins_corners) {
  const int64_t rows = image.shape()[0];
  const int64_t columns = image.shape()[1];
  ints result(static_cast<std::size_t>(image.size()));
  int* const labels = result.data();
  int count = 0;
  for (int64_t first = 0; first < image.size(); ++first) {
    if (!image.data()[first] || labels[first] != 0) continue;
    labels[first] = ++count;
    for (longs waiting{first}; !waiting.empty();) {
      const int64_t from = waiting.back();
      waiting.pop_back();
      for (int step = joins_corners ? 0 : 1; step < 9; step += joins_corners ? 1 : 2) {
        const int64_t row = (from / columns) + (step / 3) - 1;
        const int64_t column = (from % columns) + (step % 3) - 1;
        const int64_t to = (row * columns) + column;
        if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
        if (!image.data()[to] || labels[to] != 0) continue;
        labels[to] = count;
        waiting.push_back(to);
      }
    }
  }
  return result;
}

/// A wall that winds in from the top left corner. The corridor starts just below that corner.
da::host_array<bool> spiral(int64_t side) {
  da::host_array<bool> wall({side, side});
  std::fill(wall.begin(), wall.end(), false);
  const int64_t steps[] = {1, side, -1, -side};
  int64_t at = 0;
  wall.data()[0] = true;
  for (int64_t turn = 0, length = side - 1; length > 0; ++turn) {
    for (int64_t i = 0; i < length; ++i) wall.data()[at += steps[turn % 4]] = true;
    if (turn >= 2 && turn % 2 == 0) length -= 2;
  }
  return wall;
}

}  // namespace

TEST_CASE("binary morphology and measurements conform to SciPy") {
  conformance suite("image_regions");
  run_binary(suite, "binary_erosion",
             [](const auto&... all) { return ndi::binary_erosion(all...); });
  run_binary(suite, "binary_dilation",
             [](const auto&... all) { return ndi::binary_dilation(all...); });
  run_binary(suite, "binary_opening",
             [](const auto&... all) { return ndi::binary_opening(all...); });
  run_binary(suite, "binary_closing",
             [](const auto&... all) { return ndi::binary_closing(all...); });
  suite.run<int, int>("generate_binary_structure", [](int rank, int connectivity) {
    return ndi::generate_binary_structure(rank, connectivity);
  });
  suite.run<view<bool>, dims, da::axis_list>("binary_fill_holes", [](auto x, dims origin,
                                                                     auto axes) {
    return ndi::binary_fill_holes(x, {.origin = one_or_each<da::integer>(origin), .axes = axes});
  });
  suite.run<view<bool>, view<bool>, int, da::axis_list>(
      "binary_fill_holes", [](auto x, auto structure, int origin, auto axes) {
        return ndi::binary_fill_holes(x, structure, {.origin = origin, .axes = axes});
      });
  const auto label = [](const auto&... all) {
    auto [labels, count] = ndi::label(all...);
    return std::tuple{labels, count};
  };
  suite.run<view<bool>>("label", label);
  suite.run<view<float>>("label", label);
  suite.run<view<bool>, view<bool>>("label", label);
  suite.run<view<int>, int>("find_objects", [](auto labels, int max_label) {
    return da::to_device(ends_of(ndi::find_objects(labels, max_label)));
  });
  run_measure(suite, "sum_labels", [](const auto&... all) { return ndi::sum_labels(all...); });
  run_measure(suite, "mean", [](const auto&... all) { return ndi::mean(all...); });
  run_measure(suite, "minimum", [](const auto&... all) { return ndi::minimum(all...); });
  run_measure(suite, "maximum", [](const auto&... all) { return ndi::maximum(all...); });
  run_measure(suite, "center_of_mass",
              [](const auto&... all) { return ndi::center_of_mass(all...); });
  suite.finish();
}

TEST_CASE("labels of tangled features are those of a flood") {
  const auto image = noise<bool>({301, 333}, 2);
  const auto x = da::to_device(image);
  CHECK(differences(ndi::label(x).labels, flooded_labels(image, false)) == 0);
  const auto square = ndi::generate_binary_structure(2, 2);
  CHECK(differences(ndi::label(x, square).labels, flooded_labels(image, true)) == 0);

  // Only images of over four billion elements get these nodes by themselves.
  namespace image_detail = da::detail::image;
  const image_detail::window of("label", x.shape(), {}, 3);
  const auto cells =
      image_detail::cells_of(of, x.astype<std::uint8_t>(), image_detail::cell::empty);
  const image_detail::components<std::uint64_t> wide(of, square, cells);
  CHECK(differences(wide.labelled<int>().first, flooded_labels(image, true)) == 0);
}

TEST_CASE("a spiral takes as many launches as any image") {
  const auto launches = [](const auto& x) {
    return work_of([&] { return std::tuple{ndi::label(x).labels, ndi::binary_fill_holes(x)}; })
        .launches;
  };
  auto wall = da::to_device(spiral(201));
  CHECK(launches(wall) == launches(da::zeros<bool>({201, 201})));
  CHECK(ndi::label(wall).num_features == 1);
  CHECK(ndi::label(da::device_array(!wall)).num_features == 1);
  CHECK(values(ndi::binary_fill_holes(wall)) == values(wall));
  wall(1, 0) = true;
  CHECK(values(ndi::binary_fill_holes(wall)) == ints(std::size_t{201} * 201, 1));
}

TEST_CASE("ten thousand regions are measured at once") {
  // Squares of 3 × 3 on a grid of 4.
  da::host_array<bool> squares({400, 400});
  const auto image = noise<float>({400, 400}, 1000);
  doubles sums(10000);
  doubles highest(10000);
  doubles centres;
  longs ends;
  for (int64_t i = 0; i < squares.size(); ++i) {
    const int64_t row = i / 400;
    const int64_t column = i % 400;
    squares.data()[i] = row % 4 < 3 && column % 4 < 3;
    if (!squares.data()[i]) continue;
    const auto region = static_cast<std::size_t>((row / 4 * 100) + (column / 4));
    sums[region] += image.data()[i];
    highest[region] = std::max<double>(highest[region], image.data()[i]);
    if (row % 4 != 1 || column % 4 != 1) continue;
    centres.insert(centres.end(), {static_cast<double>(row), static_cast<double>(column)});
    ends.insert(ends.end(), {row - 1, row + 2, column - 1, column + 2});
  }
  const auto x = da::to_device(image);
  const auto [labels, count] = ndi::label(da::to_device(squares));
  REQUIRE(count == 10000);
  const auto index = da::arange(1, count + 1).eval();
  CHECK(differences(ndi::sum_labels(x, labels, index), sums) == 0);
  CHECK(differences(ndi::maximum(x, labels, index), highest) == 0);
  CHECK(differences(ndi::center_of_mass(da::ones<float>({}), labels, index), centres) == 0);
  CHECK((ends_of(ndi::find_objects(labels)) == ends));
  CHECK(message_of<da::value_error>([&] { ndi::label<std::uint8_t>(da::to_device(squares)); }) ==
        "label: 10000 features do not fit uint8: name a wider type, as in label<int64_t>(...)");
}

TEST_CASE("a few large regions have exact totals, whatever their shape") {
  const auto image = noise<float>({150001}, 1000);
  const auto labels = noise<int>({150001}, 3);
  doubles sums(3);
  for (int64_t i = 0; i < image.size(); ++i)
    sums[static_cast<std::size_t>(labels.data()[i])] += image.data()[i];
  const auto x = da::to_device(image);
  const auto regions = da::to_device(labels);
  CHECK(values(ndi::sum_labels(x, regions, da::arange(3).eval())) == sums);
  CHECK(ndi::sum_labels(x, regions).item() == sums[1] + sums[2]);
  CHECK(ndi::maximum(x, regions, 7).item() == 0);
}

TEST_CASE("morphology and measurements can be recorded") {
  auto x = da::zeros<float>({5, 5});
  auto area = da::zeros({2});
  const auto labels = da::array<int>({1, 1, 2, 2, 2});
  const auto index = da::array({2, 1});
  const da::graph step([&] {
    const auto filled = ndi::binary_fill_holes(ndi::binary_dilation(x, {.iterations = 2}));
    area(_) = ndi::sum_labels(filled.astype<float>(), labels, index);
  });
  x(2, 2) = 1;
  step.launch();
  CHECK(values(area) == doubles{9, 4});
}

TEST_CASE("morphology that would never settle is refused") {
  const auto x = da::array<bool>({false, true, false});
  CHECK(message_of<da::value_error>([&] {
          ndi::binary_dilation(x, da::array<bool>({true, false, true}), {.iterations = 0});
        }) ==
        "binary_dilation: with iterations = 0 it would never end, since the image repeats itself "
        "by step 4");
  CHECK(message_of<da::value_error>([] { ndi::generate_binary_structure(9, 1); }) ==
        "generate_binary_structure: the rank, 9, is not from 0 to 8");
}
