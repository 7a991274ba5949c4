// A program and its shared library are one devarray.
#include "library.hpp"
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/runtime.hpp>

TEST_CASE("a graph records a library's work") {
  auto a = da::zeros({2});
  da::device_array<double> sum;
  const da::graph step([&] {
    add_one(a);
    add_ten_by_kernel(a);
    sum = total(a);
  });
  for (int i = 0; i < 5; ++i) step.launch();
  CHECK(values(a) == doubles{55, 55});
  CHECK(sum.item() == 110);
}

TEST_CASE("a library shares the caller's stream, counters, limit and expressions") {
  auto a = da::zeros({2});
  const auto before = a + 0;
  const da::stream side;
  const da::stream_scope on(side);
  CHECK(stream_in_use() == side);
  add_one(a);
  CHECK(values(before) == doubles{0, 0});
  CHECK(work_of([&] { add_one(a); }).launches == 1);
  da::set_memory_limit(1000);
  CHECK_THROWS_AS(allocate(1000), da::out_of_memory);
  da::set_memory_limit(da::no_memory_limit);
}
