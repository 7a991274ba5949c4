"""Deleting, inserting and choosing, patterns of indices, and maximum.at and minimum.at."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases, edge_values


def as_slice(bounds: str) -> slice:
    return slice(*(int(word) if word else None for word in bounds.split(":")))


SLICES = ["::", "1:3:", "::2", "1::3", "::-2", "4:0:-3", "3:1:", "-99:99:7", "2:3:-1"]


def deleting(cases: Cases) -> None:
    block = cases.sample((2, 5, 3), "f4")
    for x, axis in [(block, None), (block, 1), (block, -1), (block[:0], 1), (block[:, :0], 1)]:
        for index in [0, 2, -1, 5, -31]:
            cases.add_outcome("delete", "", np.delete, x, index, axis)
        for bounds in SLICES:
            cases.add("delete_slice", lambda a, s, k: np.delete(a, as_slice(s), k), x, bounds, axis)
        for indices in [[], [1], [2, 0, 2, -1], [[0, 1], [1, -3]], [0, 30]]:
            cases.add_outcome("delete", "", np.delete, x, np.array(indices, "i4"), axis)
        cases.add_outcome("delete", "shape_error", np.delete, x, cases.sample(5, "?"), axis)
    cases.add("delete", np.delete, np.array(1.5, "f4"), 0, None)
    for x in [block, np.array(1.5, "f4")]:
        cases.add_error("delete", "index_error", np.delete, x, 0, x.ndim)


def inserting(cases: Cases) -> None:
    def add(name: str, x: Array, obj: Any, shape: tuple[int, ...], axis: int | None) -> None:
        def insert(a: Array, where: Any, values: Array, along: int | None) -> Array:
            return np.insert(a, as_slice(where) if isinstance(where, str) else where, values, along)

        values = np.asarray(cases.sample(shape, "f4") + np.float32(100))
        cases.add_outcome(name, "shape_error", insert, x, obj, values, axis)

    matrix = cases.sample((3, 4), "f4")
    for axis in [None, 0, 1]:
        for shape in [(), (0,), (3,), (4,), (2, 3), (3, 1), (2, 4)]:
            for obj in [1, np.array(-1, "i4"), np.array([3], "i4"), np.array([2, 0, 2], "i4")]:
                add("insert", matrix, obj, shape, axis)
        for obj in [
            4,
            -4,
            12,
            13,
            *(np.array(i, "i4") for i in [[], [-3, 3, 0], [0, 13], [-99, 0]]),
        ]:
            add("insert", matrix, obj, (), axis)
        for bounds in SLICES:
            add("insert_slice", matrix, bounds, (), axis)
        add("insert", matrix, np.array([True, False, True]), (), axis)
        add("insert", matrix[:0], np.array([0, 0], "i4"), (), axis)
    add("insert", cases.sample((2, 3, 4), "f4"), 1, (5, 2, 4), 1)
    add("insert", cases.sample(9, "f4"), cases.sample(40, "i4"), (40,), 0)
    add("insert", matrix, np.zeros((2, 2), "i4"), (), 0)
    add("insert", matrix, 0, (), 2)


def choosing(cases: Cases) -> None:
    def select(c: Array, d: Array, x: Array, y: Array, otherwise: float) -> Array:
        return np.select([c, d], [x, y], otherwise)

    for shapes in [
        [(6,)] * 4,
        [(2, 1), (3,), (), (2, 3)],
        [(0,), (1,), (2, 1), ()],
        [(2,), (3,)] * 2,
    ]:
        arrays = [cases.sample(*pair) for pair in zip(shapes, ["?", "?", "f4", "i2"], strict=True)]
        for name in ["select", "select_from_ranges"]:
            cases.add_outcome(name, "shape_error", select, *arrays, np.nan)

    def choose(indices: Array, choices: Any, mode: Any) -> Array:
        return np.choose(indices, choices, mode=mode)

    def from_tuple(indices: Array, x: Array, y: Array, mode: str) -> Array:
        return choose(indices, (x, y, np.float32(0.5)), mode)

    choices = cases.sample((3, 4), "f4")
    for mode in ["raise", "wrap", "clip"]:
        for indices in [
            2,
            [0, 2, 1, 1],
            [[1], [0]],
            [3, 0, 0, 0],
            [0, -1, -7, 8],
            np.zeros((0, 1)),
        ]:
            given = np.array(indices, "i4")
            cases.add_outcome("choose", "index_error", choose, given, choices, mode)
            others = cases.sample(4, "f4"), cases.sample((2, 1, 1), "i2")
            cases.add_outcome("choose", "index_error", from_tuple, given, *others, mode)
    cases.add("choose", choose, cases.sample(4, "?"), choices, "raise")
    cases.add_error("choose", "shape_error", choose, np.zeros(3, "i4"), choices, "raise")
    cases.add_error("choose", "value_error", choose, np.zeros(4, "i4"), choices[:0], "clip")


def patterns(cases: Cases) -> None:
    for name in ["tril_indices", "triu_indices"]:
        for (n, m), k in itertools.product(
            [(0, 0), (3, 0), (1, 1), (4, 4), (5, 3), (2, 6)], range(-6, 8)
        ):
            if n * m > 1 or abs(k) < 2:
                cases.add(name, getattr(np, name), n, k, m)
        for shape in [(3, 4), (4,)]:
            function = getattr(np, f"{name}_from")
            cases.add_outcome(f"{name}_from", "shape_error", function, np.zeros(shape, "f4"), 1)
    for n in [0, 4]:
        cases.add("diag_indices", np.diag_indices, n, 3)
        cases.add("mask_indices", lambda size, k: np.mask_indices(size, np.triu, k), n, 1)
    for shape in [(2,), (0, 0), (3, 3), (2, 3), (2, 2, 2)]:
        cases.add_outcome(
            "diag_indices_from", "shape_error", np.diag_indices_from, np.zeros(shape, "f4")
        )
    for shape in [(3,), (0,), (2, 2)]:
        cases.add_outcome(
            "ix_", "shape_error", np.ix_, cases.sample(shape, "i4"), cases.sample(5, "?")
        )

    def fill_diagonal(x: Array, values: Array, wrap: int) -> Array:
        np.fill_diagonal(x, values, bool(wrap))
        return x

    for shape in [(3,), (0, 3), (3, 0), (3, 3), (2, 5), (7, 2), (4, 1), (3, 3, 3), (2, 2, 3)]:
        for count, wrap in [((), False), ((2,), True), ((2, 4), False), ((0,), False)]:
            arrays = cases.sample(shape, "f4"), cases.sample(count, "f4")
            cases.add_outcome("fill_diagonal", "shape_error", fill_diagonal, *arrays, wrap)


def extremes_at(cases: Cases) -> None:
    for name in ["maximum", "minimum"]:

        def at(x: Array, *rest: Array, name: str = name) -> Array:
            getattr(np, name).at(x, rest[:-1], rest[-1])
            return x

        def add(*arrays: Array, name: str = name) -> None:
            try:
                cases.add(f"{name}_at", at, *arrays, zero_signs=False)
            except IndexError:
                cases.add_error(f"{name}_at", "index_error", at, *arrays)

        for dtype in ["f8", "i1"] if name == "maximum" else ["f4", "f2"]:
            edges = edge_values(dtype)
            add(cases.sample(10, dtype), cases.sample(70, "i4"), cases.sample(70, dtype))
            add(edges, np.arange(edges.size, dtype="i4") // 2, edges[::-1])
            add(edges, np.arange(edges.size, dtype="i4"), edges[2:3])
            add(cases.sample((3, 2), dtype), np.array([0, 2, 0], "i4"), cases.sample((3, 1), dtype))
            add(cases.sample(3, dtype), np.zeros(0, "i4"), np.zeros(0, dtype))
            add(cases.sample(3, dtype), np.array([0, 3], "i4"), cases.sample(2, dtype))
        rows, columns = np.array([[0], [1], [0]], "i4"), np.array([2, 2, -3], "i4")
        add(cases.sample((2, 3), "f4"), rows, columns, cases.sample((3, 3), "f4"))


def make(cases: Cases) -> None:
    deleting(cases)
    inserting(cases)
    choosing(cases)
    patterns(cases)
    extremes_at(cases)
