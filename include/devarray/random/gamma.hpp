// The gamma distribution, and those that are made of it: beta and Student's t.
//
// A gamma variate of a shape under 1 is one of that shape plus 1, times U^(1 / shape). That power
// is kept as its logarithm until the end, since it often underflows where the result does not.
#pragma once

#include <devarray/random/continuous.hpp>

#include <numbers>

namespace devarray::detail {

/// The tracks of one gamma variate: a normal number, the test of it, and U.
enum gamma_track : uint64_t { normal_track, test_track, power_track, gamma_tracks };

/// What Marsaglia and Tsang call d, for the shape raised to at least 1.
struct gamma_centre_op {
  DEVARRAY_FN double operator()(unfused<double> shape) const {
    return (shape + blend(shape.value < 1, 2. / 3, -1. / 3)).value;
  }
};

/// One try of Marsaglia and Tsang's method (2000), or −1 if it is rejected. It has no branch.
struct gamma_attempt_op {
  static constexpr int64_t cost = 64;
  using number = unfused<double>;

  DEVARRAY_FN double operator()(number normal, uint64_t bits, number d, number root_of_d) const {
    const number t = normal / (3.0 * root_of_d);
    const number base = 1.0 + t;
    // The test needs log(1 + t) less its first three terms. For the small t of large shapes, only
    // the series keeps any digits of that.
    const bool is_small = std::abs(t.value) < 0.01;
    const number series = t * t * t * t * polynomial(t, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8);
    const number direct = exact_log(base) - (t * polynomial(t, 1., -1. / 2, 1. / 3));
    const number bound = d * (3.0 * number(blend(is_small, series.value, direct.value)));
    const number cube =
        blend(is_small, polynomial(t, 1., 3., 3., 1.).value, (base * base * base).value);
    // A NaN is accepted, so that it ends the search.
    const double tested = blend(log_uniform(bits).value >= bound.value, -1.0, (d * cube).value);
    return blend(base.value <= 0, -1.0, tested);
  }
};

/// Tries again for the few elements whose first try was rejected.
struct gamma_retry_op {
  static constexpr int64_t cost = 16;

  draw<uint64_t> drawn;

  DEVARRAY_FN double operator()(double value, int64_t index, double shape) const {
    for (uint64_t attempt = 0; value < 0; ++attempt) {
      const philox_block bits = drawn.extra(index, attempt);
      const double depth = std::sqrt(minus_log_tail_op<double>{}(bits.words[0]));
      const double d = gamma_centre_op{}(shape);
      value = gamma_attempt_op{}(normal_op<double>{}(bits.words[0], depth, 0.0, 1.0), bits.words[1],
                                 d, std::sqrt(d));
    }
    return value;
  }
};

/// Gamma variates of the shape, or of the shape plus 1 where it is under 1.
template <class Shape>
auto raised_gammas(const draw<uint64_t>& drawn, const dims& size, const Shape& shape) {
  using real = dependent_t<double, Shape>;
  const device_array<real> values = standard_normals<real>(drawn.beside(normal_track), size);
  const auto tests = generate<bits_t<real>>(drawn.beside(test_track), size);
  const auto d = fuse(gamma_centre_op{}, shape);
  const region& in_place = access::region_of(values);
  store(in_place, to_lazy(fuse(gamma_attempt_op{}, values, tests, d, devarray::sqrt(d))));
  store(in_place, to_lazy(fuse(gamma_retry_op{drawn}, values, flat_indices(size), shape)));
  return adopt<real>(in_place);
}

/// log U, or 0 for a shape that was not raised.
DEVARRAY_FN inline unfused<double> log_of_base(uint64_t bits, double shape) {
  return blend(shape < 1, log_uniform(bits).value, 0.0);
}

template <class T>
struct gamma_op {
  static constexpr int64_t cost = 64;
  using number = unfused<double>;

  DEVARRAY_FN T operator()(number raised, uint64_t bits, double shape, number scale) const {
    return static_cast<T>((times_exp(scale, log_of_base(bits, shape) / shape) * raised).value);
  }
};

template <class T, class Shape, class Scale>
device_array<T> gamma_values(const draw<uint64_t>& drawn, const dims& size, const Shape& shape,
                             const Scale& scale) {
  const auto raised = raised_gammas(drawn, size, shape);
  if constexpr (scalar<Shape>) {
    if (shape >= 1) return cast_to<T>(raised * scale);  // The power is 1.
  }
  const auto bits = generate<dependent_t<uint64_t, T>>(drawn.beside(power_track), size);
  return fuse(gamma_op<T>{}, raised, bits, shape, scale);
}

/// X / (X + Y), for gamma variates of the shapes a and b.
template <class T>
struct beta_op {
  static constexpr int64_t cost = 96;
  using number = unfused<double>;

  DEVARRAY_FN T operator()(number x, number y, uint64_t x_bits, uint64_t y_bits, double a,
                           double b) const {
    // The logarithm of X's power over Y's. For tiny shapes both are infinite, but not these parts.
    const number least = blend(a < b, a, b);
    const double lead =
        (((log_of_base(x_bits, a) * (least / a)) - (log_of_base(y_bits, b) * (least / b))) / least)
            .value;
    const number shrunk = times_exp<double>(blend(lead < 0, x.value, y.value), -std::abs(lead));
    const number other = blend(lead < 0, y.value, x.value);
    const number half_of_x = 0.5 * number(blend(lead < 0, shrunk.value, other.value));
    return static_cast<T>((half_of_x / ((0.5 * shrunk) + (0.5 * other))).value);
  }
};

template <class T, class A, class B>
device_array<T> beta_values(const draw<uint64_t>& for_x, const dims& size, const A& a, const B& b) {
  using word = dependent_t<uint64_t, T>;
  const draw<word> for_y = for_x.beside(gamma_tracks);
  return fuse(beta_op<T>{}, raised_gammas(for_x, size, a), raised_gammas(for_y, size, b),
              generate<word>(for_x.beside(power_track), size),
              generate<word>(for_y.beside(power_track), size), a, b);
}

/// Beyond so many degrees of freedom nothing changes, and infinity would give NaN.
struct finite_freedom_op {
  DEVARRAY_FN double operator()(double freedom) const {
    return blend(freedom > 1e300, 1e300, freedom);
  }
};

/// Z √(df / 2G), for a normal Z and a gamma variate G of the shape df / 2.
template <class T>
struct student_op {
  static constexpr int64_t cost = 64;
  using number = unfused<double>;

  DEVARRAY_FN T operator()(number normal, number root_of_raised, uint64_t bits, double freedom,
                           number root_of_freedom) const {
    const number unpowered = normal * root_of_freedom / (root_of_raised * std::numbers::sqrt2);
    const number power = (0.0 - log_of_base(bits, freedom / 2)) / freedom;
    return static_cast<T>(times_exp(unpowered, power).value);
  }
};

template <class T, class Freedom>
device_array<T> student_values(const draw<uint64_t>& drawn, const dims& size, const Freedom& df) {
  using real = dependent_t<double, T>;
  const auto freedom = fuse(finite_freedom_op{}, df);
  return fuse(student_op<T>{}, standard_normals<real>(drawn.beside(gamma_tracks), size),
              devarray::sqrt(raised_gammas(drawn, size, freedom / 2)),
              generate<bits_t<real>>(drawn.beside(power_track), size), freedom,
              devarray::sqrt(freedom));
}

}  // namespace devarray::detail
