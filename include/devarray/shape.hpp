// Rearranging, splitting, joining, repeating and padding arrays, and making grids.
#pragma once

#include <devarray/array.hpp>
#include <devarray/indexing/repeat.hpp>
#include <devarray/shape/asarray.hpp>
#include <devarray/shape/grids.hpp>
#include <devarray/shape/join.hpp>
#include <devarray/shape/pad.hpp>
#include <devarray/shape/rearrange.hpp>
#include <devarray/shape/split.hpp>
#include <devarray/shape/tile.hpp>
#include <devarray/shape/triangles.hpp>
