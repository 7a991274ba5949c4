// PNG and TIFF files. Pillow, pypng and tifffile wrote data/images (see make_formats.py there), and
// peers.py has them read ours.
#include <devarray/imageio.hpp>
#include <devarray/io.hpp>

#include "support/arrays.hpp"
#include "support/file_faults.hpp"

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

namespace {

std::string sample(const std::string& name) { return test_data("images/" + name); }

/// Values that hardly compress.
da::device_array<std::uint16_t> noise(const da::dims& shape) {
  std::vector<std::uint16_t> all(static_cast<std::size_t>(da::detail::product(shape)));
  std::uint32_t state = 1;
  for (auto& value : all) value = static_cast<std::uint16_t>((state = (state * 69069) + 1) >> 16);
  return da::to_device(all, shape);
}

}  // namespace

TEST_CASE("images are read pixel for pixel") {
  using any_number = std::complex<double>;
  const auto expected = da::load_npz(test_data("images.npz"));
  REQUIRE(expected.files().size() > 50);
  for (const std::string& key : expected.files()) {
    CAPTURE(key);
    const auto image =
        da::imread<any_number>(sample(key.substr(0, key.find(' '))), {.raw = key.ends_with("raw")});
    const auto wanted = expected.load<any_number>(key);
    CHECK(image.shape() == wanted.shape());
    CHECK((values(image) == values(wanted)));
  }
  CHECK(da::imread<bool>(sample("bits.png")).size() == 55);
  check_refused([] { da::imread<std::uint8_t>(sample("grey_16.png")); }, "grey_16", "as uint16");
  check_refused([] { da::imread<std::uint8_t>(sample("float16.tif")); }, "imread", "float16 as");
}

TEST_CASE("one page of a stack is read") {
  const auto stack = da::imread<std::uint16_t>(sample("stack.tif"));
  for (const char* name : {"stack.tif", "imagej.tif", "imagej_one_directory.tif"}) {
    for (const int page : {0, 1, 5, -2}) {
      CAPTURE(name, page);
      const auto image = da::imread<std::uint16_t>(sample(name), {.page = page});
      CHECK(image.shape() == da::dims{5, 7});
      CHECK(values(image) == values(stack(page)));
    }
    CHECK_THROWS_AS(da::imread<std::uint16_t>(sample(name), {.page = 6}), da::index_error);
  }
  CHECK(da::imread<std::uint8_t>(sample("mixed.tif"), {.page = 1}).shape() == da::dims{2, 7, 3});
  CHECK_THROWS_AS(da::imread<std::uint8_t>(sample("grey.png"), {.page = 1}), da::index_error);
}

TEST_CASE("an image that cannot be read whole is refused before it is allocated") {
  const test::temporary_folder folder;
  const auto cut = [&](const std::string& name, std::size_t bytes) {
    const std::string whole = test::contents(sample(name));
    return folder.write(name, whole.substr(0, whole.size() - bytes));
  };
  const auto before = da::counters();
  for (const auto& each : std::vector<std::vector<std::string>>{
           {sample("boasting.png"), "can hold"},
           {sample("boasting.tif"), "can hold"},
           {sample("animated.png"), "animated"},
           {sample("mixed.tif"), ".page"},
           {sample("cmyk.tif"), "CMYK"},
           {sample("volume.tif"), "volume"},
           {cut("rgb.png", 20), "cut short"},
           {cut("tiled.tif", 1), "cut short"},
           {cut("stack.tif", 100), "cannot read"},
           {cut("imagej_one_directory.tif", 1), "states 6 pages, but it holds 1"},
           {folder.write("photo.png", "\xff\xd8\xff\xe0 JFIF"), "JPEG"},
           {folder.write("empty.png", ""), "not a PNG or TIFF"},
           {folder / "none.png", "No such file"}}) {
    check_refused([&] { da::imread<std::uint16_t>(each[0]); }, each[0], each[1]);
  }
  CHECK((da::counters() - before).allocations == 0);
}

TEST_CASE("damaged pixels are refused") {
  const test::temporary_folder folder;
  const auto check = [&](const std::string& name, std::size_t at) {
    const std::string path = folder.write(name, test::contents(sample(name)).replace(at, 8, 8, 0));
    check_refused([&] { da::imread<std::uint16_t>(path); }, path, "cannot read");
  };
  check("rgb.png", 60);
  check("fax.tif", 12);
  check("planar_tiled.tif", test::contents(sample("planar_tiled.tif")).size() - 20);
}

TEST_CASE("images come back as they were written") {
  const test::temporary_folder folder;
  const auto check = [&](const std::string& name, const da::dims& shape, bool compress = false) {
    CAPTURE(name, shape);
    const auto image = noise(shape);
    da::imwrite(folder / name, image, {.compress = compress});
    da::device_array<std::uint16_t> loaded;
    const auto work = work_of([&] { loaded = da::imread<std::uint16_t>(folder / name); });
    CHECK((work.transfers > 1) == (image.size() > 2000000 || image.ndim() > 3));
    CHECK(loaded.shape() == shape);
    CHECK((values(loaded) == values(image)));
  };
  for (const char* name : {"a.PNG", "a.tiff"}) {
    for (const da::dims& shape : {da::dims{1, 1}, {3, 4}, {5, 1, 2}, {5, 7, 4}, {2, 1100001}}) {
      check(name, shape);
    }
  }
  check("a.tif", {1, 5, 7});
  check("a.tif", {2, 3, 5, 1}, true);
  check("a.tif", {2, 1, 3, 400, 120, 3}, true);

  const auto image = noise({5, 6, 7});
  CHECK_THROWS_AS(da::imwrite(folder / "a.jpg", image(0)), da::value_error);
  CHECK_THROWS_AS(da::imwrite(folder / "a.png", image), da::shape_error);
  CHECK_THROWS_AS(da::imwrite(folder / "a.tif", image(0, 0)), da::shape_error);
  CHECK_THROWS_AS(da::imwrite(folder / "a.tif", image(da::slice(0))), da::shape_error);
  CHECK_THROWS_AS(da::imwrite(folder / "a.png", da::to_device(doubles{1}, {1, 1})),
                  da::value_error);
}

TEST_CASE("a failed imwrite leaves the old file whole") {
  const auto image = noise({90, 90});
  const auto save = [&](const std::string& path) { da::imwrite(path, image); };
  check_full_disk("a.png", save);
  check_full_disk("a.tif", save);
}

TEST_CASE("threads read and write images, each with its own errors") {
  const test::temporary_folder folder;
  std::vector<std::string> faults(4);
  const auto work = [&](std::size_t number) {
    const std::string name = std::to_string(number) + (number % 2 == 0 ? ".png" : ".tif");
    faults[number] = message_of<da::error>([&] {
      for (int i = 0; i < 5; ++i) {
        da::imwrite(folder / name, noise({9, 9}));
        if (values(da::imread<std::uint16_t>(folder / name)) != values(noise({9, 9}))) return;
      }
      da::imread<std::uint16_t>(folder.write(name, test::contents(folder / name).substr(0, 99)));
    });
  };
  CHECK_FALSE(prints([&] { on_threads(faults.size(), work); }));
  for (std::size_t i = 0; i < faults.size(); ++i) {
    CHECK(faults[i].starts_with("imread: " + (folder / std::to_string(i))));
  }
}
