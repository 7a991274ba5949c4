// k-means clustering by Lloyd's algorithm, with no loop over points or clusters.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/kmeans.cpp
#include <devarray/indexing.hpp>
#include <devarray/io.hpp>
#include <devarray/math.hpp>
#include <devarray/random.hpp>
#include <devarray/reduce.hpp>
#include <devarray/statistics.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
using da::_;
using da::newaxis;

int main(int argc, char** argv) {
  const int64_t k = 8;
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 200'000;
  if (n < k) {
    std::cerr << "usage: kmeans [POINTS [FOLDER]], with 8 points or more\n";
    return 2;
  }
  std::cout << "kmeans on " << da::current_device().name << '\n';

  // Clouds of points in four dimensions.
  da::random::generator random(42);
  const auto true_centres = random.uniform(-10, 10, {k, 4});
  const da::device_array points = true_centres(da::arange(n) % k) + random.standard_normal({n, 4});

  da::device_array centres = points(da::slice(k));
  for (int iteration = 0; iteration < 10; ++iteration) {
    // The sum reads the differences as it goes: the (n, k, 4) array is never stored.
    const auto labels = da::argmin(da::sum(da::square(points(_, newaxis) - centres), -1), 1);
    const auto counts = da::bincount(labels, {.minlength = k})(_, newaxis);
    auto sums = da::zeros_like(centres);
    da::add_at(sums, labels, points);
    centres = da::where(counts > 0, sums / counts, centres);
  }

  da::set_printoptions({.precision = 3});
  std::cout << "true centres:\n" << true_centres << "\nfound:\n" << centres << '\n';

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::save(folder / "points.npy", points);
    da::save(folder / "centres.npy", centres);
  }
}
