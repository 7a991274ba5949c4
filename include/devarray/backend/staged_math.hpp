// Tile routines for the special functions, which are built around those of others.
#pragma once

#include <devarray/backend/vector_math.hpp>

#ifndef DEVARRAY_CUDA
#include <devarray/backend/host/special_tiles.hpp>
#include <devarray/backend/host/staged_math.hpp>
#endif
