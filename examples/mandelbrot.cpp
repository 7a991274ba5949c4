// The Mandelbrot set, as a vectorized scalar function and as a 2-D kernel. Writes mandelbrot.png.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/mandelbrot.cpp -lcairo
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/plot.hpp>
#include <devarray/reduce.hpp>

#include <complex>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
using namespace std::complex_literals;
using point = da::complex<double>;

DEVARRAY_FN int64_t escape_time(point p, int maxtime) {
  point z = 0;
  for (int i = 0; i < maxtime; ++i) {
    z = z * z + p;
    if (z.real() * z.real() + z.imag() * z.imag() > 4) return i;
  }
  return maxtime;
}

// A thread for each pixel. The grid may reach past the image.
__device__ void draw_pixel(da::span<int, 2> image, point corner, double dx, double dy) {
  const auto [x, y] = da::grid<2>();
  if (y >= image.extent(0) || x >= image.extent(1)) return;
  image(y, x) = int(escape_time(corner + point(double(x) * dx, double(y) * dy), 20));
}

__global__ void steps_inside(da::span<int, 2> image, point low, point high) {
  draw_pixel(image, low, (high - low).real() / double(image.extent(1)),
             (high - low).imag() / double(image.extent(0)));
}

__global__ void steps_passed(da::span<int, 2> image, point low, point step) {
  draw_pixel(image, low, step.real(), step.imag());
}

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 1000;
  if (n < 16) {
    std::cerr << "usage: mandelbrot [SIDE [FOLDER]], with a side of 16 or more\n";
    return 2;
  }
  const std::filesystem::path folder = argc > 2 ? argv[2] : "";
  std::cout << "mandelbrot on " << da::current_device().name << '\n';
  const auto time = [](auto code) { return da::timeit(code, {.runs = 2}); };

  // The scalar function, over ever finer grids of complex numbers.
  da::device_array<int64_t> counts;
  for (const int64_t width : {n / 8, n / 4, n / 2}) {
    const auto [x, y] =
        da::meshgrid(da::linspace(-2, 2, width), da::linspace(-1.5, 1.5, width * 3 / 4));
    const auto p = x + 1i * y;
    std::cout << "vectorize on " << p.shape() << ": "
              << time([&] { counts = da::vectorize<escape_time>()(p, 500); }) << '\n';
  }
  std::cout << "sum = " << da::sum(counts).item() << '\n';
  da::plot::imshow("mandelbrot.png", da::log10(counts + 1),
                   {.title = "The Mandelbrot set",
                    .xlabel = "Re p",
                    .ylabel = "Im p",
                    .extent = {{-2, 2, -1.5, 1.5}},
                    .origin = da::plot::origin::lower,
                    .bar_label = "log10(escape time + 1)"});
  if (argc > 2) da::save(folder / "vectorized.npy", counts);

  // The kernels, on whole blocks of 32 × 32, and then on a side that cover must round up.
  const point low(-2.2, -1.6);
  const point high(1.2, 1.6);
  for (const int64_t side : {(n + 31) / 32 * 32, n}) {
    const auto blocks = da::cover({side, side}, {32, 32});
    const point step = (high - low) / double(side);
    auto inside = da::empty<int>({side, side});
    auto passed = da::empty<int>({side, side});
    da::host_array<int> on_host({side, side});

    std::cout << "kernels on " << inside.shape() << "\n  steps computed inside: "
              << time([&] { da::launch<steps_inside>(blocks, inside, low, high); }) << '\n';
    std::cout << "  steps passed in: "
              << time([&] { da::launch<steps_passed>(blocks, passed, low, step); }) << '\n';
    // inout copies a host array to the device and back at each launch.
    std::cout << "  on a host array: " << time([&] {
      da::launch<steps_passed>(blocks, da::inout(on_host), low, step);
    }) << '\n';

    if (argc > 2) {
      const std::string ending = std::to_string(side) + ".npy";
      da::save(folder / ("inside_" + ending), inside);
      da::save(folder / ("passed_" + ending), passed);
      da::save(folder / ("on_host_" + ending), da::to_device(on_host));
    }
  }
}
