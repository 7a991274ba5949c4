"""Parts of numbers, packed bits, views as other types, and Vandermonde matrices."""

from typing import Any

import numpy as np
from cases import Array, Cases, edge_values


def two_results(cases: Cases) -> None:
    for dtype in ["i4", "f8"]:
        edges = edge_values(dtype)
        cases.add("divmod", np.divmod, edges[:, None], edges)
        cases.add("divmod", np.divmod, np.zeros((0, 2), dtype), np.ones(2, dtype))
    cases.add_error("divmod", "shape_error", np.divmod, np.ones(2), np.ones(3))
    for name in ["frexp", "modf"]:
        function = getattr(np, name)
        for dtype in ["f2", "f4", "f8"]:
            info = np.finfo(dtype)
            halves = np.array([0.5, 1.5, -0.5, 1], dtype) + 1 / info.eps * np.array(
                [[0.5], [1]], dtype
            )
            cases.add(name, function, np.append(edge_values(dtype), [info.tiny / 3, *halves.flat]))
            cases.add(name, function, cases.sample((2, 20), dtype))
            cases.add(name, function, np.zeros((2, 0), dtype))
        cases.add(name, function, edge_values("i4"))


def bits(cases: Cases) -> None:
    def pack(x: Array, axis: int | None, order: str) -> Array:
        return np.packbits(x, axis, bitorder=order)

    def unpack(x: Array, axis: int | None, count: int | None, order: str) -> Array:
        return np.unpackbits(x, axis, count, order)

    for shape in [(), (0,), (8,), (21,), (3, 0), (9, 16), (2, 11, 3)]:
        flags = cases.sample(shape, "?")
        octets = (cases.sample(shape[:1] + (2,) * (len(shape) - 1), "u1") * 13).astype("u1")
        for axis in [None, 0, 1, -1, 3]:
            order = "little" if axis in (1, None) and len(shape) % 2 else "big"
            cases.add_outcome("packbits", "", pack, flags, axis, order)
            cases.add_outcome("unpackbits", "", unpack, np.asarray(octets), axis, None, order)
    cases.add("packbits", pack, np.array([256, 0, -1, 2, 0, 0, 1 << 30, 0, 7], "i4"), 0, "little")
    cases.add("packbits", pack, np.broadcast_to(cases.sample(10, "?"), (9, 10)), 0, "big")
    octets = np.array([[1, 128, 77], [255, 0, 200]], "u1")
    for count in [0, 3, 16, 19, 60, -1, -16, -17, -49]:
        for axis in [None, 0, 1]:
            cases.add_outcome("unpackbits", "value_error", unpack, octets, axis, count, "little")
    cases.add("unpackbits", unpack, np.zeros((3, 0), "u1"), 1, None, "big")


def views(cases: Cases) -> None:
    def viewed(dtype: str) -> Any:
        return lambda x: np.ascontiguousarray(x).reshape(x.shape).view(dtype)

    for shape in [(), (0,), (5,), (2, 3, 2)]:
        cases.add("view_as_int32", viewed("i4"), cases.sample(shape, "f4"))
    cases.add("view_as_int32", viewed("i4"), np.broadcast_to(edge_values("f4"), (2, 17)))
    for shape in [(), (0,), (3,), (0, 4), (3, 2), (2, 3, 4)]:
        cases.add_outcome("copy_as_bytes", "shape_error", viewed("u1"), cases.sample(shape, "f4"))
        cases.add_outcome("copy_as_complex", "shape_error", viewed("c8"), cases.sample(shape, "f4"))


def vander(cases: Cases) -> None:
    for dtype in ["i4", "f4", "c16"]:
        for size, columns in [(4, None), (3, 6), (3, 0), (0, 2), (0, None)]:
            for increasing in [False, True]:
                cases.add(
                    "vander", np.vander, cases.sample(size, dtype), columns, increasing, ulps=4
                )
    cases.add("vander", np.vander, edge_values("i4"), 5, False)
    cases.add("vander", np.vander, edge_values("f4"), 4, True, ulps=2)
    cases.add_error("vander", "shape_error", np.vander, np.ones((2, 2), "f4"), 2, False)
    cases.add_error("vander", "value_error", np.vander, np.ones(2, "f4"), -1, False)


def make(cases: Cases) -> None:
    two_results(cases)
    bits(cases)
    views(cases)
    vander(cases)
