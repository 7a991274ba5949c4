# Configuring, building and testing: ./dev test, and what other commands share with it.
# shellcheck shell=bash disable=SC2154  # common.sh sets environments.

builds=$(realpath -m "${DEVARRAY_BUILD_DIR:-build}")
runner=${DEVARRAY_CUDA_RUNNER:-}

# Depend mode, because ccache otherwise misses edits to the host side of a CUDA file.
export CCACHE_DEPEND=1 CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

cuda_can_run() {
  if [[ -n $runner ]]; then
    [[ -x $runner ]] || die "DEVARRAY_CUDA_RUNNER is not a program: $runner"
    find_nvcc >/dev/null || die "DEVARRAY_CUDA_RUNNER is set, but there is no nvcc 12.4 or newer"
  else
    find_nvcc >/dev/null && nvidia-smi --list-gpus >/dev/null 2>&1
  fi
}

# configure FOLDER [CMAKE_ARGUMENT...]
configure() {
  local options=(-DCMAKE_BUILD_TYPE=Release "-DDEVARRAY_CUDA_RUNNER=$runner") launcher nvcc
  launcher=$(command -v ccache || true)
  export CMAKE_CXX_COMPILER_LAUNCHER=$launcher CMAKE_CUDA_COMPILER_LAUNCHER=$launcher
  if have ninja; then options+=(-G Ninja); fi
  if nvcc=$(find_nvcc); then export CUDACXX=$nvcc; fi
  # A simulator stands in for the shared runtime, and reads PTX.
  [[ -z $runner ]] || options+=(-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared -DCMAKE_CUDA_ARCHITECTURES=90)
  cmake -S . -B "$1" "${options[@]}" "${@:2}"
}

# build FOLDER [TARGET...] goes on after an error, so that one run shows them all.
build() {
  local keep_going=(-k)
  [[ ! -f $1/build.ninja ]] || keep_going=(-k 0)
  cmake --build "$1" --parallel "$(job_count)" -- "${keep_going[@]}" "${@:2}"
}

# run_ctest FOLDER [CTEST_ARGUMENT...]
run_ctest() {
  ctest --test-dir "$1" --parallel "$(job_count)" --output-on-failure --no-tests=error \
    --output-junit "$1/results.xml" "${@:2}"
}

# programs FOLDER KINDS_REGEX: the targets of those kinds that DEVARRAY_PROGRAMS also matches.
programs() {
  awk -v kinds="^($2)$" -v names="${DEVARRAY_PROGRAMS:-.}" '$1 ~ kinds && $2 ~ names { print $2 }' "$1/programs.txt"
}

# program_file FOLDER TARGET: its path within the folder.
program_file() {
  local file
  file=$(grep -m 1 "^[a-z_]* $2 " "$1/programs.txt" | cut -d ' ' -f 3-)
  echo "${file#"$1"/}"
}

# A regular expression for any of the words.
any_of() {
  local IFS='|'
  echo "^($*)\$"
}

run_tests() {
  local backends=host targets
  install_test_packages
  install_nanobind
  install_peer_readers
  if cuda_can_run; then backends='host;cuda'; fi
  configure "$builds/dev" -DDEVARRAY_BACKEND=host "-DDEVARRAY_TEST_BACKENDS=$backends" \
    "-DDEVARRAY_WERROR=${DEVARRAY_WERROR:-ON}" \
    "-DDEVARRAY_NANOBIND_PYTHON=$environments/nanobind/bin/python" \
    "-DDEVARRAY_PEERS_PYTHON=$environments/peers/bin/python"
  mapfile -t targets < <(programs "$builds/dev" unit)
  ((${#targets[@]})) || die "there are no tests to build"
  if [[ -n ${DEVARRAY_PROGRAMS:-} ]]; then
    build "$builds/dev" "${targets[@]}"
    set -- -L "$(any_of "${targets[@]}")" "$@"
  else
    build "$builds/dev"
  fi
  run_ctest "$builds/dev" "$@"
  [[ $backends == *cuda ]] || say "no GPU with nvcc: the CUDA back end was not tested"
}

reference() {
  install_packages doxygen python3
  python3 tools/function_index.py
  mkdir -p "$builds"
  DEVARRAY_BUILD_DIR=$builds doxygen docs/Doxyfile
  say "the reference is $builds/reference/namespacedevarray.html"
}
