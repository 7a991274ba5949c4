// error: needs CUDA 12.4 or newer
// only: cuda
#include <cuda_runtime_api.h>

#undef CUDART_VERSION
#define CUDART_VERSION 12030

#include <devarray/devarray.hpp>
