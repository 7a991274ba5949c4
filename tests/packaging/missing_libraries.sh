#!/usr/bin/env bash
# usage: missing_libraries.sh BACKEND. A missing library costs only the programs that call it.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# Hides the optional libraries.
mkdir empty
configure_project "$root" "-DCMAKE_FIND_ROOT_PATH=$work/empty" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
  -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON >/dev/null
grep -q ' raw_kernel ' build/programs.txt || fail "an example that needs no library was left out"
if grep -E ' (spectrum|matmul) |^unit' build/programs.txt; then fail "these lack their libraries"; fi
if ctest --test-dir build -R spectrum >/dev/null 2>&1; then fail "no test reports the missing example"; fi

configure_project "$root" -DDEVARRAY_EXAMPLES=spectrum >/dev/null
output=$(cmake --build build 2>&1) && fail "a build of nothing passed"
[[ $output == *"nothing to build"*FFTW* ]] || fail "the build said: $output"
cmake --install build --prefix installed >/dev/null
