// What the shared library exports.
#pragma once

#include <devarray/array.hpp>

[[gnu::visibility("default")]] void add_one(devarray::device_array<double>& a);
[[gnu::visibility("default")]] void add_ten_by_kernel(devarray::device_array<double>& a);
[[gnu::visibility("default")]] devarray::device_array<double> total(
    const devarray::device_array<double>& a);
[[gnu::visibility("default")]] devarray::stream stream_in_use();
[[gnu::visibility("default")]] void allocate(int count);
