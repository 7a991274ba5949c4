// Reductions over any axes: sums, products, means, extremes and truth.
#pragma once

#include <devarray/array.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/reduce/nan_functions.hpp>
