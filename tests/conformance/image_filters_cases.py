"""The filters and the grey morphology of scipy.ndimage."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases, edge_values
from scipy import ndimage

MODES = ("reflect", "constant", "nearest", "mirror", "wrap")
ALIASES = ("grid-mirror", "grid-constant", "grid-wrap")
GREY = ("grey_erosion", "grey_dilation", "grey_opening", "grey_closing")
ORDERED = ("minimum_filter", "maximum_filter", "median_filter")
PLAIN = ("reflect", 0, 0, None)


def modes_of(text: str) -> str | list[str]:
    return text.split() if " " in text else text


def keywords(mode: str, cval: float, origin: Any, axes: Any) -> dict[str, Any]:
    """The options that most filters end with."""
    return {"mode": modes_of(mode), "cval": cval, "origin": origin, "axes": axes}


def image(cases: Cases, shape: tuple[int, ...], dtype: str) -> Array:
    """Bytes cover their whole range, so that sums overflow."""
    values = cases.sample(shape, dtype)
    return np.asarray(values * 13, dtype) if dtype == "u1" else values


def by_weights(cases: Cases) -> None:
    for name in ["correlate", "convolve"]:

        def call(x: Array, weights: Array, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name)(x, weights, **keywords(*rest))

        def along(x: Array, w: Array, axis: int, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name + "1d")(x, w, axis, None, *rest)

        def add(shape: Any, size: Any, dtype: str, *rest: Any, name: str = name) -> None:
            x, weights = image(cases, shape, dtype), cases.sample(size, "f8")
            ulps = 8 if dtype == "f4" else 0
            cases.add(name, call, x, weights, *rest, scaled_ulps=ulps, zero_signs=False)

        for mode in MODES + ALIASES:
            add((4, 5), (3, 2), "f8", mode, 1.5, (1, -1), None)
        for mode in MODES:
            add((2, 3), (5, 8), "u1", mode, 7, 0, None)
            add((1, 2), (3, 3), "f4", mode, -2, -1, None)
        add((), (), "f8", *PLAIN)
        add((0, 3), (2, 2), "f8", *PLAIN)
        add((3, 4, 2), (3, 2), "u1", "constant", 3, (0, -1), (0, 1))
        add((3, 2, 4), (2, 3), "f4", "wrap", 0, 0, (0, -1))
        add((2, 3, 2, 2, 3), (2, 2, 1, 3, 2), "f8", "mirror", 0, 0, None)
        add((3, 4), (12, 13), "f4", *PLAIN)
        x = cases.sample((4, 5), "f8")
        x[1, 1], x[3, 4] = np.nan, np.inf
        for weights in [np.array([[0.0, 1, 0], [2, 0, -1]]), np.zeros((2, 2))]:
            cases.add(name, call, x, weights, *PLAIN, zero_signs=False)
        cases.add(name, call, image(cases, (6, 6), "u1"), np.full((3, 3), 1 / 9), *PLAIN)
        for weights in [np.ones(3), np.ones((0, 3))]:
            cases.add_error(name, "shape_error", call, x, weights, *PLAIN)
        weights = np.ones((2, 3))
        cases.add_error(name, "value_error", call, x, weights, "wrap", 0, (1, 0), None)
        cases.add_error(name, "value_error", call, x, weights, "wrap", 0, (0, -2), None)
        cases.add_error(name, "shape_error", call, x, weights, "wrap", 0, (0, 0, 0), None)

        lines = [[0.1, 0.7, 0.2], [0.1, 0.2, 0.4, 0.2, 0.1], [0.3, 0.1, 0, -0.1, -0.3], [0.3] * 4]
        lines += [[1.5], np.arange(-5, 6) / 10, np.full(11, 1 / 11)]
        modes = itertools.cycle(MODES)
        for line, dtype in itertools.product(lines, ["u1", "f4", "f8"]):
            y, origin = image(cases, (3, 5), dtype), -(len(line) // 3)
            rest = (len(line) % 3 - 1, next(modes), 2, origin)
            ulps = 8 if dtype == "f4" else 0
            cases.add(
                name + "1d", along, y, np.array(line), *rest, scaled_ulps=ulps, zero_signs=False
            )
        line = np.array([1.0, 0, 2])
        cases.add(name + "1d", along, x, line, 0, "wrap", 0, 0, zero_signs=False)
        cases.add(name + "1d", along, np.zeros((2, 0)), line, 1, "wrap", 0, 0)
        cases.add_error(name + "1d", "index_error", along, x, line, 2, "wrap", 0, 0)
        cases.add_error(name + "1d", "value_error", along, x, line, 0, "wrap", 0, 2)
        cases.add_error(name + "1d", "shape_error", along, x, line[:0], 0, "wrap", 0, 0)


def gaussians(cases: Cases) -> None:
    def gaussian(x: Array, sigma: Any, order: Any, mode: str, *rest: Any) -> Array:
        cval, truncate, radius, axes = rest
        return ndimage.gaussian_filter(
            x, sigma, order, None, modes_of(mode), cval, truncate, radius=radius, axes=axes
        )

    def along(x: Array, sigma: float, axis: int, order: int, *rest: Any) -> Array:
        return ndimage.gaussian_filter1d(x, sigma, axis, order, None, *rest[:-1], radius=rest[-1])

    settings: list[tuple[Any, ...]] = [((4, 5), 1, 0, mode, 2, 4, None, None) for mode in MODES]
    settings += [
        ((5, 6), (0.6, 1.7), (1, 0), "reflect", 0, 4, None, None),
        ((5, 6), 1.2, (2, 3), "wrap constant", 1, 2.5, None, None),
        ((3, 4, 3), (1, 1, 0), 0, "nearest", 0, 4, (2, 0, 1), None),
        ((3, 2, 4), (0.5, 2), 0, "mirror", 0, 4, 3, (-1, 0)),
        ((7,), 20, 0, "constant", 0, 4, None, None),
        ((2, 2), 0, 0, "reflect", 0, 4, None, None),
        ((), 1, 0, "reflect", 0, 4, None, None),
        ((3, 0), 1, 0, "reflect", 0, 4, None, None),
    ]
    for (shape, *rest), dtype in itertools.product(settings, ["u1", "f4", "f8"]):
        cases.add("gaussian_filter", gaussian, image(cases, shape, dtype), *rest, scaled_ulps=32)
    x = cases.sample((3, 9), "f8")
    for axis, order, radius in [(0, 0, None), (-1, 1, None), (1, 2, 2), (1, 5, 6)]:
        rest = (1.3, axis, order, "constant", 1, 3, radius)
        cases.add("gaussian_filter1d", along, x, *rest, scaled_ulps=32)
    x[1, 1] = np.nan
    cases.add("gaussian_filter", gaussian, x, (0, 1), 0, "reflect", 0, 2, None, None, ulps=64)
    for sigma, order, radius in [(1, -1, None), (1, 0, -1), (np.inf, 0, None)]:
        rest = (sigma, order, "reflect", 0, 4, radius, None)
        cases.add_error("gaussian_filter", "value_error", gaussian, x, *rest)
    rest = ((1, 2, 3), 0, "reflect", 0, 4, None, None)
    cases.add_error("gaussian_filter", "shape_error", gaussian, x, *rest)


def derivatives(cases: Cases) -> None:
    def sobel(x: Array, axis: int, mode: str, cval: float) -> Array:
        return ndimage.sobel(x, axis, None, modes_of(mode), cval)

    def laplace(x: Array, mode: str, cval: float, axes: Any) -> Array:
        return ndimage.laplace(x, None, modes_of(mode), cval, axes=axes)

    settings: list[tuple[Any, ...]] = [((3, 4), -1, mode, None) for mode in MODES]
    settings += [((3, 2, 4), 1, "wrap constant mirror", None), ((5,), 0, "reflect", ())]
    settings += [((2, 3, 3), 0, "reflect", (2, 0)), ((0, 2), 0, "reflect", None)]
    for (shape, axis, mode, axes), dtype in itertools.product(settings, ["u1", "f4"]):
        x = image(cases, shape, dtype)
        cases.add("sobel", sobel, x, axis, mode, 3, scaled_ulps=8)
        cases.add("laplace", laplace, x, mode, 3, axes, scaled_ulps=8)
    x = cases.sample((4, 5), "f4")
    x[0, 1] = np.nan
    cases.add("sobel", sobel, x, 0, "reflect", 0, scaled_ulps=8)
    cases.add("laplace", laplace, x, "reflect", 0, None, scaled_ulps=8)
    cases.add_error("sobel", "index_error", sobel, x, 2, "reflect", 0)

    def as_floats(x: Array) -> tuple[Array, ...]:
        results = ndimage.sobel(x, output="f4"), ndimage.gaussian_filter(x, 1, output="f4")
        return *results, ndimage.uniform_filter(x, output="f4")

    cases.add("as_floats", as_floats, image(cases, (4, 5), "u1"), scaled_ulps=4)


def by_size(cases: Cases) -> None:
    settings: list[tuple[Any, ...]] = [((4, 5), (2, 3), mode, 4, (-1, 1), None) for mode in MODES]
    settings += [((2, 3), (6, 7), mode, 1, 0, None) for mode in MODES]
    settings += [
        ((6, 5), 5, *PLAIN),
        ((3, 3, 4), 3, "constant", 9, 0, None),
        ((4, 4, 3), (4, 3), "mirror", 0, (1, 0), (0, 1)),
        ((9, 2), 37, "wrap", 0, 5, 0),
        ((12,), 4, "nearest", 0, -2, None),
        ((2, 2), 1, *PLAIN),
        ((0, 4), 3, *PLAIN),
    ]
    for name in ("uniform_filter", *ORDERED, *GREY):

        def call(x: Array, size: Any, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name)(x, size, **keywords(*rest))

        def along(x: Array, size: int, axis: int, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name + "1d")(x, size, axis, None, *rest)

        ulps = 8 if name == "uniform_filter" else 0
        types = itertools.cycle(["u1", "f4", "f8"])
        for shape, *rest in settings[::2] if name in GREY else settings:
            cases.add(name, call, image(cases, shape, next(types)), *rest, scaled_ulps=ulps)
        x = cases.sample((4, 5), "f4")
        if name != "median_filter":
            cases.add(name, call, x, (3, 4), "constant wrap", 2, 0, (1, 0), scaled_ulps=ulps)
        cases.add_error(name, "value_error", call, x, 3, "reflect", 0, 2, None)
        cases.add_error(name, "shape_error", call, x, (3, 3, 3), *PLAIN)
        if hasattr(ndimage, name + "1d"):
            cases.add(name + "1d", along, x, 4, 0, "constant", 1, 1, scaled_ulps=ulps)
            cases.add(name + "1d", along, x, 3, -1, "mirror", 0, 0, scaled_ulps=ulps)
            cases.add_error(name + "1d", "value_error", along, x, 0, 0, "wrap", 0, 0)
        if name in ORDERED:
            extremes = edge_values("f8")[1:-1].reshape(3, 5)
            for size in [(1, 3), 6]:
                cases.add(name, call, extremes, size, *PLAIN, zero_signs=False)
                cases.add(name, call, cases.sample((4, 5), "i2"), size, "constant", -3, 0, None)


def by_footprint(cases: Cases) -> None:
    y, x = np.mgrid[-4:5, -4:5]
    ring = np.isin(x * x + y * y, range(2, 18))
    shapes = [((4, 5), (2, 3), None), ((5, 6), (5, 6), None), ((3, 3, 3), (3, 2, 4), None)]
    shapes += [((4, 3, 2), (9, 8), (0, 1)), ((1, 9), (1, 21), None), ((0, 2), (3, 3), None)]
    for name in ORDERED + GREY:

        def call(x: Array, footprint: Array, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name)(x, footprint=footprint, **keywords(*rest))

        def raised(x: Array, heights: Array, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name)(x, structure=heights, **keywords(*rest))

        def both(x: Array, footprint: Array, heights: Array, *rest: Any, name: str = name) -> Array:
            return getattr(ndimage, name)(x, None, footprint, heights, **keywords(*rest))

        choices = zip(itertools.cycle(MODES), itertools.cycle(["f4", "u1", "f8"]), shapes)
        for mode, dtype, (shape, size, axes) in choices:
            footprint, origin = cases.sample(size, "u1") > 5, [-(n // 4) for n in size]
            cases.add(name, call, image(cases, shape, dtype), footprint, mode, 3, origin, axes)
        values = cases.sample((6, 7), "f4")
        cases.add(name, call, values, ring, *PLAIN)
        cases.add_error(name, "value_error", call, values, ring & ~ring, *PLAIN)
        cases.add_error(name, "shape_error", call, values, ring[2], *PLAIN)
        if name in GREY:
            heights, footprint = cases.sample((2, 3), "f8"), np.array([[1, 0, 1], [1, 1, 0]], bool)
            cases.add(name, raised, values, heights, "constant", 1, (-1, 1), None, scaled_ulps=4)
            cases.add(name, raised, values, heights[0], "wrap", 0, 0, 0, scaled_ulps=4)
            whole = cases.sample((4, 5), "u1") + 50
            cases.add(name, both, whole, footprint, np.round(heights), "mirror", 0, 0, None)


def make(cases: Cases) -> None:
    by_weights(cases)
    gaussians(cases)
    derivatives(cases)
    by_size(cases)
    by_footprint(cases)
