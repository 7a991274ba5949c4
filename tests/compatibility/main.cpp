// A user's program that calls the whole public interface. Every release must build and run it as it
// stands: add to these files, and never edit or remove a line.
#include "arrays.hpp"
#include "clusters.hpp"
#include "elementwise.hpp"
#include "functions.hpp"
#include "libraries.hpp"
#include "runtime.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  use_arrays();
  use_creation();
  use_shapes();
  use_indexing();
  use_elementwise();
  use_reductions();
  use_statistics();
  use_ordering();
  use_numerics();
  use_fft();
  use_linalg();
  use_signal();
  use_random();
  use_special();
  use_files();
  use_kernels();
  use_runtime();
  use_clusters();
  MPI_Finalize();
  std::cout << checks << " checks, " << failures << " failed\n";
  return failures == 0 ? 0 : 1;
}
