"""scipy.special. Where SciPy loses digits or gives NaN for a limit, accuracy_test.cpp judges."""

import numpy as np
from cases import Array, Cases
from scipy import special

ARGUMENTS = {
    "gamma": [-np.inf, -20.5, -3, -1.5, -0.0, 0, 1e-20, 0.5, 1, 2, 5, 12.25, 34, 200, np.inf],
    "gammaln": [-20.5, -3, -0.5, -0.0, 0, 1e-20, 0.5, 1, 2, 5, 12.25, 1e30, np.inf],
    "erfinv": [-np.inf, -2, -1, -0.9, -0.3, 0, 1e-30, 1e-5, 0.5, 0.85, 0.86, 1, 1.5],
    "ndtr": [-np.inf, -50, -3, -0.5, -0.0, 0, 1e-20, 0.75, 2, 6, 50, np.inf],
    "expit": [-np.inf, -1000, -80, -3, -0.0, 0, 1e-20, 0.75, 20, 1000, np.inf],
    "i0": [-50, -3, -0.0, 0, 1e-20, 0.75, 8.4, 8.6, 17.9, 18.1, 80, 800],
    "j0": [-7, -1, -0.0, 0, 1e-20, 0.75, 4],
    "j1": [-5.5, -1, -0.0, 0, 1e-20, 0.75, 2],
}


def elementwise(cases: Cases) -> None:
    for name, arguments in ARGUMENTS.items():
        function = getattr(special, name)
        for dtype in ["f4", "f8"]:
            x = np.array([*arguments, np.nan], dtype)
            cases.add(name, function, x, ulps=12)
            cases.add(name, function, np.broadcast_to(x, (2, x.size)), ulps=12)
            cases.add(name, function, np.zeros((0, 2), dtype))
        cases.add(f"{name}_of_scalars", function, np.array([*arguments, np.nan]), ulps=12)
    for dtype, digits in [("f4", 24), ("f8", 53)]:
        near_one = 1 - 0.5 ** np.arange(1, digits + 1)
        cases.add("erfinv", special.erfinv, np.array([near_one, -near_one], dtype), ulps=6)
    cases.add("gamma", special.gamma, np.arange(-2, 12, dtype="i4"), ulps=4)
    halves = cases.sample(9, "f2")
    cases.add("expit", lambda x: special.expit(x).astype("f2"), halves, ulps=1)


def over_axes(cases: Cases) -> None:
    def logsumexp(x: Array, axes: int | tuple[int, ...] | None, keepdims: int) -> Array:
        total = special.logsumexp(x.astype("f8"), axes, keepdims=bool(keepdims))
        return np.asarray(total, x.dtype if x.dtype.kind == "f" else "f8")

    def softmax(x: Array, axes: int | tuple[int, ...] | None) -> Array:
        shares = special.softmax(x.astype("f8"), axes)
        return np.asarray(shares, x.dtype if x.dtype.kind == "f" else "f8")

    inf, nan = np.inf, np.nan
    edges = [[-inf, -inf], [-inf, 1], [inf, 1], [inf, inf], [inf, -inf], [nan, 1], [1, nan]]
    edges += [[inf, nan], [-inf, nan], [0, -40], [1000, 1000], [-1000, -1001], [3e38, -3e38]]
    for dtype in ["f4", "f8"]:
        block = cases.sample((3, 4, 5), dtype)
        for axes in [None, 0, 1, -1, (0, 2), ()]:
            cases.add("logsumexp", logsumexp, block, axes, axes == 1, scaled_ulps=4)
            cases.add("softmax", softmax, block, axes, ulps=12)
        pairs = np.array(edges, dtype)
        for x, axis in [(pairs, 1), (pairs.T, 0), (np.repeat(pairs, 17, 1), 1)]:
            cases.add("logsumexp", logsumexp, x, axis, False, ulps=4)
            cases.add("softmax", softmax, x, axis, ulps=4)
        repeated = np.broadcast_to(block[0, 0], (70, 5))
        cases.add("logsumexp", logsumexp, repeated, 0, False, scaled_ulps=4)
        cases.add("logsumexp", logsumexp, np.array(2.5, dtype), None, False)
        for axis in [0, 1]:
            cases.add("logsumexp", logsumexp, np.zeros((0, 3), dtype), axis, False)
        cases.add("softmax", softmax, np.zeros((0, 3), dtype), 1)
        cases.add_error("softmax", "value_error", softmax, np.zeros((0, 3), dtype), 0)
        cases.add_error("softmax", "index_error", softmax, block, 3)
    cases.add("logsumexp", logsumexp, cases.sample((3, 4), "i4"), 1, False, scaled_ulps=4)
    cases.add("softmax", softmax, cases.sample((3, 4), "f2"), 1, ulps=1)


def make(cases: Cases) -> None:
    elementwise(cases)
    over_axes(cases)
