// Arrays, views and expressions: making, slicing, writing, transferring and printing them.
#pragma once

#include <devarray/array/compound.hpp>
#include <devarray/array/creation.hpp>
#include <devarray/array/device_array.hpp>
#include <devarray/array/device_view.hpp>
#include <devarray/array/expression.hpp>
#include <devarray/array/from_host.hpp>
#include <devarray/array/grids.hpp>
#include <devarray/array/host_array.hpp>
#include <devarray/array/iteration.hpp>
#include <devarray/array/missing_headers.hpp>
#include <devarray/array/operators.hpp>
#include <devarray/array/views.hpp>
#include <devarray/runtime/stream.hpp>
#include <devarray/runtime/timeit.hpp>
