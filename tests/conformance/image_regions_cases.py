"""The binary morphology and the measurements of scipy.ndimage."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases
from scipy import ndimage

BINARY = ("binary_erosion", "binary_dilation", "binary_opening", "binary_closing")
MEASURES = ("sum_labels", "mean", "minimum", "maximum", "center_of_mass")
SQUARE = np.ones((3, 3), bool)
DIAGONAL = np.eye(3, dtype=bool)
LOPSIDED = np.array([[0, 1, 0], [0, 1, 1], [0, 0, 0]], bool)


def speckled(cases: Cases, shape: tuple[int, ...], share: float) -> Array:
    return np.asarray(cases.sample(shape, "u1") < 20 * share)


def morphology(cases: Cases) -> None:
    for name in BINARY:

        def call(x: Array, structure: Any, mask: Any, *rest: Any, name: str = name) -> Array:
            options = dict(zip(["iterations", "border_value", "origin", "axes"], rest, strict=True))
            return getattr(ndimage, name)(x, structure, mask=mask, brute_force=True, **options)

        def plain(x: Array, *rest: Any) -> Array:
            return call(x, None, None, *rest)

        def shaped(x: Array, structure: Array, *rest: Any) -> Array:
            return call(x, structure, None, *rest)

        share = 0.85 if name in ["binary_erosion", "binary_opening"] else 0.15
        for shape, *rest in [
            ((6, 7), 1, 0, 0, None),
            ((7, 8), 2, 1, 0, None),
            ((4, 5), 1, 1, (1, -1), None),
            ((3, 4, 4), 1, 1, 0, None),
            ((3, 4, 4), 1, 0, 0, (0, 2)),
            ((5, 6), 0, 1, 0, 1),
            ((5, 6), 200, 0, 0, 0),
            ((0, 3), 1, 0, 0, None),
        ]:
            cases.add(name, plain, speckled(cases, shape, share), *rest)
        x = np.where(speckled(cases, (5, 6), share), cases.sample((5, 6), "f4"), 0)
        x[2, 2] = np.nan
        cases.add(name, plain, x, 1, 1, 0, None)

        structures = [SQUARE, LOPSIDED, np.ones((2, 4), bool), ~DIAGONAL, ~SQUARE]
        for structure, border in itertools.product(structures, [0, 1]):
            x = speckled(cases, (6, 7), share)
            cases.add(name, shaped, x, structure, 1 + border, border, (-border, 1), None)
        cases.add(name, shaped, speckled(cases, (2, 3), 0.5), np.eye(7, dtype=bool), 1, 1, 0, None)
        settings = [(SQUARE, 2), (DIAGONAL, 0), (LOPSIDED, -1), (np.ones((1, 5), bool), 0)]
        for (structure, iterations), border in itertools.product(settings, [0, 1]):
            x, mask = speckled(cases, (6, 7), share), speckled(cases, (6, 7), 0.55)
            cases.add(name, call, x, structure, mask, iterations, border, 0, None)
        cases.add_error(name, "shape_error", call, x, SQUARE, mask[1:], 1, 0, 0, None)
        cases.add_error(name, "shape_error", shaped, x, SQUARE[0], 1, 0, 0, None)
        cases.add_error(name, "shape_error", shaped, x, SQUARE[:0], 1, 0, 0, None)

    for rank, connectivity in [(0, 1), (1, 1), (2, 0), (2, 1), (2, 2), (3, 2), (4, 9)]:
        cases.add(
            "generate_binary_structure", ndimage.generate_binary_structure, rank, connectivity
        )


def holes(cases: Cases) -> None:
    def shaped(x: Array, structure: Array | None, origin: Any, axes: Any) -> Array:
        return ndimage.binary_fill_holes(x, structure, origin=origin, axes=axes)

    def plain(x: Array, origin: Any, axes: Any) -> Array:
        return shaped(x, None, origin, axes)

    for shape in [(9, 11), (3, 40), (5, 5, 6), (9,), (1, 7), (0, 2)]:
        cases.add("binary_fill_holes", plain, speckled(cases, shape, 0.6), 0, None)
    cases.add("binary_fill_holes", plain, speckled(cases, (5, 2, 6), 0.7), 0, (0, 2))
    cases.add("binary_fill_holes", plain, speckled(cases, (6, 7), 0.7), (1, 0), None)
    wide = np.array([[1, 0, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 0, 1]], bool)
    for structure in [SQUARE, DIAGONAL, LOPSIDED, wide, SQUARE[:2, :2], SQUARE[:1, :1]]:
        cases.add("binary_fill_holes", shaped, speckled(cases, (8, 9), 0.7), structure, 0, None)


def labelling(cases: Cases) -> None:
    shapes = [(), (0, 3), (70,), (9, 11), (3, 67), (40, 1), (4, 5, 5), (2, 3, 1, 3, 3)]
    for shape in shapes:
        cases.add("label", ndimage.label, speckled(cases, shape, 0.5))
    for x in [np.ones((3, 70), bool), np.zeros((2, 2), bool), np.array([np.nan, 0, -0.0, 2], "f4")]:
        cases.add("label", ndimage.label, x)
    for bits in itertools.product([0, 1], repeat=4):
        structure = np.array([*bits, sum(bits) % 2, *bits[::-1]], bool).reshape(3, 3)
        cases.add("label", ndimage.label, speckled(cases, (5, 9), 0.55), structure)
    for connectivity in [2, 3]:
        structure = ndimage.generate_binary_structure(3, connectivity)
        cases.add("label", ndimage.label, speckled(cases, (4, 5, 6), 0.2), structure)
    x = speckled(cases, (4, 4), 0.5)
    cases.add_error("label", "value_error", ndimage.label, x, LOPSIDED)
    cases.add_error("label", "shape_error", ndimage.label, x, SQUARE[0])
    cases.add_error("label", "shape_error", ndimage.label, x, np.ones((3, 5), bool))

    def boxes(labels: Array, max_label: int) -> Array:
        """The starts and stops in one list, with −1 for a label that is absent."""
        found = ndimage.find_objects(labels, max_label)
        rows = [[end for s in box for end in (s.start, s.stop)] if box else [-1] for box in found]
        return np.array([end for row in rows for end in row], "i8")

    for shape, max_label in [((9,), 0), ((4, 6), 0), ((4, 6), 3), ((3, 2, 4), 12)]:
        cases.add("find_objects", boxes, cases.sample(shape, "i4"), max_label)
    cases.add("find_objects", boxes, cases.sample((2, 3, 2, 1, 3), "i4"), 0)
    cases.add("find_objects", boxes, np.zeros((2, 2), "i4"), 0)
    cases.add("find_objects", boxes, np.zeros((0, 2), "i4"), 2)


def measurements(cases: Cases) -> None:
    for name in MEASURES:

        def call(x: Array, *rest: Any, name: str = name) -> Array:
            """devarray's sums are always double, and its centres an array."""
            exact = name in ["minimum", "maximum"]
            return np.asarray(getattr(ndimage, name)(x if exact else x.astype("f8"), *rest))

        for shape, dtype in [((13,), "f4"), ((5, 7), "u1"), ((3, 4, 3), "f4"), ((2,) * 5, "u1")]:
            x, labels = abs(cases.sample(shape, dtype)), cases.sample(shape, "i4") // 3
            labels.flat[:2] = 2, 0
            for rest in [(), (labels,), (labels, 2), (labels, 0)] if dtype == "f4" else []:
                cases.add(name, call, x, *rest, atol=1e-12 if rest else 1e-5)
            cases.add(name, call, x, labels, np.array([2, -1, 0, 9, 2, 1]), atol=1e-12)
        x, labels = cases.sample((4, 5), "f4"), cases.sample((4, 5), "i8") // 4 * 2**40
        x[0, :2], labels[0, :3] = (np.nan, np.inf), (2**40, -(2**40), 2**40)
        cases.add(name, call, x, labels, np.arange(-3, 4) * 2**40, atol=1e-12)
        cases.add(name, call, x, labels, atol=1e-12)
        labels = np.array([1, 1, 0, 2, 2], "i4")
        cases.add(name, call, cases.sample((3, 5), "u1"), labels, np.array([2, 1]), atol=1e-12)
        if name != "center_of_mass":
            cases.add(name, call, x[1], labels, np.array([[1, 2], [0, 5]]), atol=1e-12)
            cases.add(name, call, x[1], labels, np.zeros(0, "i8"))
        if name not in ["minimum", "maximum"]:
            cases.add(name, call, x[1], labels, 7)
            cases.add(name, call, x[:0], labels)
        cases.add_error(name, "shape_error", call, x, labels[:3])


def make(cases: Cases) -> None:
    morphology(cases)
    holes(cases)
    labelling(cases)
    measurements(cases)
