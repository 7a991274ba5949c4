// Draws an image with its axes: colour levels beside their bar, or else red, green and blue.
#pragma once

#include <devarray/plot/axes.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace devarray::detail {

class image_figure {
 public:
  image_figure(const dims& shape, const axis_scale& colors, const axis_offset& offset,
               const plot::imshow_options& options)
      : options_(options),
        bar_label_(offset.label(options.bar_label, "value")),
        colors_(colors),
        has_bar_(shape.rank() == 2),
        picture_("imshow", options.size),
        frame_{options.title,         options.xlabel,        options.ylabel,
               index_scale(shape[1]), index_scale(shape[0]), !options.extent} {
    if (options.extent) {
      const axis_offset x(options.extent->x);
      const axis_offset y(options.extent->y);
      frame_.x = checked_scale("imshow", "the extent in x", options.extent->x, x);
      frame_.y = checked_scale("imshow", "the extent in y", options.extent->y, y);
      frame_.xlabel = x.label(options.xlabel, "x");
      frame_.ylabel = y.label(options.ylabel, "y");
    } else if (options.origin == plot::origin::upper) {
      std::swap(frame_.y.from, frame_.y.to);
    }
    const double aspect = std::abs(frame_.x.half_span() / frame_.y.half_span());
    const bool to_scale = !options.stretch && aspect <= max_aspect && aspect >= 1 / max_aspect;
    const int labels = widest_label(picture_, vertical_ticks(colors, picture_.height()));
    const int bar_room =
        bar_gap + bar_width + tick_label_offset + labels + (bar_label_.empty() ? 0 : label_room);
    place_axes(picture_, frame_, has_bar_ ? bar_room : 0, to_scale ? aspect : 0);
    cells_ = {std::min<int64_t>(shape[0], frame_.box.height),
              std::min<int64_t>(shape[1], frame_.box.width)};
  }

  /// The shape of the levels to draw: the image's, but at most one to a pixel.
  const dims& cells() const { return cells_; }

  void save(const std::string& path, const std::uint8_t* levels) {
    std::vector<color> palette(missing_level + 1, missing_color(options_.cmap));
    for (std::size_t level = 0; level <= top_level; ++level) {
      palette[level] = mapped_color(static_cast<double>(level) / top_level, options_.cmap);
    }
    const pixel_box& box = frame_.box;
    if (product(cells_) > 0) {
      picture_.paint(box, [&](int row, int column) {
        if (options_.origin == plot::origin::lower) row = box.height - 1 - row;
        const int64_t cell = (cell_at(row, box.height, cells_[0]) * cells_[1]) +
                             cell_at(column, box.width, cells_[1]);
        if (has_bar_) return palette[levels[cell]];
        const std::uint8_t* const rgb = levels + (3 * cell);
        return color{rgb[0]} << 16 | color{rgb[1]} << 8 | rgb[2];
      });
    }
    draw_axes(picture_, frame_);
    if (has_bar_) draw_bar();
    picture_.save(path);
  }

 private:
  static constexpr int bar_gap = 16, bar_width = 18;
  /// A longer strip would be too thin to read, and is stretched.
  static constexpr double max_aspect = 6;

  static axis_scale index_scale(int64_t count) {
    return {-0.5, static_cast<double>(std::max<int64_t>(count, 1)) - 0.5};
  }

  /// The cell under the centre of a pixel.
  static int64_t cell_at(int64_t pixel, int64_t pixels, int64_t cells) {
    return ((2 * pixel) + 1) * cells / (2 * pixels);
  }

  void draw_bar() {
    const pixel_box bar{frame_.box.right() + bar_gap, frame_.box.top, bar_width, frame_.box.height};
    picture_.paint(bar, [&](int row, int) {
      return mapped_color(1 - ((row + 0.5) / bar.height), options_.cmap);
    });
    picture_.outline(bar, ink_color);
    const std::vector<tick> ticks = vertical_ticks(colors_, bar.height);
    const double labels_left = bar.right() + tick_label_offset;
    for (const tick& mark : ticks) {
      const int row = tick_row(bar, mark);
      picture_.fill({bar.right(), row, tick_length, 1}, ink_color);
      picture_.write(mark.label, {labels_left, row + 0.0}, {.anchor = 0});
    }
    picture_.write(
        bar_label_,
        {labels_left + widest_label(picture_, ticks) + (0.7 * label_room), bar.at(0, 0.5).y},
        {.size = 14, .upwards = true, .room = picture_.height() - (2.0 * label_room)});
  }

  const plot::imshow_options& options_;
  std::string bar_label_;
  axis_scale colors_;
  bool has_bar_;
  canvas picture_;
  plot_frame frame_;
  dims cells_;
};

}  // namespace devarray::detail
