# ./dev bench: devarray beside its peers on the host.
# shellcheck shell=bash disable=SC2154  # build.sh sets builds.

install_peer_packages() { install_packages 'libxtensor-dev|xtensor-dev' libxsimd-dev libeigen3-dev; }

bench() {
  local python=${DEVARRAY_PYTHON:-$environments/bench/bin/python}
  install_packages g++ cmake ninja-build "${library_packages[@]}"
  install_peer_packages
  [[ -n ${DEVARRAY_PYTHON:-} ]] || install_python_packages bench numpy scipy numba numexpr matplotlib
  configure "$builds/bench" -DDEVARRAY_BACKEND=host -DDEVARRAY_BUILD_BENCHMARKS=ON \
    -DDEVARRAY_BUILD_TESTS=OFF -DDEVARRAY_BUILD_EXAMPLES=OFF
  build "$builds/bench"
  "$python" -B benchmarks/suite/run.py host "$builds/bench/benchmarks" "$@"
}
