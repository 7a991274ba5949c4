// Arrays as sets: distinct values, membership, unions and differences.
#pragma once

#include <devarray/indexing.hpp>
#include <devarray/math.hpp>
#include <devarray/scan.hpp>
#include <devarray/sets/along_axis.hpp>
#include <devarray/sets/functions.hpp>
#include <devarray/sort.hpp>
