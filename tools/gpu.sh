# ./dev gpu: the checks that need real hardware, within a time limit and with no network.
# shellcheck shell=bash disable=SC2154  # build.sh sets builds and runner.

# Each step's name, the seconds that earlier steps must leave it, and the kinds of program it needs.
gpu_table='
machine         5
build           60
trials          10  trial_library trial
tests           60  unit
bench           120 bench
profile         30  bench
memcheck        25  unit
bench_rest      150 bench
bench_compiled  0   bench
bench_sums      100 bench
bench_large     200 bench
examples        60  example
python          90
slow            120 everything
all_tests       200 everything
memcheck_long   100 unit
racecheck       100 unit'
plain_gpu_steps=(trials tests bench profile memcheck bench_rest bench_compiled)

gpu_steps() { awk 'NF { print $1 }' <<<"$gpu_table"; }
reserved_seconds() { awk -v steps=" $* " 'NF && index(steps, " " $1 " ") { sum += $2 } END { print sum + 0 }' <<<"$gpu_table"; }

needed_kinds() {
  awk -v steps=" $* " 'NF && index(steps, " " $1 " ") { for (i = 3; i <= NF; ++i) print $i }' <<<"$gpu_table" |
    sort -u | xargs
}

# gpu_report STEPS_FOLDER: the latest result of each step.
gpu_report() {
  local step
  printf '# devarray on %s, %s UTC\n\n| step | result |\n| --- | --- |\n' \
    "${runner:+a simulator of }a GPU" "$(date -u '+%F %R')"
  for step in $(gpu_steps); do
    [[ ! -f $1/$step.result ]] || echo "| $step | $(<"$1/$step.result") |"
  done
  for step in $(gpu_steps); do
    [[ -s $1/$step.log ]] || continue
    printf '\n## %s\n\n' "$step"
    if [[ -f $1/$step.md ]]; then
      cat "$1/$step.md"
    else
      echo '```'
      { grep -avE '^\[[ 0-9/%]+\] |^ +Start +[0-9]+:' "$1/$step.log" || true; } | cut -c -400 | tail -n 300
      echo '```'
    fi
  done
}

# run_gpu_step FOLDER OUT STEP SECONDS: in a process of its own, which `timeout` can end.
run_gpu_step() {
  local folder=$1 out=$2 step=$3 limit=$4 start=$SECONDS status=0 result pid
  local files=$1/steps/$3
  rm -f "$files".*
  if ((limit < 5)); then
    echo "NOT RUN, for want of time" >"$files.result"
    gpu_report "$folder/steps" >"$out/report.md"
    return 1
  fi
  say "$step, for up to $limit s" | tee -a "$out/log.txt"
  echo "begun, and not finished" >"$files.result"
  gpu_report "$folder/steps" >"$out/report.md"
  : >"$files.log"
  # shellcheck disable=SC2016
  env "step=$step" "limit=$limit" timeout --kill-after=3 "$limit" bash -euo pipefail -c \
    'for part in tools/*.sh; do source "$part"; done; "gpu_$step" "$0"' "$folder" \
    >>"$files.log" 2>&1 </dev/null &
  pid=$!
  # shellcheck disable=SC2064
  trap "kill $pid; exit 130" INT TERM
  # Through a file, since a pipe would wait for any process that outlives the step.
  tail -n +1 -f -s 0.1 --pid="$pid" "$files.log" |
    { stdbuf -o0 head -c 1000000 && cat >/dev/null; } | tee -a "$out/log.txt" || true
  wait "$pid" || status=$?
  trap - INT TERM
  case $status in
    0) result=passed ;;
    77) result="skipped ($(tail -n 1 "$files.log"))" status=0 ;;
    124 | 137) result="RAN OUT OF TIME" ;;
    *) result=FAILED ;;
  esac
  echo "$result after $((SECONDS - start)) s" >"$files.result"
  [[ ! -f $files.png ]] || cp "$files.png" "$out"
  gpu_report "$folder/steps" >"$out/report.md"
  return "$status"
}

# gpu [--out FOLDER] [STEP...], or gpu stage [libraries]
gpu() {
  local folder=$builds/gpu out=$builds/gpu/report steps=() failed=() step left limit least
  if [[ ${1:-} == stage ]]; then
    [[ ${2:-libraries} == libraries ]] || die "usage: ./dev gpu stage [libraries]"
    gpu_stage "${@:2}"
    return
  fi
  while (($#)); do
    if [[ $1 == --out ]]; then
      [[ -n ${2:-} ]] || die "--out needs a folder"
      out=$(cd "$DEVARRAY_CALLER_DIR" && realpath -m -- "$2")
      shift
    else
      [[ " $(gpu_steps | xargs) " == *" $1 "* ]] || die "no such step: $1 (there are: $(gpu_steps | xargs))"
      [[ $1 == machine || $1 == build ]] || steps+=("$1")
      step=$1
    fi
    shift
  done
  [[ -n ${step:-} ]] || steps=("${plain_gpu_steps[@]}")
  kinds=$(needed_kinds "${steps[@]}")
  ((${#steps[@]})) || [[ $step == machine ]] || kinds=$(needed_kinds "${plain_gpu_steps[@]}")
  cuda_can_run || die "these steps need a GPU, and nvcc 12.4 or newer"
  mkdir -p "$folder/steps" "$out"
  : >"$out/log.txt"
  export kinds PYTHONUNBUFFERED=1 DEVARRAY_TEST_DATA=$PWD/tests/data

  # A step may use all the time that the later ones do not need.
  set -- machine build "${steps[@]}"
  while (($#)); do
    step=$1
    shift
    left=$((${DEVARRAY_GPU_SECONDS:-540} - 5 - SECONDS))
    limit=$((left - $(reserved_seconds "$@")))
    for least in 20 "$(reserved_seconds "$step")"; do ((limit >= least)) || limit=$least; done
    [[ $step != machine ]] || limit=20
    run_gpu_step "$folder" "$out" "$step" $((limit < left ? limit : left)) || failed+=("$step")
  done
  sed -n '1,/^## /{/^## /!p}' "$out/report.md"
  say "the report is $out/report.md"
  ((${#failed[@]} == 0)) || die "these steps did not pass: ${failed[*]}"
}
