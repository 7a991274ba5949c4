// Filters, morphology, measurements and interpolation in any number of dimensions, as in
// scipy.ndimage. It is not part of devarray.hpp.
#pragma once

#include <devarray/array.hpp>
#include <devarray/ndimage/filters.hpp>
#include <devarray/ndimage/interpolation.hpp>
#include <devarray/ndimage/measurements.hpp>
#include <devarray/ndimage/morphology.hpp>
