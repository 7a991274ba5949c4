// The tile routines that this platform has. Without them every operation runs value by value.
#pragma once

#include <devarray/core/config.hpp>

#include <cmath>  // Defines __GLIBC__.

#if !defined(DEVARRAY_CUDA) && defined(__x86_64__)
#include <devarray/backend/host/x86_exact.hpp>
#if defined(__GLIBC__) && (__GLIBC__ * 100 + __GLIBC_MINOR__ >= 235)
#include <devarray/backend/host/x86_libmvec.hpp>
#endif
#endif
