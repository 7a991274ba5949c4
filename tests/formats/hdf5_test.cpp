// HDF5 files. h5py wrote data/h5py.h5 (see make_formats.py there), and peers.py has it read ours.
#include <devarray/hdf5.hpp>
#include <devarray/io/hdf5/blocks.hpp>

#include "support/arrays.hpp"
#include "support/file_faults.hpp"

#include <algorithm>
#include <complex>
#include <filesystem>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using da::_;
using da::slice;
using names = std::vector<std::string>;

da::device_array<double> ramp(const da::dims& shape) {
  doubles all(static_cast<std::size_t>(da::detail::product(shape)));
  std::iota(all.begin(), all.end(), 0);
  return da::to_device(all, shape);
}

}  // namespace

TEST_CASE("datasets of every type are read as h5py wrote them") {
  const auto file = da::load_hdf5(test_data("h5py.h5"));
  int count = 0;
  for (const std::string& name : file.datasets()) {
    if (!name.starts_with("types/") && !name.starts_with("ramps/") && name != "matlab") continue;
    CAPTURE(name);
    const auto loaded = file.load<std::complex<double>>(name).copy_to_host();
    REQUIRE(loaded.shape() == da::dims{2, 3, 4});
    const bool is_complex = name.ends_with("/c8") || name.ends_with("/c16") || name == "matlab";
    for (int i = 0; i < 24; ++i) {
      const double real = name.ends_with("b1") ? std::min(i, 1) : i;
      CHECK(loaded[i] == std::complex<double>(real, is_complex ? -2 * real : 0));
    }
    ++count;
  }
  CHECK(count == 35);
  CHECK(file.dtype("types/big/f2") == "float16");
  CHECK(file.dtype("/types/little/b1") == "bool");
  CHECK(file.dtype("types/big/c8") == "complex64");
  CHECK(file.dtype("ramps/enum") == "int16");
  CHECK(file.shape("scalar").empty());
  CHECK(file.load<double>("scalar").item() == 2.5);
  CHECK(file.load<double>("empty").shape() == da::dims{0, 3});
  CHECK(file.load<double>("null").shape() == da::dims{0});
  CHECK(values(file.load<int>("sparse", 5, slice(4, 7))) == ints{7, 1, 7});
  CHECK(values(file.load<double>("unwritten", -1, slice(2))) == doubles{0, 0});
  CHECK(file.contains("ramps/größe"));
  CHECK_FALSE(file.contains("ramps"));
  CHECK_FALSE(file.contains("no/such/name"));
}

TEST_CASE("what an HDF5 file does not hold as numbers is refused") {
  const std::string path = test_data("h5py.h5");
  const auto file = da::load_hdf5(path);
  const auto before = da::counters();
  for (const auto& each : std::vector<names>{{"refused/strings", "strings"},
                                             {"refused/records", "records"},
                                             {"refused/wide", "more than 8 bytes"},
                                             {"refused/nine_axes", "more than 8 axes"},
                                             {"refused/link", "external file"},
                                             {"refused/external", "other files"},
                                             {"refused/virtual", "other files"},
                                             {"refused/filter", "lacks filter 400"},
                                             {"sparse", "holds only 4:"},
                                             {"unwritten", "holds only 0:"},
                                             {"matlab", "complex128 as float64"},
                                             {"types", R"(no dataset "types"; it has "empty")"},
                                             {"a/b", "no dataset"}}) {
    check_refused([&] { file.load<double>(each[0]); }, path, each[1]);
  }
  CHECK((da::counters() - before).allocations == 0);

  const test::temporary_folder folder;
  const std::string whole = test::contents(path);
  const std::string cut = folder.write("cut.h5", whole.substr(0, whole.size() - 1));
  check_refused([&] { da::load_hdf5(cut); }, cut, "truncated");
  const std::string text = folder.write("text.h5", "1,2\n");
  check_refused([&] { da::load_hdf5(text); }, text, "not an HDF5 file");
  check_refused([&] { da::save_hdf5(text, {}, {.append = true}); }, text, "not an HDF5 file");
  CHECK(test::contents(text) == "1,2\n");
  check_refused([&] { da::load_hdf5(folder / "none"); }, folder / "none", "No such file");
  da::save_hdf5(folder / "a.h5", {{"x", da::to_device(longs{1, 5000000000})}});
  check_refused([&] { da::load_hdf5(folder / "a.h5").load<int>("x"); }, "a.h5", "5000000000");
}

