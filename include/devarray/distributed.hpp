// Arrays split among the ranks of an MPI communicator. A program that includes this needs MPI.
#pragma once

#include <devarray/distributed/array.hpp>
#include <devarray/distributed/communicator.hpp>
#include <devarray/distributed/creation.hpp>
#include <devarray/distributed/elementwise.hpp>
#include <devarray/distributed/fft.hpp>
#include <devarray/distributed/movement.hpp>
#include <devarray/distributed/npy.hpp>
#include <devarray/distributed/random.hpp>
#include <devarray/distributed/reduce.hpp>
#include <devarray/runtime.hpp>
#include <devarray/statistics/order_statistics.hpp>
