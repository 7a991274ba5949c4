// Signal processing, as in scipy.signal.
#pragma once

#include <devarray/shape/joining.hpp>
#include <devarray/signal/functions.hpp>
#include <devarray/sort/searching.hpp>
