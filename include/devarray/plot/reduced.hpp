// What reaches the host to be drawn: the points of curves, and the levels of images.
#pragma once

#include <devarray/plot/options.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace devarray::detail {

struct plot_point {
  double x;
  double y;
};

inline bool is_drawable(const plot_point& p) { return std::isfinite(p.x) && std::isfinite(p.y); }

/// Points in order. One that is not finite leaves a gap.
struct polyline {
  std::vector<plot_point> points;
  std::string label;
  plot::style style;

  bool has_line() const { return style != plot::style::markers; }
  bool has_markers() const { return style != plot::style::line; }
};

/// Levels up to `top_level` run through the colour map. The next one stands for NaN.
inline constexpr std::uint8_t top_level = 254, missing_level = 255;

}  // namespace devarray::detail
