// error: CUDA 12.6.2
#include <devarray/linalg.hpp>

namespace da = devarray;

auto spectrum(const da::device_array<double>& a) { return da::linalg::eigvals(a); }
