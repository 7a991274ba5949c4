"""The geometric transforms of scipy.ndimage."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases
from scipy import ndimage

MODES = ("reflect", "constant", "nearest", "mirror", "wrap")
MODES += ("grid-mirror", "grid-constant", "grid-wrap")
ORDERS = (0, 1, 3)


def mapped(x: Array, coordinates: Array, *rest: Any) -> Array:
    return ndimage.map_coordinates(x, coordinates, None, *rest)


def affine(x: Array, matrix: Array, offset: Any, shape: Any, *rest: Any) -> Array:
    return ndimage.affine_transform(x, matrix, offset, shape or None, None, *rest)


def shift(x: Array, distance: Any, *rest: Any) -> Array:
    return ndimage.shift(x, distance, None, *rest)


def zoom(x: Array, factor: Any, grid_mode: int, *rest: Any) -> Array:
    return ndimage.zoom(x, factor, None, *rest, grid_mode=bool(grid_mode))


def rotate(x: Array, angle: float, axes: Any, reshape: int, *rest: Any) -> Array:
    return ndimage.rotate(x, angle, axes, bool(reshape), None, *rest)


def add(cases: Cases, function: Any, x: Array, *rest: Any) -> None:
    """The arguments end with the order, the mode, cval and whether to prefilter."""
    cases.add(function.__name__, function, x, *rest, scaled_ulps=64 if rest[-4] else 0)


def image(cases: Cases, shape: tuple[int, ...], dtype: str) -> Array:
    """Bytes cover their whole range, so that splines overshoot it."""
    values = cases.sample(shape, dtype)
    return np.asarray(values * 13, dtype) if dtype == "u1" else values


def at_points(cases: Cases) -> None:
    line = np.concatenate([np.arange(-9, 13, 0.5), [-0.7, -1e-9, 3.2, 3.7, -40.3, 1000.6]])[None]
    for mode, order in itertools.product(MODES, ORDERS):
        add(cases, mapped, cases.sample(4, "f8"), line, order, mode, 1.5, 1)
        points = cases.sample((2, 2, 5), "f8") + 1
        add(cases, mapped, image(cases, (4, 5), "u1"), points, order, mode, 9, 1)
    for mode in MODES:
        points = cases.sample((2, 8), "f8") / 2
        add(cases, mapped, cases.sample((3, 2), "f4"), points, 3, mode, 1, 0)
        add(cases, mapped, cases.sample((1, 2), "f8"), points, 3, mode, 1, 1)
    for order in ORDERS:
        for shape, mode in [((3, 4, 3), "grid-constant"), ((2, 3, 2, 3), "reflect")]:
            points = cases.sample((len(shape), 9), "f8") / 3 + 1
            add(cases, mapped, cases.sample(shape, "f4"), points, order, mode, 2, 1)
        x = cases.sample((3, 4), "f8")
        points = np.array([[np.nan, 1, np.inf, 1e300], [1, -np.inf, 1, 1]])
        add(cases, mapped, x, points, order, "constant", 7, 1)
        add(cases, mapped, x, np.zeros((2, 0)), order, "constant", 0, 1)
        add(cases, mapped, x[:0], np.ones((2, 2)), order, "constant", 7, 1)
        x[1, 1] = np.nan
        add(cases, mapped, x, abs(cases.sample((2, 12), "f8")) / 1.6, order, "constant", np.nan, 0)
    halves = np.arange(0, 5, 0.5)[None]
    add(cases, mapped, np.array([-3, -2, 1, 2, -32768, 32767], "i2"), halves, 1, "nearest", 0, 1)
    add(cases, mapped, np.array([32767, 32767, -32768, -32768], "i2"), halves, 3, "mirror", 0, 1)
    for points in [np.zeros((3, 2)), np.zeros(2)]:
        cases.add_error("mapped", "shape_error", mapped, x, points, 1, "constant", 0, 1)
    cases.add_error("mapped", "value_error", mapped, x, np.zeros((2, 1)), 6, "constant", 0, 1)

    def spline(x: Array, mode: str) -> Array:
        return ndimage.spline_filter(x, mode=mode)

    for mode, shape in [*((mode, (3, 5)) for mode in MODES), ("mirror", ()), ("mirror", (0,))]:
        cases.add("spline_filter", spline, cases.sample(shape, "f8"), mode, scaled_ulps=32)


def transforms(cases: Cases) -> None:
    turning = np.array([[0.83, 0.31], [-0.27, 1.13]])
    homogeneous = np.array([[0.9, 0.2, -0.45], [0.1, 0.7, 0.35], [0, 0, 1]])
    calls: list[tuple[Any, ...]] = [
        (affine, (4, 5), turning, (0.3, -0.7), ()),
        (affine, (4, 5), np.array([0.7, -1.3]), (0.1, 4.2), (3, 6)),
        (affine, (4, 5), homogeneous, 5, ()),
        (affine, (4, 5), homogeneous[:2], 0, (2, 2)),
        (affine, (3, 4, 3), np.array([[0.5, 0.1], [0.2, 0.9], [0.3, 0.3]]), 0.2, (4, 3)),
        (affine, (2, 3, 4), np.array([[1, 0, 0], [0, 0.9, 0.3], [0.2, 0, 0.8]]), 0, ()),
        (affine, (0, 2), turning, 0, ()),
        (shift, (4, 5), (1.3, -0.5)),
        (shift, (7,), -2),
        (shift, (3, 4, 2), (0.5, -1.6, 0)),
        (shift, (2, 2, 3, 2), 0.3),
        (shift, (2, 3), 0),
        (zoom, (4, 3), (1.5, 2.1), 0),
        (zoom, (5, 7), 0.5, 0),
        (zoom, (3, 4), 1.7, 1),
        (zoom, (2, 3, 3), (2, 1.5, 1), 1),
        (zoom, (4, 3), (0.3, 0.1), 0),
        (zoom, (1, 3), (3, 0.4), 0),
        (rotate, (4, 5), 27, (1, 0), 1),
        (rotate, (4, 5), -112, (0, 1), 0),
        (rotate, (3, 4), 90, (1, 0), 1),
        (rotate, (3, 4), 540, (1, 0), 1),
        (rotate, (3, 4, 2), 200, (1, 0), 1),
        (rotate, (3, 2, 4), 301, (-1, 0), 0),
        (rotate, (0, 3), 20, (1, 0), 0),
    ]
    modes, types = itertools.cycle(MODES[:5] + MODES[6:]), itertools.cycle(["f4", "u1", "f8", "u1"])
    for (function, shape, *rest), order in itertools.product(calls, ORDERS):
        add(cases, function, image(cases, shape, next(types)), *rest, order, next(modes), 3, 1)
    x = cases.sample((3, 4), "f8")
    add(cases, affine, x, turning, 0, (), 3, "constant", 0, 0)
    add(cases, shift, x, (0, 0.5), 3, "mirror", 0, 0)
    add(cases, zoom, x, (1, 2), 0, 3, "nearest", 0, 0)
    add(cases, rotate, cases.sample((3, 3, 2), "f8"), 10, (0, 1), 1, 3, "constant", 0, 0)
    add(cases, rotate, x, -90, (0, 1), 1, 1, "constant", 0, 1)
    add(cases, zoom, image(cases, (5, 5), "u1"), (1.4, 2.6), 0, 1, "constant", 0, 1)

    defaults = (3, "constant", 0, 1)
    for error, function, *rest in [
        ("shape_error", affine, np.ones((3, 2)), 0, ()),
        ("shape_error", affine, turning, (1, 2, 3), ()),
        ("shape_error", affine, turning, 0, (2, 2, 2)),
        ("shape_error", affine, turning, 0, (2, -1)),
        ("value_error", affine, np.ones((3, 3)), 0, ()),
        ("shape_error", shift, (1, 2, 3)),
        ("value_error", zoom, -1, 0),
        ("value_error", zoom, np.nan, 0),
        ("index_error", rotate, 10, (0, 2), 1),
        ("value_error", rotate, 10, (0,), 1),
    ]:
        cases.add_error(function.__name__, error, function, x, *rest, *defaults)
    cases.add_error("rotate", "shape_error", rotate, x[0], 10, (1, 0), 1, *defaults)
    cases.add_error("shift", "shape_error", shift, np.array(1.0), 1, *defaults)


def make(cases: Cases) -> None:
    at_points(cases)
    transforms(cases)
