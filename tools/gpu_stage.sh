# ./dev gpu stage fills .staged/ for a GPU machine with no network, and ./dev gpu takes from there
# only what that machine lacks.
# shellcheck shell=bash disable=SC2154  # common.sh sets environments, and build.sh builds and runner.

staged=$PWD/.staged
most_staged_bytes=$((63 << 20)) # With the sources. It leaves 1 MiB of 64 for later edits.
gpu_options=(-DDEVARRAY_BACKEND=cuda -DDEVARRAY_BUILD_BENCHMARKS=ON -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON)

# generate_rows PYTHON FOLDER: the sources of all the benchmarks' rows, for that build.
generate_rows() { "$1" -B benchmarks/suite/generate.py "$2/benchmarks/table_jobs.generated"; }

# What the staged programs were built from, and for.
fingerprint() {
  echo "$(uname -m) ${runner:+simulator}"
  find CMakeLists.txt cmake include src benchmarks tests -type f \
    \( -name '*.[chi]pp' -o -name '*.cu' -o -name '*.cmake' -o -name CMakeLists.txt -o -path 'benchmarks/*.py' \) -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum
}

# stage_package PACKAGE HEADER [LIBRARY]: HEADER is how the other machine tells whether it has one.
stage_package() {
  local folder=$staged/packages/$1 library
  is_installed "$1" || return 0
  mkdir -p "$folder"
  echo "$2 ${3:-}" >"$folder/probe"
  dpkg-query --listfiles "$1" | grep -E '^/usr/include/|/Catch2/.*\.cmake$|libCatch2.*\.a$' |
    tar --create --no-recursion --files-from=- 2>/dev/null | tar -x -C "$folder"
  [[ -n ${3:-} ]] || return 0
  library=$(dirname "$(g++ -print-file-name="${3%.*}")")/$3
  ldd "$library" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $3 }' |
    xargs cp -t "$staged/lib" "$library"
}

staged_bytes() {
  { git ls-files -z --cached --others --exclude-standard && find "$staged" -type f -print0; } |
    du --bytes --total --files0-from=- 2>/dev/null | awk 'END { print $1 }'
}

# Builds the programs of the plain run, and packs as many as fit.
stage_programs() {
  local folder=$builds/gpu-stage targets target file archive
  generate_rows python3 "$folder"
  configure "$folder" "${gpu_options[@]}" "-DCMAKE_CUDA_ARCHITECTURES=${CUDAARCHS:-90}" \
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  mapfile -t targets < <(programs "$folder" 'bench|trial.*' && programs "$folder" unit)
  build "$folder" "${targets[@]}"
  mkdir "$staged/programs"
  fingerprint >"$staged/programs/fingerprint"
  echo "${CUDAARCHS:-90}" >"$staged/programs/architectures"
  for target in "${targets[@]}"; do
    file=$(program_file "$folder" "$target")
    archive=$staged/programs/$target.tar.xz
    mkdir -p "$(dirname "$folder/stripped/$file")"
    strip -o "$folder/stripped/$file" "$folder/$file"
    tar --create --file "$archive" --use-compress-program "xz -T$(job_count)" -C "$folder/stripped" "$file"
    if (($(staged_bytes || true) > most_staged_bytes)); then
      rm "$archive"
      say "$target does not fit, and will be built there"
    fi
  done
}

