# ./dev demo: the examples, with only the packages that they call.
# shellcheck shell=bash disable=SC2154  # build.sh sets builds and runner.

# install_example_packages BACKEND SOURCE...: goes by the headers that the sources include.
install_example_packages() {
  local header packages=(g++ cmake ninja-build libcli11-dev)
  while read -r header; do
    case $1/$header in
      */plot) packages+=(libcairo2-dev) ;;
      */hdf5) packages+=(libhdf5-dev) ;;
      */imageio) packages+=(libpng-dev libtiff-dev) ;;
      */wav) packages+=(libsndfile1-dev) ;;
      */distributed) packages+=(openmpi-bin libopenmpi-dev) ;;
      host/fft | host/signal) packages+=(libfftw3-dev) ;;
      host/matmul | host/linalg) packages+=(libopenblas-dev liblapacke-dev) ;;
      host/kernel) packages+=(libboost-context-dev) ;;
      host/sort | host/sets | host/statistics) packages+=(libhwy-dev) ;;
    esac
  done < <(sed -n 's|^#include <devarray/\([a-z]*\)\.hpp>.*|\1|p' "${@:2}")
  mapfile -t packages < <(printf '%s\n' "${packages[@]}" | sort -u)
  install_packages "${packages[@]}"
}

# run_examples FOLDER BACKEND "NAME..." [ARGUMENT...]: runs every one, and fails if any did.
run_examples() {
  local folder=$1 backend=$2 names=$3 name prefix=() failed=()
  shift 3
  if [[ $backend == cuda && -n $runner ]]; then
    prefix=("$runner")
    set -- --small "$@"
  fi
  mkdir -p "$folder/pictures"
  for name in $names; do
    say "$name"
    "${prefix[@]}" "$folder/examples/$name" --out "$folder/pictures" "$@" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || die "these examples failed: ${failed[*]}"
  [[ -z $(ls "$folder/pictures") ]] || say "the pictures are in $folder/pictures"
}

demo() {
  local backend=host sources names
  if cuda_can_run; then backend=cuda; else say "no GPU with nvcc 12.4 or newer: using the CPU"; fi
  mapfile -t sources < <(compgen -G 'examples/*.cpp' && compgen -G "examples/$backend/*.cpp")
  if [[ ${1:--} != -* ]]; then
    sources+=(examples/mpi/*.cpp)
    names=$(basename -s .cpp "${sources[@]}" | sort | xargs)
    mapfile -t sources < <(printf '%s\n' "${sources[@]}" | grep -F "/$1.cpp")
    ((${#sources[@]})) || die "no such example here: $1 (there are: $names)"
    shift
  fi
  names=$(basename -s .cpp "${sources[@]}" | sort | xargs)
  [[ $names != *_mpi ]] || sources+=(examples/mpi/*.hpp)
  install_example_packages $backend "${sources[@]}"
  configure "$builds/demo" -DDEVARRAY_BACKEND=$backend -DDEVARRAY_BUILD_TESTS=OFF \
    "-DDEVARRAY_EXAMPLES=${names// /|}"
  build "$builds/demo"
  run_examples "$builds/demo" $backend "$names" "$@"
}
