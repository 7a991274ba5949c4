// Heat diffusion on a square plate with one hot edge, by slices. Writes heat.png.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/heat.cpp -lcairo
#include <devarray/io.hpp>
#include <devarray/plot.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
using da::_;
using da::slice;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 256;
  if (n < 3) {
    std::cerr << "usage: heat [SIDE [FOLDER]], with a side of 3 or more\n";
    return 2;
  }
  std::cout << "heat on " << da::current_device().name << '\n';

  auto u = da::zeros({n, n});
  const slice middle(n * 2 / 5, n * 3 / 5);
  u(0) = 100;
  u(middle, middle) = 100;

  const slice inner(1, -1);
  const slice before(_, -2);
  const slice after(2, _);
  for (int step = 0; step < 500; ++step) {
    // As in NumPy, the right side sees only the old values, although it overlaps the left.
    u(inner, inner) += 0.25 * (u(before, inner) + u(after, inner) + u(inner, before) +
                               u(inner, after) - 4 * u(inner, inner));
  }

  std::cout << "temperature at the centre: " << u(n / 2, n / 2).item() << '\n';
  da::plot::imshow("heat.png", u,
                   {.title = "A hot edge and a hot square", .bar_label = "temperature"});
  if (argc > 2) da::save(std::filesystem::path(argv[2]) / "u.npy", u);
}
