// A program and a shared library, each with the static CUDA runtime, launch kernels on one array.
#include "kernels.hpp"

#include <iostream>
#include <vector>

int main() {
  const da::stream_scope on{da::stream()};
  device_floats values = da::to_device(std::vector<float>{0, 1, 2});
  const std::vector<float> sums{run_in_library(values), run_kernels(values),
                                run_in_library(values)};
  std::vector<float> found(3);
  values.copy_to_host(found);
  std::cout << "sums " << sums[0] << ' ' << sums[1] << ' ' << sums[2] << ", values " << values
            << '\n';
  return sums == std::vector<float>{-12, 18, -42} && found == std::vector<float>{-22, -14, -6} ? 0
                                                                                               : 1;
}
