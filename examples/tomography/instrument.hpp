// The scanner's raw files. A file is a series of frames of one cross-section, a frame is a line for
// each position of the beam, and a line is 1024 readings in uint16, with no headers anywhere.
#pragma once

#include <cstdint>
#include <filesystem>

constexpr std::int64_t samples_per_line = 1024;

// The laser's sweep speeds up: a part u of the way through a line, it has covered a part
// u + sweep_bend u (u - 1) of its wavenumbers.
constexpr double sweep_bend = 0.1;

/// Stands in for the scanner: writes four noisy frames of five beads.
void record_sample(const std::filesystem::path& path, std::int64_t lines);
