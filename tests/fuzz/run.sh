#!/usr/bin/env bash
# Fuzzes the parsers under AddressSanitizer and UBSan. Needs the packages of ./dev test.
# usage: tests/fuzz/run.sh [SECONDS [npy|npz|text|image|wav|lzf|einsum]...]     (default: 600 seconds of each)
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(npy npz text image wav lzf einsum)
compile=("${CXX:-clang++}" -std=c++20 "-I$here/../../include")

# The inputs found so far stay here, so a later run goes on from them.
work=${DEVARRAY_BUILD_DIR:-$here/../../build}/fuzz
mkdir -p "$work"/{npy,npz,text,image,wav,lzf,einsum}
cd "$work"
if [[ ! seeds -nt $here/seeds.cpp ]]; then
  "${compile[@]}" "$here/seeds.cpp" -lzip -o seeds
fi
./seeds
cp "$here"/../data/*.npy npy
cp "$here"/../data/*.npz npz
cp "$here"/../data/images/* image
cp "$here"/../data/sounds/* wav

for target in "${targets[@]}"; do
  "${compile[@]}" -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
    -fsanitize=fuzzer,address,undefined "$here/${target}_fuzz.cpp" -lzip -lpng -ltiff -lsndfile \
    -o "${target}_fuzz"
  # 4 KiB of deflate can rightly become 4 Mi elements of 16 bytes.
  "./${target}_fuzz" -max_total_time="$seconds" -max_len=4096 -malloc_limit_mb=128 -timeout=10 \
    -print_final_stats=1 -artifact_prefix="${target}_" "$target"
done
