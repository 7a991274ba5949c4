// Subscripts with index arrays and masks, and the functions that find, read and write by index.
#pragma once

#include <devarray/array.hpp>
#include <devarray/indexing/choosing.hpp>
#include <devarray/indexing/editing.hpp>
#include <devarray/indexing/functions.hpp>
#include <devarray/indexing/patterns.hpp>
#include <devarray/indexing/subscripts.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/sort/searching.hpp>
