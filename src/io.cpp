// The precompiled library: files that need no other library.
#include <devarray/io/chunks.ipp>
#include <devarray/io/elements.ipp>
#include <devarray/io/file.ipp>
#include <devarray/io/image/formats.ipp>
#include <devarray/io/loading.ipp>
#include <devarray/io/npy.ipp>
#include <devarray/io/npy_format.ipp>
#include <devarray/io/raw.ipp>
#include <devarray/io/text.ipp>
