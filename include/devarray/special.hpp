// Special functions, as in scipy.special.
#pragma once

#include <devarray/math.hpp>
#include <devarray/special/functions.hpp>
