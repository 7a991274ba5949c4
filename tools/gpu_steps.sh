# The steps of ./dev gpu. Each runs in a process of its own, and takes the build's folder.
# shellcheck shell=bash disable=SC2154  # build.sh sets runner, and gpu.sh the rest.

python=${DEVARRAY_PYTHON:-python3}

# Ends a step that cannot run here.
skip() {
  echo "$*"
  exit 77
}

# Gives C++ programs the libraries that this machine lacks. Python never sees them.
use_missing_libraries() { export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$1/prefix/run; }

cuda_tool() { command -v "$1" || command -v "$(dirname "$(find_nvcc)")/$1"; }

gpu_machine() {
  [[ -n $runner ]] || nvidia-smi --query-gpu=name,compute_cap,driver_version,memory.total --format=csv
  "$(find_nvcc)" --version | grep release
  g++ --version | sed -n 1p
  cmake --version | sed -n 1p
  echo "$(nproc) cores, $(job_count) jobs"
  "$python" -c 'import importlib.metadata as m
print(*(f"{d.name} {d.version}" for d in m.distributions()
        if (d.name or "").startswith(("cupy", "numpy", "scipy", "torch", "triton", "nanobind"))), sep=", ")'
}

# Unpacks or builds the programs of the kinds in $kinds.
gpu_build() {
  local kind target fault unbuilt=() status=0
  link_what_is_missing "$1/prefix"
  echo "taken from elsewhere: $(find "$1/prefix/run" -type l -printf '%f ')"
  generate_rows "$python" "$1"
  use_missing_libraries "$1"
  configure "$1" "${gpu_options[@]}" "-DCMAKE_PREFIX_PATH=$1/prefix" \
    "-DDEVARRAY_PEERS_PYTHON=$(command -v "$python")" \
    "-DCMAKE_CUDA_FLAGS=-isystem=$1/prefix/include ${CUDAFLAGS:-}" \
    "-DCMAKE_CXX_FLAGS=-idirafter $1/prefix/include ${CXXFLAGS:-}" | grep -v '^-- [^d]'
  if [[ $kinds == *everything* ]]; then
    build "$1" || status=1
    kinds=${kinds//everything/}
  fi
  fault=$(staged_programs_fault)
  [[ -z $fault ]] || echo "building the programs, as $fault"
  for kind in $kinds; do
    if ! grep -qE "^$kind " "$1/programs.txt"; then
      echo "there are no programs of the kind '$kind': run './dev gpu stage' on a machine with a network"
      status=1
    fi
    for target in $(programs "$1" "$kind"); do
      [[ -z $fault ]] && unpack_program "$1" "$target" && continue
      # So that no later step runs an old program, if this one does not build in time.
      rm -f "$1/$(program_file "$1" "$target")"
      unbuilt+=("$target")
    done
  done
  ((${#unbuilt[@]} == 0)) || build "$1" "${unbuilt[@]}"
  return "$status"
}

gpu_trials() {
  local target status=0
  use_missing_libraries "$1"
  for target in $(programs "$1" trial); do
    echo "$target:"
    timeout 30 ${runner:+"$runner"} "$1/$(program_file "$1" "$target")" && continue
    echo "FAILED with status $?"
    status=1
  done
  return "$status"
}

gpu_tests() {
  local targets
  use_missing_libraries "$1"
  mapfile -t targets < <(programs "$1" unit)
  run_ctest "$1" -L "$(any_of "${targets[@]}")"
}

gpu_all_tests() { use_missing_libraries "$1" && run_ctest "$1"; }
gpu_slow() { use_missing_libraries "$1" && run_ctest "$1" -C slow -L slow --parallel 1; }

gpu_examples() {
  local targets
  use_missing_libraries "$1"
  mapfile -t targets < <(programs "$1" example | grep -v _mpi)
  run_ctest "$1" -L "$(any_of "${targets[@]}")" --verbose
}

# sanitize_one SECONDS TOOL PROGRAM: passes if it has found no error when it or the time ends.
sanitize_one() {
  local output status=0 result
  # Tests provoke errors of the CUDA API on purpose, so those are not reported.
  output=$(timeout --foreground -k 2 "$1" "$sanitizer" --tool "$2" --error-exitcode 1 \
    --report-api-errors no "$3" 2>&1) || status=$?
  result="no error"
  if ((status == 124 || status == 137)) && [[ $output != *"=========     "* ]]; then
    result="no error in its first $1 s" status=0
  elif ((status != 0)); then
    result=$(echo FAILED && sed -n 1,40p <<<"$output")
  fi
  echo "$2 ${3##*/}: $result"
  ((status == 0))
}

# run_sanitizer FOLDER SECONDS TOOL PROGRAMS_REGEX: runs the programs side by side.
run_sanitizer() {
  local target pid pids=() status=0
  [[ -z $runner ]] || skip "compute-sanitizer needs a real GPU"
  sanitizer=$(cuda_tool compute-sanitizer) || skip "compute-sanitizer is not installed"
  use_missing_libraries "$1"
  for target in $(programs "$1" unit | grep -E "^($4)_cuda$"); do
    sanitize_one "$2" "$3" "$1/$(program_file "$1" "$target")" &
    pids+=($!)
  done
  ((${#pids[@]})) || die "none of these programs is there: $4"
  for pid in "${pids[@]}"; do wait "$pid" || status=1; done
  return "$status"
}

gpu_memcheck() { run_sanitizer "$1" $((limit < 35 ? limit - 5 : 30)) memcheck 'arrays|kernels|ordering'; }
gpu_memcheck_long() { run_sanitizer "$1" $((limit - 5)) memcheck 'algebra|arrays|breadth|kernels|ordering|transforms'; }
gpu_racecheck() { run_sanitizer "$1" $((limit - 5)) racecheck 'kernels|ordering'; }

# Needs CuPy or PyTorch.
gpu_python() {
  local interpreter
  interpreter=$(command -v "$python") || skip "found no Python"
  "$python" -c 'import nanobind' 2>/dev/null || export PYTHONPATH=$staged/python${PYTHONPATH:+:$PYTHONPATH}
  CUDACXX=$(find_nvcc) CMAKE_BUILD_PARALLEL_LEVEL=$(job_count) ${runner:+"$runner"} \
    examples/python/check.sh "$interpreter" "$1/python" -DDEVARRAY_BACKEND=cuda \
    "-DCMAKE_PREFIX_PATH=$1/prefix" ${runner:+-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared -DCMAKE_CUDA_ARCHITECTURES=90}
}

# run_benchmarks FOLDER LOG2_SIZE OPTION...: takes CuPy and PyTorch if they are there. It begins no
# row in the last seconds, and its report says where it stopped.
run_benchmarks() {
  local size=(--log2-size "$2" --patience 60 --rounds 2 --seconds 0.01)
  [[ -z $runner ]] || size=(--log2-size 12 --rounds 1 --seconds 0)
  ${runner:+"$runner"} "$python" -B benchmarks/suite/run.py gpu "$1/benchmarks" --no-build \
    --library-path "$1/prefix/run" --report "$1/steps/$step.md" --within $((limit - limit / 8 - 3)) \
    "${size[@]}" "${@:3}"
}

uncompiled_peers='^(?!torch.compile)'

# 2^26 floats are five times the largest L2 cache, and NumPy still checks them in a second or two.
gpu_bench() {
  run_benchmarks "$1" 26 --peers "$uncompiled_peers" --groups '^(core|primitives)$' \
    --only '^(?!sum along)|\(2\^(3|13|23),'
}
gpu_bench_rest() { run_benchmarks "$1" 26 --peers "$uncompiled_peers" --groups '^(?!core$|primitives$)'; }
gpu_bench_compiled() {
  run_benchmarks "$1" 26 --peers 'torch.compile|CUDA' --groups '^core$' \
    --only 'busy|a \* b|Black|a - b|distances broadcast|stencil|m\.T|softmax'
}
gpu_bench_sums() { run_benchmarks "$1" 26 --peers "$uncompiled_peers" --only '^sum along'; }
gpu_bench_large() { run_benchmarks "$1" 28 --groups '^(core|primitives)$' --only '^(?!sum along)'; }

gpu_profile() {
  local ncu profile=("$python" -B benchmarks/suite/kernel_profile.py "$1/benchmarks" --library-path "$1/prefix/run")
  if [[ -n $runner ]]; then
    "$runner" "${profile[@]}" --log2-size 12
    skip "the kernels ran, but Nsight Compute needs a real GPU"
  fi
  ncu=$(cuda_tool ncu) || skip "Nsight Compute (ncu) is not installed"
  "${profile[@]}" --ncu "$ncu"
}
