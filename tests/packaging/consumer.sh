#!/usr/bin/env bash
# usage: consumer.sh BACKEND WAY [PRECOMPILED]. Builds and runs a user's CMake project.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
way=$2
precompiled=${3:-}

case $way in
  find_package)
    configure_devarray
    cmake --install devarray-build --prefix "$work/installed" >/dev/null
    from="$work/moved elsewhere"
    mv installed "$from"
    if grep -rlF -e "$root/" -e "$work/" "$from"; then fail "these files are not relocatable"; fi
    ;;
  add_subdirectory) from=$root ;;
  FetchContent)
    git init --quiet --initial-branch=main repository
    cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,src,examples,tests} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
      commit --quiet -m Copy
    from=file://$work/repository
    ;;
esac

cp -r "$here/consumer" .
configure_project consumer -DWAY="$way" -DFROM="$from" -DVERSION="$VERSION" -DPRECOMPILED="$precompiled"
build_without_warnings
output=$(build/app)
[[ $output == "$backend 1317" ]] || fail "the program printed: $output"

grep -q "devarray: using the $backend back end" log || fail "CMake did not name the back end"
if grep -E -- '-Wall|-Wconversion|fast.math' build/compile_commands.json; then fail "flags leaked"; fi
if [[ -n $precompiled ]]; then
  grep -q 'DDEVARRAY_PRECOMPILED.*/consumer/main.cpp' build/compile_commands.json || fail "it is header-only"
else
  [[ $(grep -c '"file"' build/compile_commands.json) == 1 ]] || fail "more than the program was built"
fi
grep -q '"file": ".*/consumer/main.cpp"' build/compile_commands.json || fail "the source is not listed"
[[ $(ctest --test-dir build -N) == *"Total Tests: 0"* ]] || fail "the user got our tests"
grep -q '^CMAKE_BUILD_TYPE:STRING=$' build/CMakeCache.txt || fail "the user's build type changed"

needed=$(readelf --dynamic build/app | grep NEEDED)
[[ $needed == *fft* ]] || fail "no FFT library is linked"
[[ $needed == *libresolv* ]] || fail "the user's own library was dropped"
if grep -E 'blas|lapack|solver|cairo|zip|hdf5|png|tiff|sndfile' <<<"$needed"; then fail "unused libraries are linked"; fi
