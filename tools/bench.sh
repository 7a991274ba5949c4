# ./dev bench: devarray beside its peers on the host.
# shellcheck shell=bash disable=SC2154  # common.sh sets environments, and build.sh builds.

install_peer_packages() { install_packages 'libxtensor-dev|xtensor-dev' libxsimd-dev libeigen3-dev; }

# PyPI's PyTorch brings gigabytes of CUDA, so it comes from conda-forge or is left out.
install_python_peers() {
  local folder=$environments/bench peers=(numpy scipy numba numexpr jax finufft matplotlib)
  if ! have micromamba; then
    install_python_packages bench "${peers[@]}"
    return
  fi
  conda_environment bench python=3.12 pytorch-cpu pip
  [[ $(cat "$folder/peers" 2>/dev/null) != "${peers[*]}" ]] || return 0
  "$folder/bin/pip" install --quiet --disable-pip-version-check --root-user-action=ignore "${peers[@]}"
  echo "${peers[*]}" >"$folder/peers"
}

bench() {
  local python=${DEVARRAY_PYTHON:-$environments/bench/bin/python}
  install_packages g++ cmake ninja-build ccache "${library_packages[@]}"
  if [[ " $* " == *" --compile "* ]]; then
    install_packages python3
    CUDACXX=$(find_nvcc || true) python3 -B benchmarks/suite/compile_time.py "$@"
    return
  fi
  install_peer_packages
  [[ -n ${DEVARRAY_PYTHON:-} ]] || install_python_peers
  [[ " $* " =~ \ (--no-build|--help|-h)\  ]] ||
    configure "$builds/bench" -DDEVARRAY_BACKEND=host -DDEVARRAY_BUILD_BENCHMARKS=ON \
      -DDEVARRAY_BUILD_TESTS=OFF -DDEVARRAY_BUILD_EXAMPLES=OFF --log-level=WARNING >/dev/null
  CMAKE_BUILD_PARALLEL_LEVEL=$(job_count) "$python" -B benchmarks/suite/run.py host "$builds/bench/benchmarks" "$@"
}