TEST_CASE("a slice of a dataset is that of the array") {
  const auto file = da::load_hdf5(test_data("h5py.h5"));
  const auto whole = ramp({2, 3, 4});
  for (const char* name : {"types/big/f4", "ramps/scaled"}) {
    const auto check = [&](const auto&... index) {
      const auto part = file.load<double>(name, index...);
      CHECK(part.shape() == whole(index...).shape());
      CHECK(values(part) == values(whole(index...)));
    };
    check(-1);
    check(1, 2, 3);
    check(da::ellipsis, slice(1, _, 2));
    check(_, da::newaxis, slice(-2, 99), 1);
    check(slice(1, 2), slice(_, _, 5), slice(3, 1));
  }
  CHECK_THROWS_AS(file.load<double>("scalar", 0), da::index_error);
  CHECK_THROWS_WITH(file.load<double>("ramps/lzf", 2), Catch::Matchers::EndsWith("with size 2"));
  CHECK_THROWS_AS(file.load<double>("ramps/lzf", slice(_, _, -1)), da::value_error);
}

TEST_CASE("blocks cover a slice once, and share no chunk") {
  const da::dims shape{23, 17};
  const da::dims chunk = GENERATE(da::dims{1, 1}, da::dims{5, 4}, da::dims{23, 1}, da::dims{2, 99});
  const int64_t most = GENERATE(1, 7, 50);
  const slice rows = GENERATE(slice(_, _), slice(3, _, 2), slice(4, 22, 7));
  const std::vector<da::detail::subscript> picked{rows, slice(1, _, 3)};
  const auto all = da::detail::contiguous_layout(shape);
  const auto wanted = subscripted(all, picked);
  ints seen(400);
  int64_t count = 0;
  int blocks = 0;
  const auto visit = [&](const da::detail::hyperslab& block, const auto& in_array) {
    const auto part = subscripted(wanted, in_array);
    REQUIRE(part.shape == block.count);
    REQUIRE(part.offset == (block.first[0] * 17) + block.first[1]);
    REQUIRE(part.size() <= std::max(most, chunk[0] * chunk[1]));
    ++blocks;
    for (int64_t i = 0; i < part.size(); ++i, ++count) {
      const int64_t row = block.first[0] + (i / part.shape[1] * block.step[0]);
      const int64_t column = block.first[1] + (i % part.shape[1] * block.step[1]);
      int& owner = seen[static_cast<std::size_t>((row / chunk[0] * 17) + (column / chunk[1]))];
      REQUIRE((owner == 0 || owner == blocks));
      owner = blocks;
    }
  };
  da::detail::dataset_part("", shape, picked).for_each_block(chunk, most, visit);
  CHECK(count == wanted.size());
}

TEST_CASE("a large dataset moves in chunks") {
  const test::temporary_folder folder;
  const auto array = ramp({3, 200003});
  const int level = GENERATE(0, 1);
  const auto save = [&] { da::save_hdf5(folder / "a.h5", {{"x", array}}, {.compression = level}); };
  CHECK(work_of(save).transfers > 1);
  CHECK((std::filesystem::file_size(folder / "a.h5") < 500000) == (level > 0));
  da::device_array<double> loaded;
  CHECK(work_of([&] { loaded = da::load_hdf5(folder / "a.h5").load<double>("x"); }).transfers > 1);
  CHECK((values(loaded) == values(array)));
}