gpu_stage() {
  install_test_packages
  install_packages xz-utils
  install_nanobind
  rm -rf "$staged"
  mkdir -p "$staged"/{lib,python}
  stage_package catch2 catch2/catch.hpp
  stage_package libcatch2-dev catch2/catch_all.hpp
  stage_package libdlpack-dev dlpack/dlpack.h
  stage_package libcairo2-dev cairo/cairo.h "$(soname libcairo.so)"
  stage_package libzip-dev zip.h "$(soname libzip.so)"
  cp -r "$environments"/nanobind/lib/*/site-packages/nanobind "$staged/python"
  if [[ ${1:-} == libraries ]]; then
    say "the programs will be built there"
  elif find_nvcc >/dev/null; then
    stage_programs
  else
    say "no nvcc here, so the programs will be built there"
  fi
  say "$staged and the sources are $(($(staged_bytes || true) >> 20)) MiB; take both to the GPU machine"
}

soname() { objdump -p "$(g++ -print-file-name="$1")" | awk '$1 == "SONAME" { print $2 }'; }

# Prints where this machine's loader finds a library, or fails.
own_library() {
  local folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
  for folder in "${folders[@]}"; do
    [[ -e $folder/$1 ]] && echo "$folder/$1" && return
  done
  PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name && /64/ && !found { print $NF; found = 1 }
    END { exit !found }'
}

# A toolkit that is only a compiler borrows NVIDIA's libraries from Python's packages.
borrow_cuda_libraries() {
  local prefix=$1 toolkit wheels name file
  toolkit=$(dirname "$(dirname "$(readlink -f "$(find_nvcc)")")")
  wheels=$("$python" -c 'import nvidia; print(nvidia.__path__[0])' 2>/dev/null) || wheels=
  for name in cublas cublasLt cufft cusolver cusparse nvJitLink; do
    if file=$(find -L "$toolkit"/{lib64,lib} -maxdepth 1 -name "lib$name.so.*" 2>/dev/null |
      grep -m 1 -E '\.so\.[0-9]+$') || [[ -n $file ]]; then
      own_library "${file##*/}" >/dev/null || ln -sf "$file" "$prefix/run"
    elif [[ -n $wheels && $(g++ -print-file-name="lib$name.so") != */* ]]; then
      for file in "$wheels"/*/lib/"lib$name".so.*; do
        [[ -e $file ]] || continue
        ln -sf "$file" "$prefix/run"
        ln -sf "$file" "$prefix/lib/lib$name.so"
        find "${file%/lib/*}/include" -maxdepth 1 -name "${name,,}*.h" -exec ln -sf {} "$prefix/include" \;
        [[ $name != cufft ]] || ln -sf "${file%/lib/*}/include/cudalibxt.h" "$prefix/include"
      done
    fi
  done
}

# Fills PREFIX with links to what this machine lacks: headers and libraries to build with, and in
# PREFIX/run, the libraries that its loader does not have.
link_what_is_missing() {
  local prefix=$1 package header library file
  rm -rf "$prefix"
  mkdir -p "$prefix"/{include,lib,run}
  borrow_cuda_libraries "$prefix"
  [[ -d $staged ]] || return 0
  for file in "$staged"/lib/*; do
    own_library "${file##*/}" >/dev/null || ln -s "$file" "$prefix/run"
  done
  for package in "$staged"/packages/*; do
    read -r header library <"$package/probe"
    if g++ -M -x c++ - <<<"#include <$header>" >/dev/null 2>&1; then continue; fi
    cp -r "$package"/usr/* "$prefix"
    [[ -z $library ]] ||
      ln -s "$(own_library "$library" || echo "$staged/lib/$library")" "$prefix/lib/${library%.*}"
  done
}

# Says why the staged programs do not serve here, if they do not.
staged_programs_fault() {
  local architecture=90
  if [[ ! -d $staged/programs ]]; then
    echo "none were staged"
  elif [[ $(fingerprint) != "$(<"$staged/programs/fingerprint")" ]]; then
    echo "the sources or the kind of machine have changed since they were staged"
  else
    [[ -n $runner ]] ||
      architecture=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | awk 'NR == 1 { print $1 * 10 }')
    [[ ";$(<"$staged/programs/architectures");" == *";${architecture}"[\;-]* ]] ||
      echo "they were not staged with CUDAARCHS=$architecture"
  fi
}

# unpack_program FOLDER TARGET: fails unless it was staged and finds its libraries here.
unpack_program() {
  local archive=$staged/programs/$2.tar.xz file
  [[ -f $archive ]] || return 1
  file=$1/$(program_file "$1" "$2")
  cmake -E chdir "$1" cmake -E tar xf "$archive" || return 1
  if ldd "$file" 2>&1 | grep 'not found' | grep -v libkernel_library; then
    rm "$file"
    return 1
  fi
}
