// The colour maps of images and the colours of curves, chosen in Björn Ottosson's Oklab space.
#pragma once

#include <devarray/plot/options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace devarray::detail {

/// 0xRRGGBB, in sRGB.
using color = std::uint32_t;

inline constexpr color paper_color = 0xffffff, ink_color = 0x222222, grid_color = 0xe6e6e6;

inline color srgb_channel(double linear) {
  linear = std::clamp(linear, 0.0, 1.0);
  const double encoded =
      linear <= 0.0031308 ? 12.92 * linear : (1.055 * std::pow(linear, 1 / 2.4)) - 0.055;
  return static_cast<color>(std::lround(255 * encoded));
}

inline color oklch_color(double lightness, double chroma, double hue_degrees) {
  const double a = chroma * std::cos(hue_degrees * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue_degrees * std::numbers::pi / 180);
  const double l = std::pow(lightness + (0.3963377774 * a) + (0.2158037573 * b), 3);
  const double m = std::pow(lightness - (0.1055613458 * a) - (0.0638541728 * b), 3);
  const double s = std::pow(lightness - (0.0894841775 * a) - (1.2914855480 * b), 3);
  return srgb_channel((4.0767416621 * l) - (3.3077115913 * m) + (0.2309699292 * s)) << 16 |
         srgb_channel((-1.2684380046 * l) + (2.6097574011 * m) - (0.3413193965 * s)) << 8 |
         srgb_channel((-0.0041960863 * l) - (0.7034186147 * m) + (1.7076147010 * s));
}

/// Perceived lightness changes evenly with `fraction`, but grey does in sRGB's own levels.
inline color mapped_color(double fraction, plot::cmap map = plot::cmap::sequential) {
  if (map == plot::cmap::gray) return 0x010101 * static_cast<color>(std::lround(255 * fraction));
  if (map == plot::cmap::diverging) {
    const double away = std::abs((2 * fraction) - 1);
    return oklch_color(0.97 - (0.55 * away), 0.15 * std::sin(1.8 * away),
                       fraction < 0.5 ? 258 : 27);
  }
  const double from_teal = fraction - 0.42;  // sRGB has the least room for chroma there.
  return oklch_color(0.26 + (0.66 * fraction), 0.088 + (0.26 * from_teal * from_teal),
                     310 - (205 * fraction));
}

/// For NaN: a colour that the map does not have.
inline color missing_color(plot::cmap map) {
  if (map == plot::cmap::sequential) return paper_color;
  return map == plot::cmap::gray ? 0xd9534f : 0x8c8c8c;
}

/// Hues a golden angle apart, so that neighbours in the list differ most.
inline color curve_color(std::size_t index) {
  return oklch_color(index % 2 == 0 ? 0.52 : 0.68, 0.15,
                     255 + (137.5 * static_cast<double>(index)));
}

}  // namespace devarray::detail
