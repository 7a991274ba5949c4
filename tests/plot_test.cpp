// Pictures, checked by reading their pixels back.
#include <devarray/math.hpp>
#include <devarray/plot.hpp>
#include <devarray/plot/colors.hpp>
#include <devarray/plot/ticks.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

#include <cairo.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

namespace da = devarray;
namespace plot = devarray::plot;
using da::detail::color;
using da::detail::curve_color;
using da::detail::mapped_color;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest = std::numeric_limits<double>::max();
constexpr plot::picture_size small{320, 240};

struct region {
  int left = std::numeric_limits<int>::max();
  int top = std::numeric_limits<int>::max();
  int right = -1;
  int bottom = -1;
  int count = 0;
};

class picture {
 public:
  explicit picture(const std::string& path) {
    cairo_surface_t* const png = cairo_image_surface_create_from_png(path.c_str());
    REQUIRE(cairo_surface_status(png) == CAIRO_STATUS_SUCCESS);
    width = cairo_image_surface_get_width(png);
    height = cairo_image_surface_get_height(png);
    pixels_.resize(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    std::memcpy(pixels_.data(), cairo_image_surface_get_data(png), pixels_.size() * sizeof(color));
    cairo_surface_destroy(png);
  }

  /// The pixels left of `limit` that are within `tolerance` of a colour in every channel.
  region find(color shade, int tolerance, int limit = 1 << 20) const {
    region found;
    for (std::size_t i = 0; i < pixels_.size(); ++i) {
      const int x = static_cast<int>(i) % width;
      const int y = static_cast<int>(i) / width;
      const auto near = [&](int shift) {
        return std::abs(static_cast<int>((pixels_[i] >> shift) & 0xff) -
                        static_cast<int>((shade >> shift) & 0xff)) <= tolerance;
      };
      if (x >= limit || !near(0) || !near(8) || !near(16)) continue;
      found = {std::min(found.left, x), std::min(found.top, y), std::max(found.right, x),
               std::max(found.bottom, y), found.count + 1};
    }
    return found;
  }

  region curve(std::size_t index = 0) const { return find(curve_color(index), 70); }
  /// Short of the colour bar, in a small picture that the image fills.
  region image(double fraction) const { return find(mapped_color(fraction), 2, 230); }

  /// In the middle row.
  color at(int x) const {
    const int index = (height / 2 * width) + x;
    return pixels_[static_cast<std::size_t>(index)] & 0xffffff;
  }

  int width = 0;
  int height = 0;

 private:
  std::vector<color> pixels_;
};

da::device_array<double> reals(const std::vector<double>& values) { return da::to_device(values); }

std::vector<std::string> labels(double from, double to, bool is_log = false) {
  std::vector<std::string> texts;
  for (const auto& mark : da::detail::ticks_for({from, to, is_log}, 4, false)) {
    if (!mark.is_minor) texts.push_back(mark.label);
  }
  return texts;
}

}  // namespace

TEST_CASE("ticks are round numbers that differ") {
  using list = std::vector<std::string>;
  CHECK(labels(0, 0.3) == list{"0", "0.1", "0.2", "0.3"});
  CHECK(labels(130, -60) == list{"−50", "0", "50", "100"});
  CHECK(labels(1e-9, 4.2e-9) == list{"1e-09", "2e-09", "3e-09", "4e-09"});
  CHECK(labels(1e9, 1e9 + 3) == list{"1000000000", "1000000001", "1000000002", "1000000003"});
  CHECK(labels(-largest, largest) == list{"−1e+308", "0", "1e+308"});

  CHECK(labels(-1, 2, true) == list{"0.1", "1", "10", "100"});
  CHECK(labels(0.1, 1.8, true) == list{"2", "5", "10", "20", "50"});
  CHECK(labels(std::log10(100), std::log10(130), true) == list{"100", "110", "120", "130"});
  CHECK(labels(1, -16, true) == list{"1e-15", "1e-10", "1e-05", "1e+00"});
  CHECK(labels(-330, 340, true) == list{"1e-200", "1e+00", "1e+200"});
}

