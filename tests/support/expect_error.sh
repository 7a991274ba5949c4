#!/usr/bin/env bash
# usage: expect_error.sh SOURCE COMPILER [FLAG...]
# Passes if SOURCE, which starts with `// error: TEXT`, is refused briefly, with TEXT in the first error.
set -u
source=$1
max_lines=20

fail() {
  echo "FAILED: $*"
  exit 1
}

expected=$(sed -n '1s|^// error: ||p' "$source")
[[ -n $expected ]] || fail "the first line must be '// error: TEXT'"
output=$(LC_ALL=C "${@:2}" "$source" 2>&1) && fail "it compiled"
echo "$output"

first_error=$(grep -m 1 -oE ': (fatal |catastrophic )?error( #[0-9]+(-D)?)?: .*' <<<"$output")
[[ $first_error == *"$expected"* ]] || fail "the first error does not say: $expected"
lines=$(grep -cvE '^ +from .*[,:]$' <<<"$output") # Without the chain of includes.
((lines <= max_lines)) || fail "$lines lines of output, and $max_lines are allowed"