TEST_CASE("a dataset is written by slices") {
  const test::temporary_folder folder;
  const std::string path = folder / "a.h5";
  const auto row = da::to_device(doubles{1, 2, 3});
  da::save_hdf5(path, [&](da::hdf5_writer& out) {
    out.create<double>("g/table", {3, 3});
    out.write("g/table", row, -1);
    out.save("row", row);
    out.write("g/table", row(slice(2)) * 10, 0, slice(_, _, 2));
    CHECK_THROWS_AS(out.write("g/table", row), da::shape_error);
    CHECK_THROWS_AS(out.write("row", da::to_device(ints{1, 2, 3})), da::value_error);
    CHECK_THROWS_AS(out.write("none", row), da::io_error);
    CHECK_THROWS_AS(out.create<double>("none", {-1}), da::shape_error);
    for (const char* name : {"row", "g", "", "h/", "row/x"}) {
      CHECK_THROWS_AS(out.save(name, row), da::value_error);
    }
  });
  CHECK(da::load_hdf5(path).datasets() == names{"g/table", "row"});
  CHECK(values(da::load_hdf5(path).load<double>("g/table")) ==
        doubles{10, 0, 20, 0, 0, 0, 1, 2, 3});
  CHECK_THROWS_AS(da::save_hdf5(path, {}, {.compression = 10}), da::value_error);
}

TEST_CASE("adding to an HDF5 file loses nothing") {
  const test::temporary_folder folder;
  const std::string old = test::contents(test_data("h5py.h5"));
  const std::string path = folder.write("a.h5", old);
  const auto open_before = da::load_hdf5(path);
  const auto x = ramp({5000});
  const da::hdf5_options append{.append = true};

  CHECK_THROWS_AS(da::save_hdf5(path, {{"x", x}, {"scalar", x}}, append), da::value_error);
  check_refused([&] { da::save_hdf5(path, {{"refused/link/x", x}}, append); }, path, "external");
  const auto give_up = [&](da::hdf5_writer& out) {
    out.save("x", x);
    throw std::logic_error("the caller's own");
  };
  CHECK_THROWS_AS(da::save_hdf5(path, give_up, append), std::logic_error);
  CHECK((test::contents(path) == old));
  CHECK(folder.file_count() == 1);

  const auto overtaken = [&](da::hdf5_writer& out) {
    out.save("late", x);
    da::save_hdf5(path, {{"types/x", x}}, append);
  };
  check_refused([&] { da::save_hdf5(path, overtaken, append); }, path, "another writer");
  const auto file = da::load_hdf5(path);
  CHECK(file.datasets().size() == open_before.datasets().size() + 1);
  CHECK(values(file.load<double>("types/x")) == values(x));
  CHECK(values(file.load<double>("ramps/gzip")) == values(ramp({24})));

  for (const bool appends : {false, true}) {
    for (const int level : {0, 1}) {
      const auto save = [&](const std::string& to) {
        da::save_hdf5(to, {{"x", x}}, {appends, level});
      };
      check_full_disk("a.h5", save, old);
    }
  }
}

TEST_CASE("threads add to one HDF5 file and read it, in silence") {
  const test::temporary_folder folder;
  const std::string path = folder / "a.h5";
  names faults(4);
  const auto work = [&](std::size_t number) {
    faults[number] = message_of<da::error>([&] {
      for (const char* group : {"a/", "b/"}) {
        const std::string name = group + std::to_string(number);
        da::save_hdf5(path, {{name, ramp({number})}}, {.append = true});
        da::load_hdf5(path).load<double>(name);
      }
      da::load_hdf5(path).shape("none");
    });
  };
  CHECK_FALSE(prints([&] { on_threads(faults.size(), work); }));
  for (const std::string& fault : faults) CHECK(fault.find("no dataset \"none\"") < fault.size());
  CHECK(da::load_hdf5(path).datasets() ==
        names{"a/0", "a/1", "a/2", "a/3", "b/0", "b/1", "b/2", "b/3"});
}
