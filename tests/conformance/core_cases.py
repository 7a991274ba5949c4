"""Creation, reshaping and reductions."""

import itertools

import numpy as np
from cases import Array, Cases, edge_values

SHAPES_AND_AXES = [
    ((), [None]),
    ((7,), [None, -1]),
    ((3, 4), [0, 1]),
    ((2, 3, 2), [1, (0, 2), ()]),
    ((0, 3), [1]),
]
EVERY_KIND = ["bool", "int8", "uint16", "int64", "float16", "float32", "float64", "complex64"]
REDUCTIONS = {
    "sum": EVERY_KIND,
    "prod": ["int8", "float32", "complex64"],
    "mean": ["int8", "float16", "float32", "complex64"],
    "min": ["bool", "int64", "float64"],
    "max": ["uint16", "float16", "float32", "complex64"],
    "argmin": ["int8", "float64", "complex64"],
    "argmax": ["bool", "float32"],
    "any": ["bool", "float32"],
    "all": ["int8", "complex64"],
}


def add_reductions(cases: Cases, name: str, dtype: str) -> None:
    def call(a: Array, axis: int | tuple[int, ...] | None, keepdims: bool) -> Array:
        return getattr(np, name)(a, axis, keepdims=keepdims)

    rounds = name in ("sum", "prod", "mean")
    rules = (
        {"ulps": 8, "atol": 16 * float(np.finfo(dtype).eps)} if rounds and dtype[0] in "fc" else {}
    )
    keepdims = itertools.cycle([False, True, False])
    for shape, axes in SHAPES_AND_AXES:
        for axis in axes:
            if not (name.startswith("arg") and isinstance(axis, tuple)):
                a = cases.sample(shape, dtype)
                cases.add(name, call, a, axis, next(keepdims), zero_signs=False, **rules)
    repeated = np.broadcast_to(cases.sample(3, dtype), (2, 3))
    cases.add(name, call, repeated, 0, False, zero_signs=False, **rules)
    edges = edge_values(dtype)
    if not (rounds and dtype[0] == "c"):
        pairs = np.stack([edges, np.roll(edges, 3)])
        cases.add(name, call, pairs, 0, False, zero_signs=False, **rules)
    nothing = np.zeros((0, 3), dtype)
    if "min" in name or "max" in name:
        cases.add_error(name, "value_error", call, nothing, 0, False)
    else:
        cases.add(name, call, nothing, 0, False)
    cases.add_error(name, "index_error", call, nothing, 2, False)


def make(cases: Cases) -> None:
    for name, dtypes in REDUCTIONS.items():
        for dtype in dtypes:
            add_reductions(cases, name, dtype)

    for limits in [(0, 5, 1), (9, 2, -3), (2, 9, -3), (-7, 8, 5), (2**63 - 3, 2**63 - 1, 1)]:
        cases.add("arange int", np.arange, *limits)
    for limits in [
        (1, 1.3, 0.1),
        (0.5, -2, -0.3),
        (0, 1e-300, 1e300),
        (-0.0, 1, 0.25),
        (3, 3, 1.0),
    ]:
        cases.add("arange", np.arange, *limits)
        cases.add("arange float32", lambda *a: np.arange(*a).astype("f4"), *limits)
    for ends, count, endpoint in itertools.product(
        [(0, 1), (-2.2, 1.5), (3, 3), (0, 2e-323), (1e308, -1e307)], [0, 1, 2, 11], [True, False]
    ):
        cases.add("linspace", np.linspace, *ends, count, endpoint)
    cases.add("linspace complex", np.linspace, 1 + 2j, -3.5j, 7, ulps=2)
    for rows, columns, k in itertools.product([0, 1, 3], [2, 4], [-1, 0, 2, 9]):
        cases.add("eye", np.eye, rows, columns, k)

    for dtype in ["int8", "float32"]:
        for shape in [(), (0, 2), (2, 3)]:
            a = cases.sample(shape, dtype)
            cases.add("like", lambda a: (np.zeros_like(a), np.ones_like(a), np.full_like(a, 7)), a)
        a = cases.sample((2, 3, 4), dtype)
        for shape in [(-1,), (4, 6), (3, 1, -1, 2), (2, 3, 2, 2)]:
            cases.add("reshape", np.reshape, a, shape)
        cases.add_error("reshape", "shape_error", np.reshape, a, (5, -1))
        for axes in itertools.permutations([0, -2, 2]):
            cases.add("transpose", np.transpose, a, axes)
        cases.add("broadcast_to", np.broadcast_to, a[:, :1], (2, 2, 3, 4))
        cases.add("meshgrid", np.meshgrid, a[0, 0], a[0, :, 0], a[:, 0, 0])
