// An expression, an element or a selection is a value, whoever holds it and for however long.
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/interop.hpp>
#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>

#include <vector>

using da::_;
using da::slice;

namespace {

constexpr std::int64_t side = 64;
constexpr std::int64_t grid_bytes = side * side * 8;

std::int64_t in_use() { return da::memory_info().in_use; }

/// Keeps `take(u)` at each of so many steps, and checks the values and the memory at the end.
template <class Take>
void check_keeping(int steps, bool is_in_place, std::int64_t bytes_kept, const Take& take) {
  const std::int64_t before = in_use();
  auto u = da::ones({side, side});
  std::vector<decltype(take(u))> kept;
  for (int step = 0; step < steps; ++step) {
    if (is_in_place) {
      u += 1;
    } else {
      u = u + 1;
    }
    kept.push_back(take(u));
  }
  CHECK(in_use() - before <= grid_bytes + (steps * bytes_kept));
  for (const int step : {0, steps / 2, steps - 1}) {
    CHECK(values(kept[static_cast<std::size_t>(step)]).back() == step + 2);
  }
}

__global__ void twice(double* x) { x[threadIdx.x] *= 2; }

auto doubled(double* memory) { return da::borrow(memory, {2}) * 2; }

}  // namespace

TEST_CASE("a kept part does not hold on to the array that it came from") {
  const bool is_in_place = GENERATE(false, true);
  const auto places = da::array({1, 5});
  const auto diagonal = da::eye<bool>(side);
  check_keeping(10'000, is_in_place, 8, [](auto& u) { return u(5, 5); });
  check_keeping(20, is_in_place, 16, [&](auto& u) { return u(places, places); });
  check_keeping(20, is_in_place, side * 8, [&](auto& u) { return u(diagonal.copy()); });
  check_keeping(20, is_in_place, side * 8, [](auto& u) { return u(_, 3) + 0; });
  check_keeping(20, is_in_place, 8, [](auto& u) {
    const auto whole = u + 0;
    u(0, 0) = 0;  // So that the element is taken from a copy.
    return whole(5, 5);
  });
}

TEST_CASE("a small expression outlives its array at its own size") {
  const std::int64_t before = in_use();
  const auto corner = da::arange<double>(side * side)(slice(1, 100, 40)) * 2;
  CHECK(in_use() - before == 3 * 8);
  CHECK(values(corner) == doubles{2, 82, 162});
}

TEST_CASE("many live rows are kept by one copy") {
  auto m = da::arange<double>(300).reshape({100, 3});
  std::vector<decltype(m(0) + 0)> rows;
  rows.reserve(100);
  for (int row = 99; row >= 0; --row) rows.push_back(m(row) + 0);
  CHECK(work_of([&] { m(7) = -1; }).bytes_in_use == 3 * 8);
  CHECK(work_of([&] { m(_) = 0; }).allocations == 1);
  CHECK(values(rows[0]) == doubles{297, 298, 299});
  CHECK(values(rows[92]) == doubles{21, 22, 23});
}

TEST_CASE("taking a pointer that can write is a write") {
  auto u = da::arange(3.);
  const auto before = u + 0;
  const auto element = u(2);
  da::launch<twice>({.grid = 1, .block = 3}, u.data());
  CHECK(values(u) == doubles{0, 2, 4});
  CHECK(values(before) == doubles{0, 1, 2});
  CHECK(element.item() == 2);

  const auto later = u + 0;
  da::launch<twice>({.grid = 1, .block = 2}, u(slice(1, _)).data());
  CHECK(values(later) == doubles{0, 2, 4});
  const auto unmoved = u + 0;
  CHECK(work_of([&] { std::as_const(u).data(); }).allocations == 0);
}

TEST_CASE("borrows of one buffer, and its owner, know of each other") {
  auto owner = da::arange(4.);
  double* const memory = owner.data();
  const auto front = da::borrow(memory, {3});
  const auto back = da::borrow(memory + 1, {3});

  const auto of_back = back + 0;
  const auto of_owner = owner + 0;
  front += 10;
  CHECK(values(of_back) == doubles{1, 2, 3});
  CHECK(values(of_owner) == doubles{0, 1, 2, 3});

  const auto of_front = front + 0;
  {
    const da::stream_scope on{da::stream()};
    owner += 1;
  }
  CHECK(values(back) == doubles{12, 13, 4});
  CHECK(values(of_front) == doubles{10, 11, 12});

  owner = owner + 1;
  CHECK(values(front) == doubles{11, 12, 13});
}

TEST_CASE("an expression takes a copy when its borrow ends") {
  auto buffer = da::array({1., 2.});
  double* const memory = buffer.data();
  const auto result = doubled(memory);
  da::launch<twice>({.grid = 1, .block = 2}, memory);
  CHECK(values(result) == doubles{2, 4});
  CHECK(work_of([&] {
          const da::device_array at_once = da::borrow(memory, {2}) * 2;
        }).allocations == 1);
}

TEST_CASE("a graph's result cannot be read before the first launch") {
  auto x = da::arange(3.);
  da::device_array<double> next;
  const da::graph step([&] { next = x + 1; });
  CHECK(message_of<da::launch_error>([&] { values(next); }).ends_with("before its first launch"));
  const auto early = next + 0;
  step.launch();
  CHECK(values(next) == doubles{1, 2, 3});
  CHECK_THROWS_AS(values(early), da::value_error);

  da::device_array<double> abandoned;
  CHECK_THROWS_AS(da::graph([&] {
                    abandoned = x + 1;
                    values(x);
                  }),
                  da::launch_error);
  CHECK_THROWS_AS(values(abandoned), da::launch_error);
}
