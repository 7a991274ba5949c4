// Curves and images as PNG files, drawn with Cairo.
#pragma once

#include <devarray/array.hpp>
#include <devarray/kernel.hpp>
#include <devarray/plot/functions.hpp>
