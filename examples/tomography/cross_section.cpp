#include "cross_section.hpp"

#include <devarray/fft.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce.hpp>

#include "instrument.hpp"

namespace {

// Where in the sweep each reading is taken, in steps of the even grid.
da::device_array<double> wavenumbers() {
  const auto u = da::linspace(0, 1, samples_per_line);
  return (samples_per_line - 1) * (u + sweep_bend * u * (u - 1));
}

}  // namespace

cross_section::cross_section(std::int64_t lines)
    : to_even_wavenumbers_(wavenumbers(), samples_per_line),
      window_(da::hanning<float>(samples_per_line)),
      total_power_(da::zeros<float>({lines, depths})) {}

void cross_section::add(da::device_view<const std::uint16_t> frame) {
  // What all lines share is the laser's own light, not the specimen's.
  da::device_array fringes = frame.astype<float>();
  fringes -= da::mean(fringes, 0);

  // Once the wavenumbers are even, each frequency of the fringes is a depth.
  const auto echoes = da::fft::rfft(to_even_wavenumbers_(fringes) * window_);
  total_power_ += da::square(da::abs(echoes(da::_, da::slice(depths))));
  ++frames_;
}

da::device_array<float> cross_section::decibels() const {
  // The 1 keeps a depth with no light at all from being minus infinity.
  return 10 * da::log10(total_power_.transpose() / frames_ + 1);
}
