// The precompiled library: all that calls libtiff.
#include <devarray/io/image/tiff.ipp>
