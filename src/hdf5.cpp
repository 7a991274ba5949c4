// The precompiled library: all that calls HDF5.
#include <devarray/io/hdf5/files.ipp>
