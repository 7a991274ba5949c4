# ./dev lint and ./dev format.
# shellcheck shell=bash disable=SC2154  # common.sh sets environments.

llvm=22
python_tools=(ruff==0.17.8 mypy==2.5.0 numpy)
venv=$environments/lint

# Sorts the given files (by default, all of the project's) into cpp_files, shell_files and
# python_files, as paths from the project's root.
collect_files() {
  local file files=("$@")
  cpp_files=() shell_files=() python_files=()
  (($#)) || have git || install_packages git
  (($#)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
  ((${#files[@]})) || die "found no files; outside a git checkout, name them"
  for file in "${files[@]}"; do
    if [[ ! -e $file ]]; then
      (($# == 0)) || die "no such file: $file"
      continue
    fi
    while read -r file; do
      case $file in
        *.hpp | *.ipp | *.cpp | *.cu) cpp_files+=("$file") ;;
        *.sh | dev | .ci/*) shell_files+=("$file") ;;
        *.py) python_files+=("$file") ;;
      esac
    done < <(find "$file" -type f)
  done
}

# Prints the ways to parse a file. Portable code is parsed for the host alone, as CUDA costs more
# than twice as much and shows nothing new.
modes_of() {
  case $1 in
    tests/compile_fail/* | tests/toolchains/* | tests/packaging/settings/parts/*) return ;;
    */x86_lanes.hpp) return ;;                      # It is for g++ alone.
    tests/packaging/mixed_flags/part.hpp) return ;; # The files that include it name its parts.
    */host/* | */device/host.*) echo host && return ;;
    */cuda/* | */device/cuda.* | *thrust* | *.cu) echo cuda ;;
    *)
      echo host
      if grep -qE '__CUDACC__|__CUDA_ARCH__|DEVARRAY_CUDA' "$1"; then echo cuda; fi
      ;;
  esac
  if grep -q __CUDA_ARCH__ "$1"; then echo device; fi
}

# tidy MODE SOURCE HEADER_REGEX: one run of clang-tidy, which prints only if it finds something.
tidy() {
  local mode=$1 source=$2 headers=$3 output
  local flags=(-std=c++20 -Itests -Itests/distributed -isystem /usr/include/cairo -isystem /usr/include/eigen3
    '-DDEVARRAY_TEST_DATA=""' -DOMPI_SKIP_MPICXX -isystem "$(pkg-config --variable=includedir ompi-c)")
  # clang-tidy skips system headers, so the library costs its time once rather than in each program.
  if [[ $source == *_headers.cpp ]]; then flags+=(-Iinclude); else flags+=(-isystem include); fi
  # Programs need not parse the library's bodies either.
  [[ $source == *_headers.cpp || $source == tests/fuzz/* ]] || flags+=(-DDEVARRAY_PRECOMPILED)
  if [[ $source == examples/python/* ]]; then
    flags+=(-isystem "$(echo "$environments"/nanobind/lib/*/site-packages/nanobind/include)"
      -isystem "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')")
  fi
  case $mode in
    host) flags+=(-fopenmp -isystem "$scratch/openmp" -DDEVARRAY_BOOST_CONTEXT -DDEVARRAY_HIGHWAY
      '-D__malloc__(...)=__malloc__') ;;
    cuda) flags+=(--cuda-host-only) ;;&
    device) flags+=(--cuda-device-only) ;;&
    *) flags+=(-x cuda "--cuda-path=$toolkit" --cuda-gpu-arch=sm_90 -nocudalib
      -isystem "$toolkit/include/cccl" -Wno-unknown-cuda-version -Xclang -target-sdk-version=13.0) ;;
  esac
  output=$("clang-tidy-$llvm" --quiet --config-file=.clang-tidy "--header-filter=$headers" \
    "$source" -- "${flags[@]}" 2>&1) && return
  printf '%s\n' "-- clang-tidy ($mode): ${source#"$scratch"/}" "$output"
  return 1
}

