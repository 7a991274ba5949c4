// What the tests of ndimage share: options from the text of a case, and images to work on.
#pragma once

#include <devarray/ndimage.hpp>

#include "conformance.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace ndi = da::ndimage;

inline ndi::mode boundary_of(const std::string& name) {
  const std::vector<std::string> names{"reflect", "constant",    "nearest",       "mirror",
                                       "wrap",    "grid-mirror", "grid-constant", "grid-wrap"};
  return static_cast<ndi::mode>(std::find(names.begin(), names.end(), name) - names.begin());
}

/// One value stands for all axes.
template <class T, class List>
da::detail::image::per_axis<T> one_or_each(const List& values) {
  if (values.size() == 1) return *values.begin();
  return values;
}

inline auto boundaries_of(const std::string& names) {
  std::vector<ndi::mode> modes;
  for (const auto& name : conformance_detail::split(names, ' ')) modes.push_back(boundary_of(name));
  return one_or_each<ndi::mode>(modes);
}

/// Whole numbers from 0 up to `limit`, with no pattern.
template <class T>
da::host_array<T> noise(const da::dims& shape, unsigned limit) {
  da::host_array<T> image(shape);
  auto state = static_cast<std::uint64_t>(image.size());
  for (T& value : image) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    value = static_cast<T>((state >> 33U) % limit);
  }
  return image;
}

/// The number of places where an array differs from a host range.
template <class X, class Range>
std::int64_t differences(const X& found, const Range& expected) {
  const auto host = found.copy_to_host();
  REQUIRE(std::cmp_equal(host.size(), expected.size()));
  std::int64_t count = 0;
  auto next = expected.begin();
  for (const auto value : host) count += static_cast<double>(value) != static_cast<double>(*next++);
  return count;
}
