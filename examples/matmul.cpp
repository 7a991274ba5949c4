// C = A B: a thread for each element, tiles in shared memory, and the library's matmul.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/matmul.cpp -lopenblas
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/matmul.hpp>
#include <devarray/random.hpp>
#include <devarray/reduce.hpp>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;

constexpr int tile = 16;

__global__ void by_elements(da::span<const float, 2> a, da::span<const float, 2> b,
                            da::span<float, 2> c) {
  const auto [column, row] = da::grid<2>();
  if (row >= c.extent(0) || column >= c.extent(1)) return;
  float sum = 0;
  for (int64_t k = 0; k < a.extent(1); ++k) sum += a(row, k) * b(k, column);
  c(row, column) = sum;
}

// Threads past an edge load zeros rather than return, since the others need their part of a tile.
__global__ void by_tiles(da::span<const float, 2> a, da::span<const float, 2> b,
                         da::span<float, 2> c) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const auto [column, row] = da::grid<2>();
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  float sum = 0;
  for (int64_t first = 0; first < a.extent(1); first += tile) {
    a_tile[y][x] = row < a.extent(0) && first + x < a.extent(1) ? a(row, first + x) : 0;
    b_tile[y][x] = first + y < b.extent(0) && column < b.extent(1) ? b(first + y, column) : 0;
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < c.extent(0) && column < c.extent(1)) c(row, column) = sum;
}

int main(int argc, char** argv) {
  const int64_t side = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 512;
  if (side < 1) {
    std::cerr << "usage: matmul [SIDE [FOLDER]]\n";
    return 2;
  }
  std::cout << "matmul on " << da::current_device().name << '\n' << std::boolalpha;

  // First sizes that are neither equal nor multiples of the tile, and then squares.
  using sizes = std::array<int64_t, 3>;
  for (const auto [m, k, n] : {sizes{33, 17, 50}, sizes{side, side, side}}) {
    da::random::generator random(42);
    const auto a = random.random<float>({m, k});
    const auto b = random.random<float>({k, n});
    auto simple = da::empty<float>({m, n});
    auto tiled = da::empty<float>({m, n});
    da::device_array<float> c;

    const double operations = 2 * double(m * k * n);
    const auto report = [&](const char* name, auto code) {
      const da::timing time = da::timeit(code, {.runs = 2});
      std::cout << "  " << name << ": " << time << ", " << operations / time.mean / 1e9
                << " GFLOP/s\n";
    };

    std::cout << a.shape() << " times " << b.shape() << '\n';
    const auto blocks = da::cover({n, m}, {tile, tile});
    report("a thread for each element", [&] { da::launch<by_elements>(blocks, a, b, simple); });
    report("tiles", [&] { da::launch<by_tiles>(blocks, a, b, tiled); });
    report("da::matmul", [&] { c = da::matmul(a, b); });
    std::cout << "  allclose: " << da::allclose(simple, c, {.rtol = 1e-4}) << ' '
              << da::allclose(tiled, c, {.rtol = 1e-4}) << '\n';

    if (argc > 2) {
      const std::filesystem::path folder = argv[2];
      const std::string ending = std::to_string(m) + "x" + std::to_string(n) + ".npy";
      da::save(folder / ("simple_" + ending), simple);
      da::save(folder / ("tiled_" + ending), tiled);
      da::save(folder / ("matmul_" + ending), c);
    }
  }
}
