// The frame round a plot: its place in the picture, its ticks and its labels.
#pragma once

#include <devarray/plot/canvas.hpp>
#include <devarray/plot/ticks.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace devarray::detail {

// In pixels.
inline constexpr int plot_margin = 14, label_room = 24, title_room = 28;
inline constexpr int tick_length = 5, tick_label_offset = 9;

struct plot_frame {
  std::string title;
  std::string xlabel;
  std::string ylabel;
  axis_scale x;
  axis_scale y;
  /// Whether the axes count rows and columns, so that only whole values are marked.
  bool counts = false;
  pixel_box box = {};
  std::vector<tick> x_ticks = {};
  std::vector<tick> y_ticks = {};
};

inline int widest_label(canvas& picture, const std::vector<tick>& ticks) {
  double widest = 0;
  for (const tick& mark : ticks) widest = std::max(widest, picture.text_width(mark.label));
  return static_cast<int>(std::ceil(widest));
}

inline std::vector<tick> vertical_ticks(const axis_scale& axis, int height, bool whole = false) {
  constexpr int spacing = 55;
  return ticks_for(axis, height / spacing, whole);
}

/// Ticks whose labels do not touch.
inline std::vector<tick> horizontal_ticks(canvas& picture, const axis_scale& axis, int width,
                                          bool whole) {
  constexpr int spacing = 80;
  std::vector<tick> ticks = ticks_for(axis, width / spacing, whole);
  const double least_gap = (widest_label(picture, ticks) + 8.0) / width;
  const tick* last = nullptr;
  for (tick& mark : ticks) {
    if (last != nullptr && std::abs(mark.fraction - last->fraction) <= least_gap)
      mark.label.clear();
    if (!mark.label.empty()) last = &mark;
  }
  return ticks;
}

/// Places the box as large as its labels allow, with `right_room` left free beside it.
/// An `aspect` above 0 is its width over its height.
inline void place_axes(canvas& picture, plot_frame& frame, int right_room, double aspect = 0) {
  constexpr int least_side = 40;
  pixel_box& box = frame.box;
  box.top = plot_margin + (frame.title.empty() ? 0 : title_room);
  box.height =
      picture.height() - box.top - plot_margin - (label_room * (frame.xlabel.empty() ? 1 : 2));
  frame.y_ticks = vertical_ticks(frame.y, box.height, frame.counts);
  box.left = plot_margin + (frame.ylabel.empty() ? 0 : label_room) +
             widest_label(picture, frame.y_ticks) + tick_label_offset;
  box.left = std::min(box.left, picture.width() / 2);
  const int overhang =
      widest_label(picture, horizontal_ticks(picture, frame.x, picture.width(), frame.counts)) / 2;
  box.width = std::max(picture.width() - box.left - plot_margin - std::max(right_room, overhang),
                       least_side);
  if (aspect > 0) {
    const int width = std::min(box.width, static_cast<int>(std::lround(box.height * aspect)));
    const int height = std::min(box.height, static_cast<int>(std::lround(box.width / aspect)));
    box = {box.left + ((box.width - width) / 2), box.top + ((box.height - height) / 2), width,
           height};
    frame.y_ticks = vertical_ticks(frame.y, box.height, frame.counts);
  }
  frame.x_ticks = horizontal_ticks(picture, frame.x, box.width, frame.counts);
}

/// The pixel column or row of a tick.
inline int tick_column(const pixel_box& box, const tick& mark) {
  return box.left - 1 + static_cast<int>(std::lround(mark.fraction * (box.width + 1)));
}
inline int tick_row(const pixel_box& box, const tick& mark) {
  return box.bottom() - static_cast<int>(std::lround(mark.fraction * (box.height + 1)));
}

inline int length_of(const tick& mark) { return mark.is_minor ? tick_length - 2 : tick_length; }

inline void draw_axes(canvas& picture, const plot_frame& frame) {
  const pixel_box& box = frame.box;
  picture.outline(box, ink_color);
  for (const tick& mark : frame.x_ticks) {
    const int column = tick_column(box, mark);
    picture.fill({column, box.bottom(), 1, length_of(mark)}, ink_color);
    picture.write(mark.label, {column + 0.0, box.bottom() + tick_label_offset + 7.0});
  }
  for (const tick& mark : frame.y_ticks) {
    const int row = tick_row(box, mark);
    picture.fill({box.left - length_of(mark), row, length_of(mark), 1}, ink_color);
    picture.write(mark.label, {box.left - tick_label_offset + 0.0, row + 0.0}, {.anchor = 1});
  }
  const plot_point centre = box.at(0.5, 0.5);
  const double across = 2 * (std::min(centre.x, picture.width() - centre.x) - plot_margin);
  const double upwards = 2 * (std::min(centre.y, picture.height() - centre.y) - plot_margin);
  const int labels_left = box.left - tick_label_offset - widest_label(picture, frame.y_ticks);
  picture.write(frame.title, {centre.x, box.top - (0.7 * title_room)},
                {.size = 17, .room = across});
  picture.write(frame.xlabel, {centre.x, box.bottom() + (1.7 * label_room)},
                {.size = 14, .room = across});
  picture.write(frame.ylabel, {labels_left - (0.7 * label_room), centre.y},
                {.size = 14, .upwards = true, .room = upwards});
}

}  // namespace devarray::detail
