// The host's special ways with short rows, small steps and long reductions, against plain loops.
#include "support/sweeps.hpp"

#include <devarray/math.hpp>
#include <devarray/shape.hpp>

#include <cmath>
#include <limits>

namespace {

using da::_;
using da::slice;
using std::int64_t;

/// Checks a copy of every view against the view's own strides.
template <class T>
void check_views() {
  for (const int64_t columns : {1, 2, 3, 4, 5, 7, 16, 19, 70}) {
    const da::dims shape{203, columns};
    std::vector<T> numbers(static_cast<std::size_t>(203 * columns));
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<T>(i % 251);
    const auto whole = da::to_device(numbers, shape);
    const auto check = [&](const da::device_view<const T>& view) {
      std::vector<T> wanted;
      const int64_t start = view.data() - whole.data();
      for (int64_t i = 0; i < view.shape(0); ++i) {
        for (int64_t j = 0; j < view.shape(1); ++j) {
          wanted.push_back(numbers[static_cast<std::size_t>(start + (i * view.strides()[0]) +
                                                            (j * view.strides()[1]))]);
        }
      }
      CAPTURE(sizeof(T), view.shape(), view.strides());
      CHECK((values(view.copy()) == wanted));
    };
    for (const int down : {1, -1, 2, -3}) {
      for (const int along : {1, -1, 2, 3, -4}) {
        check(whole(slice(_, _, down), slice(_, _, along)));
        check(whole(slice(_, _, down), slice(_, _, along)).transpose());
      }
      check(whole(slice(_, _, down), slice(-2, _)));
      check(da::broadcast_to(whole(slice(_, _, down), slice(1)), whole(slice(_, _, down)).shape()));
    }
  }
}

}  // namespace

TEST_CASE("short, stepped and turned rows are copied whole") {
  check_views<std::uint8_t>();
  check_views<std::int16_t>();
  check_views<float>();
  check_views<double>();
}

TEST_CASE("reductions are right at the ends of lanes, runs and segments") {
  for (const int64_t length : {31, 32, 33, 63, 511, 543, 545, 1025, 1057, 16415, 16417, 33000}) {
    check_reductions<float>({3, length});
    check_reductions<float>({length, 3});
  }
  check_reductions<float>({17, 67, 35});
  check_reductions<std::int8_t>({70, 130});
}

TEST_CASE("a sum has the same bits whether its values are stored or computed") {
  for (const da::dims& shape : {da::dims{40000, 1}, {700, 1100}, {9000, 3}, {3, 17000}, {50, 37}}) {
    const auto x = da::linspace<float>(0.1, 7, shape[0] * shape[1]).reshape(shape);
    const da::device_array stored = x * x;
    for (const int axis : {0, 1})
      CHECK((values(da::sum(x * x, axis)) == values(da::sum(stored, axis))));
  }
}

TEST_CASE("one value anywhere decides any, all and argmax") {
  constexpr int64_t length = 100'000;
  for (const int64_t place : {int64_t{0}, int64_t{16'384}, int64_t{50'001}, length - 1}) {
    auto x = da::zeros<float>({2, length});
    x(1, place) = std::numeric_limits<float>::quiet_NaN();
    CHECK(values(da::any(x, 1)) == ints{0, 1});
    CHECK(values(da::all(x == 0, 1)) == ints{1, 0});
    CHECK(da::any(x).item());
    CHECK(values(da::argmax(x, 1)) == longs{0, place});
    CHECK(da::argmin(x.transpose()).item() == (2 * place) + 1);
    CHECK(std::isnan(da::sum(x).item()));
    CHECK(da::count_nonzero(da::isnan(da::sum(x, 0))).item() == 1);
  }
}
