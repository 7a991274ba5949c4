// Escape times, as a scalar function and as a kernel.
#pragma once

#include <devarray/kernel.hpp>

namespace mandelbrot {

namespace da = devarray;

DEVARRAY_FN inline int escape_time(double re, double im, int maxtime) {
  double x = 0;
  double y = 0;
  for (int i = 0; i < maxtime; ++i) {
    const double next_x = (x * x) - (y * y) + re;
    y = (2 * x * y) + im;
    x = next_x;
    if ((x * x) + (y * y) > 4) return i;
  }
  return maxtime;
}

[[maybe_unused]] static __global__ void kernel(da::span<const double, 1> re,
                                               da::span<const double, 1> im,
                                               da::span<int, 2> image) {
  const auto [x, y] = da::grid<2>();
  if (y < im.size() && x < re.size()) image(y, x) = escape_time(re(x), im(y), 20);
}

}  // namespace mandelbrot
