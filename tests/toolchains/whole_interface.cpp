// The whole interface in one file, for an older CUDA toolkit to compile. It is not linked.
#include <devarray/devarray.hpp>
#include <devarray/distributed.hpp>
#include <devarray/plot.hpp>
#include <devarray/thrust.hpp>

// NOLINTBEGIN(readability-identifier-naming,bugprone-suspicious-include)
#ifndef DEVARRAY_NEWER_EIGENSOLVERS
// Stand-ins for the two functions that need a newer cuSOLVER.
namespace devarray::linalg {
eig_result<complex<double>> absent_eig(const device_array<double>& a);
device_array<complex<double>> absent_eigvals(const device_array<double>& a);
}  // namespace devarray::linalg
#define eig absent_eig
#define eigvals absent_eigvals
#endif

#include "compatibility/main.cpp"
// NOLINTEND(readability-identifier-naming,bugprone-suspicious-include)
