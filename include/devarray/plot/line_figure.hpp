// Draws curves from points on the host, with their axes and their legend.
#pragma once

#include <devarray/plot/axes.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace devarray::detail {

/// Shortens a segment to the part near the unit square, since Cairo's coordinates wrap at 2^23.
/// False if no part is near.
inline bool clip_segment(plot_point& a, plot_point& b) {
  constexpr double low = -0.1;
  constexpr double high = 1.1;
  for (const auto along : {&plot_point::x, &plot_point::y}) {
    if (std::max(a.*along, b.*along) < low || std::min(a.*along, b.*along) > high) return false;
    for (int turn = 0; turn < 2; ++turn, std::swap(a, b)) {
      const double edge = std::clamp(a.*along, low, high);
      if (edge == a.*along) continue;
      const double kept = (edge - b.*along) / (a.*along - b.*along);
      a = {b.x + (kept * (a.x - b.x)), b.y + (kept * (a.y - b.y))};
      a.*along = edge;
    }
  }
  return true;
}

/// A point in fractions of the box, kept small enough to subtract.
inline plot_point in_fractions(const plot_frame& frame, const plot_point& p) {
  constexpr double distant = 1e300;
  return {std::clamp(frame.x.fraction(p.x), -distant, distant),
          std::clamp(frame.y.fraction(p.y), -distant, distant)};
}

/// Which quarters of its pixels a curve has drawn on. Stroking is slow, and most segments of a very
/// long curve add nothing to the picture.
class coverage {
 public:
  explicit coverage(const pixel_box& box)
      : columns_(2.0 * box.width), rows_(2.0 * box.height), is_drawn_(cell(1, 1) + 1) {}

  /// Marks a segment, given in fractions of the box, and says whether any of it was new.
  bool add(plot_point from, plot_point to) {
    const plot_point span{to.x - from.x, to.y - from.y};
    const int steps =
        1 + static_cast<int>(std::max(std::abs(span.x) * columns_, std::abs(span.y) * rows_));
    const plot_point step{span.x / steps, span.y / steps};
    bool is_new = false;
    for (int i = 0; i <= steps; ++i) {
      const double x = from.x + (i * step.x);
      const double y = from.y + (i * step.y);
      if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1) || is_drawn_[cell(x, y)]) continue;
      is_drawn_[cell(x, y)] = true;
      is_new = true;
    }
    return is_new;
  }

 private:
  std::size_t cell(double x, double y) const {
    return static_cast<std::size_t>(
        (static_cast<int64_t>(y * rows_) * static_cast<int64_t>(columns_ + 1)) +
        static_cast<int64_t>(x * columns_));
  }

  double columns_;
  double rows_;
  std::vector<bool> is_drawn_;
};

inline void draw_curve(canvas& picture, const plot_frame& frame,
                       const std::vector<plot_point>& points, color shade) {
  constexpr double line_width = 1.5;
  constexpr double dot_width = 5;
  const bool is_long = std::ssize(points) > 8 * int64_t{picture.width()};
  coverage drawn(is_long ? frame.box : pixel_box{});
  const auto is_at = [&](std::size_t i) { return i < points.size() && is_drawable(points[i]); };
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool alone = (i == 0 || !is_at(i - 1)) && !is_at(i + 1);
    if (!is_at(i) || !(alone || is_at(i + 1))) continue;
    plot_point from = in_fractions(frame, points[i]);
    plot_point to = in_fractions(frame, points[alone ? i : i + 1]);
    if (!clip_segment(from, to) || (is_long && !alone && !drawn.add(from, to))) continue;
    picture.segment(frame.box.at(from.x, from.y), frame.box.at(to.x, to.y), frame.box, shade,
                    alone ? dot_width : line_width);
  }
}

inline void draw_markers(canvas& picture, const plot_frame& frame,
                         const std::vector<plot_point>& points, std::size_t number) {
  coverage drawn(frame.box);
  for (const plot_point& each : points) {
    const plot_point p = in_fractions(frame, each);
    if (is_drawable(each) && drawn.add(p, p))
      picture.marker(frame.box.at(p.x, p.y), number, curve_color(number));
  }
}

