// WAV files. SciPy and soundfile wrote data/sounds (see make_formats.py there), and peers.py has
// SciPy read ours.
#include <devarray/io.hpp>
#include <devarray/wav.hpp>

#include "support/arrays.hpp"
#include "support/file_faults.hpp"

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

TEST_CASE("sound is read as SciPy reads it, or scaled as by soundfile") {
  const auto expected = da::load_npz(test_data("sounds.npz"));
  REQUIRE(expected.files().size() == 20);
  for (const std::string& key : expected.files()) {
    CAPTURE(key);
    const auto [rate, data] =
        da::wavread<double>(test_data("sounds/" + key.substr(0, key.find(' '))),
                            {.normalize = key.ends_with("normal")});
    CHECK(rate == 8000);
    CHECK(data.shape() == expected.load<double>(key).shape());
    CHECK(values(data) == values(expected.load<double>(key)));
  }
  const std::string path = test_data("sounds/float32.wav");
  check_refused([&] { da::wavread<int>(path); }, path, "float32 as int32");
  CHECK_THROWS_AS(da::wavread<int>(path, {.normalize = true}), da::value_error);
}

TEST_CASE("a WAV file must hold what it states, if it can know") {
  const test::temporary_folder folder;
  const std::string whole = test::contents(test_data("sounds/int16.wav"));
  const std::string wide = test::contents(test_data("sounds/rf64.wav"));
  const auto changed = [&](std::size_t at, const std::string& bytes) {
    return std::string(whole).replace(at, bytes.size(), bytes);
  };
  const std::string zero(4, '\0');
  const auto open_files = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const auto files_before = open_files();
  const auto before = da::counters();
  for (const auto& each : std::vector<std::vector<std::string>>{
           {whole.substr(0, 100), "states 100 bytes of samples, and 56 are there"},
           {wide.substr(0, wide.size() - 1), "and 99 are there"},
           {whole.substr(0, 30), "cut short"},
           {changed(40, zero).replace(4, 4, zero), ".offset = 44"},
           {changed(20, "U"), "MP3"},
           {changed(22, zero), "cannot read"},
           {"fLaC", "not a WAV file"}}) {
    const std::string path = folder.write("a.wav", each[0]);
    check_refused([&] { da::wavread<int>(path); }, path, each[1]);
  }
  CHECK((da::counters() - before).allocations == 0);
  CHECK(open_files() == files_before);

  const std::string piped = changed(40, "\xff\xff\xff\xff").replace(4, 4, "\xff\xff\xff\xff");
  CHECK(da::wavread<int>(folder.write("a.wav", piped)).data.shape() == da::dims{25, 2});
}

TEST_CASE("sound comes back as it was written") {
  const test::temporary_folder folder;
  const std::string path = folder / "a.wav";
  ints samples(1200003);
  std::iota(samples.begin(), samples.end(), -9);
  const auto array = da::to_device(samples, {400001, 3});
  CHECK(work_of([&] { da::wavwrite(path, 44100, array); }).transfers > 1);
  const auto [rate, data] = da::wavread<int>(path);
  CHECK(rate == 44100);
  CHECK(data.shape() == array.shape());
  CHECK((values(data) == samples));

  CHECK_THROWS_AS(da::wavwrite(path, 0, array), da::value_error);
  CHECK_THROWS_AS(da::wavwrite(path, 8000, array.transpose()), da::shape_error);
  CHECK_THROWS_AS(da::wavwrite(path, 8000, da::to_device(longs{1})), da::value_error);
  check_full_disk("a.wav",
                  [&](const std::string& to) { da::wavwrite(to, 8000, array(da::slice(99))); });
  const auto odd = da::to_device(std::vector<std::uint8_t>(101));
  check_full_disk("a.wav", [&](const std::string& to) { da::wavwrite(to, 8000, odd); });
}

TEST_CASE("threads read sound, each with its own errors") {
  const test::temporary_folder folder;
  const std::string good = test_data("sounds/int16.wav");
  const std::string bad = folder.write("a.wav", test::contents(good).replace(22, 2, 2, '\0'));
  const auto fault_of = [](const std::string& path) {
    return message_of<da::io_error>([&] { da::wavread<int>(path); });
  };
  const std::string expected[] = {fault_of(good), fault_of(bad)};
  ints agreed(4);
  on_threads(agreed.size(), [&](std::size_t i) {
    for (int turn = 0; turn < 50; ++turn) {
      agreed[i] += fault_of(i % 2 == 0 ? good : bad) == expected[i % 2] ? 1 : 0;
    }
  });
  CHECK(agreed == ints(4, 50));
}
