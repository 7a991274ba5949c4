#!/usr/bin/env bash
# usage: libraries.sh host ARCHIVE. A program parses and links only the libraries for files that it
# calls, and the precompiled library builds without them.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
archive=$2
compile=("$CXX" -std=c++20 -fopenmp "-I$root/include")
program=$here/every_format.cpp

if "${compile[@]}" -M "$here/arrays_only.cpp" | grep -E '/(hdf5|png|tiffio|sndfile|cairo)\.h\b'; then
  fail "the umbrella header parses these"
fi
if "${compile[@]}" -M -DDEVARRAY_PRECOMPILED "$program" | grep -E '/(hdf5|png|tiffio|sndfile|cairo|zip)\.h\b'; then
  fail "a precompiled program parses these"
fi
"${compile[@]}" -O1 -DONLY_NPY "$program" -o header_only || fail "including a header needs its library"

"$CXX" -c -x c++ - -o empty.o <<<'int main() {}'
for need in load_npy: open_npz:zip open_hdf5:hdf5_serial load_png:png load_tiff:tiff load_wav:sndfile \
  save_image:cairo; do
  symbol=$(nm --defined-only "$archive" | awk -v name="[0-9]${need%:*}(E|B)" '$2 == "T" && $3 ~ name { print $3 }')
  [[ -n $symbol ]] || fail "the archive lacks ${need%:*}"
  library=${need#*:}
  "$CXX" -fopenmp empty.o "-Wl,--undefined=$symbol" "$archive" ${library:+"-l$library"} -o one ||
    fail "${need%:*} needs other libraries"
done

# The compiler's own folders of headers, less those of the libraries.
bare=(-nostdinc)
while read -r folder; do
  copy=$(mktemp -d -p .)
  find "$folder/" -mindepth 1 -maxdepth 1 -regextype posix-extended \
    ! -regex '.*/(hdf5|png|tiff|sndfile|cairo|zip)[^/]*' -exec ln -s -t "$copy" {} +
  bare+=(-isystem "$copy")
done < <(LC_ALL=C "$CXX" -E -v -x c++ /dev/null 2>&1 | sed -n '/<...> search starts/,/^End/s/^ //p')

cat "$root"/src/{hdf5,plot,png,tiff,wav,zip}.cpp "$program" >bare.cpp
"${compile[@]}" "${bare[@]}" -DDEVARRAY_PRECOMPILED bare.cpp "$archive" -o bare
cp "$root"/tests/data/images/grey.{png,tif} .
./bare | tee messages
for package in libzip-dev libhdf5-dev libpng-dev libtiff-dev libsndfile1-dev libcairo2-dev; do
  [[ $(grep -c "install $package" messages) == 2 ]] || fail "two calls should name $package"
done

"${compile[@]}" "${bare[@]}" -E "$program" >/dev/null 2>messages && fail "header-only, it should not compile"
for package in libhdf5-dev libpng-dev libtiff-dev libsndfile1-dev libcairo2-dev; do
  grep -q "$package" messages || fail "the compiler does not name $package"
done
