// A picture in memory, drawn on with Cairo and saved as PNG.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/plot/colors.hpp>
#include <devarray/plot/reduced.hpp>

#if __has_include(<cairo.h>)
#include <cairo.h>
#else
#include <cairo/cairo.h>
#endif

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

namespace devarray::detail {

/// Whole pixels, counted from the top left.
struct pixel_box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  int right() const { return left + width; }
  int bottom() const { return top + height; }
  /// From fractions of the box, counted from the bottom left.
  plot_point at(double x, double y) const { return {left + (x * width), bottom() - (y * height)}; }
};

struct text_style {
  double size = 13;
  /// The part of the text that lies before its position: 0.5 centres it.
  double anchor = 0.5;
  bool upwards = false;
  /// Longer text is drawn smaller.
  double room = 1e4;
};

class canvas {
 public:
  canvas(std::string operation, const plot::picture_size& size) : operation_(std::move(operation)) {
    cairo_surface_t* const surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, static_cast<int>(size.width), static_cast<int>(size.height));
    context_.reset(cairo_create(surface));
    cairo_surface_destroy(surface);  // The context holds it now.
    check(cairo_status(pen()));
    use(paper_color);
    cairo_paint(pen());
    cairo_select_font_face(pen(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_font_options_t* const smoothing = cairo_font_options_create();
    cairo_font_options_set_antialias(smoothing, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen(), smoothing);
    cairo_font_options_destroy(smoothing);
    cairo_set_line_join(pen(), CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(pen(), CAIRO_LINE_CAP_ROUND);
  }

  int width() const { return cairo_image_surface_get_width(surface()); }
  int height() const { return cairo_image_surface_get_height(surface()); }

  double text_width(const std::string& text, double size = text_style().size) {
    cairo_text_extents_t extents{};
    cairo_set_font_size(pen(), size);
    cairo_text_extents(pen(), on_one_line(text).c_str(), &extents);
    if (cairo_status(pen()) == CAIRO_STATUS_INVALID_STRING) {
      fail<value_error>(operation_, ": the text ", excerpt(text), " is not valid UTF-8");
    }
    return extents.x_advance;
  }

  /// Draws text whose digits are centred on the line through `where`.
  void write(const std::string& text, plot_point where, const text_style& style = {}) {
    const double natural = std::max(text_width(text, style.size), 1.0);
    const double size = std::max(style.size * std::min(style.room / natural, 1.0), style.size / 2);
    const double length = text_width(text, size);
    cairo_save(pen());
    use(ink_color);
    cairo_translate(pen(), std::round(where.x), std::round(where.y));
    if (style.upwards) cairo_rotate(pen(), -std::numbers::pi / 2);
    cairo_move_to(pen(), -style.anchor * length, std::round(0.36 * size));
    cairo_show_text(pen(), on_one_line(text).c_str());
    cairo_new_path(pen());
    cairo_restore(pen());
  }

  void fill(const pixel_box& box, color shade, double opacity = 1) {
    use(shade, opacity);
    cairo_rectangle(pen(), box.left, box.top, box.width, box.height);
    cairo_fill(pen());
  }

  /// A line of one pixel just outside the box.
  void outline(const pixel_box& box, color shade) {
    fill({box.left - 1, box.top - 1, box.width + 2, 1}, shade);
    fill({box.left - 1, box.bottom(), box.width + 2, 1}, shade);
    fill({box.left - 1, box.top, 1, box.height}, shade);
    fill({box.right(), box.top, 1, box.height}, shade);
  }

  /// Gives each pixel of the box the colour `color_at(row, column)`.
  template <class ColorAt>
  void paint(const pixel_box& box, const ColorAt& color_at) {
    cairo_surface_flush(surface());
    unsigned char* const pixels = cairo_image_surface_get_data(surface());
    const std::ptrdiff_t stride = cairo_image_surface_get_stride(surface());
    for (int row = 0; row < box.height; ++row) {
      color* const line = reinterpret_cast<color*>(pixels + ((box.top + row) * stride)) + box.left;
      for (int column = 0; column < box.width; ++column) line[column] = color_at(row, column);
    }
    cairo_surface_mark_dirty(surface());
  }

  /// Draws the part of a segment that is inside the box; a dot if its ends are equal.
  void segment(plot_point from, plot_point to, const pixel_box& box, color shade, double width) {
    cairo_save(pen());
    cairo_rectangle(pen(), box.left, box.top, box.width, box.height);
    cairo_clip(pen());
    use(shade);
    cairo_set_line_width(pen(), width);
    cairo_move_to(pen(), from.x, from.y);
    cairo_line_to(pen(), to.x, to.y);
    cairo_stroke(pen());
    cairo_restore(pen());
  }

  /// Each of five `shape`s in turn: a disc, a square, a triangle, a diamond and a turned triangle.
  void marker(plot_point centre, std::size_t shape, color shade) {
    struct polygon {
      int corners;
      double radius;
      double first_degrees;
    };
    constexpr polygon shapes[] = {
        {16, 3.4, 0}, {4, 4.2, 45}, {3, 4.8, -90}, {4, 4.4, 0}, {3, 4.8, 90}};
    const polygon& outline = shapes[shape % std::size(shapes)];
    use(shade);
    for (int corner = 0; corner < outline.corners; ++corner) {
      const double angle =
          (outline.first_degrees + (360.0 * corner / outline.corners)) * std::numbers::pi / 180;
      cairo_line_to(pen(), centre.x + (outline.radius * std::cos(angle)),
                    centre.y + (outline.radius * std::sin(angle)));
    }
    cairo_fill(pen());
  }

  void save(const std::string& path) {
    check(cairo_status(pen()));
    std::string png;
    check(cairo_surface_write_to_png_stream(surface(), append_bytes, &png));
    replacement_file file(operation_, path);
    file.write(png);
    file.commit();
  }

 private:
  struct context_closer {
    void operator()(cairo_t* context) const { cairo_destroy(context); }
  };

  static cairo_status_t append_bytes(void* text, const unsigned char* bytes, unsigned count) {
    try {
      static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), count);
      return CAIRO_STATUS_SUCCESS;
    } catch (const std::bad_alloc&) {
      return CAIRO_STATUS_NO_MEMORY;
    }
  }

  static std::string on_one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
    return text;
  }

  cairo_t* pen() const { return context_.get(); }
  cairo_surface_t* surface() const { return cairo_get_target(pen()); }

  void use(color shade, double opacity = 1) {
    const auto channel = [shade](int shift) { return ((shade >> shift) & 0xff) / 255.0; };
    cairo_set_source_rgba(pen(), channel(16), channel(8), channel(0), opacity);
  }

  void check(cairo_status_t status) const {
    if (status == CAIRO_STATUS_NO_MEMORY)
      fail<out_of_memory>(operation_, ": no memory for the picture");
    if (status != CAIRO_STATUS_SUCCESS) {
      fail<io_error>(operation_, ": cannot draw: ", cairo_status_to_string(status));
    }
  }

  std::string operation_;
  std::unique_ptr<cairo_t, context_closer> context_;
};

}  // namespace devarray::detail
