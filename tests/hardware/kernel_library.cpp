// A shared library with a CUDA runtime of its own.
#include "kernels.hpp"

float run_in_library(device_floats& values) { return run_kernels(values); }
