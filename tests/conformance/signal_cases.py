"""Convolution, windows and gridding, against NumPy, SciPy and the defining sum."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases, edge_values
from scipy import signal

MODES = ("full", "same", "valid")


def in_one_dimension(cases: Cases) -> None:
    for name, mode in itertools.product(["convolve", "correlate"], MODES):
        function = getattr(np, name)
        for n, m in [(1, 1), (6, 1), (7, 3), (7, 4), (3, 8), (4, 7), (2, 6), (4, 4)]:
            a, v = cases.sample(n, "c16"), cases.sample(m, "c16")
            cases.add(name, function, a, v, mode, scaled_ulps=8)
            cases.add(name, function, cases.sample(n, "i8"), cases.sample(m, "i8"), mode)
        a, v = cases.sample(9, "f4"), cases.sample(4, "i2")
        cases.add(name, function, a, v, mode, scaled_ulps=8)
        a, v = a.copy(), np.array([1, -2, 0, 3], "i2")
        a[[2, 8]] = np.nan, np.inf
        cases.add(name, function, a, v, mode, scaled_ulps=8)
        cases.add(name, function, np.array([np.nan, 1], "f4"), v, mode, scaled_ulps=8)
        cases.add(name, function, edge_values("i8"), edge_values("i8")[3:], mode)
        cases.add_error(name, "value_error", function, np.zeros(0, "i8"), np.arange(2), mode)
        cases.add_error(name, "shape_error", function, np.eye(2, dtype="i8"), np.arange(2), mode)
    cases.add("convolve", np.convolve, np.array(3), np.arange(4), "full")
    cases.add("convolve", np.convolve, np.array([1, 0, 0, 1, 1], bool), np.ones(2, bool), "full")


def in_many_dimensions(cases: Cases) -> None:
    pairs = [
        ((), ()),
        ((7,), (4,)),
        ((2,), (9,)),
        ((5, 4), (2, 3)),
        ((2, 3), (4, 4)),
        ((4, 1), (3, 1)),
        ((3, 2, 4), (2, 2, 1)),
        ((2, 1, 2, 2, 2, 2), (2, 1, 1, 2, 2, 2)),
    ]
    crossed = [((4, 2), (2, 5)), ((4, 1), (1, 3))]
    for name, mode in itertools.product(["convolve", "correlate"], MODES):
        function, label = getattr(signal, name), f"signal_{name}"
        for shapes, method in itertools.product(pairs + crossed, ["direct", "fft"]):
            a, b = (cases.sample(shape, "i8") for shape in shapes)
            if mode != "valid" or shapes not in crossed:
                cases.add(label, function, a, b, mode, method)
            elif method == "direct":
                cases.add_error(label, "shape_error", function, a, b, mode, method)
        for method in ["auto", "direct", "fft"]:
            a, b = cases.sample((4, 3), "c16"), cases.sample((2, 2), "c16")
            cases.add(label, function, a, b, mode, method, scaled_ulps=16)
        cases.add_error(label, "shape_error", function, np.arange(3), np.array([[1]]), mode, "auto")

    def by_fft(a: Array, b: Array, mode: str, axes: Any) -> Array:
        return signal.fftconvolve(a, b, mode, axes)

    with_axes = [(shapes, None) for shapes in [*pairs[:-1], crossed[1], ((0,), (3,))]]
    with_axes += [(((3, 6), (3, 2)), 1), (((1, 4), (3, 5)), -1), (((4, 2, 3), (2, 1, 2)), (2, 0))]
    for (shapes, axes), mode in itertools.product(with_axes, MODES):
        a, b = (cases.sample(shape, "f8") for shape in shapes)
        cases.add("fftconvolve", by_fft, a, b, mode, axes, scaled_ulps=16)
    for types in [("f4", "i2"), ("c16", "f8")]:
        a, b = cases.sample((5, 3), types[0]), cases.sample((2, 2), types[1])
        cases.add("fftconvolve", by_fft, a, b, "full", None, atol=1e-4 if "f4" in types else 1e-12)
    a, b = np.ones((4, 2)), np.ones((2, 5))
    cases.add_error("fftconvolve", "shape_error", by_fft, a, b, "valid", None)
    cases.add_error("fftconvolve", "shape_error", by_fft, a, b, "full", 0)
    cases.add_error("fftconvolve", "index_error", by_fft, a, b, "full", 2)
    cases.add_error("fftconvolve", "value_error", by_fft, a, b, "full", (0, 0))


def windows(cases: Cases) -> None:
    def get_window(name: str, parameter: float | None, count: int, fftbins: int) -> Array:
        window = name if parameter is None else (name, parameter)
        return signal.get_window(window, count, bool(fftbins))

    plain = """bartlett blackman blackmanharris bohman boxcar cosine flattop hamming hann lanczos
               nuttall parzen triang tukey"""
    named: list[tuple[str, float | None]] = [(name, None) for name in plain.split()]
    named += [("tukey", alpha) for alpha in [-1, 0, 0.3, 1, 2]]
    named += [("kaiser", beta) for beta in [0, 8.6, -3, 60]]
    named += [("gaussian", 1.5), ("general_hamming", 0.7)]
    for window, count, fftbins in itertools.product(named, [1, 2, 9, 12], [0, 1]):
        cases.add("get_window", get_window, *window, count, fftbins, atol=2e-14)
    for bad in [("han_", None, 4), ("kaiser", None, 4), ("hann", 1, 4), ("hann", None, 0)]:
        cases.add_error("get_window", "value_error", get_window, *bad, 1)
    for count in [-1, 0, 1, 2, 9, 12]:
        for name in ["bartlett", "blackman", "hamming", "hanning"]:
            cases.add(name, getattr(np, name), count, atol=1e-15, zero_signs=False)
        cases.add("kaiser", np.kaiser, count, 14.0, ulps=64)


def gridding(cases: Cases) -> None:
    def defining_sum(x: Array, pos: Array, nout: int) -> Array:
        d = np.arange(nout)[:, None] - pos
        weights = np.sinc(d) * np.sinc(d / 4) * np.append(np.diff(pos), pos[-1] - pos[-2])
        terms = np.where(abs(d) < 4, weights * x[..., None, :], 0)
        return terms.sum(-1).astype(np.result_type(x, "f4"))

    steps = abs(cases.sample(30, "f8")) + 0.1
    layouts = [np.cumsum(steps) * scale - 6 for scale in [0.1, 0.25, 0.2]]
    layouts += [np.arange(30.0) - 9, np.arange(30) / 2, np.arange(30) + 1e-13, np.arange(30) + 99.0]
    for pos, dtype in itertools.product(layouts, ["i2", "f8"]):
        x = cases.sample(30, dtype)
        cases.add("resample_nonuniform", defining_sum, x, pos, 20, scaled_ulps=16)
    for shape in [(0, 30), (4, 30), (3, 3, 30)]:
        x = cases.sample(shape, "i2")
        cases.add("resample_nonuniform", defining_sum, x, layouts[1], 12, scaled_ulps=16)
    x = cases.sample(30, "f8")
    cases.add("resample_nonuniform", defining_sum, x, layouts[1], 0)
    far = np.concatenate([[-1e300, -1e19], np.arange(-4.25, 9, 1.25), [1e19, 1e300]])
    cases.add("resample_nonuniform", defining_sum, x[: far.size], far, 5, scaled_ulps=16)
    x[17] = np.nan
    for pos in [layouts[1], layouts[3]]:
        cases.add("resample_nonuniform", defining_sum, x, pos, 20, scaled_ulps=16)


def range_and_small_terms(cases: Cases) -> None:
    scales = np.array([1e30, 0, 0, 1e-30, 0, 0, -1, 0], "f4")
    cases.add(
        "convolve", np.convolve, scales, np.array([1, 2], "i2"), "full", ulps=1, zero_signs=False
    )
    large = np.array([40000, 40000, -40000], "f2")
    cases.add("convolve", np.convolve, large, np.ones(3, "f2"), "valid")
    cases.add("convolve", np.convolve, np.array([2**60 + 3, -(2**60)]), np.array([1, 1]), "full")

    def takes_fft(a: tuple[int, ...], b: tuple[int, ...], mode: str) -> bool:
        return bool(signal.choose_conv_method(np.empty(a), np.empty(b), mode) == "fft")

    pairs: list[tuple[tuple[int, ...], tuple[int, ...]]] = [((100,), (m,)) for m in [101, 9000]]
    pairs += [((20000,), (m,)) for m in range(400, 640, 20)]
    pairs += [((40, 40), (m, 2)) for m in [1, 3, 4, 5, 6, 7, 8]]
    for (a, b), mode in itertools.product(pairs, MODES):
        cases.add("takes_fft", takes_fft, a, b, mode)


def images_and_blocks(cases: Cases) -> None:
    for mode, boundary in itertools.product(["full", "same", "valid"], ["fill", "wrap", "symm"]):
        for first, second in [((5, 6), (3, 2)), ((2, 3), (6, 7)), ((4, 1), (2, 1))]:
            a, b = cases.sample(first, "i8"), cases.sample(second, "i8")
            cases.add("convolve2d", signal.convolve2d, a, b, mode, boundary, 0)
        a, b = cases.sample((4, 5), "f8"), cases.sample((2, 3), "f8")
        a[0, 1] = np.nan
        cases.add("convolve2d", signal.convolve2d, a, b, mode, boundary, 1.5, scaled_ulps=8)
    for a, b in [(np.ones(3), np.ones(3)), (np.ones((2, 3)), np.ones((3, 2)))]:
        cases.add_error("convolve2d", "shape_error", signal.convolve2d, a, b, "valid", "fill", 0)
    for mode in ["full", "same", "valid"]:
        for one, other, axes in [((40,), (3,), None), ((2, 5), (1, 30), [1]), ((0,), (3,), None)]:
            a, b = cases.sample(one, "f8"), cases.sample(other, "f8")
            cases.add("oaconvolve", signal.oaconvolve, a, b, mode, axes, scaled_ulps=16)


def make(cases: Cases) -> None:
    in_one_dimension(cases)
    in_many_dimensions(cases)
    windows(cases)
    gridding(cases)
    range_and_small_terms(cases)
    images_and_blocks(cases)
