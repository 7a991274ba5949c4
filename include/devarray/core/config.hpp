// How this source file is built: its back end, and whether plain code is compiled in it.
#pragma once

#include <devarray/core/strict_math.hpp>
#include <devarray/version.hpp>

#include <version>

#if defined(__CUDACC__) && !defined(DEVARRAY_CUDA)
#define DEVARRAY_CUDA 1
#endif

/// Marks a function or lambda that runs on the device as well as on the host.
#ifdef __CUDACC__
#define DEVARRAY_FN __host__ __device__
#else
#define DEVARRAY_FN
#endif

// Two modes of libstdc++ change the layout of its containers, and so of the state that files share.
#ifdef _GLIBCXX_DEBUG
#define DEVARRAY_FOR_CONTAINERS(name) name##_debug
#elif defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define DEVARRAY_FOR_CONTAINERS(name) name##_old_abi
#else
#define DEVARRAY_FOR_CONTAINERS(name) name
#endif

// Plain functions are declared in NAME.hpp and defined in NAME.ipp, which the header includes
// unless the precompiled library has compiled it. Bodies that start no kernel are also kept from
// nvcc's pass for the device, which would only parse them and throw them away.
// NOLINTBEGIN(modernize-macro-to-enum): the preprocessor tests these.
#ifdef DEVARRAY_PRECOMPILED
#define DEVARRAY_INLINE
#define DEVARRAY_BODIES 0
#elif defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 13
// This nvcc marks the declarations inline too, after which g++ warns of each `noinline`.
#define DEVARRAY_INLINE inline
#define DEVARRAY_BODIES 1
#else
// Inlining these into every caller would cost compile time and gain nothing.
#define DEVARRAY_INLINE [[gnu::noinline]] inline
#define DEVARRAY_BODIES 1
#endif
#ifdef __CUDA_ARCH__
#define DEVARRAY_HOST_BODIES 0
#else
#define DEVARRAY_HOST_BODIES DEVARRAY_BODIES
#endif
// NOLINTEND(modernize-macro-to-enum)
// For a body that runs seldom, or only beside far slower work. It is optimised for size.
#define DEVARRAY_COLD [[gnu::cold]] DEVARRAY_INLINE

#define DEVARRAY_TEXT(word) #word
#define DEVARRAY_STATE_TAG(major, minor) \
  "devarray_state_" DEVARRAY_TEXT(major) "_" DEVARRAY_TEXT(minor)

// For a variable, or a function with a static one, that a program and all its shared libraries must
// share, even those built with hidden visibility. Other releases have their own.
#define DEVARRAY_PER_PROCESS    \
  [[gnu::visibility("default"), \
    gnu::abi_tag(DEVARRAY_STATE_TAG(DEVARRAY_VERSION_MAJOR, DEVARRAY_VERSION_MINOR))]]

// For a function that is handed a kernel's address. With the static CUDA runtime each binary has
// its own, which knows only that binary's kernels.
#define DEVARRAY_PER_BINARY [[gnu::visibility("hidden")]]

// The tag also reaches return types, so passing an array between back ends fails to link.
#ifdef DEVARRAY_CUDA
#define DEVARRAY_ABI DEVARRAY_FOR_CONTAINERS(on_cuda)
#else
#define DEVARRAY_ABI DEVARRAY_FOR_CONTAINERS(on_host)
#endif

namespace devarray {
inline namespace DEVARRAY_ABI __attribute__((abi_tag)) {

  // Declared here first, so that a plain `namespace devarray::fft {` reopens the tagged one.
  namespace detail {
  namespace device {}
  namespace backend {
  using namespace device;
  }
  }  // namespace detail
  namespace distributed {}
  namespace fft {}
  namespace linalg {}
  namespace ndimage {}
  namespace plot {}
  namespace random {}
  namespace signal {}
  namespace special {}

}  // namespace DEVARRAY_ABI
}  // namespace devarray

/// In device code, unroll a loop of a constant length, so that the arrays that it indexes stay in
/// registers; or leave a loop rolled, so that it needs few of them.
#ifdef __CUDA_ARCH__
#define DEVARRAY_UNROLLED _Pragma("unroll")
#define DEVARRAY_ROLLED _Pragma("unroll 1")
#else
#define DEVARRAY_UNROLLED
#define DEVARRAY_ROLLED
#endif
