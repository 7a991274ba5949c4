// The precompiled library: all that calls libpng.
#include <devarray/io/image/png.ipp>
