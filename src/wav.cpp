// The precompiled library: all that calls libsndfile.
#include <devarray/io/wav/files.ipp>
