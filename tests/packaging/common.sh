# What the trials share. Each takes a back end, and works in a fresh folder outside the checkout.
# shellcheck shell=bash
set -euo pipefail

backend=$1
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

PATH=$(dirname "$CMAKE"):$PATH
if [[ $backend == cuda ]]; then
  PATH=$(dirname "$CUDACXX"):$PATH
  export LD_LIBRARY_PATH=${CUDACXX%/bin/*}/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi

fail() {
  echo "FAILED: $*"
  exit 1
}

# Configures devarray itself in ./devarray-build, for installing.
configure_devarray() {
  cmake -S "$root" -B devarray-build -DDEVARRAY_BUILD_TESTS=OFF -DDEVARRAY_BUILD_EXAMPLES=OFF
}

# Makes a plain nvcc link the runtime that the rest of the build uses.
use_cuda_runtime() {
  [[ -z ${CUDA_RUNTIME:-} ]] || export NVCC_APPEND_FLAGS="-cudart ${CUDA_RUNTIME,,}"
}

# configure_project SOURCE [CMAKE_ARGUMENT...]: configures a user's project in ./build.
configure_project() {
  cmake -S "$1" -B build -DDEVARRAY_BACKEND="$backend" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    ${CUDA_RUNTIME:+"-DCMAKE_CUDA_RUNTIME_LIBRARY=$CUDA_RUNTIME"} --no-warn-unused-cli "${@:2}" 2>&1 | tee log
}

build_without_warnings() {
  cmake --build build 2>&1 | tee -a log
  if grep -E 'CMake.* Warning|warning( #[0-9D-]+| )?:' log; then fail "the user got a warning"; fi
}
