// What ImageJ and tifffile say about a stack in the description of its first page.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace devarray::detail {

struct stack_description {
  /// The axes before those of a page.
  dims leading;
  /// tifffile's whole shape, which may have further axes of one element.
  std::optional<dims> shape = {};
};

inline bool is_from_imagej(std::string_view description) {
  return description.starts_with("ImageJ=");
}

/// Takes a positive number from the front of a text, or gives 0.
inline int64_t take_extent(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(", "), text.size()));
  std::int32_t extent = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), extent).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return std::max(extent, 0);
}

/// The text after `key`; empty if there is none.
inline std::string_view text_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return at == std::string_view::npos ? std::string_view("") : text.substr(at + key.size());
}

/// Of the lines `images=24`, `channels=2`, `slices=3` and `frames=4`.
inline std::optional<stack_description> imagej_stack(std::string_view description) {
  const auto count = [&](std::string_view key) {
    std::string_view rest = text_after(description, key);
    return take_extent(rest);
  };
  const int64_t images = count("\nimages=");
  if (images <= 1) return {};
  dims leading;
  for (const char* key : {"\nframes=", "\nslices=", "\nchannels="}) {
    const int64_t extent = count(key);
    if (extent > 1 && product(leading) <= images) leading.push_back(extent);
  }
  return stack_description{product(leading) == images ? leading : dims(images)};
}

/// Of `{"shape": [4, 3, 480, 640]}`, if that ends with a page's axes.
inline std::optional<stack_description> tifffile_stack(std::string_view description, dims page) {
  std::string_view rest = text_after(description, "\"shape\": [");
  dims shape;
  while (!rest.starts_with(']')) {
    const int64_t extent = take_extent(rest);
    if (extent == 0 || shape.rank() == max_rank) return {};
    shape.push_back(extent);
  }
  dims leading = shape;
  for (; !page.empty(); page.erase(page.rank() - 1)) {
    if (page.back() == 1) continue;
    while (!leading.empty() && leading.back() == 1) leading.erase(leading.rank() - 1);
    if (leading.empty() || leading.back() != page.back()) return {};
    leading.erase(leading.rank() - 1);
  }
  return stack_description{leading, shape};
}

/// `page` has the axes in the order in which they are stored.
inline std::optional<stack_description> described_stack(std::string_view description,
                                                        const dims& page) {
  if (is_from_imagej(description)) return imagej_stack(description);
  return description.starts_with('{') ? tifffile_stack(description, page) : std::nullopt;
}

inline std::string tifffile_description(const dims& shape) {
  std::string text = "{\"shape\": [";
  for (int i = 0; i < shape.rank(); ++i) text += (i > 0 ? ", " : "") + std::to_string(shape[i]);
  return text + "]}";
}

}  // namespace devarray::detail
