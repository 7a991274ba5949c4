// One costly function over a long array: as an expression, with vectorize and as a kernel.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/busy_work.cpp
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <vector>

namespace da = devarray;

DEVARRAY_FN double busy(double x) {
  return da::sqrt(da::fmod(x, 13.)) + da::sin(da::fmod(x, 50.)) + da::sin(da::fmod(x, 51.)) +
         da::sin(da::fmod(x, 52.)) + da::sin(da::fmod(x, 53.));
}

__global__ void busy_kernel(da::span<const double, 1> x, da::span<double, 1> y) {
  const int64_t i = da::grid<1>();
  if (i < x.size()) y(i) = busy(x(i));
}

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 10'000'000;
  if (n < 2) {
    std::cerr << "usage: busy_work [ELEMENTS [FOLDER]], with 2 elements or more\n";
    return 2;
  }
  std::cout << "busy_work on " << da::current_device().name << '\n';
  const auto time = [](auto code) { return da::timeit(code, {.runs = 2}); };

  const auto x = da::linspace(0, n, n);
  std::cout << "x has " << x.nbytes() << " bytes\n";

  // All fourteen operations run in one pass, with no temporary arrays.
  da::device_array<double> fused;
  std::cout << "fused expression: " << time([&] {
    fused =
        da::sqrt(x % 13) + da::sin(x % 50) + da::sin(x % 51) + da::sin(x % 52) + da::sin(x % 53);
  }) << '\n';

  // vectorize makes an elementwise function of a scalar one.
  da::device_array<double> vectorized;
  std::cout << "vectorize: " << time([&] { vectorized = da::vectorize<busy>()(x); }) << '\n';

  // A kernel writes into an array that exists. cover gives a thread for each element.
  auto by_32 = da::empty_like(x);
  std::cout << "kernel, blocks of 32: "
            << time([&] { da::launch<busy_kernel>(da::cover(n, 32), x, by_32); }) << '\n';

  // Buffers on both sides can be made once and used again.
  std::vector<double> f(static_cast<std::size_t>(n));
  auto automatic = da::device_array_like(f);
  std::cout << "kernel, automatic blocks: "
            << time([&] { da::launch<busy_kernel>(da::cover(n), x, automatic); }) << '\n';
  std::cout << "copy to the host: " << time([&] { automatic.copy_to_host(f); }) << '\n';

  std::cout.precision(15);
  std::cout << "f[1] = " << f[1] << "\nf[N-1] = " << f.back() << '\n';
  std::cout << "sum = " << da::sum(fused).item() << '\n';

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::save(folder / "fused.npy", fused);
    da::save(folder / "vectorized.npy", vectorized);
    da::save(folder / "by_32.npy", by_32);
    da::save(folder / "automatic.npy", automatic);
  }
}
