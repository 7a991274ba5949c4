// Monte Carlo prices of a European and an Asian call, on paths of geometric Brownian motion.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/option_pricing.cpp
#include <devarray/io.hpp>
#include <devarray/math.hpp>
#include <devarray/random.hpp>
#include <devarray/reduce.hpp>
#include <devarray/scan.hpp>
#include <devarray/statistics.hpp>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace da = devarray;
using da::_;

int main(int argc, char** argv) {
  const int64_t n = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 200'000;
  if (n < 2) {
    std::cerr << "usage: option_pricing [PATHS [FOLDER]], with 2 paths or more\n";
    return 2;
  }
  std::cout << "option_pricing on " << da::current_device().name << '\n';

  // The options run for one year, in weekly steps.
  const double spot = 100, strike = 105, rate = 0.03, volatility = 0.2;
  const int64_t steps = 52;
  const double dt = 1. / steps;
  const double drift = rate - volatility * volatility / 2;

  const auto shocks = da::random::generator(42).standard_normal({n, steps});
  const da::device_array paths =
      spot * da::exp(da::cumsum(drift * dt + volatility * std::sqrt(dt) * shocks, 1));

  const auto print_price = [&](const char* name, da::device_view<const double> settled) {
    const da::device_array payoff = std::exp(-rate) * da::maximum(settled - strike, 0);
    std::cout << name << ": " << da::mean(payoff).item() << " ± "
              << da::stddev(payoff, {.ddof = 1}).item() / std::sqrt(n) << '\n';
  };
  print_price("European", paths(_, -1));
  print_price("Asian", da::mean(paths, 1));

  if (argc > 2) {
    const std::filesystem::path folder = argv[2];
    da::save(folder / "shocks.npy", shocks);
    da::save(folder / "paths.npy", paths);
  }
}
