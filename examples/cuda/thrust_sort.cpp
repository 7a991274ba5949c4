// Thrust's algorithms on a view and on an expression, with no copies.
//
//   nvcc -std=c++20 -O3 -arch=sm_75 --extended-lambda --expt-relaxed-constexpr -Iinclude
//       -x cu examples/cuda/thrust_sort.cpp
#include <devarray/io.hpp>
#include <devarray/math.hpp>
#include <devarray/thrust.hpp>

#include <thrust/count.h>
#include <thrust/sort.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 1'000'000;
  if (n < 1) {
    std::cerr << "usage: thrust_sort [ROWS [FOLDER]]\n";
    return 2;
  }
  std::cout << "thrust_sort on " << da::current_device().name << '\n';

  da::device_array m = da::sin(da::arange<float>(2 * n).reshape({n, 2}));
  const auto column = m(da::_, 0);
  thrust::sort(da::thrust_policy(), da::thrust_begin(column), da::thrust_end(column));
  std::cout << m << '\n';

  const auto is_large = column > 0.5;
  const auto count = thrust::count(da::thrust_policy(), da::thrust_begin(is_large),
                                   da::thrust_end(is_large), true);
  std::cout << "over 0.5 in the first column: " << count << '\n';

  if (argc > 2) da::save(std::filesystem::path(argv[2]) / "m.npy", m);
}
