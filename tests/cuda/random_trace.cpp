// Draws between profiler marks, and prints for each its name, its elements, and the instructions
// and bytes that one element may cost.
#include <devarray/random.hpp>

#include <cuda_profiler_api.h>

#include <functional>
#include <iostream>
#include <string>

namespace da = devarray;

namespace {

using draw = std::function<void(da::random::generator&, const da::dims&)>;

void trace(const std::string& name, int instructions, const draw& make) {
  for (const da::dims& shape : {da::dims{1 << 16}, da::dims{20011, 3}}) {
    for (const int drawn_before : {0, 3}) {  // The second starts inside a Philox block.
      da::random::generator g(1);
      make(g, shape);  // Leaves its memory in the pool.
      g = da::random::generator(1);
      g.random<float>(drawn_before);
      da::synchronize();
      cudaProfilerStart();
      make(g, shape);
      cudaProfilerStop();
      da::synchronize();
      std::cout << name << ' ' << shape << " after " << drawn_before << '\t'
                << da::detail::product(shape) << '\t' << instructions << '\t' << 4.2 << '\n';
    }
  }
}

}  // namespace

int main() try {
  trace("random", 30, [](auto& g, const auto& size) { g.template random<float>(size); });
  trace("uniform", 30, [](auto& g, const auto& size) { g.template uniform<float>(-1, 2, size); });
  trace("normal", 100, [](auto& g, const auto& size) { g.template normal<float>(1, 2, size); });
  trace("exponential", 60,
        [](auto& g, const auto& size) { g.template exponential<float>(2, size); });
  trace("integers", 40, [](auto& g, const auto& size) { g.template integers<int>(0, 1000, size); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
