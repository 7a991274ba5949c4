"""diff, gradient, interp, trapezoid, polyval and unwrap."""

import itertools

import numpy as np
from cases import Array, Cases, edge_values

SHAPES_AND_AXES = [((7,), -1), ((3, 4), 0), ((3, 4), 1), ((2, 3, 2), -2), ((0, 3), 1)]


def increasing(cases: Cases, size: int) -> Array:
    return np.cumsum(abs(cases.sample(size, "i1")) + 1) / 4 - 3


def add_diffs(cases: Cases) -> None:
    def extended(x, n, axis, prepend, append):
        return np.diff(x, n, axis, prepend, append)

    for dtype in ["?", "u1", "f4", "c16"]:
        for (shape, axis), n in itertools.product(SHAPES_AND_AXES, [1, 2]):
            cases.add("diff", np.diff, cases.sample(shape, dtype), n, axis)
        for shape, n in [((3,), 0), ((3,), 5), ((1,), 1), ((0,), 1), ((), 0)]:
            cases.add("diff", np.diff, cases.sample(shape, dtype), n, -1)
        cases.add("diff", np.diff, edge_values(dtype), 1, 0)
    x = cases.sample((2, 3), "f4")
    cases.add_error("diff", "value_error", np.diff, x, -1, 0)
    cases.add_error("diff", "index_error", np.diff, x, 1, 2)
    cases.add_error("diff", "shape_error", np.diff, np.ones((), "f4"), 1, -1)
    for n, (axis, shape) in itertools.product([0, 1, 2], [(0, (2, 3)), (1, (2, 1)), (1, ())]):
        cases.add(
            "diff", extended, x, n, axis, cases.sample(shape, "u1"), cases.sample(shape, "f4")
        )
    cases.add_error("diff", "shape_error", extended, x, 1, 0, np.ones(3, "u1"), x)
    for shape in [(4,), (2, 2), (0,)]:  # In devarray these scalars are weak.
        x = cases.sample(shape, "f4")
        cases.add("diff prepend", lambda x, s: np.diff(x, prepend=np.float32(s)), x, 0.1)
        cases.add("diff append", lambda x, s: np.diff(x, append=np.float32(s)), x, 3)


def add_gradients(cases: Cases) -> None:
    def along(x, spacing, axis, edge_order):
        return np.gradient(x, spacing, axis=axis, edge_order=edge_order)

    def all_axes(x, *arguments):
        return np.gradient(x, *arguments[:-1], edge_order=arguments[-1])

    for (shape, axis), order in itertools.product(SHAPES_AND_AXES, [1, 2]):
        for dtype in ["i2", "f4", "c16"]:
            rules = {"scaled_ulps": 16} if order == 2 or dtype != "i2" else {}
            cases.add("gradient", along, cases.sample(shape, dtype), 0.3, axis, order, **rules)
        for dtype in ["f4", "f8"]:
            x, places = cases.sample(shape, dtype), increasing(cases, shape[axis])
            cases.add("gradient", along, x, places, axis, order, scaled_ulps=16)
        cases.add("gradient", along, x, np.array(-0.5), axis, order, scaled_ulps=16)
    gap = np.array([1, 2, np.nan, 7, 11, np.inf, 3])
    cases.add("gradient", along, gap, np.arange(7.0), 0, 1)
    cases.add("gradient", along, gap[:2], np.array([1.0, 4]), 0, 1)
    cases.add("gradient", along, gap[:2].astype("f4"), 2.0, 0, 1)
    for error, size, axis, order in [
        ("value_error", 1, 0, 1),
        ("value_error", 2, 0, 2),
        ("value_error", 5, 0, 3),
        ("index_error", 5, 1, 1),
    ]:
        cases.add_error("gradient", error, along, np.ones(size, "f4"), 1.0, axis, order)
    cases.add_error("gradient", "shape_error", along, gap, np.arange(6.0), 0, 1)
    cases.add_error("gradient", "shape_error", along, gap, np.ones((7, 1)), 0, 1)

    cases.add("gradient default", np.gradient, cases.sample(6, "f8"))
    for order in [1, 2]:
        image, volume = cases.sample((3, 4), "f8"), cases.sample((3, 3, 3), "f8")
        places = increasing(cases, 4)
        cases.add("gradient 2", all_axes, image, order, scaled_ulps=16)
        cases.add("gradient 2", all_axes, image, 0.5, places, order, scaled_ulps=16)
        cases.add("gradient 3", all_axes, volume, 0.5, 2.0, 0.1, order, scaled_ulps=16)
        cases.add("gradient axes", along, volume, 0.5, (2, 0), order, scaled_ulps=16)
    cases.add_error("gradient 2", "shape_error", all_axes, volume, 0.5, places, 1)
    cases.add_error("gradient axes", "value_error", along, volume, 0.5, (0, 0), 1)


