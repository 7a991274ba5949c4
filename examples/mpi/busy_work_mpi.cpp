// busy_work.cpp's fused expression, unchanged, on an array that is split among MPI ranks.
//
//   mpicxx -std=c++20 -O3 -fopenmp -Iinclude examples/mpi/busy_work_mpi.cpp
//   mpirun -n 4 ./a.out
#include <devarray/distributed.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
namespace dist = da::distributed;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 10'000'000;
  if (n < 1) {
    std::cerr << "usage: busy_work_mpi [ELEMENTS [FOLDER]]\n";
    return 2;
  }
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  const dist::communicator world(MPI_COMM_WORLD);

  const auto x = dist::linspace(world, 0, n, n);
  auto f = dist::empty(world, {n});
  double best = INFINITY;
  for (int run = 0; run < 7; ++run) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    f = da::sqrt(x % 13) + da::sin(x % 50) + da::sin(x % 51) + da::sin(x % 52) + da::sin(x % 53);
    da::synchronize();
    MPI_Barrier(MPI_COMM_WORLD);  // The slowest rank sets the time.
    best = std::min(best, MPI_Wtime() - start);
  }

  const double sum = da::sum(f).item();  // Every rank takes part, and gets the result.
  if (world.rank() == 0) {
    std::cout << "busy_work_mpi on " << da::current_device().name << "\nranks: " << world.size()
              << "\nbest time: " << best * 1000
              << " ms\nmost bytes on rank 0: " << da::memory_info().peak << '\n';
    std::cout.precision(15);
    std::cout << "sum = " << sum << '\n';
  }
  if (argc > 2) da::save(std::filesystem::path(argv[2]) / "f.npy", f);
  MPI_Finalize();
}
