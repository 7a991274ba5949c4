// Signal processing, as in scipy.signal.
#pragma once

#include <devarray/shape/joining.hpp>
#include <devarray/signal/convolve.hpp>
#include <devarray/signal/fourier.hpp>
#include <devarray/signal/resample_nonuniform.hpp>
#include <devarray/signal/spectra.hpp>
#include <devarray/signal/windows.hpp>
#include <devarray/sort/searching.hpp>
