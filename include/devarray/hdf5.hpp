// Datasets in HDF5 files, through HDF5's C library.
#pragma once

#include <devarray/io.hpp>
#include <devarray/io/hdf5/functions.hpp>
