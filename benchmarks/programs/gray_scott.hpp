// gray_scott.py, line by line.
#pragma once

#include <devarray/shape.hpp>

namespace gray_scott {

namespace da = devarray;
using field = da::device_array<double>;

constexpr double feed = 0.035;
constexpr double kill = 0.065;
constexpr double dt = 0.5;

auto laplacian(const auto& f) {
  return da::roll(f, 1, 0) + da::roll(f, -1, 0) + da::roll(f, 1, 1) + da::roll(f, -1, 1) - 4 * f;
}

auto du_dt(const auto& u, const auto& v) {
  return 0.16 * laplacian(u) - u * v * v + feed * (1 - u);
}

auto dv_dt(const auto& u, const auto& v) {
  return 0.08 * laplacian(v) + u * v * v - (feed + kill) * v;
}

inline field integrate(field u, field v, int steps) {
  for (int step = 0; step < steps; ++step) {
    auto k1 = du_dt(u, v);
    auto l1 = dv_dt(u, v);
    auto k2 = du_dt(u + dt / 2 * k1, v + dt / 2 * l1);
    auto l2 = dv_dt(u + dt / 2 * k1, v + dt / 2 * l1);
    auto k3 = du_dt(u + dt / 2 * k2, v + dt / 2 * l2);
    auto l3 = dv_dt(u + dt / 2 * k2, v + dt / 2 * l2);
    auto k4 = du_dt(u + dt * k3, v + dt * l3);
    auto l4 = dv_dt(u + dt * k3, v + dt * l3);
    u = u + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    v = v + dt / 6 * (l1 + 2 * l2 + 2 * l3 + l4);
  }
  return v;
}

}  // namespace gray_scott
