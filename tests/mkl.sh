#!/usr/bin/env bash
# Runs the tests of the transforms with Intel's MKL in place of FFTW, set up as docs/fft.md says.
# Installs MKL (about 1 GB) from PyPI into build/mkl, unless MKLROOT names an installation.
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
work=$root/build/mkl
mkl=${MKLROOT:-$work/venv}
if [[ -z ${MKLROOT:-} && ! -e $mkl/include/fftw/fftw3.h ]]; then
  python3 -m venv "$mkl"
  "$mkl/bin/pip" install --quiet mkl mkl-include
fi
runtimes=("$mkl"/lib/libmkl_rt.so*)

mkdir -p "$work"
cat >"$work/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(mkl_tests CXX)
add_subdirectory("$root" devarray)
find_package(Catch2 REQUIRED)
set(sources support/main.cpp fft_test.cpp nufft_test.cpp host/fft_threads_test.cpp)
list(TRANSFORM sources PREPEND "$root/tests/")
add_executable(transforms \${sources})
target_include_directories(transforms PRIVATE "$root/tests")
target_compile_definitions(transforms PRIVATE DEVARRAY_TEST_DATA="$root/tests/data")
target_link_libraries(transforms PRIVATE Catch2::Catch2)
devarray_target(transforms)
END

settings=(-DDEVARRAY_BACKEND=host "-DDEVARRAY_FFTW_INCLUDE_DIR=$mkl/include/fftw")
for name in FFTW3 FFTW3F FFTW3_OMP FFTW3F_OMP; do
  settings+=("-DDEVARRAY_${name}_LIBRARY=${runtimes[0]}")
done
cmake -S "$work" -B "$work/build" -DCMAKE_CXX_FLAGS=-O1 "${settings[@]}"
cmake --build "$work/build" --parallel "${DEVARRAY_JOBS:-$(nproc)}"

libraries=$(ldd "$work/build/transforms")
if [[ $libraries != *libmkl_rt* || $libraries == *libfftw* ]]; then
  echo "the tests were not linked with MKL alone: $libraries" >&2
  exit 1
fi
MKL_THREADING_LAYER=GNU "$work/build/transforms"
