#!/usr/bin/env bash
# Runs the threaded stress tests under ThreadSanitizer, which understands only clang's OpenMP.
# usage: find_races.sh CLANG PROGRAM CATCH_OBJECT...
set -euo pipefail

tests=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
printf '#include "%s_test.cpp"\n' stress threads >"$2.cpp"
"$1" -std=c++20 -fopenmp -fsanitize=thread "-I$tests/../include" "-I$tests" "$2.cpp" "${@:3}" \
  -Wl,--wrap=posix_memalign -lfftw3_omp -lfftw3f_omp -lfftw3 -lfftw3f -llapacke -lopenblas -o "$2"
# The sanitizer cannot see the locks inside other libraries.
OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=ignore_noninstrumented_modules=1 "$2" '[threads]'
