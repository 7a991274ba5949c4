// Recursive filters from analogue prototypes. This is a few numbers' work, done on the host.
#pragma once

#include <devarray/signal/filter_options.hpp>

#include <complex>
#include <vector>

namespace devarray::detail {

using root_list = std::vector<std::complex<double>>;

struct pole_zero_filter {
  root_list zeros;
  root_list poles;
  double gain = 1;
  bool is_analog = false;
};

/// Chebyshev's filter of type I with so many decibels of ripple, or else Butterworth's.
pole_zero_filter design_iir(std::string_view name, int64_t order, std::optional<double> ripple,
                            const frequency_list& critical, const signal::iir_options& options);

/// The coefficients of the real polynomial with these roots, from the highest power down.
std::vector<double> polynomial_of(const root_list& roots, double gain);

/// Rows of six numbers. Poles and zeros are paired as by SciPy's `zpk2sos`.
numbers sections_of(const pole_zero_filter& filter);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/signal/pole_zero.ipp>
#endif
