"""Computed margins, distinct rows, bins by name, histogramdd and polyfit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from cases import Array, Cases

WIDTHS = [((1,), [2, 3]), ((4,), [0, 2]), ((3,), [9, 11]), ((3, 4), [2, 1, 5, 3])]


def pairs(flat: Sequence[Any]) -> Any:
    return np.reshape(flat, (-1, 2))


def padding(cases: Cases) -> None:
    def ramp(x: Array, widths: list[int], ends: list[int]) -> Array:
        return np.pad(x, pairs(widths), "linear_ramp", end_values=pairs(ends))

    def odd(x: Array, widths: list[int], mode: Any) -> Array:
        return np.pad(x, pairs(widths), mode, reflect_type="odd")

    def statistic(x: Array, widths: list[int], mode: Any, lengths: list[int]) -> Array:
        return np.pad(x, pairs(widths), mode, stat_length=pairs(lengths) if lengths else None)

    for dtype in ["i4", "f4"]:
        for shape, widths in [*WIDTHS, ((2, 0), [1, 1, 0, 0])]:
            x = cases.sample(shape, dtype)
            for ends in [[0, 0], [5, -4], [1, 2, 30, 4][: len(widths)]]:
                cases.add("pad_ramp", ramp, x, widths, ends, scaled_ulps=4)
            for mode in ["reflect", "symmetric"]:
                cases.add("pad_odd", odd, x, widths, mode, scaled_ulps=4)
            for mode in ["maximum", "mean", "median", "minimum"]:
                for lengths in [[], [2, 9], [1, 3, 4, 2][: len(widths)]]:
                    cases.add("pad_statistic", statistic, x, widths, mode, lengths, scaled_ulps=2)
        x = cases.sample(3, dtype)
        cases.add_error("pad_ramp", "value_error", ramp, x[:0], [1, 1], [0, 0])
        cases.add_error("pad_ramp", "value_error", ramp, x, [1, 1], [0, 0, 1, 1])
        cases.add_error("pad_statistic", "value_error", statistic, x[:0], [1, 1], "mean", [])
        cases.add_error("pad_statistic", "value_error", statistic, x, [1, 1], "maximum", [0, 1])
        cases.add_error("pad_statistic", "value_error", statistic, x, [1, -1], "mean", [])
    z = cases.sample(3, "c16")
    cases.add("pad_ramp", ramp, z, [3, 2], [1, 0], scaled_ulps=2)
    cases.add("pad_odd", odd, z, [3, 2], "reflect", scaled_ulps=2)
    with_nan = np.array([[1, np.nan, 3], [4, 5, 7]], "f4")
    cases.add("pad_ramp", ramp, with_nan, [2, 2, 1, 1], [0, 0], ulps=2)
    for mode in ["maximum", "mean", "median", "minimum"]:
        cases.add("pad_statistic", statistic, with_nan, [1, 1, 1, 1], mode, [], ulps=2)


def distinct_parts(cases: Cases) -> None:
    def add(x: Array, axis: int) -> None:
        cases.add_outcome("unique", "", lambda a, k: np.unique(a, axis=k), x, axis)
        if x.ndim > 1:
            cases.add_outcome(
                "unique_all", "", lambda a, k: np.unique(a, True, True, True, k), x, axis
            )

    for dtype in ["i2", "f4"]:
        for shape in [(0,), (9,), (0, 3), (3, 0), (1, 4), (30, 3), (5, 2, 6)]:
            for axis in [0, -1, 1]:
                add((cases.sample(shape, "i2") // 7).astype(dtype), axis)
        long_rows = np.zeros((9, 400), dtype)
        long_rows[[1, 2, 3, 5, 6, 7], [399, 0, 399, 17, 16, 200]] = [1, -1, 1, 2, 2, -3]
        add(long_rows, 0)
    nan = np.nan
    add(np.array([[1, nan], [nan, 2], [1, nan], [1, 2], [nan, 1], [1, 2], [-np.inf, 0]], "f4"), 0)
    add(np.array([nan, 1, nan], "f4"), 0)


def histograms(cases: Cases) -> None:
    def named(x: Array, method: Any, bounds: Any) -> Any:
        return np.histogram(x, method, bounds)

    random = np.random.default_rng(3)
    skewed = random.gamma(2, 3, 150).round(2)
    outlier = np.append(random.random(63).round(2), 9)
    for method in ["auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"]:
        for x in [skewed, outlier.reshape(8, 8), skewed[:2], np.full(5, 2.5), np.zeros(0)]:
            cases.add("histogram", named, x, method, None)
        cases.add("histogram", named, (skewed / 4).astype("i4"), method, None)
        cases.add("histogram", named, np.append(skewed[:60], np.nan), method, (1.0, 12.0))
        cases.add("histogram", named, skewed[:5], method, (100.0, 200.0))
    cases.add_error("histogram", "value_error", named, np.array([1, np.nan]), "auto", None)
    cases.add_error("histogram", "value_error", named, skewed[:5], "fd", (2.0, 1.0))

    def flat(found: Any) -> list[Array]:
        return [found[0].astype("f8"), *(edges.astype("f8") for edges in found[1])]

    def by_counts(x: Array, bins: list[int], bounds: list[float], density: int) -> list[Array]:
        return flat(np.histogramdd(x, bins, pairs(bounds) if bounds else None, bool(density)))

    def by_edges(x: Array, y: Array, edges: Array, weights: Array, density: int) -> list[Array]:
        return flat(np.histogramdd((x, y), (3, edges), None, bool(density), weights))

    points = cases.sample((40, 3), "f8")
    for density in [False, True]:
        for x, bins in [(points, [2, 3, 4]), (points[:, 0], [5]), (points[:0], [1, 2, 2])]:
            cases.add("histogramdd", by_counts, x, bins, [], density, ulps=4)
        holes = np.where(abs(points) > 4.5, np.nan, points)
        cases.add("histogramdd", by_counts, holes, [2, 3, 2], [-2, 2, -5, 1, 0, 5], density, ulps=4)
        columns = cases.sample(30, "f8"), cases.sample(30, "i4")
        rest = np.array([-5, 0, 1, 9], "i4"), abs(cases.sample(30, "f8"))
        cases.add("histogramdd", by_edges, *columns, *rest, density, ulps=8)
    for x, bins in [(points, [2, 3]), (points, [2, 0, 2]), (holes, [2, 2, 2])]:
        cases.add_error("histogramdd", "value_error", by_counts, x, bins, [], False)
    cases.add_error("histogramdd", "shape_error", by_counts, np.zeros((2, 2, 2)), [2, 2], [], False)
    two, three = np.ones(2), np.array([3, 2, 1], "i4")
    cases.add_error("histogramdd", "shape_error", by_edges, two, three, three[::-1], two, False)
    cases.add_error(
        "histogramdd", "shape_error", by_edges, np.ones(3), three, three[::-1], two, False
    )
    cases.add_error(
        "histogramdd", "value_error", by_edges, np.ones(3), three, three, np.ones(3), False
    )


def fitting(cases: Cases) -> None:
    def full(x: Array, y: Array, degree: int, rcond: float | None) -> list[Array]:
        found, residuals, rank, values, cutoff = np.polyfit(x, y, degree, rcond, True)
        return [found, residuals, np.int64(rank), values, np.float64(cutoff)]

    def covariance(x: Array, y: Array, degree: int, w: Array, unscaled: int) -> Any:
        return np.polyfit(x, y, degree, w=w, cov="unscaled" if unscaled else True)

    x, w = np.linspace(-2, 3, 11), abs(cases.sample(11, "f8")) + 0.5
    for y in [cases.sample(11, "f8"), cases.sample((11, 2), "f8")]:
        for degree in [0, 1, 4]:
            cases.add("polyfit", np.polyfit, x, y, degree, scaled_ulps=200)
            cases.add("polyfit_full", full, x, y, degree, None, scaled_ulps=200)
            for unscaled in [False, True]:
                cases.add("polyfit_cov", covariance, x, y, degree, w, unscaled, scaled_ulps=1000)
        cases.add("polyfit_full", full, x, y, 4, 0.1, scaled_ulps=200)
        cases.add("polyfit", np.polyfit, x[:2], y[:2], 3, scaled_ulps=200)
    cases.add(
        "polyfit", np.polyfit, np.arange(2000, 2011, dtype="i4"), x.astype("f4") ** 2, 2, ulps=1e7
    )
    cases.add("polyfit", np.polyfit, x, cases.sample(11, "c16"), 2, scaled_ulps=200)
    # Whether NumPy gives NaN here or raises depends on its LAPACK.
    cases.add("polyfit", lambda *_: np.full(2, np.nan), x[:3], np.array([1, np.nan, 2]), 1)
    cases.add_error("polyfit", "value_error", np.polyfit, x, x, -1)
    for shapes in [((0,), (0,)), ((3,), (4,)), ((3, 1), (3,)), ((3,), (3, 1, 1))]:
        cases.add_error("polyfit", "shape_error", np.polyfit, *map(np.ones, shapes), 1)
    cases.add_error("polyfit_cov", "shape_error", covariance, x, x, 1, w[:3], False)
    cases.add_error("polyfit_cov", "value_error", covariance, x[:2], x[:2], 1, w[:2], False)


def make(cases: Cases) -> None:
    padding(cases)
    distinct_parts(cases)
    histograms(cases)
    fitting(cases)
