"""Moments, quantiles, reductions that skip NaN, and covariance."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from cases import Array, Cases, edge_values

SHAPES_AND_AXES = [
    ((), None),
    ((8,), None),
    ((7,), -1),
    ((3, 4), None),
    ((3, 4), 0),
    ((2, 5), 1),
    ((2, 3, 2), (2, 0)),
    ((0, 3), 1),
]
REDUCTIONS = {
    "var": "i2 f2 f4 f8 c8",
    "std": "f4 c8",
    "nanvar": "i2 f4 c8",
    "nanstd": "f4",
    "ptp": "i2 f4",
    "median": "i2 f4 f8 c16",
    "nanmedian": "f4 f8",
    "nansum": "i2 f4",
    "nanprod": "f8",
    "nanmean": "f2 f8 c8",
    "nanmin": "f4 c8",
    "nanmax": "i2 f8",
    "nanargmin": "f4",
    "nanargmax": "f8",
}
METHODS = [
    "linear",
    "lower",
    "higher",
    "nearest",
    "midpoint",
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "median_unbiased",
    "normal_unbiased",
]
ROUNDED: dict[str, Any] = {"scaled_ulps": 8}


def with_nans(cases: Cases, a: Array) -> Array:
    return np.where(cases.sample(a.shape, "i1") > 4, np.nan, a) if a.dtype.kind in "fc" else a


def reduction_inputs(cases: Cases, dtype: str, nans: bool) -> Iterator[tuple[Array, Any, bool]]:
    """Arrays, each with its axes and whether to keep them."""
    for (shape, axes), keep in zip(SHAPES_AND_AXES, itertools.cycle([False, True, False])):
        a = cases.sample(shape, dtype)
        yield with_nans(cases, a) if nans else a, axes, keep
    yield np.broadcast_to(cases.sample(3, dtype), (2, 3)), 0, False
    if dtype[0] in "fc":
        yield np.array([[2, np.nan, 8, np.nan], [1, 5, 3, 3], [np.nan] * 4], dtype), 1, False


def add_or_error(cases: Cases, name: str, error: str, call, *arguments, **rules) -> None:
    try:
        cases.add(name, call, *arguments, **rules)
    except (ValueError, IndexError):
        cases.add_error(name, error, call, *arguments)


def add_reductions(cases: Cases, name: str, dtype: str) -> None:
    has_ddof = name.endswith(("var", "std"))
    rounds = has_ddof or name.endswith(("sum", "prod", "mean"))
    rules = ROUNDED if rounds else {"zero_signs": False}

    def call(a, axes, keepdims, *ddof):
        return getattr(np, name)(
            a, axes, keepdims=keepdims, **dict(zip(["ddof"], ddof, strict=False))
        )

    inputs = list(reduction_inputs(cases, dtype, name.startswith("nan")))
    inputs.append((np.zeros((0, 2), dtype), 0, False))
    if dtype[0] == "f":
        inputs.append((np.array([[1, np.inf, 2], [-np.inf, 0, np.inf]], dtype), 1, False))
    if not rounds and "median" not in name and dtype[0] != "c":
        inputs.append((np.stack([edge_values(dtype)[:-1], edge_values(dtype)[1:]]), 0, False))
    ddofs = itertools.cycle([[0], [1], [0], [1.5], [3]] if has_ddof else [[]])
    for (a, axes, keepdims), ddof in zip(inputs, ddofs, strict=False):
        if not ("arg" in name and isinstance(axes, tuple)):
            add_or_error(cases, name, "value_error", call, a, axes, keepdims, *ddof, **rules)
    cases.add_error(name, "index_error", call, np.ones((2, 2), dtype), 2, False, *next(ddofs))


def add_quantiles(cases: Cases) -> None:
    def call_of(name: str):
        def call(a, q, axes, method, keepdims):
            result = getattr(np, name)(a, q, axes, method=METHODS[method], keepdims=keepdims)
            # NumPy's type depends on the method; devarray's is always that of the linear one.
            return np.asarray(result, a.dtype if a.dtype.kind == "f" and np.isscalar(q) else "f8")

        return call

    quantile = call_of("quantile")
    tenths = [0, 0.1, 0.125, 0.25, 0.3, 0.375, 0.5, 0.625, 0.7, 0.75, 0.9, 1]
    for method, size in itertools.product(range(len(METHODS)), [1, 2, 4, 5, 10]):
        a = cases.sample(size, "f8")
        cases.add("quantile list", quantile, a, tenths, None, method, False, zero_signs=False)
    for name, dtype in [
        ("quantile", "f8"),
        ("percentile", "i2"),
        ("percentile", "f4"),
        ("nanquantile", "f4"),
        ("nanpercentile", "f8"),
    ]:
        call, whole = call_of(name), 100 if "percentile" in name else 1
        choices = zip(itertools.cycle([0.3, 0.5, 1, 0, 0.85]), itertools.cycle([0, 4, 0, 3, 9]))
        for a, axes, keepdims in reduction_inputs(cases, dtype, name.startswith("nan")):
            q, method = next(choices)
            cases.add(name, call, a, float(q * whole), axes, method, keepdims, zero_signs=False)
            if dtype != "f4" and a.size:
                qs = np.array([[0.2, 1], [0, 0.55]]) * whole
                if keepdims or name.startswith("nan"):  # There NumPy misplaces a second axis of q.
                    qs = qs[0]
                cases.add(name, call, a, qs, axes, method, keepdims, zero_signs=False)
        a = cases.sample(4, dtype)
        for q in [-0.01, 1.01 * whole, np.nan]:
            cases.add_error(name, "value_error", call, a, q, None, 0, False)
            if dtype != "f4":
                cases.add_error(name, "value_error", call, a, np.array([0, q]), None, 0, False)
        cases.add_error(name, "index_error", call, a, 0.5, 1, 0, False)
        add_or_error(cases, name, "value_error", call, a[:0], 0.5, None, 0, False)
    cases.add("quantile", quantile, cases.sample(3, "f8"), np.zeros(0), None, 0, False)
    cases.add(
        "quantile list", quantile, cases.sample((2, 3), "f4"), [0.5, 0.1], 1, 0, True, atol=1e-6
    )


def add_averages(cases: Cases) -> None:
    def call(a, axes, keepdims, weights=None):
        return np.average(a, axes, weights, keepdims=keepdims)

    for dtype, weight in [("i2", "i2"), ("f4", "f4"), ("c16", "f8")]:
        for a, axes, keepdims in reduction_inputs(cases, dtype, False):
            if a.size == 0:
                continue
            if dtype == "f4":
                # Terms of up to 5 cancel, so the rounding of their sum outlasts the result.
                cases.add("average", call, a, axes, keepdims, atol=5 * 2**-23, **ROUNDED)
            along = a.shape if axes is None else tuple(np.take(a.shape, np.atleast_1d(axes)))
            for shape in dict.fromkeys([a.shape, along]):
                weights = np.asarray(abs(cases.sample(shape, weight)) + 1)
                cases.add("average", call, a, axes, keepdims, weights, **ROUNDED)
        a = cases.sample((2, 3), dtype)
        cases.add_error("average", "value_error", call, a, 0, False, np.array([1, -1], weight))
        cases.add_error("average", "shape_error", call, a, 0, False, np.ones(3, weight))
        cases.add_error("average", "shape_error", call, a, None, False, np.ones(3, weight))


def add_covariances(cases: Cases) -> None:
    def weighted(x, ddof, fweights, aweights):
        return np.cov(x, ddof=ddof, fweights=fweights, aweights=aweights)

    for dtype, rowvar in itertools.product(["i2", "f8", "c16"], [True, False]):
        for shape, (bias, ddof) in zip(
            [(5,), (2, 6), (4, 3), (1, 4), (3, 1)],
            itertools.cycle([(False, None), (True, None), (True, 2)]),
        ):
            x = cases.sample(shape, dtype)
            cases.add("cov", lambda x, *a: np.cov(x, None, *a), x, rowvar, bias, ddof, **ROUNDED)
            cases.add("corrcoef", lambda x, r: np.corrcoef(x, rowvar=r), x, rowvar, **ROUNDED)
    for shapes, rowvar in [
        (((5,), (5,)), True),
        (((5,), (5,)), False),
        (((2, 4), (4,)), True),
        (((4, 2), (4, 3)), False),
    ]:
        x, y = cases.sample(shapes[0], "f8"), cases.sample(shapes[1], "i2")
        cases.add("cov", np.cov, x, y, rowvar, **ROUNDED)
        cases.add("corrcoef", np.corrcoef, x, y, rowvar, **ROUNDED)
    cases.add("cov", lambda x, *a: np.cov(x, None, *a), np.zeros((2, 0)), True, False, None)
    cases.add("cov", lambda x, *a: np.cov(x, None, *a), np.zeros((0, 2)), True, False, None)
    cases.add_error("cov", "shape_error", np.cov, np.ones((2, 2, 2)), np.ones(2, "i2"), True)
    cases.add_error("cov", "shape_error", np.cov, np.ones(3), np.ones(2, "i2"), True)

    times, worth = np.array([1, 3, 0, 2, 2], "i2"), np.array([0.5, 1, 2, 0.25, 3])
    for dtype, ddof in itertools.product(["f8", "c16"], [None, 0, 2]):
        x = cases.sample((2, 5), dtype)
        cases.add("cov weighted", weighted, x, ddof, times, worth, **ROUNDED)
    for ddof in [None, 0, 2]:
        x = cases.sample((2, 5), "f8")
        cases.add(
            "cov fweights", lambda x, d, w: weighted(x, d, w, None), x, ddof, times * 1.0, **ROUNDED
        )
        cases.add(
            "cov aweights", lambda x, d, w: weighted(x, d, None, w), x, ddof, worth, **ROUNDED
        )
    for faulty in [(-times, worth), (times, -worth), (0 * times, worth)]:
        cases.add_error("cov weighted", "value_error", weighted, x, None, *faulty)
    cases.add_error(
        "cov fweights", "value_error", lambda x, d, w: weighted(x, d, w, None), x, 1, worth
    )


def make(cases: Cases) -> None:
    for name, dtypes in REDUCTIONS.items():
        for dtype in dtypes.split():
            add_reductions(cases, name, dtype)
    add_quantiles(cases)
    add_averages(cases)
    add_covariances(cases)
