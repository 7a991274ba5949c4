// NumPy's `linalg`. The last two axes of an array are its matrices, and the others a batch.
#pragma once

#include <devarray/linalg/decompositions.hpp>
#include <devarray/linalg/norms.hpp>
#include <devarray/linalg/operations.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/solving.hpp>
#include <devarray/matmul.hpp>
