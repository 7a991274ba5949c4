"""The CPU time to compile the README's program and an RK4 solver, beside a small Thrust program."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from layout import table
from rows import BENCHMARKS, PROGRAMS, in_arrays, pattern

ROOT = BENCHMARKS.parent
NVCC = os.environ.get("CUDACXX", "")
# The README's flags.
COMPILERS = {
    "nvcc": [NVCC, "-arch=sm_90", "--extended-lambda", "--expt-relaxed-constexpr", "-x", "cu"],
    "g++": [os.environ.get("CXX", "g++"), "-fopenmp"],
}
MODES = {"header-only": [], "precompiled": ["-DDEVARRAY_PRECOMPILED"]}
THRUST = "Thrust"
# The most that each should take, over Thrust's time.
GOALS = {
    "nvcc, umbrella header, header-only": 1.8,
    "nvcc, umbrella header, precompiled": 0.6,
    "nvcc, topic headers, header-only": 0.7,
    "g++, umbrella header, header-only": 0.55,
    "g++, umbrella header, precompiled": 0.3,
}


class Case(NamedTuple):
    compiler: str
    source: str
    flags: list[str]


def sources() -> dict[str, str]:
    readme = (ROOT / "README.md").read_text("utf-8").split("```cpp\n")[1].split("```")[0]
    umbrella = "#include <devarray/devarray.hpp>\n"
    if umbrella not in readme or "int main" not in readme:
        sys.exit("the README's first block of C++ is no program that includes devarray.hpp")
    topics = "".join(f"#include <devarray/{name}.hpp>\n" for name in ("fft", "math", "reduce"))
    rk4 = (PROGRAMS / "gray_scott.hpp").read_text("utf-8").replace("#pragma once", "")
    rk4 += "auto* const used = gray_scott::integrate;\nvoid* keep() { return (void*)used; }\n"
    return {
        "umbrella header": readme,
        "topic headers": readme.replace(umbrella, topics),
        "RK4 with auto": rk4,
        "RK4 with device_array": in_arrays(rk4),
    }


def cases(only: str) -> dict[str, Case]:
    listed = {
        f"{compiler}, {name}, {mode}": Case(compiler, source, flags)
        for compiler in COMPILERS
        for name, source in sources().items()
        for mode, flags in MODES.items()
    }
    chosen = {name: case for name, case in listed.items() if re.search(only, name)}
    if not chosen:
        sys.exit(f"'{only}' matches none of: {'; '.join(listed)}")
    if not NVCC:
        print("There is no nvcc, so only g++ is timed, and nothing is compared with Thrust.")
        return {name: case for name, case in chosen.items() if case.compiler != "nvcc"}
    yardstick = (PROGRAMS / "thrust_yardstick.cu").read_text("utf-8")
    return {THRUST: Case("nvcc", yardstick, [])} | chosen


def cpu_seconds(case: Case) -> float:
    """Of the compiler and all that it starts. Nothing is linked."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.cpp").write_text(case.source, "utf-8")
        flags = ["-std=c++20", "-O3", f"-I{ROOT / 'include'}", *case.flags, "-c", "main.cpp"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        if subprocess.run(COMPILERS[case.compiler] + flags, cwd=folder, check=False).returncode:
            sys.exit("the program did not compile")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(seconds: dict[str, float]) -> str:
    def cell(name: str) -> str:
        if name not in seconds or THRUST not in seconds:
            return f"{seconds[name]:.1f} s" if name in seconds else ""
        share = seconds[name] / seconds[THRUST]
        text = f"{share:.2f} ({seconds[name]:.1f} s)"
        if name in GOALS:
            text += f", {'meets' if share <= GOALS[name] else 'MISSES'} {GOALS[name]}"
        return text

    names = dict.fromkeys(name.rpartition(", ")[0] for name in seconds if name != THRUST)
    text = table(["", *MODES], [[n, *(cell(f"{n}, {mode}") for mode in MODES)] for n in names])
    if THRUST in seconds:
        text += f"\nCPU time over Thrust's {seconds[THRUST]:.1f} s under nvcc, so less is better.\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    parser.add_argument("--compile", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--only", type=pattern, default="", metavar="REGEX", help="the cases")
    parser.add_argument("--rounds", type=int, default=1, help="the least time of so many counts")
    options = parser.parse_args()
    seconds: dict[str, float] = {}
    for name, case in list(cases(options.only).items()) * max(options.rounds, 1):
        taken = cpu_seconds(case)
        seconds[name] = min(taken, seconds.get(name, taken))
        print(f"{name}: {taken:.1f} s", flush=True)
    print(f"\n{report(seconds)}", end="")


if __name__ == "__main__":
    main()
