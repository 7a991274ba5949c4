#pragma once

#include <devarray/array.hpp>
#include <devarray/signal.hpp>

#include <cstdint>

namespace da = devarray;

/// The image of one cross-section, which gets clearer with each frame. Its arrays stay on the
/// device, and are members like any other: they are copied, moved and freed with it.
class cross_section {
 public:
  static constexpr std::int64_t depths = 256;

  explicit cross_section(std::int64_t lines);

  /// Adds a raw frame of shape (lines, samples_per_line).
  void add(da::device_view<const std::uint16_t> frame);

  /// The mean power of the frames so far in dB, of shape (depths, lines).
  da::device_array<float> decibels() const;

 private:
  da::signal::resample_nonuniform_plan to_even_wavenumbers_;
  da::device_array<float> window_;
  da::device_array<float> total_power_;
  int frames_ = 0;
};
