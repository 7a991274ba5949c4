// cavity.py, line by line.
#pragma once

#include <devarray/math.hpp>

namespace cavity {

namespace da = devarray;
using da::_;
using field = da::device_array<double>;

constexpr double viscosity = 0.1;
constexpr int sweeps = 20;
const da::slice inner(1, -1), below(_, -2), above(2, _);

inline auto d_dx(const field& f, double h) { return (f(inner, above) - f(inner, below)) / (2 * h); }

inline auto d_dy(const field& f, double h) { return (f(above, inner) - f(below, inner)) / (2 * h); }

inline auto neighbours(const field& f) {
  return f(inner, above) + f(inner, below) + f(above, inner) + f(below, inner);
}

inline void step(field& u, field& v, field& p, double h, double dt) {
  const auto uc = u(inner, inner);
  const auto vc = v(inner, inner);
  auto carried_u = uc * d_dx(u, h) + vc * d_dy(u, h);
  auto carried_v = uc * d_dx(v, h) + vc * d_dy(v, h);
  auto laplacian_u = (neighbours(u) - 4 * uc) / (h * h);
  auto laplacian_v = (neighbours(v) - 4 * vc) / (h * h);
  u(inner, inner) += dt * (viscosity * laplacian_u - carried_u);
  v(inner, inner) += dt * (viscosity * laplacian_v - carried_v);

  auto source = (d_dx(u, h) + d_dy(v, h)) / dt;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    p(inner, inner) = 0.25 * (neighbours(p) - h * h * source);
    p(_, 0) = p(_, 1);
    p(_, -1) = p(_, -2);
    p(0) = p(1);
    p(-1) = 0;
  }

  u(inner, inner) -= dt * d_dx(p, h);
  v(inner, inner) -= dt * d_dy(p, h);
}

/// The speed after so many steps from rest.
inline auto flow(const field& still, int steps) {
  auto u = still.copy();
  auto v = still.copy();
  auto p = still.copy();
  u(-1) = 1;
  const double h = 1 / static_cast<double>(u.shape(0) - 1);
  for (int i = 0; i < steps; ++i) step(u, v, p, h, 0.2 * h * h / viscosity);
  return da::sqrt(u * u + v * v);
}

}  // namespace cavity
