// Scans, and reductions with a user's operator.
#include "support/conformance.hpp"
#include "support/layouts.hpp"

#include <devarray/reduce.hpp>
#include <devarray/scan.hpp>

#include <cmath>
#include <numeric>

namespace {

/// x → scale × x + shift, modulo 2^32. Composing them associates exactly, and does not commute.
struct affine {
  std::uint32_t scale;
  std::uint32_t shift;
  bool operator==(const affine&) const = default;
};

DEVARRAY_FN affine then(affine first, affine second) {
  return {first.scale * second.scale, (first.shift * second.scale) + second.shift};
}

/// The running totals down an axis, in a plain loop.
template <class Total, class T, class Op>
std::vector<Total> plain_scan(const std::vector<T>& from, const da::dims& shape, int axis, Op op) {
  const auto length = static_cast<std::size_t>(shape[axis]);
  const auto width = static_cast<std::size_t>(da::detail::contiguous_layout(shape).strides[axis]);
  std::vector<Total> totals(from.begin(), from.end());
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (i / width % length > 0) totals[i] = op(totals[i - width], totals[i]);
  }
  return totals;
}

/// Shapes whose middle axis crosses each tile, strip and segment size of either back end.
std::vector<da::dims> boundary_shapes() {
  std::vector<da::dims> shapes;
  for (const int edge : {2, 4, 8, 32, 256, 1024, 1280, 2048, 5120, 8192, 32768}) {
    for (const int length : {edge - 1, edge, edge + 1}) {
      shapes.push_back({1, length, 1});
      shapes.push_back({2 + (3000 / length), length, 1});
      if (edge <= 2048) shapes.push_back({2, length, 3});
    }
  }
  for (const int width : {31, 32, 33, 63, 64, 65, 1023, 1025}) {
    for (const int length : {1, 2, 33, width < 100 ? 300 : 7}) shapes.push_back({2, length, width});
  }
  shapes.insert(shapes.end(), {{64, 3, 700},
                               {1, 12000, 3},
                               {1, 1, 2049},
                               {1, 1100, 1025},
                               {1, 83000, 1},
                               {9, 6913, 1},
                               {1, 600, 129},
                               {1, 3, 9001},
                               {1, 9, 1500},
                               {5, 17, 300},
                               {1, 4200, 257}});
  return shapes;
}

using any_axis = std::optional<int>;

da::detail::optional_axis axis_of(any_axis axis) {
  return axis ? da::detail::optional_axis(*axis) : da::_;
}

template <class... Ts, class Scan>
void run_scans(conformance& suite, const std::string& name, const Scan& scan) {
  const auto call = [&](auto a, any_axis axis) { return scan(a, axis_of(axis)); };
  (suite.run<view<Ts>, any_axis>(name, call), ...);
}

struct greater_of {
  DEVARRAY_FN int operator()(int a, int b) const { return a > b ? a : b; }
};

}  // namespace

TEST_CASE("scans conform to NumPy") {
  using single = da::complex<float>;
  conformance suite("scan");
  run_scans<bool, int, std::uint8_t, da::float16, float, double, single>(
      suite, "cumsum", [](auto a, auto axis) { return da::cumsum(a, axis); });
  run_scans<std::int8_t, da::float16, double, single>(
      suite, "cumprod", [](auto a, auto axis) { return da::cumprod(a, axis); });
  run_scans<float, single>(suite, "nancumsum",
                           [](auto a, auto axis) { return da::nancumsum(a, axis); });
  run_scans<float>(suite, "nancumprod", [](auto a, auto axis) { return da::nancumprod(a, axis); });
  suite.run<view<int>, any_axis, bool>("cumulative_sum", [](auto a, any_axis axis, bool initial) {
    return axis ? da::cumulative_sum(a, *axis, {.include_initial = initial})
                : da::cumulative_sum(a, {.include_initial = initial});
  });
  suite.run<view<double>, any_axis, bool>(
      "cumulative_prod", [](auto a, any_axis axis, bool initial) {
        return axis ? da::cumulative_prod(a, *axis, {.include_initial = initial})
                    : da::cumulative_prod(a, {.include_initial = initial});
      });
  suite.run<view<int>>("cumsum int8", [](auto a) { return da::cumsum<std::int8_t>(a); });
  run_scans<int>(suite, "maximum.accumulate",
                 [](auto a, auto axis) { return da::scan(a, greater_of{}, axis); });
  suite.run<view<int>, da::axis_list>("bitwise_xor.reduce", [](auto a, auto axes) {
    return da::reduce(a, std::bit_xor<int>{}, 0, axes);
  });
  suite.finish();
}

TEST_CASE("cumsum matches a plain loop at every boundary") {
  for (const da::dims& shape : boundary_shapes()) {
    CAPTURE(shape);
    const auto a = scrambled<int>(shape);
    CHECK((values(da::cumsum(da::to_device(a, shape), 1)) ==
           plain_scan<std::int64_t>(a, shape, 1, std::plus{})));
    const auto reals = arrange(da::to_device(scrambled<float>(shape), shape), arranged::offset);
    CHECK((values(da::cumsum(reals, 1)) ==
           plain_scan<float>(scrambled<float>(shape), shape, 1, std::plus{})));
  }
}

TEST_CASE("a running sum of floats comes back from beyond their range") {
  for (const da::dims& shape : {da::dims{30, 4, 1}, da::dims{1, 4, 900}, da::dims{3, 40, 300}}) {
    CAPTURE(shape);
    floats terms = scrambled<float>(shape);
    for (float& term : terms) term *= 0x1p121F;
    const auto wide = plain_scan<double>(terms, shape, 1, std::plus{});
    floats expected;
    for (const double total : wide) {
      expected.push_back(std::abs(total) < 0x1p128
                             ? static_cast<float>(total)
                             : std::copysign(INFINITY, total > 0 ? 1.F : -1.F));
    }
    CHECK((values(da::cumsum(da::to_device(terms, shape), 1)) == expected));
  }
}

