// Tones whose frequency sweeps.
#pragma once

#include <devarray/math.hpp>
#include <devarray/signal/options.hpp>

#include <cmath>
#include <numbers>

namespace devarray::detail {

/// The phase is `offset + scale * f(rate * t)`, or a cubic in t.
struct chirp_phase {
  signal::chirp_method method = signal::chirp_method::linear;
  double offset = 0;
  double terms[3] = {};  ///< Of t, t² and t³.
  double scale = 0;
  double rate = 0;

  DEVARRAY_FN double operator()(double t) const {
    return offset + (t * (terms[0] + (t * (terms[1] + (t * terms[2])))));
  }
};

[[gnu::cold]] inline chirp_phase chirp_phase_for(double f0, double t1, double f1,
                                                 const signal::chirp_options& options) {
  using enum signal::chirp_method;
  constexpr double turn = 2 * std::numbers::pi;
  if (t1 == 0) fail<value_error>("chirp: t1 is 0, which leaves no time to reach f1");
  if (options.method == logarithmic && (f0 == 0 || f1 == 0 || (f0 < 0) != (f1 < 0)))
    fail<value_error>("chirp: f0, ", f0, ", and f1, ", f1,
                      ", of a logarithmic chirp need one sign");
  if (options.method == hyperbolic && (f0 == 0 || f1 == 0))
    fail<value_error>("chirp: f0, ", f0, ", and f1, ", f1, ", of a hyperbolic chirp must not be 0");
  chirp_phase phase{f0 == f1 ? linear : options.method, options.phi * turn / 360, {turn * f0}};
  const double slope = turn * (f1 - f0) / t1;
  if (phase.method == linear) {
    phase.terms[1] = slope / 2;
  } else if (phase.method == quadratic) {
    phase.terms[1] = options.vertex_zero ? 0 : slope;
    phase.terms[2] = (options.vertex_zero ? slope : -slope) / (3 * t1);
  } else {
    phase.rate = (phase.method == logarithmic ? std::log(f1 / f0) : (f0 - f1) / f1) / t1;
    phase.scale = turn * f0 / phase.rate;
  }
  return phase;
}

struct complex_of_parts {
  DEVARRAY_FN complex<double> operator()(double real, double imag) const { return {real, imag}; }
};

/// The phase is always in double precision, since it grows large.
template <class T, array_like Times>
device_array<T> chirp_of(const Times& times, const chirp_phase& phase) {
  static_assert(!complex_number<value_type_t<Times>>, "times are real: pass da::real(t)");
  static_assert(floating<T> || complex_number<T>, "a chirp is of floating or complex numbers");
  const auto wave = [](const auto& angle) -> device_array<T> {
    if constexpr (complex_number<T>) {
      return cast_to<T>(fuse(complex_of_parts{}, devarray::cos(angle), devarray::sin(angle)));
    } else {
      return cast_to<T>(devarray::cos(angle));
    }
  };
  const auto t = cast_to<double>(times);
  if (phase.method == signal::chirp_method::logarithmic)
    return wave(phase.offset + (phase.scale * devarray::expm1(phase.rate * t)));
  if (phase.method == signal::chirp_method::hyperbolic)
    return wave(phase.offset + (phase.scale * devarray::log(devarray::abs(1 + (phase.rate * t)))));
  return wave(fuse(phase, t));
}

}  // namespace devarray::detail
