// Products of arrays: `matmul`, `dot`, `einsum` and their kin. They need cuBLAS or CBLAS.
#pragma once

#include <devarray/array.hpp>
#include <devarray/matmul/functions.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/rearranging.hpp>