TEST_CASE("scan keeps the order of an operator that does not commute") {
  for (const da::dims& shape : boundary_shapes()) {
    if (da::detail::product(shape) > 100000) continue;
    CAPTURE(shape);
    std::vector<affine> maps;
    for (const std::uint32_t n : scrambled<std::uint32_t>(shape))
      maps.push_back({(2 * n) + 1, n * n});
    CHECK((values(da::scan(da::to_device(maps, shape), da::vectorize<then>(), 1)) ==
           plain_scan<affine>(maps, shape, 1, then)));
  }
}

TEST_CASE("cumsum takes every layout along every axis") {
  const da::dims shape{9, 70, 11};  // Along the first axis, its planes are wide.
  const auto a = scrambled<int>(shape);
  for (const arranged how : all_arrangements) {
    const auto x = arrange(da::to_device(a, shape), how);
    for (const int axis : {0, 1, 2}) {
      CAPTURE(how, axis);
      CHECK((values(da::cumsum(x, axis)) == plain_scan<std::int64_t>(a, shape, axis, std::plus{})));
    }
    CHECK((values(da::cumsum(x)) == plain_scan<std::int64_t>(a, {a.size()}, 0, std::plus{})));
  }
}

TEST_CASE("a scan fuses its input, and stays on the device") {
  const auto column = da::array<int>({{1}, {2}});
  const auto row = da::array<int>({0, 1, 2});
  da::device_array<std::int64_t> totals;
  const auto work = work_of([&] { totals = da::cumsum(column * row, 1); });
  CHECK(values(totals) == longs{0, 1, 3, 0, 2, 6});
  CHECK(work.launches == 1);
  CHECK(work.allocations == 1);
  CHECK(work.transfers == 0);
}

TEST_CASE("cumsum widens integers") {
  CHECK(values(da::cumsum(da::array<int>({2147483647, 1}))) == longs{2147483647, 2147483648});
}

TEST_CASE("narrow floats accumulate in a wider type") {
  auto halves = da::to_device(std::vector<da::float16>(4096, 1));
  CHECK(da::cumsum(halves)(-1).item() == 4096);  // In float16 it would stick at 2048.
  auto bfloats = da::to_device(std::vector<da::bfloat16>(4096, 1));
  CHECK(da::cumsum(bfloats)(-1).item() == 4096);
  floats singles(1001, 1);
  singles[0] = 0x1p24F;
  // Only the first run can lose its ones. NumPy loses them all.
  CHECK(da::cumsum(da::to_device(singles))(-1).item() >= 0x1p24F + 960);
  CHECK(da::cumsum<double>(da::to_device(singles))(-1).item() == 0x1p24 + 1000);
}

TEST_CASE("a long cumsum is more accurate than a plain loop") {
  const doubles tenths(100000, 0.1);
  const doubles found = values(da::cumsum(da::to_device(tenths)));
  const doubles plain = plain_scan<double>(tenths, {tenths.size()}, 0, std::plus{});
  const auto worst_error = [](const doubles& totals) {
    double worst = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) {
      worst = std::max(worst, std::abs(totals[i] - (0.1 * static_cast<double>(i + 1))));
    }
    return worst;
  };
  CHECK(worst_error(found) < worst_error(plain) / 2);
}

TEST_CASE("cumprod does not overflow in a part of the product") {
  doubles counting(20000);
  std::iota(counting.begin(), counting.end(), 0);
  CHECK((values(da::cumprod(da::to_device(counting))) == doubles(counting.size(), 0)));

  doubles swinging;
  for (int i = 0; i < 5000; ++i)
    swinging.insert(swinging.end(), {0x1p-900, 0x1p900, 0x1p900, 0x1p-900});
  swinging.insert(swinging.begin(), 3);
  CHECK((values(da::cumprod(da::to_device(swinging))) ==
         plain_scan<double>(swinging, {swinging.size()}, 0, std::multiplies{})));
  CHECK(values(da::cumprod(da::array({0x1p900, 0x1p900, 0x1p-900}))) ==
        doubles{0x1p900, std::numeric_limits<double>::infinity(), 0x1p900});
}

TEST_CASE("scan and reduce take a lambda") {
  const auto a = da::array<int>({{12, 18, 8}, {20, 30, 7}});
  const auto greater = [] DEVARRAY_FN(int x, int y) { return da::maximum(x, y); };
  CHECK(values(da::scan(a, greater)) == ints{12, 18, 18, 20, 30, 30});
  CHECK(values(da::scan(a, greater, 0)) == ints{12, 18, 8, 20, 30, 8});

  const auto common_bits = [] DEVARRAY_FN(int x, int y) { return x & y; };
  CHECK(values(da::reduce(a, common_bits, -1, 0)) == ints{4, 18, 0});
  CHECK(da::reduce(a, common_bits, -1, 1, da::keepdims).shape() == da::dims{2, 1});
  CHECK(da::reduce(da::empty<int>({0}), common_bits, -1).item() == -1);
  ints masks(50000, 0x7F);
  masks[777] = 0x3E;
  masks.back() = 0x77;
  CHECK(da::reduce(da::to_device(masks), common_bits, -1).item() == 0x36);
  CHECK(message_of<da::index_error>([&] { da::scan(a, greater, 2); }) ==
        "scan: axis 2 is out of range for an array of rank 2");
}
