// Images and stacks of them as PNG and TIFF files, through libpng and libtiff.
#pragma once

#include <devarray/array.hpp>
#include <devarray/io/image/functions.hpp>