# tidy_tests MODE FILE...: most of a run goes on parsing the headers, so the files are first tried as
# one, each in a namespace. Only if that finds something is each run alone, to name the place.
tidy_tests() {
  local mode=$1 joined file status=0
  shift
  joined=$(mktemp --suffix=.cpp "$scratch/XXXXXX")
  {
    awk '/^#include / && (own[FILENAME, $2]++ || !seen[$2]++)' "$@"
    for file; do
      echo "namespace $(basename "$file" .cpp) {"
      grep -v '^#include ' "$file"
      echo '}'
      sed -n 's/^#define \([A-Z_]*\).*/#undef \1/p' "$file"
    done
  } >"$joined"
  tidy "$mode" "$joined" '^$' >/dev/null && return
  for file; do tidy "$mode" "$file" '^$' || status=1; done
  return "$status"
}

# Prints a command on each line: a run for each mode over all headers, then the tests and programs.
tidy_jobs() {
  local file mode programs=()
  local -A headers=() tests=()
  for file in "${cpp_files[@]}"; do
    for mode in $(modes_of "$file"); do
      [[ $mode == host || -n $toolkit ]] || continue
      if [[ $file == *.[hi]pp || $file == src/* ]]; then
        # The umbrella comes first, so that the back ends' files follow their declarations.
        [[ ${headers[$mode]:-} ]] || echo '#include <devarray/devarray.hpp>' >"$scratch/${mode}_headers.cpp"
        echo "#include \"$PWD/$file\" // NOLINT" >>"$scratch/${mode}_headers.cpp"
        headers[$mode]+="|$file"
      elif [[ $file == *_test.cpp ]] && ! grep -qE '^(#define DEVARRAY_|namespace \w+ \{)' "$file"; then
        tests[$mode]+=" $file"
      else
        programs+=("tidy $mode $file '^$'")
      fi
    done
  done
  for mode in "${!headers[@]}"; do
    echo "tidy $mode $scratch/${mode}_headers.cpp '(${headers[$mode]#|})\$'"
  done
  for mode in "${!tests[@]}"; do xargs -n 12 echo tidy_tests "$mode" <<<"${tests[$mode]}"; done
  ((${#programs[@]} == 0)) || printf '%s\n' "${programs[@]}"
}

run_clang_tidy() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  toolkit=
  if nvcc=$(find_nvcc); then
    toolkit=$(dirname "$(dirname "$(readlink -f "$nvcc")")")
  else
    say "no nvcc: CUDA code is not linted"
  fi
  # Debian cannot install the OpenMP headers of two clang versions at once, so borrow g++'s.
  mkdir "$scratch/openmp"
  ln -s "$(g++ -print-file-name=include/omp.h)" "$scratch/openmp"
  export llvm scratch toolkit environments
  export -f tidy tidy_tests
  tidy_jobs | xargs -r -d '\n' -n 1 -P "$(job_count)" bash -c
)

lint() {
  local file typed=() failed=()
  collect_files "$@"
  if ((${#cpp_files[@]})); then
    install_test_packages
    [[ ${cpp_files[*]} != *examples/python/* ]] || install_nanobind
    install_peer_packages
    install_packages "clang-format-$llvm" "clang-tidy-$llvm"
    "clang-format-$llvm" --dry-run --Werror "${cpp_files[@]}" || failed+=(clang-format)
    run_clang_tidy || failed+=(clang-tidy)
  fi
  if ((${#shell_files[@]})); then
    install_packages shellcheck
    shellcheck --external-sources "${shell_files[@]}" || failed+=(shellcheck)
  fi
  if ((${#python_files[@]})); then
    install_python_packages lint "${python_tools[@]}"
    "$venv/bin/ruff" check --quiet "${python_files[@]}" || failed+=(ruff)
    "$venv/bin/ruff" format --quiet --diff "${python_files[@]}" || failed+=("ruff format")
    for file in "${python_files[@]}"; do [[ $file == tests/* ]] || typed+=("$file"); done
    ((${#typed[@]} == 0)) || "$venv/bin/mypy" --no-error-summary "${typed[@]}" || failed+=(mypy)
  fi
  ((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
  say "lint passed: ${#cpp_files[@]} C++, ${#shell_files[@]} shell, ${#python_files[@]} Python files"
}

format() {
  collect_files "$@"
  if ((${#cpp_files[@]})); then
    install_packages "clang-format-$llvm"
    "clang-format-$llvm" -i "${cpp_files[@]}"
  fi
  if ((${#python_files[@]})); then
    install_python_packages lint "${python_tools[@]}"
    "$venv/bin/ruff" format --quiet "${python_files[@]}"
  fi
}
