# ./dev toolchain: the tests with other compilers, on another processor, or with an older CUDA.
# shellcheck shell=bash disable=SC2154  # common.sh sets environments, and build.sh builds.

# Unpacks Debian's arm64 libraries into a folder of ours, which leaves the machine's packages alone.
unpack_arm64_libraries() {
  local folder=$1 archive apt
  local packages=("${library_packages[@]}" libc6-dev libgomp1 libstdc++6 catch2)
  [[ $(cat "$folder/packages" 2>/dev/null) != "${packages[*]}" ]] || return 0
  say "unpacking ${packages[*]} for arm64"
  rm -rf "$folder"
  mkdir -p "$folder"/apt/{lists,archives}/partial
  touch "$folder/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::Cache=$folder/apt"
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::State::status=$folder/apt/status"
    -o Debug::NoLocking=true -o APT::Sandbox::User=root)
  "${apt[@]}" update || say "apt-get update failed; trying the lists at hand"
  "${apt[@]}" install --download-only --no-install-recommends "${packages[@]}" >/dev/null
  for archive in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$archive" "$folder"; done
  rm -r "$folder/apt"
  # Installing would have made these links, and absolute ones would lead out of the folder.
  ln -srf "$folder"/usr/lib/aarch64-linux-gnu/openblas-pthread/*.so* "$folder/usr/lib/aarch64-linux-gnu"
  ln -srf "$folder"/usr/include/aarch64-linux-gnu/openblas-pthread/*.h "$folder/usr/include"
  find "$folder" -type l -lname '/*' -printf '%l\n%p\n' |
    while read -r target && read -r link; do ln -snrf "$folder$target" "$link"; done
  echo "${packages[*]}" >"$folder/packages"
}

# Compiles the whole interface with a CUDA toolkit's headers and compilers, and none of its libraries.
compile_with_cuda() {
  local version=$1 nvcc=$environments/cuda-$1/bin/nvcc platform=linux-64 flags output
  [[ $(uname -m) == x86_64 ]] || platform=linux-aarch64
  conda_environment "cuda-$version" --no-deps "cuda-version=$version" cuda-{nvcc,crt,nvvm}-tools \
    cuda-nvvm-impl cuda-{nvcc-dev,crt-dev,cudart-dev,cccl}_$platform cuda-nvtx-dev \
    lib{cufft,cublas,cusolver,cusparse}-dev
  read -ra flags <<<"$(pkg-config --cflags cairo mpi-cxx)"
  flags+=(-std=c++20 --extended-lambda --expt-relaxed-constexpr --Werror=cross-execution-space-call
    -diag-suppress=20050 -DOMPI_SKIP_MPICXX -Iinclude -Itests -x cu -o /dev/null)
  # Each of nvcc's three front ends refuses code that the others take. No optimiser or assembler runs.
  "$nvcc" "${flags[@]}" -arch=compute_70 -Xcicc=-O0 -Xcompiler=-fsyntax-only,-Werror -c \
    tests/toolchains/whole_interface.cpp
  say "CUDA $version compiles the whole interface"
  refused() {
    output=$(tests/support/expect_error.sh "tests/toolchains/$1.cpp" "$nvcc" "${flags[@]}" "${@:2}") ||
      die "$output"
  }
  refused default_target -E
  [[ $version != 12.[45] ]] || refused newer_solver -arch=compute_70 -ptx
}

# toolchain NAME [PROGRAM...]
toolchain() {
  local name=${1:-} folder=$builds/${1:-} prefix=$environments/${1:-} options targets
  local skipped=thread_sanitized
  [[ $name =~ ^(g\+\+-[0-9]+|clang(-[0-9]+)?|aarch64|cuda-12\.[4-9])$ ]] ||
    die "name a toolchain: g++-VERSION, clang, clang-VERSION, aarch64, or cuda-12.4 to cuda-12.9"
  install_test_packages
  # conda-forge's compilers get this machine's C library, and so its other libraries too.
  local multiarch own_libraries
  multiarch=$(g++ -print-multiarch)
  own_libraries="--sysroot=/ -B/usr/lib/$multiarch -idirafter /usr/include/$multiarch"
  case $name in
    cuda-*)
      compile_with_cuda "${name#cuda-}"
      return
      ;;
    g++-*)
      conda_environment "$name" "gxx=${name#g++-}"
      options=("-DCMAKE_CXX_COMPILER=$prefix/bin/g++" "-DCMAKE_CXX_FLAGS=$own_libraries"
        "-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath,$prefix/lib -Wl,-rpath-link,/usr/lib/$multiarch")
      ;;
    clang*)
      conda_environment "$name" "clangxx$([[ $name == clang ]] || echo "=${name#clang-}")" llvm-openmp compiler-rt
      options=("-DCMAKE_CXX_COMPILER=$prefix/bin/clang++"
        "-DCMAKE_CXX_FLAGS=--no-default-config --sysroot=/ --target=$multiarch --gcc-toolchain=/usr"
        "-DCMAKE_EXE_LINKER_FLAGS=-L$prefix/lib -Wl,-rpath,$prefix/lib")
      ;;
    aarch64)
      install_packages g++-aarch64-linux-gnu qemu-user
      unpack_arm64_libraries "$prefix"
      skipped=sanitized # The sanitizers cannot lay out their memory under qemu.
      options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ "-DCMAKE_SYSROOT=$prefix"
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY"
        "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;$prefix")
      ;;
  esac
  configure "$folder" -DDEVARRAY_BACKEND=host -DDEVARRAY_BUILD_EXAMPLES=OFF -DDEVARRAY_WERROR=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON "${options[@]}"
  mapfile -t targets < <(programs "$folder" unit)
  ((${#targets[@]})) || die "there are no tests to build"
  if (($# > 1)); then
    for name in "${@:2}"; do
      [[ " ${targets[*]} " == *" ${name}_host "* ]] ||
        die "no such program: $name (there are: ${targets[*]%_host})"
    done
    targets=("${@:2}")
    targets=("${targets[@]/%/_host}")
  fi
  build "$folder" "${targets[@]}"
  run_ctest "$folder" -L "$(any_of "${targets[@]}")" -E "$skipped"
}
