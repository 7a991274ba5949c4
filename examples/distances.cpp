// The distances between the atoms of many small molecules, by a kernel and by broadcasting.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/distances.cpp
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/random.hpp>
#include <devarray/reduce.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>

namespace da = devarray;
using da::_;
using da::newaxis;

constexpr int most_atoms = 29;

// A block for each molecule, and a thread for each pair of atoms.
__global__ void pair_distances(da::span<const double, 3> xyz, const int* counts,
                               da::span<float, 3> d) {
  const unsigned molecule = blockIdx.x;
  const int i = int(threadIdx.y);
  const int j = int(threadIdx.x);
  double squared = 0;
  if (i < counts[molecule] && j < counts[molecule]) {
    for (int axis = 0; axis < 3; ++axis) {
      const double difference = xyz(molecule, i, axis) - xyz(molecule, j, axis);
      squared += difference * difference;
    }
  }
  d(molecule, i, j) = da::sqrt(float(squared));
}

// The sum reads the differences as it goes: the (N, 29, 29, 3) array is never stored.
da::device_array<float> by_broadcasting(const da::device_array<double>& xyz,
                                        const da::device_array<int>& counts) {
  const auto differences = xyz(_, _, newaxis) - xyz(_, newaxis);
  const auto d = da::sqrt(da::sum(da::square(differences), -1)).astype<float>();
  const da::device_array is_atom = da::arange(most_atoms) < counts(_, newaxis);
  return da::where(is_atom(_, _, newaxis) & is_atom(_, newaxis), d, 0);
}

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 10'000;
  if (n < 1) {
    std::cerr << "usage: distances [MOLECULES [FOLDER]]\n";
    return 2;
  }
  std::cout << "distances on " << da::current_device().name << '\n';
  std::cout.precision(9);
  const auto time = [](auto code) { return da::timeit(code, {.runs = 2}); };

  da::random::generator random(42);
  const auto xyz = random.random({n, most_atoms, 3});

  for (const std::string kind : {"full", "mixed"}) {
    auto counts = da::full<int>({n}, most_atoms);
    if (kind == "mixed") counts = (random.random({n}) * most_atoms + 1).astype<int>();

    auto d = da::empty<float>({n, most_atoms, most_atoms});
    std::cout << kind << " molecules\n  kernel: " << time([&] {
      da::launch<pair_distances>({.grid = n, .block = {most_atoms, most_atoms}}, xyz, counts, d);
    }) << '\n';

    da::device_array<float> broadcast;
    std::cout << "  broadcasting: " << time([&] { broadcast = by_broadcasting(xyz, counts); })
              << "\n  d[0,0,1] = " << d(0, 0, 1).item() << '\n';

    if (argc > 2) {
      const std::filesystem::path folder = argv[2];
      da::save(folder / (kind + "_kernel.npy"), d);
      da::save(folder / (kind + "_broadcast.npy"), broadcast);
    }
  }
}
