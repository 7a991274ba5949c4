// heat.cpp with the plate's rows split among MPI ranks. Writes heat_mpi.png.
//
//   mpicxx -std=c++20 -O3 -fopenmp -Iinclude examples/mpi/heat_mpi.cpp -lcairo
//   mpirun -n 4 ./a.out
#include <devarray/distributed.hpp>
#include <devarray/plot.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
namespace dist = da::distributed;
using da::_;
using da::slice;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 256;
  if (n < 3) {
    std::cerr << "usage: heat_mpi [SIDE [FOLDER]], with a side of 3 or more\n";
    return 2;
  }
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  const dist::communicator world(MPI_COMM_WORLD);

  // Each rank also holds a halo: a copy of the nearest row of each neighbour.
  dist::array plate(dist::zeros(world, {n, n}), {.width = 1});
  const slice middle(n * 2 / 5, n * 3 / 5);
  plate(slice(1)) = 100;
  plate(middle, middle) = 100;

  const slice inner(1, -1);
  const slice before(_, -2);
  const slice after(2, _);
  for (int step = 0; step < 500; ++step) {
    plate.exchange_halos();
    const auto u = plate.padded();  // Its outer rows are halos, or the plate's own edges.
    u(inner, inner) += 0.25 * (u(before, inner) + u(after, inner) + u(inner, before) +
                               u(inner, after) - 4 * u(inner, inner));
  }

  // The plate may be too large for one rank, so the picture takes at most 1024 points a side.
  const slice sparse(_, _, (n + 1023) / 1024);
  const auto picture = dist::gather(plate(sparse, sparse));
  const double mean = da::mean(plate).item();
  if (world.rank() == 0) {
    std::cout << "heat_mpi on " << da::current_device().name << "\nranks: " << world.size()
              << "\nmean temperature: " << mean << '\n';
    da::plot::imshow("heat_mpi.png", picture,
                     {.title = "A hot edge and a hot square", .bar_label = "temperature"});
  }
  if (argc > 2) da::save(std::filesystem::path(argv[2]) / "u.npy", plate);
  MPI_Finalize();
}
