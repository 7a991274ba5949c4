#include "instrument.hpp"

#include <array>
#include <cmath>
#include <fstream>
#include <numbers>
#include <random>
#include <stdexcept>

namespace {

using std::numbers::pi;
using readings = std::array<double, samples_per_line>;

// Across the frame, all lengths are in 256ths of its width.
struct bead {
  double across, depth, radius;
};
constexpr bead beads[] = {
    {50, 50, 18}, {190, 70, 24}, {115, 120, 14}, {60, 190, 22}, {200, 200, 12}};

// Light that comes back from a depth adds a fringe with that many periods in a sweep.
void add_fringe(readings& line, int depth, double phase) {
  for (std::size_t j = 0; j < line.size(); ++j) {
    const double u = double(j) / (samples_per_line - 1);
    line[j] += 20 * std::cos(2 * pi * depth * (u + sweep_bend * u * (u - 1)) + phase);
  }
}

}  // namespace

void record_sample(const std::filesystem::path& path, std::int64_t lines) {
  std::mt19937 bits(42);
  std::normal_distribution<double> detector(2048, 30);
  std::uniform_real_distribution<double> phase(0, 2 * pi);
  std::ofstream file(path, std::ios::binary);

  for (std::int64_t i = 0; i < 4 * lines; ++i) {
    const double across = 256 * double(i % lines) / double(lines);
    readings line;
    for (double& reading : line) reading = detector(bits);
    for (const bead& b : beads) {
      for (int depth = 0; depth < 256; ++depth) {
        if (std::hypot(across - b.across, depth - b.depth) < b.radius) {
          add_fringe(line, depth, phase(bits));
        }
      }
    }
    for (const double reading : line) {
      const auto stored = static_cast<std::uint16_t>(std::lround(reading));
      file.write(reinterpret_cast<const char*>(&stored), sizeof stored);
    }
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}
