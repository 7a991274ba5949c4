// Polynomials, highest power first: `polyfit`, and with it `polyval` and `vander`.
#pragma once

#include <devarray/numerics/functions.hpp>
#include <devarray/polynomial/functions.hpp>
