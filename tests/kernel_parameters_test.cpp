// Kernels that take an expression without storing it, and spans inside a struct.
#include "support/arrays.hpp"

#include <devarray/kernel.hpp>
#include <devarray/math.hpp>

#include <utility>

using da::_;

namespace {

template <class X>
__global__ void sum_rows(da::fused_span<X, 2> in, da::span<float> sums) {
  for (const std::int64_t row : da::grid_stride(in.extent(0))) {
    float total = 0;
    for (std::int64_t column = 0; column < in.extent(1); ++column) total += in(row, column);
    sums(row) = total;
  }
}

template <class X>
struct store_reversed {
  DEVARRAY_FN void operator()(std::int64_t i, da::fused_span<X> in, da::span<float> out) const {
    out[i] = in[in.size() - 1 - i];
  }
};

struct step_parameters {
  da::span<const float, 2> from;
  da::span<float> to;
  float scale;
};

__global__ void scale_diagonal(step_parameters p) {
  for (const std::int64_t i : da::grid_stride(p.to.size())) p.to(i) = p.scale * p.from(i, i);
}

}  // namespace

TEST_CASE("a fused_span computes a broadcast expression with no memory") {
  const auto v = da::array<float>({1, 2, 3});
  const auto e = (v(_, da::newaxis) * v(da::slice(_, _, -1))) + 1;
  auto sums = da::empty<float>({3});
  const auto work = work_of([&] { da::launch<sum_rows<decltype(e)>>(da::cover(3), e, sums); });
  CHECK(values(sums) == floats{9, 15, 21});
  CHECK((work.allocations == 0 && work.launches == 1));
  CHECK_THROWS_AS(da::launch<sum_rows<decltype(e)>>(da::cover(3), e(0), sums), da::launch_error);
}

TEST_CASE("a fused_span keeps its values while the kernel writes their source") {
  auto v = da::arange<float>(5000);
  const auto e = v * 2;
  da::for_each(5000, store_reversed<decltype(e)>{}, e, v);
  CHECK(values(v) == values(da::arange<float>(9998, -1, -2)));
}

TEST_CASE("a fused_span reads a costly named part") {
  const auto v = da::array<float>({0, 1, 2});
  const auto costly = da::exp2(v) + da::exp2(v + 1) + da::exp2(v + 2) + v + v + v + v;
  const auto e = costly * 2;
  auto out = da::empty<float>({3});
  da::for_each(3, store_reversed<decltype(e)>{}, e, out);
  CHECK(values(out) == floats{72, 36, 14});
}

TEST_CASE("as_span puts arrays into a struct, and counts as a write") {
  const auto m = da::arange<float>(9).reshape({3, 3});
  auto out = da::zeros<float>({6});
  const auto before = out + 1;
  da::launch<scale_diagonal>(
      da::cover(3), step_parameters{da::as_span<2>(m), da::as_span(out(da::slice(_, _, 2))), 2});
  CHECK(values(out) == floats{0, 0, 8, 0, 16, 0});
  CHECK(values(before) == floats(6, 1));
  CHECK_THROWS_AS(da::as_span<1>(m), da::launch_error);
}
