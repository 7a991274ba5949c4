// A process's first FFT, of a length whose planning has crashed cuFFT under capture, is recorded.
#include <devarray/fft.hpp>
#include <devarray/graph.hpp>

#include <complex>
#include <iostream>
#include <numbers>

namespace da = devarray;

int main() {
  constexpr int length = 131;
  auto signal = da::zeros<da::complex<double>>({length});
  auto spectrum = da::empty<da::complex<double>>({length});
  const da::graph step([&] {
    signal(1) += 1.;
    spectrum(da::_) = da::fft::fft(signal);
  });
  step.launch();
  step.launch();

  int wrong = 0;
  const auto found = spectrum.copy_to_host();
  for (int bin = 0; bin < length; ++bin) {
    const auto expected = std::polar(2., -2 * std::numbers::pi * bin / length);
    wrong += std::abs(found[bin] - expected) < 1e-13 ? 0 : 1;
  }
  std::cout << wrong << " of " << length << " bins are wrong\n";
  return wrong == 0 ? 0 : 1;
}
