// Optical coherence tomography: from a scanner's raw frames to the beads in a cross-section.
// Writes tomography.png and tomography.h5. Given no file, it first records tomography_sample.raw.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/tomography/*.cpp
//       -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f -lcairo -lhdf5_serial
#include <devarray/hdf5.hpp>
#include <devarray/io.hpp>
#include <devarray/ndimage.hpp>
#include <devarray/plot.hpp>
#include <devarray/reduce.hpp>

#include "cross_section.hpp"
#include "instrument.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

namespace da = devarray;
namespace ndi = da::ndimage;

std::string describe(const da::slice& range) {
  return std::to_string(range.start.value_or(0)) + " to " +
         std::to_string(range.stop.value_or(0) - 1);
}

int main(int argc, char** argv) try {
  const int64_t lines = argc > 1 ? std::strtoll(argv[1], nullptr, 10) : 256;
  if (lines < 2) {
    std::cerr << "usage: tomography [LINES [RAW_FILE]], with 2 lines or more in a frame\n";
    return 2;
  }
  const std::string path = argc > 2 ? argv[2] : "tomography_sample.raw";
  if (argc <= 2) record_sample(path, lines);
  std::cout << "tomography on " << da::current_device().name << '\n';

  // Each frame is resampled and transformed.
  const auto frames = da::fromfile<std::uint16_t>(path).reshape({-1, lines, samples_per_line});
  if (frames.size() == 0) throw std::runtime_error(path + " is empty");
  cross_section section(lines);
  for (int64_t i = 0; i < frames.shape(0); ++i) section.add(frames(i));

  // Smoothing evens out the speckle. A bead is then a region 10 dB above the average.
  const auto image = ndi::gaussian_filter(section.decibels(), 1.5);
  const auto [labels, count] = ndi::label(image > da::mean(image) + 10);

  std::cout << frames.shape(0) << " frames, beads: " << count << '\n';
  for (const auto& box : ndi::find_objects(labels)) {
    std::cout << "  depths " << describe(box[0]) << ", lines " << describe(box[1]) << '\n';
  }
  da::plot::imshow("tomography.png", image,
                   {.title = "A cross-section with " + std::to_string(count) + " beads",
                    .xlabel = "line",
                    .ylabel = "depth",
                    .cmap = da::plot::cmap::gray,
                    .bar_label = "power (dB)"});
  da::save_hdf5("tomography.h5", {{"image", image}, {"labels", labels}}, {.compression = 4});
} catch (const std::exception& error) {
  std::cerr << "tomography: " << error.what() << '\n';
  return 1;
}