TEST_CASE("the colour map grows lighter all the way") {
  double before = 0;
  for (int step = 0; step <= 32; ++step) {
    const color shade = mapped_color(step / 32.0);
    const auto linear = [shade](int shift) {
      return std::pow(((shade >> shift) & 0xff) / 255.0, 2.2);
    };
    const double luminance = (0.2126 * linear(16)) + (0.7152 * linear(8)) + (0.0722 * linear(0));
    CHECK(luminance > before);
    before = luminance;
  }
}

TEST_CASE("an image puts each value in its place") {
  const test::temporary_folder folder;
  const auto draw = [&](const auto& image, plot::imshow_options options = {}) {
    options.size = small;
    options.stretch = true;
    plot::imshow(folder / "a.png", image, options);
    return picture(folder / "a.png");
  };
  const auto image = da::array<double>({{10, 30}, {20, not_a_number}});
  const picture upper = draw(image);
  CHECK(upper.width == 320);
  CHECK(upper.height == 240);
  CHECK(upper.image(0).right + 1 == upper.image(1).left);
  CHECK(upper.image(0).bottom + 1 == upper.image(0.5).top);
  CHECK(upper.image(1).bottom == upper.image(0).bottom);

  const picture lower = draw(image, {.origin = plot::origin::lower});
  CHECK(lower.image(0.5).bottom + 1 == lower.image(0).top);
  const picture turned = draw(image.transpose() * 2, {.vmin = 20, .vmax = 100});
  CHECK(turned.image(0).right + 1 == turned.image(0.25).left);
  const picture infinite = draw(da::array<double>({{-infinity, 7, infinity}}));
  CHECK(infinite.image(0).right + 1 == infinite.image(0.5).left);
  CHECK(infinite.image(0.5).right + 1 == infinite.image(1).left);
  const picture flags = draw(da::array<bool>({{false, true}}));
  CHECK(flags.image(0).right + 1 == flags.image(1).left);

  CHECK(draw(da::array<double>({{-largest, largest}})).image(1).count > 5000);
  CHECK(draw(da::array<double>({{not_a_number}})).image(0.5).count == 0);
  CHECK(draw(da::empty<double>({0, 3})).image(0.5).count == 0);
}

TEST_CASE("the grey map runs from black, and the diverging one is centred on zero") {
  const test::temporary_folder folder;
  const auto draw = [&](const std::vector<double>& row, plot::cmap map) {
    plot::imshow(folder / "a.png", reals(row)(da::newaxis),
                 {.cmap = map, .stretch = true, .size = small});
    return picture(folder / "a.png");
  };
  const picture grey = draw({0, 0.25, not_a_number, 1}, plot::cmap::grey);
  CHECK(std::vector{grey.at(55), grey.at(110), grey.at(165), grey.at(215)} ==
        std::vector<color>{0x000000, 0x404040, 0xd9534f, 0xffffff});

  const auto at = [](double fraction) { return mapped_color(fraction, plot::cmap::diverging); };
  const picture signs = draw({-1, 0, 4}, plot::cmap::diverging);
  CHECK(signs.at(60) == at(95.0 / 254));  // The level that is nearest to 3/8.
  CHECK(signs.at(140) == at(0.5));
  CHECK(signs.at(210) == at(1));
  CHECK((at(0) & 0xff) > 2 * (at(0) >> 16));
  CHECK((at(1) >> 16) > 2 * (at(1) & 0xff));
}

