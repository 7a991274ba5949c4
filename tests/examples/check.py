"""Runs an example, and holds what it prints and saves to NumPy's results.

usage: check.py [--simulator] NAME COMMAND...

With the word RANKS in the command, it runs on one to four ranks, which must save the same bits.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import notebooks
import programs
import tomography
from running import Run

# Each example's check, a small size, and the size that it takes by default.
EXAMPLES = {
    "raw_kernel": (notebooks.raw_kernel, None, 5),
    "busy_work": (notebooks.busy_work, 5001, 10**7),
    "mandelbrot": (notebooks.mandelbrot, 70, 1000),
    "matmul": (notebooks.matmul, 48, 512),
    "spectrum": (notebooks.spectrum, 4096, 2**20),
    "distances": (notebooks.distances, 30, 10**4),
    "resample": (notebooks.resample, 2400, 60000),
    "heat": (programs.heat, 23, 256),
    "kmeans": (programs.kmeans, 300, 200000),
    "option_pricing": (programs.option_pricing, 1000, 200000),
    "streaming": (programs.streaming, 2**14 + 5, 2**24),
    "thrust_sort": (programs.thrust_sort, 2000, 10**6),
    "busy_work_mpi": (programs.busy_work_mpi, 5001, 10**7),
    "heat_mpi": (programs.heat_mpi, 23, 256),
}
# A simulator runs these at their default sizes within seconds.
QUICK = ("mandelbrot", "spectrum", "resample")


def without_times(output):
    return re.sub(r"[\d.e+-]+ ([mµn]?s|GFLOP/s)\b", "", output)


def on_ranks(command, ranks):
    return [str(ranks) if word == "RANKS" else word for word in command]


def check_same_bits(check, command, size, folder):
    saved = []
    for ranks in 1, 2, 3, 4:
        run = Run(on_ranks(command, ranks), folder / f"{ranks}_ranks", size, ".")
        assert run.number("ranks:") == ranks
        check(run, size)
        saved.append([path.read_bytes() for path in sorted(run.folder.glob("*.npy"))])
        assert saved[-1] == saved[0], f"{ranks} ranks saved other bits than one"


def check_example(name, command, on_simulator, folder):
    if name == "tomography":
        tomography.check(command, on_simulator, folder)
        return
    check, small, default = EXAMPLES[name]
    if small is None:
        check(Run(command, folder / "plain"))
        return

    if "RANKS" in command:
        check_same_bits(check, command, small, folder)
        command = on_ranks(command, 2)
    else:
        check(Run(command, folder / "small", small, "."), small)
        refusal = subprocess.run([*command, "--help"], capture_output=True, text=True, cwd=folder)
        assert refusal.returncode == 2 and refusal.stderr.startswith(f"usage: {name} ")

    if not on_simulator or name in QUICK:
        full = Run(command, folder / "full", default, ".")
        check(full, default)
    if not on_simulator:
        plain = Run(command, folder / "plain")
        assert without_times(plain.output) == without_times(full.output)
        assert not list(plain.folder.glob("*.npy"))


def main():
    on_simulator = sys.argv[1] == "--simulator"
    name, *command = sys.argv[1 + on_simulator :]
    with tempfile.TemporaryDirectory() as folder:
        check_example(name, command, on_simulator, Path(folder))


if __name__ == "__main__":
    main()
