// Running sums, products and totals along an axis.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/scan/functions.hpp>
