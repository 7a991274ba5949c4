#!/usr/bin/env bash
# inner_loops.sh PROGRAM: fails if g++ left an inner loop outside the function that is compiled for
# the vector units, where it would still give right values, but slowly.
set -euo pipefail
symbols=$(nm -C "$1")
grep -q 'run_with_avx2<\|run_as_built<' <<<"$symbols"
if grep -m 3 'run_flattened<' <<<"$symbols"; then exit 1; fi