TEST_CASE("a colour image shows its own colours") {
  const test::temporary_folder folder;
  const auto draw = [&](const auto& image) {
    plot::imshow(folder / "a.png", image, {.stretch = true, .size = small});
    return picture(folder / "a.png");
  };
  const std::vector<std::uint8_t> rgba{200, 100, 0, 255, 0, 0, 200, 51, 10, 250, 10, 255};
  const auto bytes = da::to_device(rgba, {1, 3, 4});
  const auto reals_to = [&](double full) {
    std::vector<double> scaled(rgba.begin(), rgba.end());
    for (double& value : scaled) value *= full / 255;
    return da::to_device(scaled, {1, 3, 4});
  };
  for (const picture& shown : {draw(bytes), draw(reals_to(1))}) {
    CHECK(shown.find(0xc86400, 0).right + 1 == shown.find(0xccccf4, 0).left);
    CHECK(shown.find(0x0afa0a, 0).right > 290);  // There is no bar.
  }
  CHECK(draw(bytes(da::ellipsis, da::slice(3))).find(0x0000c8, 0).count > 10000);
  // The range widens to the largest value, 250, and the largest alpha.
  CHECK(draw(reals_to(255)).find(0xcc6600, 0).count > 10000);

  std::vector<double> stripes(3 * 8192);
  for (std::size_t i = 0; i < stripes.size(); i += 6) stripes[i] = stripes[i + 5] = 1;
  CHECK(draw(da::to_device(stripes, {1, 8192, 3})).find(0x800080, 5).count > 30000);
  CHECK(draw(reals({0, not_a_number, 0}).reshape({1, 1, 3})).find(0, 20).count == 0);
  CHECK_THROWS_AS(draw(bytes(da::ellipsis, da::slice(2))), da::shape_error);
}

TEST_CASE("markers show every point") {
  const test::temporary_folder folder;
  const auto draw = [&](const std::vector<plot::curve>& curves, plot::style style) {
    plot::line(folder / "a.png", curves, {.style = style, .size = small});
    return picture(folder / "a.png").curve();
  };
  const auto three = reals({0, 1, 0});
  const int dots = draw({{three}}, plot::style::markers).count;
  CHECK(dots > 3 * 20);
  CHECK(dots < 3 * 50);
  CHECK(draw({{three, "", plot::style::markers}}, plot::style::line).count == dots);
  CHECK(draw({{three}}, plot::style::line_and_markers).count > dots + 300);

  // Thinning would keep only the lowest and the highest of these three rows.
  std::vector<double> rows(9001);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i % 2 == 0 ? 0 : 2;
  const int two_rows = draw({{reals(rows)}}, plot::style::markers).count;
  for (std::size_t i = 1000; i < 8000; i += 1000) rows[i] = 1;
  CHECK(draw({{reals(rows)}}, plot::style::markers).count > two_rows + (7 * 20));
}

TEST_CASE("a logarithmic axis spaces powers evenly") {
  const test::temporary_folder folder;
  const auto draw = [&](const std::vector<double>& x, const std::vector<double>& y,
                        plot::line_options options) {
    options.size = small;
    plot::line(folder / "a.png", reals(x), reals(y), options);
    return picture(folder / "a.png");
  };
  const plot::line_options both{.xscale = plot::scale::log, .yscale = plot::scale::log};
  std::vector<double> x{-1, 0};  // These have no place.
  std::vector<double> y{5, 5};
  for (int i = 1; i <= 9000; ++i) {
    x.push_back(i);
    y.push_back(1e-3 * i * i);
  }
  const picture power = draw(x, y, both);
  const region all = power.curve();
  const region left = power.find(curve_color(0), 70, (all.left + all.right) / 2);
  CHECK(all.bottom - all.top > 150);
  CHECK(std::abs(left.top - ((all.top + all.bottom) / 2)) <= 2);

  plot::line_options limited = both;
  limited.ylim = {{1, 10000}};
  const int row = draw({1, 10}, {100, 100}, limited).curve().top;
  CHECK(row == draw({1, 10}, {2, 2}, {.ylim = {{0, 4}}}).curve().top);
  CHECK(draw({1, 2}, {0, -3}, both).curve().count == 0);
  CHECK(draw({1, 2}, {7, 7}, both).curve().count > 200);
  CHECK(draw({1e-320, largest}, {1e-320, largest}, both).curve().count > 200);
  limited.ylim = {{0, 10}};
  CHECK_THROWS_AS(draw({1}, {1}, limited), da::value_error);
}

