"""What NumPy prints under its options. The text is recorded as its bytes."""

import numpy as np
from cases import Array, Cases


def printed(x: Array, precision: int, suppress: int) -> Array:
    with np.printoptions(precision=precision, suppress=bool(suppress)):
        return np.frombuffer(str(x).encode(), "u1")


def make(cases: Cases) -> None:
    lists = [
        [1 / 3, -2.5, 99.9996],
        [0.5, 0.05, 0.005, 0.0049, 0.96],
        [1e-7, -1e-30, 2 / 3, np.nan],
    ]
    lists += [[9.996e20, 1.25], [0.09999999999999999, 0.0625], [], [1e7, 1e-3]]
    arrays = [np.array(each, dtype) for each in lists for dtype in ["f4", "f8"]]
    for x in [*arrays, np.array([1 / 3 - 1e-9j, 2j / 7]), np.array(1 / 3)]:
        for precision, suppress in [(0, 0), (1, 1), (2, 0), (3, 1), (8, 1), (30, 0)]:
            cases.add("print", printed, x, precision, suppress)
