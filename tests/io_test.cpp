// .npy files and .npz archives. NumPy wrote those under data/ (see make.py there).
#include <devarray/io.hpp>
#include <devarray/math.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/file_faults.hpp"
#include "support/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <complex>
#include <cstring>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace da = devarray;
namespace fs = std::filesystem;
using namespace std::string_literals;
using test::contents;

namespace {

template <class Array>
auto values(const Array& array) {
  const auto host = array.copy_to_host();
  return std::vector(host.begin(), host.end());
}

template <class T>
std::vector<T> ramp(std::size_t count = 24) {
  std::vector<T> result(count);
  std::iota(result.begin(), result.end(), T{});
  return result;
}

std::string npy(const std::string& header, const std::string& elements = "") {
  return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + elements;
}

std::string npy_of(const std::string& descr, const std::string& shape,
                   const std::string& elements = "") {
  return npy("{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + "}",
             elements);
}

}  // namespace

TEST_CASE("every stored type loads, in either byte order and either axis order") {
  const auto archive = da::load_npz(test_data("types.npz"));
  for (const std::string code :
       {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"}) {
    std::vector<std::complex<double>> expected;
    for (const double x : ramp<double>()) {
      expected.emplace_back(code == "b1" ? std::min(x, 1.0) : x, code[0] == 'c' ? -2 * x : 0);
    }
    for (const std::string& name : {code, code + "_big_fortran"}) {
      CAPTURE(name);
      const auto array = archive.load<da::complex<double>>(name);
      CHECK(array.shape() == da::dims{2, 3, 4});
      CHECK(values(array) == expected);
    }
  }
  CHECK(values(archive.load<int>("version_2")) == ramp<int>());
  CHECK(values(archive.load<int>("version_3")) == ramp<int>());
  CHECK(values(da::load_npz(test_data("stored.npz")).load<int>("ramp")) == ramp<int>());
}

TEST_CASE("loading converts within a kind and refuses the rest") {
  const std::string path = test_data("types.npz");
  const auto archive = da::load_npz(path);
  CHECK(values(archive.load<float>("f8")) == ramp<float>());
  CHECK(values(archive.load<int>("u8")) == ramp<int>());
  check_refused([&] { archive.load<int>("f4"); }, path, "float32 as int32");
  check_refused([&] { archive.load<float>("c8"); }, path, "astype");
  check_refused([&] { archive.load<bool>("u1"); }, path, "astype");
  for (const std::string name : {"string", "structured", "datetime"}) {
    CHECK(archive.contains(name));
    check_refused([&] { archive.load<float>(name); }, path, name + " dtype");
  }
  check_refused([&] { archive.load<float>("absent"); }, path, R"(no array "absent"; it has "b1")");
}

TEST_CASE("a stored value that the type cannot hold is refused") {
  const test::temporary_folder folder;
  const std::string path = folder / "a.npy";
  da::save(path, da::array<std::int64_t>({-7, 5'000'000'000}));
  check_refused([&] { da::load<int>(path); }, path, "5000000000 is out of range for int32");
  check_refused([&] { da::load<da::float16>(path); }, path, "out of range for float16");
  da::save(path, da::array<std::uint64_t>({~std::uint64_t{0}}));
  check_refused([&] { da::load<std::int64_t>(path); }, path, "18446744073709551615 is out");
  da::save(path, da::array<double>({1e300}));
  check_refused([&] { da::load<float>(path); }, path, "1e+300 is out of range for float32");
  da::save(path, da::to_device(std::vector{std::complex(1.0, -1e300)}));
  check_refused([&] { da::load<da::complex<float>>(path); }, path, "(1.0-1e+300j) is out");
  da::save(path, da::array<double>({-INFINITY, 1e-300, 0.1}));
  CHECK(values(da::load<float>(path)) == std::vector{-INFINITY, 0.F, 0.1F});
}

TEST_CASE("headers are parsed, not matched") {
  const test::temporary_folder folder;
  const std::string header = R"( { "shape":(1L , 2L,),"fortran_order":False , "descr":">i2"} )";
  const auto array = da::load<int>(folder.write("a.npy", npy(header, "\x01\x02\xff\xfe")));
  CHECK(array.shape() == da::dims{1, 2});
  CHECK(values(array) == std::vector{258, -2});
  CHECK(values(da::load<int>(folder.write("a.npy", npy_of("|b1", "(2,)", "\x07\0"s)))) ==
        std::vector{1, 0});
}

TEST_CASE("a faulty .npy file is refused before anything is allocated") {
  const test::temporary_folder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not a .npy file"},
      {contents(test_data("stored.npz")), "load_npz"},
      {"\x93NUMPY\x04\0\0\0"s, "version 4.0"},
      {"\x93NUMPY\x02\0\xff\xff\xff\xff"s, "past the limit"},
      {npy_of("<f4", "()").substr(0, 30), "shorter than its header says"},
      {npy_of("<f4", "(2,)", "1234567"), "needs 8 bytes and 7 are there"},
      {npy_of("<f4", "(1000000000000,)"), "shorter than its header says"},
      {npy_of("<f4", "(4294967296, 4294967296)"), "overflows"},
      {npy_of("<f4", "(0, 4294967296, 4294967296)"), "overflows"},
      {npy_of("<f4", "(-1,)"), "an extent"},
      {npy_of("<f4", "(99999999999999999999,)"), "an extent"},
      {npy_of("<f4", "(1,1,1,1,1,1,1,1,1)"), "more than 8 axes"},
      {npy_of("|O", "(2,)"), "object dtype"},
      {npy_of("|S4", "(2,)"), "string dtype"},
      {npy_of("<f16", "(2,)"), "<f16"},
      {npy_of("<f4", "(), 'shape': (0,)"), "repeated key"},
      {npy("{'descr': '<f4', 'shape': ()}"), "lacks"},
      {npy("{'descr': '<f4"), "a string"},
  };
  const auto before = da::counters();
  for (const auto& [bytes, cause] : cases) {
    const std::string path = folder.write("bad.npy", bytes);
    check_refused([&] { da::load<float>(path); }, path, cause);
  }
  check_refused([&] { da::load<float>(folder / "absent"); }, folder / "absent", "No such file");
  check_refused([&] { da::load<float>(folder / ""); }, folder / "", "not a regular file");
  CHECK((da::counters() - before).allocations == 0);
}

TEST_CASE("a faulty archive is refused") {
  const test::temporary_folder folder;
  const auto refused = [&](const std::string& bytes, const std::string& cause) {
    const std::string path = folder.write("bad.npz", bytes);
    check_refused([&] { da::load_npz(path).load<int>("ramp"); }, path, cause);
  };
  // The size that the central directory states for the only member.
  const auto stating = [](std::string bytes, std::uint32_t size) {
    std::memcpy(&bytes[bytes.rfind("PK\x01\x02") + 24], &size, sizeof size);
    return bytes;
  };
  const std::string stored = contents(test_data("stored.npz"));
  std::string damaged = stored;
  damaged[damaged.rfind("PK\x01\x02") - 8] ^= 1;
  refused(damaged, "CRC");
  refused(stored.substr(0, 200), "Not a zip archive");
  refused(stating(stored, 1U << 31), "can hold");

  da::savez_compressed(folder / "a.npz", {{"ramp", da::to_device(ramp<int>())}});
  refused(stating(contents(folder / "a.npz"), 1U << 31), "can hold");
  refused(stating(contents(folder / "a.npz"), 128 + 95), "shorter than its header says");
  refused(stating(contents(folder / "a.npz"), 128 + 97), "longer than its header says");
  // Its header and the archive agree on one element, and a million bytes follow.
  refused(contents(test_data("inflating.npz")), "inflates past its stated size");
}

TEST_CASE("save writes NumPy's bytes, from arrays, views and expressions") {
  const test::temporary_folder folder;
  const auto array = da::to_device(ramp<float>(), {2, 3, 4});
  const std::string expected = contents(test_data("ramp.npy"));
  da::save(folder / "array.npy", array);
  da::save(folder / "view.npy", array.transpose().copy().transpose());
  da::save(fs::path(folder / "expression.npy"), array * 1);
  for (const char* name : {"array.npy", "view.npy", "expression.npy"}) {
    CHECK(contents(folder / name) == expected);
  }
  for (const da::dims& shape :
       {da::dims{}, da::dims{0}, da::dims{2, 0, 3}, da::dims::filled(8, 1)}) {
    const auto elements = std::vector<float>(shape.rank() % 8 == 0 ? 1 : 0, 2.75F);
    da::save(folder / "a.npy", da::to_device(elements, shape));
    const auto loaded = da::load<float>(folder / "a.npy");
    CHECK(loaded.shape() == shape);
    CHECK(values(loaded) == elements);
  }
}

TEST_CASE("a large array moves in chunks") {
  const test::temporary_folder folder;
  const da::dims shape = GENERATE(da::dims{2, 300001}, da::dims{3, 7, 30011});
  const auto elements = ramp<double>(static_cast<std::size_t>(da::detail::product(shape)));
  const auto array = da::to_device(elements, shape);
  const auto before = da::counters();
  da::save(folder / "a.npy", array * 1);
  const auto saved = da::counters();
  const auto loaded = da::load<double>(folder / "a.npy");
  CHECK((saved - before).transfers > 1);
  CHECK((da::counters() - saved).transfers > 1);
  CHECK(loaded.shape() == shape);
  CHECK((values(loaded) == elements));
  da::savez(folder / "a.npz", array);
  CHECK((values(da::load_npz(folder / "a.npz").load<double>("arr_0")) == elements));
}

TEST_CASE("archives keep names, types and values") {
  const test::temporary_folder folder;
  const auto flags = da::array<bool>({true, false, true});
  auto weights = da::to_device(std::vector<float>(5000, 1.5F), {50, 100});
  const std::vector<da::named_array> arrays = {{"größe 1", weights}, {"flags", flags}};
  da::savez(folder / "plain.npz", arrays);
  da::savez_compressed(folder / "small.npz", arrays);
  CHECK(fs::file_size(folder / "plain.npz") > 20000);
  CHECK(fs::file_size(folder / "small.npz") < 2000);
  for (const char* name : {"plain.npz", "small.npz"}) {
    const auto archive = da::load_npz(folder / name);
    CHECK(archive.files() == std::vector<std::string>{"größe 1", "flags"});
    CHECK(values(archive.load<float>("größe 1")) == values(weights));
    CHECK(values(archive.load<bool>("flags")) == values(flags));
  }
  da::savez_compressed(folder / "a.npz", flags, weights);
  CHECK(da::load_npz(folder / "a.npz").files() == std::vector<std::string>{"arr_0", "arr_1"});
  da::savez(folder / "a.npz", {});
  CHECK(da::load_npz(folder / "a.npz").files().empty());

  for (const std::string& name :
       {"../up"s, "/root"s, "a\\b"s, "c:d"s, ""s, "a\0b"s, "caf\xe9"s, "flags"s}) {
    CHECK_THROWS_AS(da::savez(folder / "a.npz", {{"flags", flags}, {name, flags}}),
                    da::value_error);
  }
}

TEST_CASE("a failed save leaves the old file whole") {
  const test::temporary_folder folder;
  const auto array = da::to_device(ramp<float>(5000));
  check_full_disk("a", [&](const std::string& path) { da::save(path, array); });
  check_full_disk("a", [&](const std::string& path) { da::savez(path, array); });
  check_full_disk("a", [&](const std::string& path) { da::savetxt(path, array); });
  check_full_disk("a", [&](const std::string& path) { da::tofile(path, array); });
  check_full_disk("a", [&](const std::string& path) { da::tofile(path, array, {.offset = 1}); });
  check_refused([&] { da::save(folder / "no/a.npy", array); }, folder / "no/a.npy", "No such file");
}

TEST_CASE("saving keeps a file's permissions and the links to it") {
  const test::temporary_folder folder;
  const std::string path = folder.write("private", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, mode);
  fs::create_symlink("private", folder / "link");
  const auto array = da::to_device(ramp<float>());
  da::save(folder / "link", array);
  CHECK(values(da::load<float>(path)) == ramp<float>());
  da::savez(folder / "link", array);
  CHECK(da::load_npz(path).contains("arr_0"));
  CHECK(fs::status(path).permissions() == mode);
}

TEST_CASE("saving through a dangling link makes its target") {
  const test::temporary_folder folder;
  fs::create_directory(folder / "sub");
  fs::create_symlink("../target", folder / "sub/second");
  fs::create_symlink(folder / "sub/second", folder / "first");
  const auto array = da::to_device(ramp<float>());
  da::save(folder / "first", array);
  CHECK(fs::is_symlink(folder / "first"));
  CHECK(values(da::load<float>(folder / "target")) == ramp<float>());
  fs::create_symlink("loop", folder / "loop");
  check_refused([&] { da::save(folder / "loop", array); }, folder / "loop", "symbolic links");
}

TEST_CASE("saving keeps a file's owner and group") {
  const test::temporary_folder folder;
  const std::string path = folder.write("theirs", "old");
  if (::chown(path.c_str(), 1234, 4321) != 0) {
    WARN("not tested: only root can give a file away");
    return;
  }
  const auto owners = [&] {
    struct stat status{};
    ::stat(path.c_str(), &status);
    return std::vector{status.st_uid, status.st_gid};
  };
  const auto array = da::to_device(ramp<float>());
  da::save(path, array);
  CHECK(owners() == std::vector<unsigned>{1234, 4321});
  da::savez(path, array);
  CHECK(owners() == std::vector<unsigned>{1234, 4321});
}

TEST_CASE("raw files have an offset, a count and a byte order") {
  const test::temporary_folder folder;
  const std::string path = folder.write("raw", "hdr\x01\x02\xff\xfe\x00\x07"s);
  using shorts = std::vector<std::int16_t>;
  constexpr auto big = std::endian::big;
  CHECK(values(da::fromfile<std::int16_t>(path, {.offset = 3})) == shorts{513, -257, 1792});
  CHECK(values(da::fromfile<std::int16_t>(path, {.count = 2, .offset = 3, .byte_order = big})) ==
        shorts{258, -2});
  CHECK(values(da::fromfile<bool>(path, {.offset = 6})) == std::vector{true, false, true});
  CHECK(da::fromfile<float>(path, {.offset = 9}).shape() == da::dims{0});
  check_refused([&] { da::fromfile<float>(path); }, path, "pass .count = 2");
  check_refused([&] { da::fromfile<float>(path, {.count = 1L << 62}); }, path, "only 2 elements");
  check_refused([&] { da::fromfile<float>(path, {.offset = 10}); }, path, "past the file's 9");
  CHECK_THROWS_AS(da::fromfile<float>(path, {.count = -2}), da::value_error);
  CHECK_THROWS_AS(da::fromfile<float>(path, {.offset = -1}), da::value_error);

  const auto table = da::to_device(shorts{1, 2, 3, 4}, {2, 2});
  da::tofile(path, table(0), {.offset = 1, .byte_order = big});
  CHECK(contents(path) == "h\0\1\0\2\xff\xfe\x00\x07"s);
  da::tofile(path, table.transpose());
  CHECK(contents(path) == "\1\0\3\0\2\0\4\0"s);
  da::tofile(folder / "new", table(1), {.offset = 2});
  CHECK(contents(folder / "new") == "\0\0\3\0\4\0"s);

  const std::vector<std::complex<float>> root{{1, -2}};
  da::tofile(path, da::to_device(root), {.byte_order = big});
  CHECK(contents(path) == "\x3f\x80\0\0\xc0\0\0\0"s);
  CHECK(values(da::fromfile<std::complex<float>>(path, {.byte_order = big})) == root);
}
