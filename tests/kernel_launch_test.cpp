// launch and for_each: their arguments, their limits, and what they count as a write.
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace da = devarray;
using std::int64_t;

extern "C" __global__ void add_floats(const float* a, const float* b, float* sum, int count) {
  const auto i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (i < count) sum[i] = a[i] + b[i];
}

namespace {

template <class Array>
auto values_of(const Array& array) {
  const auto host = array.copy_to_host();
  return std::vector(host.begin(), host.end());
}

da::device_array<float> counting(const da::dims& shape) {
  std::vector<float> values(static_cast<std::size_t>(da::detail::product(shape)));
  std::iota(values.begin(), values.end(), 0.F);
  return da::to_device(values, shape);
}

__global__ void double_each(const float* x, da::span<float, 1> y, int count) {
  const auto i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (i < count) y(i) = 2 * x[i];
}

__device__ float element(da::span<const float, 2> m, int64_t y, int64_t x) { return m(y, x); }

template <class T>
__global__ void scale(da::span<T, 2> m, T factor) {
  const auto [x, y] = da::grid<2>();
  if (y < m.extent(0) && x < m.extent(1)) m(y, x) = element(m, y, x) * factor;
}

__global__ void nothing() {}

__global__ void count_visits(da::span<long long, 3> visits) {
  const auto [x, y, z] = da::grid<3>();
  if (z < visits.extent(0) && y < visits.extent(1) && x < visits.extent(2)) visits(z, y, x) += 1;
}

__global__ void reverse_through_shared(int* values, int count) {
  int* staged = da::dynamic_shared<int>();
  for (auto i = da::grid<1>(); i < count; i += da::gridsize<1>()) staged[i] = values[i];
  __syncthreads();
  for (auto i = da::grid<1>(); i < count; i += da::gridsize<1>()) values[i] = staged[count - 1 - i];
}

__global__ void count_shares(da::span<int, 1> visits, std::size_t count) {
  __syncthreads();
  for (const std::int64_t i : da::grid_stride(count)) da::atomic_add(&visits(i), 1);
}

// Keeps 48 doubles, which are 96 registers, alive through a loop of unknown length.
DEVARRAY_FN double mix(double seed, int rounds) {
  constexpr int count = 48;
  double state[count];
  for (int i = 0; i < count; ++i) state[i] = seed + i;
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < count; ++i) state[i] += state[(i + 1) % count];
  }
  double sum = 0;
  for (const double value : state) sum += value;
  return sum;
}

__global__ void many_registers(da::span<double> out, int rounds) {
  if (const auto i = da::grid<1>(); i < out.size()) out(i) = mix(static_cast<double>(i), rounds);
}

#ifdef DEVARRAY_CUDA
__global__ void __launch_bounds__(64) bounded(unsigned* block) { *block = blockDim.x; }
#endif

template <class T>
struct add_to_neighbours {
  T step;

  DEVARRAY_FN void operator()(int64_t i, T* sums) const { da::atomic_add(sums + (i % 3), step); }
};

/// Five neighbours, of which the first three each get `step` added 300 times.
template <class T, class Host = T>
void check_atomic_add(Host step, Host expected) {
  std::vector<Host> sums(5, Host{});
  da::for_each(900, add_to_neighbours<T>{step}, da::inout(sums));
  CHECK((sums == std::vector<Host>{expected, expected, expected, Host{}, Host{}}));
}

}  // namespace

static_assert(std::is_trivially_copyable_v<da::span<float, 3>>);
static_assert(!std::is_convertible_v<da::span<const float, 2>, da::span<float, 2>>);

TEST_CASE("launch passes arrays, expressions, pointers and scalars that convert") {
  const auto a = counting({2, 3});
  auto sum = counting({6});
  const auto before = da::counters();
  da::launch<add_floats>({.grid = 2, .block = 3}, a, a, sum, a.size());
  const auto used = da::counters() - before;
  CHECK(used.launches == 1);
  CHECK(used.allocations == 0);
  CHECK(used.transfers == 0);
  CHECK(values_of(sum) == std::vector<float>{0, 2, 4, 6, 8, 10});

  da::launch<add_floats>(da::cover(6), a.transpose() * 10, a.data(), sum, std::size_t{6});
  CHECK(values_of(sum) == std::vector<float>{0, 31, 12, 43, 24, 55});
}

TEST_CASE("a span follows the strides of a view") {
  auto m = counting({3, 4});
  da::launch<scale<float>>(da::cover({2, 3}, {32, 32}),
                           m(da::slice(da::_, da::_, -1), da::slice(1, da::_, 2)), -1);
  CHECK(values_of(m) == std::vector<float>{0, -1, 2, -3, 4, -5, 6, -7, 8, -9, 10, -11});
  da::launch<scale<float>>(da::cover({3, 4}), m.transpose(), 2.0);
  CHECK(values_of(m) == std::vector<float>{0, -2, 4, -6, 8, -10, 12, -14, 16, -18, 20, -22});
}