TEST_CASE("a large image is averaged on the device") {
  const test::temporary_folder folder;
  std::vector<double> stripes(std::size_t{1} << 18);
  for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = 1;
  const auto image = da::to_device(stripes, {4, 1 << 16});
  const auto before = da::counters();
  plot::imshow(folder / "a.png", image, {.size = small});
  CHECK((da::counters() - before).bytes_to_host < 4 * 320);
  CHECK(picture(folder / "a.png").image(0.5).count > 30000);
}

TEST_CASE("a curve of a million points is reduced on the device and keeps its peak") {
  const test::temporary_folder folder;
  std::vector<double> spike(1000000);
  spike[250001] = 1;
  const auto y = reals(spike);
  const auto before = da::counters();
  plot::line(folder / "long.png", y, {.ylim = {{-1, 2}}});
  CHECK((da::counters() - before).bytes_to_host < 60000);

  plot::line(folder / "short.png", reals({0, 250000, 250001, 250002, 999999}),
             reals({0, 0, 1, 0, 0}), {.ylim = {{-1, 2}}});
  const picture thinned(folder / "long.png");
  const region exact = picture(folder / "short.png").curve();
  CHECK(exact.bottom - exact.top > 150);
  CHECK(std::abs(thinned.curve().top - exact.top) <= 1);
  CHECK(thinned.find(curve_color(0), 70, 220).top > exact.top + 150);
  CHECK(thinned.find(curve_color(0), 70, 280).top <= exact.top + 1);
}

TEST_CASE("long curves may be zoomed, run backwards or turn round") {
  const test::temporary_folder folder;
  const auto draw = [&](const std::vector<double>& x, const std::vector<double>& y,
                        const plot::line_options& options) {
    plot::line(folder / "a.png", reals(x), reals(y), options);
    return test::contents(folder / "a.png");
  };
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 9000; ++i) {
    x.push_back(i);
    y.push_back(i == 5005 ? not_a_number : (i % 7) * 1e3);
  }
  const plot::line_options zoom{.xlim = {{5000.5, 5010.5}}, .size = small};
  const auto in_view = [](const std::vector<double>& all) {
    return std::vector(all.begin() + 4900, all.begin() + 5100);
  };
  const auto zoom_is_exact = [&] { return draw(x, y, zoom) == draw(in_view(x), in_view(y), zoom); };
  CHECK(zoom_is_exact());
  for (double& value : x) value = 10000 - value;
  CHECK(zoom_is_exact());

  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = std::cos(static_cast<double>(i) * 2 * std::numbers::pi / 9000);
    y[i] = std::sin(static_cast<double>(i) * 2 * std::numbers::pi / 9000);
  }
  draw(x, y, {.size = small});
  const region circle = picture(folder / "a.png").curve();
  CHECK(circle.bottom - circle.top > 150);
  CHECK(circle.count < 2500);  // An outline, not a disc.
}

TEST_CASE("a curve that is not sorted keeps its detail when zoomed") {
  const test::temporary_folder folder;
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 100000; ++i) {
    x.push_back(i < 50000 ? i : i - 100000);  // As fftfreq orders them.
    y.push_back(i % 2);
  }
  const plot::line_options zoom{.xlim = {{1000, 1020}}, .ylim = {{-0.5, 3}}, .size = small};
  plot::line(folder / "all.png", reals(x), reals(y), zoom);
  const auto part = [](const std::vector<double>& all) { return reals({&all[990], &all[1030]}); };
  plot::line(folder / "part.png", part(x), part(y), zoom);
  const int expected = picture(folder / "part.png").curve().count;
  CHECK(expected > 500);
  // The whole curve also has the level line from its last positive x to its first negative one.
  CHECK(std::abs(picture(folder / "all.png").curve().count - expected - 280) < 280);
}

