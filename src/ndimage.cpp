// The precompiled library: the checks and plans of ndimage.
#include <devarray/ndimage/geometry.ipp>
#include <devarray/ndimage/tile_plan.ipp>
#include <devarray/ndimage/window.ipp>
