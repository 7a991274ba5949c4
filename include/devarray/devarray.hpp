// All of devarray but the headers that need more than most programs: distributed.hpp, hdf5.hpp,
// imageio.hpp, ndimage.hpp, plot.hpp, thrust.hpp and wav.hpp.
#pragma once

#include <devarray/array.hpp>
#include <devarray/fft.hpp>
#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/interop.hpp>
#include <devarray/io.hpp>
#include <devarray/kernel.hpp>
#include <devarray/linalg.hpp>
#include <devarray/math.hpp>
#include <devarray/matmul.hpp>
#include <devarray/numerics.hpp>
#include <devarray/polynomial.hpp>
#include <devarray/random.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>
#include <devarray/scan.hpp>
#include <devarray/sets.hpp>
#include <devarray/shape.hpp>
#include <devarray/signal.hpp>
#include <devarray/sort.hpp>
#include <devarray/special.hpp>
#include <devarray/statistics.hpp>
#include <devarray/version.hpp>
