// Signal processing, as in scipy.signal.
#pragma once

#include <devarray/shape/joining.hpp>
#include <devarray/signal/design.hpp>
#include <devarray/signal/filters.hpp>
#include <devarray/signal/functions.hpp>
#include <devarray/signal/peaks.hpp>
#include <devarray/sort/searching.hpp>
