// Elementwise functions, with NumPy's types and values.
#pragma once

#include <devarray/array.hpp>
#include <devarray/math/functions.hpp>
#include <devarray/math/precision.hpp>
#include <devarray/math/selection.hpp>
#include <devarray/math/type_info.hpp>
#include <devarray/math/vectorize.hpp>
