// Sorting, searching and counting.
#pragma once

#include <devarray/array.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/sort/searching.hpp>
#include <devarray/sort/sorting.hpp>
