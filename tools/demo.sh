# ./dev demo: the examples, with only the packages that they call.
# shellcheck shell=bash disable=SC2154  # build.sh sets builds and runner.

# install_example_packages BACKEND SOURCE...: goes by the headers that the sources include.
install_example_packages() {
  local header packages=(g++ cmake ninja-build)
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
  done < <(sed -n 's|^#include <devarray/\([a-z0-9]*\)\.hpp>.*|\1|p' "${@:2}")
  mapfile -t packages < <(printf '%s\n' "${packages[@]}" | sort -u)
  install_packages "${packages[@]}"
}

# Prints each example's source file, or its folder if it has several.
list_examples() {
  compgen -G 'examples/*.cpp'
  compgen -G "examples/$1/*.cpp" || true
  compgen -G 'examples/*/main.cpp' | sed 's|/main.cpp$||'
}

# run_examples FOLDER "NAME..." [SIZE [PATH]]: runs every one, and fails if any did.
run_examples() {
  local folder=$1 names=$2 arguments=("${@:3}") name prefix=() failed=()
  ((${#arguments[@]} < 2)) || arguments[1]=$(cd "$DEVARRAY_CALLER_DIR" && realpath -m -- "${arguments[1]}")
  if [[ -n $runner ]]; then # A simulator is too slow for the default sizes.
    prefix=("$(realpath "$runner")")
    ((${#arguments[@]})) || arguments=(100)
  fi
  mkdir -p "$folder/pictures"
  for name in $names; do
    say "$name"
    env -C "$folder/pictures" "${prefix[@]}" "$folder/examples/$name" "${arguments[@]}" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || die "these examples failed: ${failed[*]}"
  [[ -z $(ls "$folder/pictures") ]] || say "the pictures are in $folder/pictures"
}

# demo [NAME [ARGUMENT...]]
demo() {
  local backend=host examples sources names
  if cuda_can_run; then backend=cuda; else say "no GPU with nvcc 12.4 or newer: using the CPU"; fi
  mapfile -t examples < <(list_examples $backend)
  if (($#)); then
    examples+=(examples/mpi/*.cpp)
    names=$(basename -s .cpp "${examples[@]}" | sort | xargs)
    mapfile -t examples < <(printf '%s\n' "${examples[@]}" | awk -F / -v name="$1" '$NF == name || $NF == name ".cpp"')
    ((${#examples[@]})) || die "no such example here: $1 (there are: $names)"
    shift
  fi
  names=$(basename -s .cpp "${examples[@]}" | sort | xargs)
  mapfile -t sources < <(find "${examples[@]}" -name '*.[ch]pp')
  install_example_packages $backend "${sources[@]}"
  configure "$builds/demo" -DDEVARRAY_BACKEND=$backend -DDEVARRAY_BUILD_TESTS=OFF \
    "-DDEVARRAY_EXAMPLES=${names// /|}"
  build "$builds/demo"
  run_examples "$builds/demo" "$names" "$@"
}
