// Files: NumPy's .npy and .npz, raw binary and tables of text.
#pragma once

#include <devarray/array.hpp>
#include <devarray/io/functions.hpp>
