// A user's program that makes the calls that the manual shows. A change that breaks one of them
// needs an upgrade step in CHANGELOG.md.
#include "arrays.hpp"
#include "elementwise.hpp"
#include "functions.hpp"
#include "images.hpp"
#include "libraries.hpp"
#include "runtime.hpp"

int main() {
  use_arrays();
  use_creation();
  use_shapes();
  use_indexing();
  use_elementwise();
  use_reductions();
  use_statistics();
  use_ordering();
  use_numerics();
  use_routines();
  use_fft();
  use_linalg();
  use_signal();
  use_image_filters();
  use_image_regions();
  use_image_transforms();
  use_filters();
  use_random();
  use_special();
  use_files();
  use_kernels();
  use_runtime();
  return report_checks();
}
