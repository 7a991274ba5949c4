"""Has gdb print the objects of program.cpp: `check.py GDB PROGRAM host|cuda`."""

import re
import subprocess
import sys
from pathlib import Path

PRINTER = Path(__file__).resolve().parents[2] / "share/gdb/devarray.py"

# The type and shape, and the values that the host back end shows.
ON_DEVICE = {
    "table": ("device_array<float> of shape (2, 3)", "[[0.1, 2, -3], [nan, 5e-20, 6]]"),
    "element": ("device_view<float> of shape ()", "4"),
    "turned": ("device_view<const float> of shape (2, 2)", "[[-3, 6], [0.1, nan]]"),
    "bytes": ("device_array<signed char> of shape (2,)", "[-1, 65]"),
    "flags": ("device_array<bool> of shape (2,)", "[true, false]"),
    "roots": ("device_array<complex<double>> of shape (2,)", "[1-2j, 0.5+3j]"),
    "points": ("device_array<point> of shape (1,)", "[{x = 1, y = 2.5}]"),
    "gathered": ("selection<float> of shape (1, 3)", "[[0.1, 2, -3]]"),
    "-elements 8 -- huge": (
        "device_view<const signed char> of shape (1073741824, 1073741824, 2)",
        "[[[-1, 65], ..., [-1, 65]], ..., [[-1, 65], ..., [-1, 65]]]",
    ),
}
ON_BOTH = {
    "host": "host_array<float> of shape (2, 3) = [[0.1, 2, -3], [nan, 5e-20, 6]]",
    "halves": "host_array<float16> of shape (2,) = [0.1, 65500]",
    "host_roots": "host_array<std::complex<double>> of shape (2,) = [1-2j, 0.5+3j]",
    "shape": "(2, 3)",
    "formula": "expression<float> of shape (2, 3): add(multiply(a, 2), b)",
    "picked": "selection<float>, not gathered until its first use",
    "nothing": "device_array<int> of shape (1073741824, 0) = []",
    "moved_array": "device_array<float> of shape (0,) = []",
    "moved_view": "device_view<float> of shape (0,) = []",
    "moved_formula": "expression<float>, moved from",
    "moved_host": "host_array<float> of shape (0,) = []",
    "unmade_array": "device_array<float>, not constructed",
    "unmade_view": "device_view<float>, not constructed",
    "unmade_host": "host_array<float>, not constructed",
    "unmade_formula": "expression<float>, not constructed",
}


def main():
    gdb, program, backend = sys.argv[1:]
    expected = {name: re.escape(text) for name, text in ON_BOTH.items()}
    for name, (start, values) in ON_DEVICE.items():
        on_gpu = " on GPU 0 at 0x[0-9a-f]+, where gdb cannot read: .*copy_to_host.*"
        expected[name] = re.escape(start) + (
            re.escape(f" = {values}") if backend == "host" else on_gpu
        )
    expected["-elements unlimited -- huge"] = "device_view<const signed char> of shape .*"

    # gdb itself then refuses to call the program's functions.
    commands = [f"source {PRINTER}", "set may-call-functions off", "set python print-stack full"]
    commands += [
        "break stop_here",
        "run",
        "up",
        *(f"print {name}" for name in expected),
        "continue",
    ]
    output = subprocess.run(
        [gdb, "-nx", "-batch", *(f"-ex={each}" for each in commands), program],
        check=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    ).stdout
    print("\n".join(line[:200] for line in output.splitlines()))
    printed = re.findall(r"^\$\d+ = (.*)$", output, re.MULTILINE)
    for (name, pattern), text in zip(expected.items(), printed, strict=True):
        assert re.fullmatch(pattern, text), f"{name} was printed as {text[:200]}"
    assert "Python Exception" not in output
    assert "exited normally" in output, "the program's counters changed"


if __name__ == "__main__":
    main()
