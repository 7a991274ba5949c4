// The operations that search a sorted table, with the back end's routines for many values at once.
#pragma once

#include <devarray/scalar/search.hpp>

#ifndef DEVARRAY_CUDA
#include <devarray/backend/host/search.hpp>
#endif
