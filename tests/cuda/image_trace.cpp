// Runs separable filters of `float` between profiler marks, and prints the name of each and the
// bytes of its input times the number of passes that it may make over them.
#include <devarray/ndimage.hpp>

#include <cuda_profiler_api.h>

#include <functional>
#include <iostream>
#include <string>

namespace da = devarray;
namespace ndi = da::ndimage;

namespace {

using image = da::device_array<float>;

void trace(const std::string& name, int passes, const std::function<image()>& filter) {
  const std::int64_t bytes = filter().nbytes();
  da::synchronize();
  cudaProfilerStart();
  filter();
  cudaProfilerStop();
  da::synchronize();
  std::cout << name << '\t' << passes * bytes << '\n';
}

}  // namespace

int main() try {
  const auto flat = da::ones<float>({384, 512});
  const auto colours = da::ones<float>({256, 256, 3});
  const auto volume = da::ones<float>({48, 48, 96});
  trace("gaussian", 2, [&] { return ndi::gaussian_filter(flat, 2); });
  trace("gaussian of colours", 2, [&] { return ndi::gaussian_filter(colours, {2, 2, 0}); });
  trace("gaussian of a volume", 3, [&] { return ndi::gaussian_filter(volume, 1); });
  trace("uniform", 2, [&] { return ndi::uniform_filter(flat, 15); });
  trace("maximum", 2, [&] { return ndi::maximum_filter(flat, 15); });
  trace("sobel", 2, [&] { return ndi::sobel(flat); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
