#!/usr/bin/env bash
# usage: symbols.sh BACKEND LIBRARY. Checks which of devarray's symbols other binaries can share.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
library=$2

# A variable that can change must be one for the process. The exceptions are caches and hooks that
# each binary may have for itself.
own='launches_block|is_watching|copy_kernel|limits_of|profiler_domain|current_device'
own+='|take_over|_kernel<|evaluator_for|row_shuffle::of'
if nm --demangle "$library" | grep -E ' [bd] (guard variable for )?devarray::' |
  grep -vE "$own|copier_of|switcher"; then
  fail "these variables are hidden in each binary: mark them DEVARRAY_PER_PROCESS"
fi
[[ $(nm --dynamic --demangle "$library") == *active_recorder* ]] || fail "no state is exported"

# With the static runtime, only a binary's own copy of these can start its kernels.
[[ $backend == cuda ]] || exit 0
nvcc -std=c++20 --extended-lambda --expt-relaxed-constexpr "-I$root/include" -Xcompiler=-fPIC \
  -DDEVARRAY_PRECOMPILED -x cu -c "$here/binaries/library.cpp" -o visible.o
readelf --wide --symbols visible.o | c++filt |
  grep -E 'FUNC.*(start_kernel(_at)?|launch_kernel|ask_limits)[<(]' >launchers || true
for name in start_kernel launch_kernel ask_limits; do
  grep -q "$name" launchers || fail "$name is not in the library"
done
if grep -v HIDDEN launchers; then fail "another binary could stand in for these"; fi
