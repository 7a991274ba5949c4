#!/usr/bin/env bash
# without_cub.sh "HEADER..." COMPILER...: fails if those public headers include any of CUB's.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
for header in $1; do echo "#include <devarray/$header.hpp>"; done >"$folder/headers.cu"
"${@:2}" -M -o "$folder/included" "$folder/headers.cu"
grep -q devarray/array/ "$folder/included"
if grep -m 3 /cub/ "$folder/included"; then exit 1; fi