TEST_CASE("large integers keep their differences") {
  const test::temporary_folder folder;
  const auto steps = da::array<std::int64_t>({0, 30, 10, 100});
  const auto times = da::array<std::int64_t>({0, 1, 2, 7});
  const std::int64_t start = GENERATE(1'700'000'000'000'000'000, -4'000'000'000'000'000'000);
  const std::string less = start > 0 ? " − 1700000000000000000" : " + 4000000000000000000";
  const auto is_same = [&] {
    return test::contents(folder / "a.png") == test::contents(folder / "b.png");
  };

  plot::line(folder / "a.png", times + start, steps + start, {.xlabel = "t"});
  plot::line(folder / "b.png", times, steps, {.xlabel = "t" + less, .ylabel = "y" + less});
  CHECK(is_same());
  plot::line(folder / "a.png", times + start, steps, {.xlim = {{start + 1, start + 3}}});
  plot::line(folder / "b.png", times, steps, {.xlabel = "x" + less, .xlim = {{1, 3}}});
  CHECK(is_same());
  plot::imshow(folder / "a.png", (steps + start).reshape({2, 2}), {.vmax = start + 50});
  plot::imshow(folder / "b.png", steps.reshape({2, 2}), {.vmax = 50, .bar_label = "value" + less});
  CHECK(is_same());
}

TEST_CASE("curves of unusual data are drawn") {
  const test::temporary_folder folder;
  const auto draw = [&](const std::vector<double>& y, plot::line_options options = {}) {
    options.size = small;
    plot::line(folder / "a.png", reals(y), options);
    return picture(folder / "a.png").curve();
  };
  CHECK(draw({}).count == 0);
  CHECK(draw({not_a_number, infinity}).count == 0);
  CHECK(draw({not_a_number, 3, infinity}).count > 8);
  CHECK(draw({5, 5}).count > 200);
  CHECK(draw({-largest, largest}).count > 200);
  CHECK(draw({0, 0, not_a_number, 0, 0}).count < 0.6 * draw({0, 0, 0, 0, 0}).count);
  const region steep = draw({0, 0, 1e30}, {.ylim = {{-1, 1}}});
  CHECK(steep.top < 20);
  CHECK(steep.right < 190);
}

TEST_CASE("several curves get their own colours and a legend") {
  const test::temporary_folder folder;
  const auto x = reals({0, 1});
  const plot::line_options options{.ylim = {{0, 3}}};
  plot::line(folder / "a.png", {{x, x * 0 + 2.9}, {da::array<int>({1, 1})}}, options);
  const picture plain(folder / "a.png");
  CHECK(plain.curve(0).count > 500);
  CHECK(plain.find(curve_color(1), 45).count > 500);
  CHECK(plain.curve(0).bottom < plain.find(curve_color(1), 45).top);

  // The legend adds its sample in a corner that is free.
  plot::line(folder / "a.png", {{x, x * 0 + 2.9, "100% <high> \\n"}, {x * 0 + 1, "λ"}}, options);
  const region labelled = picture(folder / "a.png").curve(0);
  CHECK(labelled.count > plain.curve(0).count);
  CHECK(labelled.bottom > 450);
}

TEST_CASE("a picture that cannot be made says why and leaves the old file") {
  const test::temporary_folder folder;
  const std::string path = folder.write("a.png", "old");
  const auto y = reals({1, 2});
  const auto image = da::array<double>({{1, 2}});
  CHECK_THROWS_AS(plot::line(path, image), da::shape_error);
  CHECK_THROWS_AS(plot::line(path, reals({1}), y), da::shape_error);
  CHECK_THROWS_AS(plot::imshow(path, y), da::shape_error);
  CHECK_THROWS_AS(plot::line(path, y, {.xlim = {{1, 1}}}), da::value_error);
  CHECK_THROWS_AS(plot::line(path, y, {.size = {0, 600}}), da::value_error);
  CHECK_THROWS_AS(plot::imshow(path, image, {.extent = {{0, 1, 0, infinity}}}), da::value_error);
  CHECK_THROWS_AS(plot::imshow(path, image, {.vmin = not_a_number}), da::value_error);
  CHECK_THROWS_WITH(plot::line(path, y, {.title = "caf\xe9"}),
                    R"(line: the text "caf\xe9" is not valid UTF-8)");
  CHECK(test::contents(path) == "old");
  CHECK_THROWS_AS(plot::line(folder / "no/a.png", y), da::io_error);
}
