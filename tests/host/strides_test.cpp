// The host's special ways with short rows, small steps and long reductions, against plain loops.
#include "support/sweeps.hpp"

#include <devarray/interop.hpp>
#include <devarray/math.hpp>
#include <devarray/shape.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <limits>
#include <numeric>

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

/// Checks `a - b` and its sums along the last two axes, where both broadcast.
template <class T>
void check_pairs(const da::dims& a_shape, const da::dims& b_shape) {
  CAPTURE(sizeof(T), a_shape, b_shape);
  const auto a = scrambled<T>(a_shape);
  const auto b = scrambled<T>(b_shape, 2);
  const auto apart = da::to_device(a, a_shape) - da::to_device(b, b_shape);
  const da::dims shape = apart.shape();
  std::vector<T> wanted(static_cast<std::size_t>(apart.size()));
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    wanted[i] = static_cast<T>(a[broadcast_index(i, shape, a_shape)] -
                               b[broadcast_index(i, shape, b_shape)]);
  }
  for (const arranged how : all_arrangements) CHECK((values(arrange(apart, how)) == wanted));
  for (const int axis : {-1, -2}) {
    da::dims kept = shape;
    kept[axis] = 1;
    std::vector<double> sums(wanted.size() / static_cast<std::size_t>(shape[axis]));
    for (std::size_t i = 0; i < wanted.size(); ++i)
      sums[broadcast_index(i, shape, kept)] += wanted[i];
    CHECK(std::ranges::equal(values(da::sum(apart, axis)), sums, [](auto found, double sum) {
      return static_cast<double>(found) == sum;
    }));
  }
}

template <class T>
void check_broadcasts() {
  for (const int64_t last : {2, 3, 4, 8, 13, 16, 33, 64, 65, 130, 600, 1100}) {
    for (const int64_t middle : {2, 8, 29}) {
      const int64_t first = 1 + (9000 / middle / last);
      check_pairs<T>({first, 1, last}, {middle, last});
      check_pairs<T>({first, middle, 1}, {first, 1, last});
      check_pairs<T>({first, middle, last}, {middle, 1});
    }
  }
  check_pairs<T>({5, 29, 1, 3}, {5, 1, 29, 3});
  check_pairs<T>({3, 1, 7, 1, 5}, {4, 1, 9, 5});
  check_pairs<T>({2, 1}, {1500, 1, 3});
}

/// Gathers from a page between two that cannot be read.
template <class T>
void check_page_ends() {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const auto bytes = static_cast<std::size_t>(page);
  void* const pages = mmap(nullptr, 3 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const int64_t count = page / int64_t{sizeof(T)};
  T* const first = static_cast<T*>(pages) + count;
  REQUIRE(mprotect(first, bytes, PROT_READ | PROT_WRITE) == 0);
  std::iota(first, first + count, T{});
  for (const int64_t step : {1, 2, 3, -1, -2, -3}) {
    for (const int64_t columns : {1, 3}) {
      for (const int64_t rows : {17, 96, 128, 161}) {
        for (const int64_t repeats : {1, 30}) {
          // The view touches the end of the page that it goes towards.
          const int64_t start =
              step > 0 ? count - columns - ((rows - 1) * step) : (rows - 1) * -step;
          std::vector<T> wanted(static_cast<std::size_t>(rows * repeats * columns));
          for (int64_t i = 0; T& value : wanted) {
            value = first[start + (i / columns / repeats * step) + (i % columns)];
            ++i;
          }
          CHECK((values(da::borrow(static_cast<const T*>(first) + start, {rows, repeats, columns},
                                   {step, 0, 1})
                            .copy()) == wanted));
        }
      }
    }
  }
  munmap(pages, 3 * bytes);
}

}  // namespace

TEST_CASE("operands that repeat along any axes are gathered whole") {
  check_broadcasts<std::int8_t>();
  check_broadcasts<std::int16_t>();
  check_broadcasts<float>();
  check_broadcasts<double>();
}

TEST_CASE("a gather reads nothing past a view's ends") {
  check_page_ends<std::uint8_t>();
  check_page_ends<float>();
  check_page_ends<double>();
}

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

TEST_CASE("sums of short rows have the same bits when a shared value comes to be stored") {
  for (const int64_t length : {3, 8}) {
    auto x = da::linspace<float>(0.1, 3, length * 86 * 3 * 5).reshape({86 * 5, 3, length}).copy();
    x(170, 1, 0) = std::numeric_limits<float>::infinity();
    const auto e = da::exp(x) * da::linspace<float>(1, 2, 3)(_, da::newaxis);
    const auto computed = values(da::sum(e, -1));
    CHECK((values(da::sum(e.copy(), -1)) == computed));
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
