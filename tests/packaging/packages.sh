#!/usr/bin/env bash
# usage: packages.sh BACKEND. Makes the tarball and the .deb, and builds against one by pkg-config.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

configure_devarray
cpack --config devarray-build/CPackConfig.cmake -B packages
tar -xf "packages/devarray-$VERSION.tar.gz"
export PKG_CONFIG_PATH=$work/devarray-$VERSION/share/pkgconfig

if command -v dpkg-deb >/dev/null; then
  dpkg-deb --extract "packages/libdevarray-dev_${VERSION}_all.deb" deb
  diff -r deb/usr "devarray-$VERSION" || fail "the two packages differ"
fi

# As if the package were unpacked in gdb's own prefix.
if [[ -d /usr/share/gdb/python/gdb ]]; then
  cp -rL /usr/share/gdb .
  cp -r "devarray-$VERSION/share/gdb" .
  [[ $(gdb -nx -batch --data-directory=gdb -ex 'info pretty-printer') == *devarray* ]] ||
    fail "gdb does not load the printer by itself"
fi

if [[ $backend == host ]]; then
  package=devarray
  compiler=("$CXX")
else
  package=devarray-cuda
  use_cuda_runtime
  # The oldest and the newest architecture must both compile; the oldest one's PTX runs anywhere.
  mapfile -t known < <(nvcc --list-gpu-arch | grep -oE '[0-9]+' | awk '$1 >= 75 && $1 <= 120' | sort -n)
  compiler=(nvcc -x cu "-gencode=arch=compute_${known[0]},code=[sm_${known[0]},compute_${known[0]}]"
    "-gencode=arch=compute_${known[-1]},code=sm_${known[-1]}")
fi
pkg-config --exact-version="$VERSION" "$package" || fail "pkg-config lacks $package $VERSION"
read -ra flags <<<"$(pkg-config --cflags --libs "$package")"
"${compiler[@]}" "$here/arrays_only.cpp" "${flags[@]}" -o app
./app
