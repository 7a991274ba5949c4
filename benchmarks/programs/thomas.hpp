// thomas.py, line by line.
#pragma once

#include <devarray/array.hpp>

#include <cstdint>

namespace thomas {

namespace da = devarray;

auto solve(const auto& lower, const auto& diagonal, const auto& upper, const auto& rhs) {
  const std::int64_t n = rhs.size();
  auto b = diagonal.copy();
  auto d = rhs.copy();
  for (std::int64_t i = 1; i < n; ++i) {
    auto w = lower(i) / b(i - 1);
    b(i) -= w * upper(i - 1);
    d(i) -= w * d(i - 1);
  }
  auto x = da::empty_like(d);
  x(-1) = d(-1) / b(-1);
  for (std::int64_t i = n - 2; i >= 0; --i) x(i) = (d(i) - upper(i) * x(i + 1)) / b(i);
  return x;
}

}  // namespace thomas
