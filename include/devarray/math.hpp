// Elementwise functions, with NumPy's types and values.
#pragma once

#include <devarray/array.hpp>
#include <devarray/math/bits.hpp>
#include <devarray/math/data_types.hpp>
#include <devarray/math/floating_point.hpp>
#include <devarray/math/functions.hpp>
#include <devarray/math/miscellaneous.hpp>
#include <devarray/math/two_results.hpp>
#include <devarray/math/vectorize.hpp>
