// nbody.py, line by line.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/shape.hpp>

#include <tuple>

namespace nbody {

namespace da = devarray;
using da::_, da::newaxis;

constexpr double softening = 0.1;
constexpr double dt = 0.01;

auto accelerations(const auto& pos, const auto& mass) {
  auto apart = pos(newaxis) - pos(_, newaxis);
  auto squared = da::sum(apart * apart, 2) + softening * softening;
  auto pull = mass / (squared * da::sqrt(squared));
  return da::sum(apart * pull(_, _, newaxis), 1);
}

/// The new positions beside the new velocities.
auto leapfrog(const auto& pos, const auto& vel, const auto& mass) {
  auto halfway = vel + dt / 2 * accelerations(pos, mass);
  auto new_pos = pos + dt * halfway;
  auto new_vel = halfway + dt / 2 * accelerations(new_pos, mass);
  return da::concatenate(std::tie(new_pos, new_vel), 1);
}

}  // namespace nbody
