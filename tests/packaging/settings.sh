#!/usr/bin/env bash
# usage: settings.sh BACKEND. A project's own settings hold for the files that change compiler.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

configure_project "$here/settings" -DFROM="$root" -DCMAKE_BUILD_TYPE=Debug
build_without_warnings
output=$(build/app)
[[ $output == "8 $backend host" ]] || fail "the program printed: $output"

symbols=$(nm --dynamic --demangle build/parts/libexported.so)
[[ $symbols == *public_function* ]] || fail "the library exports nothing"
[[ $symbols == *__ubsan_handle_shift* ]] || fail "the sanitizer was lost"
if grep private_ <<<"$symbols"; then fail "the library exports these"; fi
for source in exported.cpp compiler.cpp kernel.cu; do
  grep -q "\"file\": \".*/settings/parts/$source\"" build/compile_commands.json || fail "$source is not listed"
done
