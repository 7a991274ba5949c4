// The options of the functions in plot/functions.hpp.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/plot/number.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace devarray::plot {

/// The size of a picture, in pixels.
struct picture_size {
  integer width = 900;
  integer height = 600;
};

/// The values at the two ends of an axis. With `from` above `to`, the axis is reversed.
struct limits {
  template <class From, class To>
  limits(From first, To last) : from(first), to(last) {}

  detail::plot_number from;
  detail::plot_number to;
};

/// The coordinates of an image's outer edges.
struct extent {
  template <class Left, class Right, class Bottom, class Top>
  extent(Left left, Right right, Bottom bottom, Top top) : x(left, right), y(bottom, top) {}

  limits x;
  limits y;
};

/// Where row 0 of an image goes.
enum class origin : std::uint8_t { upper, lower };

/// The colours that stand for an image's values.
enum class cmap : std::uint8_t {
  sequential = 0,  ///< From dark violet to yellow.
  gray = 1,        ///< From black to white.
  grey = gray,
  diverging = 2,  ///< From blue through almost white to red.
};

/// How an axis spaces its values.
enum class scale : std::uint8_t { linear, log };

/// How a curve shows its points.
enum class style : std::uint8_t { line, markers, line_and_markers };

/// The options of `imshow`.
struct imshow_options {
  std::string title = {};
  std::string xlabel = {};
  std::string ylabel = {};
  /// `{left, right, bottom, top}`; by default the axes count columns and rows.
  std::optional<plot::extent> extent = {};
  plot::origin origin = plot::origin::upper;
  plot::cmap cmap = plot::cmap::sequential;
  /// The values at the ends of the colour map; by default the least and the greatest finite ones.
  std::optional<detail::plot_number> vmin = {};
  std::optional<detail::plot_number> vmax = {};
  /// The text beside the colour bar.
  std::string bar_label = {};
  /// Fills the picture, instead of drawing both axes to one scale.
  bool stretch = false;
  picture_size size = {};
};

/// The options of `line`.
struct line_options {
  std::string title = {};
  std::string xlabel = {};
  std::string ylabel = {};
  /// `{left, right}`; by default the range of the finite x.
  std::optional<limits> xlim = {};
  /// `{bottom, top}`; by default a little more than the range of what is in view.
  std::optional<limits> ylim = {};
  plot::scale xscale = plot::scale::linear;
  plot::scale yscale = plot::scale::linear;
  /// For the curves that have none of their own.
  plot::style style = plot::style::line;
  picture_size size = {};
};

}  // namespace devarray::plot
