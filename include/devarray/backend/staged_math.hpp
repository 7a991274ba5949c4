// Tile routines for functions that are built `around` others, which have tile routines themselves.
#pragma once

#include <devarray/backend/vector_math.hpp>

#ifndef DEVARRAY_CUDA
#include <devarray/backend/host/staged_math.hpp>
#endif
