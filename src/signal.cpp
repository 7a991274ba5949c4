// The precompiled library: designing and checking filters, and planning convolutions.
#include <devarray/signal/convolution_tiling.ipp>
#include <devarray/signal/numbers.ipp>
#include <devarray/signal/pole_zero.ipp>
#include <devarray/signal/window_fit.ipp>
