// More elements than 32 bits can count. A simulator would take minutes, so there it is skipped.
#include "support/arrays.hpp"
#include "support/files.hpp"

#include <devarray/indexing.hpp>
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>
#include <devarray/scan.hpp>

namespace {

using bytes = std::vector<std::int8_t>;
using da::_;
using da::slice;

struct greater_of {
  DEVARRAY_FN std::int8_t operator()(std::int8_t a, std::int8_t b) const { return a > b ? a : b; }
};

__global__ void keep_last_indices(std::int64_t* last, std::int64_t first_kept, std::int64_t count) {
  const std::int64_t i = (blockIdx.x * std::int64_t{blockDim.x}) + threadIdx.x;
  if (i >= first_kept && i < count) last[i - first_kept] = i;
}

}  // namespace

TEST_CASE("a kernel's threads go on past those that an int can number") {
  const std::int64_t count = (std::int64_t{1} << 31) + 3000;
  auto last = da::zeros<std::int64_t>({6000});
  da::launch<keep_last_indices>(da::cover(count, 1000), last, count - 6000, count);
  CHECK(values(last) == values(da::arange(count - 6000, count)));
}

TEST_CASE("indices and sums reach past 2^31") {
  auto a = da::zeros<std::int8_t>({(std::int64_t{1} << 31) + 9});
  a(-2) = 5;
  CHECK(da::argmax(a).item() == 2147483655);
  CHECK(da::sum(a).item() == 5);
  a += 1;
  CHECK(da::sum(a).item() == 2147483662);
  CHECK(values(a(slice(-2, _, -2147483655LL))) == bytes{6, 1});
}

// It needs 9 GiB of memory and 5 of disk.
TEST_CASE("every kind of operation reaches past 2^31 and 2^32", "[.slow]") {
  const std::int64_t size = (std::int64_t{1} << GENERATE(31, 32)) + 10;
  da::release_memory();
  auto a = da::zeros<std::int8_t>({size});
  a(-2) = 5;
  a += 1;
  const auto check_copy = [&](const da::device_array<std::int8_t>& copy, std::int64_t peak) {
    CHECK(da::argmax(copy).item() == peak);
    CHECK(da::sum(copy).item() == size + 5);
  };
  check_copy(a, size - 2);
  check_copy(a(slice(_, _, -1)), 1);
  check_copy(a.reshape({-1, 2}).transpose(), (size / 2) - 1);
  CHECK(values(da::sum(a.reshape({-1, 2}), 0)) == longs{(size / 2) + 5, size / 2});
  CHECK(values(da::sum(a.reshape({2, -1}), 1)) == longs{size / 2, (size / 2) + 5});

  CHECK(values(da::scan(a, greater_of{})(slice(-3, _))) == bytes{1, 6, 6});
  CHECK(values(da::flatnonzero(a > 1)) == longs{size - 2});
  CHECK(values(a(a > 1)) == bytes{6});
  const auto places = da::to_device(longs{size - 2, -1, 0});
  CHECK(values(a(places)) == bytes{6, 1, 1});
  a(places) = da::to_device(bytes{1, 6, 1});

  const test::temporary_folder folder;
  da::save(folder / "large.npy", a);
  check_copy(da::load<std::int8_t>(folder / "large.npy"), size - 1);
}