/// How many segments or markers of a curve are in or close by a box.
inline int64_t parts_under(const pixel_box& box, const plot_frame& frame, const polyline& curve) {
  const std::vector<plot_point>& points = curve.points;
  const auto in_box = [&](const plot_point& p) {
    const plot_point fractions = in_fractions(frame, p);
    const plot_point pixel = frame.box.at(fractions.x, fractions.y);
    return plot_point{(pixel.x - box.left) / box.width, (pixel.y - box.top) / box.height};
  };
  int64_t count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const plot_point& before = points[i > 0 && curve.has_line() ? i - 1 : i];
    plot_point from = in_box(before);
    plot_point to = in_box(points[i]);
    if (is_drawable(before) && is_drawable(points[i]) && clip_segment(from, to)) ++count;
  }
  return count;
}

/// The corner of the plot in which a box of this size covers the least of the curves.
inline pixel_box emptiest_corner(const plot_frame& frame, const std::vector<polyline>& curves,
                                 int width, int height) {
  constexpr int inset = 10;
  const pixel_box& box = frame.box;
  pixel_box best;
  int64_t fewest = std::numeric_limits<int64_t>::max();
  for (const int top : {box.top + inset, box.bottom() - inset - height}) {
    for (const int left : {box.right() - inset - width, box.left + inset}) {
      int64_t covered = 0;
      for (const polyline& curve : curves) {
        covered += parts_under({left, top, width, height}, frame, curve);
      }
      if (covered >= fewest) continue;
      fewest = covered;
      best = {left, top, width, height};
    }
  }
  return best;
}

inline void draw_legend(canvas& picture, const plot_frame& frame,
                        const std::vector<polyline>& curves) {
  constexpr int row_height = 20;
  constexpr int padding = 6;
  constexpr int sample_width = 24;
  int rows = 0;
  double widest = 0;
  for (const polyline& curve : curves) {
    rows += curve.label.empty() ? 0 : 1;
    widest = std::max(widest, picture.text_width(curve.label));
  }
  if (rows == 0) return;
  widest = std::min(widest, 0.7 * frame.box.width);
  const pixel_box box =
      emptiest_corner(frame, curves, static_cast<int>(widest) + sample_width + (4 * padding),
                      (rows * row_height) + padding);
  picture.fill(box, paper_color, 0.85);
  picture.outline(box, grid_color);
  int row = box.top + ((padding + row_height) / 2);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (curves[i].label.empty()) continue;
    const pixel_box sample{box.left + padding, row - 1, sample_width,
                           curves[i].has_markers() ? 2 : 3};
    if (curves[i].has_line()) picture.fill(sample, curve_color(i));
    if (curves[i].has_markers()) picture.marker(sample.at(0.5, 0.5), i, curve_color(i));
    picture.write(curves[i].label, {box.left + sample_width + (2.5 * padding), row + 0.0},
                  {.anchor = 0, .room = widest});
    row += row_height;
  }
}

inline void draw_curves(canvas& picture, const std::vector<polyline>& curves, plot_frame frame) {
  place_axes(picture, frame, 0);
  const pixel_box& box = frame.box;
  for (const tick& mark : frame.x_ticks) {
    if (!mark.is_minor) picture.fill({tick_column(box, mark), box.top, 1, box.height}, grid_color);
  }
  for (const tick& mark : frame.y_ticks) {
    if (!mark.is_minor) picture.fill({box.left, tick_row(box, mark), box.width, 1}, grid_color);
  }
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (curves[i].has_line()) draw_curve(picture, frame, curves[i].points, curve_color(i));
    if (curves[i].has_markers()) draw_markers(picture, frame, curves[i].points, i);
  }
  draw_axes(picture, frame);
  draw_legend(picture, frame, curves);
}

}  // namespace devarray::detail
