// Differences, derivatives, integrals, interpolation and polynomials of sampled values.
#pragma once

#include <devarray/numerics/functions.hpp>
#include <devarray/reduce.hpp>
#include <devarray/scan.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/sort/searching.hpp>
