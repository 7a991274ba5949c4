#!/usr/bin/env bash
# usage: fast_math.sh BACKEND. Flags that change floating-point values are refused by name.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

echo '#include <devarray/core/config.hpp>' >main.cpp
compile() { "${compiler[@]}" -std=c++20 "-I$root/include" -c main.cpp "$@" 2>&1; }

# refused TEXT FLAG...
refused() {
  local output
  output=$(compile "${@:2}") && fail "${compiler[0]} took ${*:2}"
  [[ $output == *devarray*"$1"* ]] || fail "${*:2} gave: $output"
}

if [[ $backend == cuda ]]; then
  compiler=(nvcc -x cu)
  compile -G
  refused use_fast_math --use_fast_math
  refused prec_sqrt --prec-sqrt=false
  refused -Ofast -Xcompiler=-Ofast
  exit
fi

for name in "$CXX" clang++; do
  command -v "$name" >/dev/null || continue
  compiler=("$name")
  compile -O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast
  for flag in -Ofast -ffast-math -ffinite-math-only; do refused "$flag" "$flag"; done
  if [[ $name != *clang* || $(uname -m) == x86_64 ]]; then
    refused -funsafe-math-optimizations -funsafe-math-optimizations
    refused -funsafe-math-optimizations -ffast-math -fno-finite-math-only
  fi
  if [[ $name != *clang* ]]; then
    for flag in -freciprocal-math -fno-signed-zeros -fcx-limited-range -fsingle-precision-constant; do
      refused "$flag" "$flag"
    done
  fi
done
