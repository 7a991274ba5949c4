// A user's program: finds the peak of a tone's spectrum, and says which compiler built it.
#include <complex>
#include <devarray/fft.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>
#include <iostream>

namespace da = devarray;
using namespace std::complex_literals;

int main() {
  auto t = da::arange(1 << 12) * 0.01;
  auto s = da::fft::fft(da::exp(202i * t));
  da::device_array db = 20 * da::log10(da::abs(s));
  const auto peak = da::argmax(db).item();
#ifdef __CUDACC__
  std::cout << "cuda " << peak << '\n';
#else
  std::cout << "host " << peak << '\n';
#endif
  return peak == 1317 ? 0 : 1;  // 2.02 / (2 pi) * 4096 = 1316.8
}
