// The precompiled library: all that calls Cairo.
#include <devarray/plot/figures.ipp>
#include <devarray/plot/scale.ipp>