TEST_CASE("in, out and inout copy only their own way") {
  const std::vector<float> a{1, 2, 3};
  std::vector<float> b{10, 20, 30};
  std::vector<float> sum(3);
  const auto before = da::counters();
  da::launch<add_floats>(da::cover(3), da::in(a), da::inout(b), da::out(sum), 3);
  const auto used = da::counters() - before;
  CHECK(sum == std::vector<float>{11, 22, 33});
  CHECK(used.bytes_to_device == 24);
  CHECK(used.bytes_to_host == 24);

  auto matrix = counting({2, 2}).copy_to_host();
  da::launch<scale<float>>(da::cover({2, 2}), da::in(matrix), 5);
  da::launch<scale<float>>(da::cover({2, 2}), da::inout(matrix), 3);
  CHECK(matrix(1, 1) == 9);
}

TEST_CASE("an expression keeps its values across a kernel's write") {
  auto m = counting({2, 2});
  const auto doubled = m * 2;
  da::launch<scale<float>>(da::cover({2, 2}), m, 10);
  const auto later = m * 2;
  da::for_each(4, [] DEVARRAY_FN(int64_t i, float* p) { p[i] = 1; }, m);
  CHECK(values_of(doubled) == std::vector<float>{0, 2, 4, 6});
  CHECK(values_of(later) == std::vector<float>{0, 20, 40, 60});
  CHECK(values_of(m) == std::vector<float>{1, 1, 1, 1});
}

TEST_CASE("an element passed beside its own array keeps its old value") {
  auto m = counting({5});
  const auto subtract = [] DEVARRAY_FN(int64_t i, const float* pivot, float* p) { p[i] -= *pivot; };
  da::for_each(5, subtract, m(2), m);
  CHECK(values_of(m) == std::vector<float>{-2, -1, 0, 1, 2});
}

TEST_CASE("a wrong argument is named, and nothing runs") {
  auto a = counting({2, 3});
  auto flat = counting({6});
  const auto launches = da::counters().launches;
  CHECK(message_of<da::launch_error>([&] { da::launch<scale<float>>({}, flat, 2); }) ==
        "launch: argument 1 has shape (6,), but its span has rank 2");
  CHECK(message_of<da::launch_error>(
            [&] { da::launch<add_floats>({}, a, a.transpose(), flat, 6); }) ==
        "launch: argument 2, of shape (3, 2) and strides (1, 3), is not contiguous: declare a "
        "da::span, or pass a .copy()");
  CHECK(message_of<da::launch_error>([&] {
          da::launch<add_floats>({}, a, a, flat, int64_t{1} << 31);
        }) == "launch: argument 4, 2147483648, is out of range for its int32 parameter");
  CHECK(da::counters().launches == launches);
}

TEST_CASE("a launch past a limit names it") {
  const int64_t shared = da::current_device().max_shared_bytes;
  const std::vector<std::pair<da::launch_config, std::string>> cases{
      {{.block = 1025}, "limit of 1024 along x"},
      {{.block = {1, 1025}}, "limit of 1024 along y"},
      {{.block = {1, 1, 65}}, "limit of 64 along z"},
      {{.block = {33, 32}}, "1056 threads, over the device's limit of 1024"},
      {{.block = 0}, "the block (0, 1, 1) has an extent below 1"},
      {{.grid = -1}, "the grid (-1, 1, 1) has an extent below 0"},
      {{.grid = (std::size_t{1} << 32) + 1}, "limit of 2147483647 along x"},
      {{.grid = {1, 65536}}, "limit of 65535 along y"},
      {{.grid = {1, 1, 65536}}, "limit of 65535 along z"},
      {{.shared_bytes = -1}, "negative"},
      {{.shared_bytes = shared + 1}, "limit of " + std::to_string(shared) + " bytes"}};
  for (const auto& refused : cases) {
    const auto message = message_of<da::launch_error>([&] { da::launch<nothing>(refused.first); });
    CAPTURE(message, refused.second);
    CHECK(message.find(refused.second) != std::string::npos);
  }
  CHECK_THROWS_AS(da::cover(5, 0), da::launch_error);
  CHECK_THROWS_AS(da::cover({5, -1}), da::launch_error);
  CHECK_NOTHROW(da::launch<nothing>({.block = {1, 16, 64}}));
}

TEST_CASE("an empty grid or shape launches nothing") {
  auto empty = counting({0, 3});
  const auto launches = da::counters().launches;
  da::launch<scale<float>>(da::cover({3, 0}), empty, 2);
  da::launch<scale<float>>(da::cover({3, 0}, {8, 8}), empty, 2);
  da::for_each(
      {0, 3}, [] DEVARRAY_FN(int64_t i, int64_t j, da::span<float, 2> m) { m(i, j) = 0; }, empty);
  CHECK(da::counters().launches == launches);
}

TEST_CASE("all the shared memory of the device can be used") {
  const int64_t bytes = da::current_device().max_shared_bytes;
  std::vector<int> values(static_cast<std::size_t>(bytes) / sizeof(int));
  std::iota(values.begin(), values.end(), 0);
  const std::vector<int> expected(values.rbegin(), values.rend());
  da::launch<reverse_through_shared>({.block = 128, .shared_bytes = bytes}, da::inout(values),
                                     values.size());
  CHECK(values == expected);
}

