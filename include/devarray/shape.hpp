// Rearranging, splitting, joining, repeating and padding arrays.
#pragma once

#include <devarray/array.hpp>
#include <devarray/scan.hpp>
#include <devarray/shape/creation.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/shape/pad_mode.hpp>
#include <devarray/shape/rearranging.hpp>
#include <devarray/shape/tiling.hpp>
#include <devarray/sort/searching.hpp>
