// What lies beyond the edges of an image.
#pragma once

#include <devarray/core/dims.hpp>

#include <cstdint>

namespace devarray::ndimage {

/// How an axis `a b c d` goes on past its ends. The names are SciPy's.
enum class mode : std::uint8_t {
  reflect,        ///< `b a | a b c d | d c`
  constant,       ///< `k k | a b c d | k k`, where k is `cval`. Nothing interpolates towards k.
  nearest,        ///< `a a | a b c d | d d`
  mirror,         ///< `c b | a b c d | c b`
  wrap,           ///< `c d | a b c d | a b`. For interpolation, `a` and `d` are one point.
  grid_mirror,    ///< The same as `reflect`.
  grid_constant,  ///< As `constant`, but values next to an edge interpolate towards `cval`.
  grid_wrap       ///< As `wrap`, but `a` comes one step after `d` for interpolation too.
};

}  // namespace devarray::ndimage

namespace devarray::detail::image {

using ndimage::mode;

DEVARRAY_FN inline bool is_constant(mode how) {
  return how == mode::constant || how == mode::grid_constant;
}

/// The index on an axis that stands for `at`, which may be far outside it; or −1 for `cval`.
DEVARRAY_FN inline int64_t index_inside(int64_t at, int64_t extent, mode how) {
  if (at >= 0 && at < extent) return at;
  if (is_constant(how)) return -1;
  if (how == mode::nearest || extent == 1) return at < 0 ? 0 : extent - 1;
  const bool wraps = how == mode::wrap || how == mode::grid_wrap;
  const int64_t shared_ends = how == mode::mirror ? 1 : 0;
  const int64_t period = wraps ? extent : 2 * (extent - shared_ends);
  if (at < -period || at >= period) at %= period;
  if (at < 0) at += period;
  return at < extent ? at : period - 1 + shared_ends - at;
}

}  // namespace devarray::detail::image
