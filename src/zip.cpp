// The precompiled library: all that calls libzip.
#include <devarray/io/npz.ipp>