TEST_CASE("an automatic block covers lopsided shapes") {
  for (const da::dims& shape :
       {da::dims{1, 1, 1}, da::dims{5, 17, 33}, da::dims{1, 70000, 2}, da::dims{70000, 2, 1}}) {
    const std::vector<int64_t> zeros(static_cast<std::size_t>(da::detail::product(shape)));
    auto visits = da::to_device(zeros, shape);
    da::launch<count_visits>(da::cover({shape[2], shape[1], shape[0]}), visits);
    CHECK(values_of(visits) == std::vector<int64_t>(zeros.size(), 1));
  }
  const auto tall = da::detail::plan_launch(da::cover({1000, 3000000}), {1024, 0, 32}, {});
  CHECK(int64_t{tall.grid[1]} * tall.block[1] >= 3000000);
}

TEST_CASE("a kernel with many registers gets a block that launches") {
  std::vector<double> out(2000);
  da::launch<many_registers>(da::cover(out.size()), da::out(out), 3);
  CHECK(out.front() == mix(0, 3));
  CHECK(out.back() == mix(1999, 3));

  const da::detail::kernel_limits narrow{96, 0, 32};
  CHECK(da::detail::plan_launch(da::cover(2000), narrow, {}).block[0] == 64);
  CHECK_THROWS_AS(da::detail::plan_launch({.block = 128}, narrow, {}), da::launch_error);
#ifdef DEVARRAY_CUDA
  std::vector<unsigned> block(1);
  da::launch<bounded>(da::cover(2000), da::out(block));
  CHECK(block[0] == 64);
  CHECK_THROWS_AS(da::launch<bounded>({.block = 65}, da::out(block)), da::launch_error);
#endif
}

TEST_CASE("for_each visits every index once") {
  const auto add_position = []
      DEVARRAY_FN(int64_t i, int j, std::size_t k, const da::span<float, 3>& m) {
        m(i, j, k) +=
            static_cast<float>((((i * m.extent(1)) + j) * m.extent(2)) + static_cast<int64_t>(k));
      };
  for (const da::dims& shape : {da::dims{1, 1, 1}, da::dims{7, 5, 3}, da::dims{97, 29, 31},
                                da::dims{1, 2, 40001}, da::dims{70000, 1, 1}}) {
    auto m = counting(shape);
    auto expected = values_of(m);
    for (float& value : expected) value *= 2;
    da::for_each(m.shape(), add_position, m);
    CHECK(values_of(m) == expected);
  }

  auto m = counting({2, 1, 3});
  da::for_each({3, 1, 2}, add_position, m.transpose());
  CHECK(values_of(m) == std::vector<float>{0, 3, 6, 4, 7, 10});
  CHECK(message_of<da::shape_error>([&] { da::for_each({2, 3}, add_position, m); }) ==
        "for_each: the function takes 3 indices, but the shape is (2, 3)");
  CHECK_THROWS_AS(da::for_each({1, int64_t{1} << 32, 1}, add_position, m), da::shape_error);

  auto single = counting({});
  da::for_each({}, [] DEVARRAY_FN(da::span<float, 0> s, float value) { s() = value; }, single, 7);
  CHECK(single.item() == 7);
}

TEST_CASE("atomic_add takes every arithmetic element type") {
  check_atomic_add<std::int8_t, std::int8_t>(-1, -44);
  check_atomic_add<std::uint16_t, std::uint16_t>(1000, 300000 % 65536);
  check_atomic_add<int>(-3, -900);
  check_atomic_add<int64_t>(-(int64_t{1} << 40), -(int64_t{300} << 40));
  check_atomic_add<da::float16, da::float16>(0.5, 150);
  check_atomic_add<double>(0.25, 75.0);
  check_atomic_add<da::complex<float>, std::complex<float>>({1, -2}, {300, -600});

  bool flags[3] = {false, true, false};
  da::for_each(
      200, [] DEVARRAY_FN(int64_t i, bool* p) { da::atomic_add(p + (i % 2), true); },
      da::inout(flags));
  CHECK((flags[0] && flags[1] && !flags[2]));
}

TEST_CASE("grid_stride gives each index to one thread") {
  for (const std::size_t count : {0U, 5U, 1000U, 3001U}) {
    for (const auto& [grid, block] : {std::pair{1, 1}, {3, 2}, {7, 64}}) {
      auto visits = da::zeros<int>({3100});
      da::launch<count_shares>({.grid = grid, .block = block}, visits, count);
      std::vector<int> wanted(3100);
      std::fill_n(wanted.begin(), count, 1);
      CHECK(std::ranges::equal(visits.copy_to_host(), wanted));
    }
  }
}

TEST_CASE("a kernel with an int index stops at its guard") {
  const int count = 100003;
  auto y = da::zeros<float>({count + 20});
  da::launch<double_each>(da::cover(count), da::arange<float>(count + 20), y, count);
  CHECK(values_of(y(da::slice(count))) == values_of(da::arange<float>(0, 2 * count, 2)));
  CHECK_FALSE(da::any(y(da::slice(count, da::_))).item());
}
