// The whole interface in one file, for the oldest CUDA toolkit to compile. It is not run.
#include <devarray/devarray.hpp>
#include <devarray/distributed.hpp>
#include <devarray/plot.hpp>
#include <devarray/thrust.hpp>

// NOLINTBEGIN(readability-identifier-naming,bugprone-suspicious-include)
#ifndef DEVARRAY_NEWER_EIGENSOLVERS
#define eig eigh
#define eigvals eigvalsh
#endif

#include "compatibility/main.cpp"
// NOLINTEND(readability-identifier-naming,bugprone-suspicious-include)