def add_interps(cases: Cases) -> None:
    def periodic(x, xp, fp, period):
        return np.interp(x, xp, fp, period=period)

    for (x_type, y_type), size in itertools.product(
        [("f8", "f8"), ("i2", "f4"), ("f8", "c16")], [1, 2, 6]
    ):
        xp, fp = increasing(cases, size), cases.sample(size, y_type)
        rules = {"scaled_ulps": 4} if y_type == "c16" else {}
        for x, ends in [
            (np.append(xp.astype(x_type), cases.sample(6, x_type)), (None, None)),
            (cases.sample((2, 3), x_type), (-9.0, None)),
            (edge_values(x_type)[: -1 if size == 1 else None], (np.nan, 7.5)),
            (cases.sample((), x_type), (None, 1.0)),
            (cases.sample((0, 2), x_type), (None, None)),
        ]:
            cases.add("interp", np.interp, x, xp, fp, *ends, **rules)
        for period in [2.6, -7.1] if x_type == "f8" else []:
            cases.add(
                "interp period", periodic, cases.sample(9, "f8"), xp[::-1], fp, period, **rules
            )
    x, xp = np.arange(-1, 5.5, 0.5), np.arange(5.0)
    for fp in [[1, np.inf, np.inf, -np.inf, 2], [0, np.nan, 1, 2, 3]]:
        cases.add("interp", np.interp, x, xp, np.array(fp), None, None)
    cases.add("interp", np.interp, x, np.array([0.0, 1, 1, 3, np.inf]), xp, None, None)
    cases.add("interp", np.interp, 1.25, xp, xp**2)
    cases.add_error("interp", "shape_error", np.interp, x, xp, xp[1:], None, None)
    cases.add_error("interp", "shape_error", np.interp, x, np.eye(2), np.eye(2), None, None)
    cases.add_error("interp", "value_error", np.interp, x, xp[:0], xp[:0], None, None)
    for size in [3, 16, 37, 101]:
        shuffled = np.arange(size) * 59 % size * 0.7 - 9
        cases.add(
            "interp period", periodic, shuffled + 0.2, shuffled, cases.sample(size, "f8"), 71.3
        )
    cases.add_error("interp period", "value_error", periodic, x, xp, xp, 0.0)


def add_trapezoids(cases: Cases) -> None:
    def spaced(y, dx, axis):
        return np.trapezoid(y, dx=dx, axis=axis)

    def placed(y, x, axis):
        return np.trapezoid(y, x, axis=axis)

    for shape, axis in [*SHAPES_AND_AXES, ((1,), 0), ((2, 0), 1)]:
        for dtype in ["i2", "f4", "c16"]:
            cases.add("trapezoid dx", spaced, cases.sample(shape, dtype), 0.1, axis, scaled_ulps=8)
        for places in dict.fromkeys([shape, (shape[axis],)]):
            y, x = cases.sample(shape, "f4"), cases.sample(places, "f4")
            cases.add("trapezoid x", placed, y, x, axis, scaled_ulps=8)
    y = cases.sample((2, 4), "f4")
    cases.add("trapezoid default", np.trapezoid, y, scaled_ulps=8)
    cases.add("trapezoid default", np.trapezoid, y, np.arange(4, dtype="i2"), scaled_ulps=8)
    cases.add_error("trapezoid dx", "index_error", spaced, y, 1.0, 2)
    cases.add_error("trapezoid x", "shape_error", placed, y, np.ones(3, "f4"), 1)


def add_polyvals(cases: Cases) -> None:
    def rounded_once(p, x):
        wide = [a.astype("f8") if a.dtype.kind == "f" else a for a in (p, x)]
        return np.asarray(np.polyval(*wide)).astype(np.result_type(p, x))

    for (p_type, x_type), count in itertools.product(
        [("i2", "i2"), ("f2", "f2"), ("f4", "f4"), ("i2", "f8"), ("f8", "c16")], [0, 1, 5]
    ):
        p = cases.sample(count, p_type)
        rules = {"scaled_ulps": 8} if x_type == "c16" else {}
        for x in [cases.sample(shape, x_type) for shape in [(), (2, 3), (0,)]] + [
            edge_values(x_type)
        ] * (x_type != "c16"):
            if count or p_type == x_type:
                cases.add("polyval", rounded_once, p, x, **rules)
    cases.add("polyval", np.polyval, cases.sample(4, "f4"), 0.3)


def add_unwraps(cases: Cases) -> None:
    def call(x, discont, axis, period):
        return np.unwrap(x, discont, axis, period=period)

    options = [(None, 2 * np.pi), (None, 4.0), (6.0, 3.0), (0.5, 3.0)]
    for dtype, (shape, axis) in itertools.product(
        ["i2", "f4", "f8"], [*SHAPES_AND_AXES, ((1,), 0), ((0,), 0)]
    ):
        for discont, period in options[:: 2 if dtype == "f4" else 1]:
            cases.add(
                "unwrap", call, cases.sample(shape, dtype), discont, axis, period, scaled_ulps=4
            )
    cases.add("unwrap default", np.unwrap, np.array([0, np.pi, 0, -np.pi, 3 * np.pi, np.nan, 1]))
    cases.add_error("unwrap", "index_error", call, np.ones(3), None, 1, 4.0)
    cases.add_error("unwrap", "shape_error", call, np.ones(()), None, -1, 4.0)


def make(cases: Cases) -> None:
    add_diffs(cases)
    add_gradients(cases)
    add_interps(cases)
    add_trapezoids(cases)
    add_polyvals(cases)
    add_unwraps(cases)
