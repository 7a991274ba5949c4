// Random numbers, as in numpy.random.Generator: one seed gives the same values on every device.
#pragma once

#include <devarray/random/functions.hpp>
