"""Filtering, smoothing and changing the rate, against SciPy."""

import itertools
from typing import Any

import numpy as np
from cases import Array, Cases
from keywords import WithKeywords
from scipy import signal

EXTENSIONS = [
    "edge",
    "wrap",
    "symmetric",
    "reflect",
    "antisymmetric",
    "antireflect",
    "smooth",
    "line",
]
SOS = signal.cheby1(5, 1, 0.3, output="sos")
B, A = signal.butter(3, 0.3)


def spoiled(cases: Cases, length: int, value: float) -> Array:
    x = cases.sample(length, "f8")
    x[length // 2] = value
    return x


def one_way(cases: Cases) -> None:
    def lfilter_from(b: Array, a: Array, x: Array, zi: Array, axis: int = -1) -> Any:
        return signal.lfilter(b, a, x, axis, zi)

    def sosfilt_from(sos: Array, x: Array, zi: Array, axis: int = -1) -> Any:
        return signal.sosfilt(sos, x, axis, zi)

    lfilter = WithKeywords(cases, "lfilter", signal.lfilter, 64)
    sosfilt = WithKeywords(cases, "sosfilt", signal.sosfilt, 64)
    lfilter_zi = WithKeywords(cases, "lfilter", lfilter_from, 64)
    sosfilt_zi = WithKeywords(cases, "sosfilt", sosfilt_from, 64)
    sizes = [
        (1, 1),
        (4, 1),
        (1, 2),
        (3, 3),
        (2, 4),
        (5, 2),
        (6, 6),
        (2, 7),
        (8, 3),
        (9, 9),
        (12, 2),
    ]
    for b_size, a_size in sizes:
        b, a = cases.sample(b_size, "f8"), np.append(8, cases.sample(a_size - 1, "f8") / 4)
        order = max(b_size, a_size) - 1
        lfilter(b, a, cases.sample(14, "f8"))
        lfilter_zi(b, a, cases.sample((5, 3), "f8"), cases.sample((5, order), "f8"))
    for order in [2, 4, 5, 8, 11]:
        sos = signal.butter(order, 0.4, output="sos")
        sosfilt(sos, cases.sample(14, "f8"))
        sosfilt_zi(sos, cases.sample((4, 5), "f8"), cases.sample((len(sos), 4, 2), "f8"))
    for axis, dtype in itertools.product([0, 1, -1], ["f8", "c16"]):
        x = cases.sample((3, 4, 2), dtype)
        shape = list(x.shape)
        shape[axis] = 2
        sosfilt_zi(SOS, x, cases.sample((3, *shape), dtype), axis=axis)
        for a in [A[:3], A[:1]]:
            lfilter_zi(B[:3], a, x, cases.sample(tuple(shape), dtype), axis=axis)
    for a in [A, A[:1]]:
        lfilter_zi(B, a, cases.sample((2, 5), "f8"), cases.sample((1, 3), "f8"))
        lfilter(B * 1j, a * (1 + 0.5j) ** np.arange(len(a)), cases.sample(9, "f8"))
        lfilter(B.astype("f4"), a.astype("f4"), cases.sample((9, 2), "f4"), axis=0)
        for value in [np.nan, np.inf]:
            lfilter(B, a, spoiled(cases, 12, value))
    lfilter(np.ones(2), np.array([1, -0.5]), spoiled(cases, 8, np.inf))
    lfilter(B, A, np.zeros((0, 4)))
    lfilter(B, A, np.zeros(0))
    sosfilt(SOS, spoiled(cases, 12, np.nan))
    sosfilt(SOS, np.zeros((0, 4)))
    sosfilt(SOS[0], cases.sample(6, "f8"))
    sosfilt(SOS.astype("f4"), cases.sample(9, "i2"))

    x = np.ones((2, 5))
    lfilter.refused("value_error", B, np.array([0.0, 1]), x)
    lfilter.refused("shape_error", np.ones((2, 2)), A, x)
    lfilter.refused("shape_error", B, np.ones(0), x)
    lfilter.refused("index_error", B, A, x, axis=2)
    for wrong in [(3,), (2, 2), (3, 3)]:
        lfilter_zi.refused("shape_error", B, A, x, np.ones(wrong))
    sosfilt.refused("value_error", 2 * SOS, x)
    sosfilt.refused("shape_error", SOS[:, :5], x)
    sosfilt_zi.refused("shape_error", SOS, x, np.ones((3, 2)))

    for b, a in [(B, A), (B, 2 * A[:2]), (B, A[:1]), (B[:1], A[:1])]:
        cases.add("lfilter_zi", signal.lfilter_zi, b, a, scaled_ulps=16)
    cases.add("sosfilt_zi", signal.sosfilt_zi, SOS, scaled_ulps=16)
    cases.add_error("lfilter_zi", "value_error", signal.lfilter_zi, B, np.array([1.0, -1]))


def both_ways(cases: Cases) -> None:
    filtfilt = WithKeywords(cases, "filtfilt", signal.filtfilt, 256)
    sosfiltfilt = WithKeywords(cases, "sosfiltfilt", signal.sosfiltfilt, 256)
    listed: list[dict[str, Any]] = [{"padtype": kind} for kind in ["odd", "even", "constant", None]]
    for options in [*listed, {"padlen": 0}, {"padlen": 2}, {"padlen": 21}]:
        filtfilt(B, A, cases.sample(22, "f8"), **options)
        filtfilt(cases.sample(5, "f8"), np.array([2.0]), cases.sample(22, "f8"), **options)
        sosfiltfilt(SOS, cases.sample(22, "f8"), **options)
    for axis in [0, 1, -1]:
        filtfilt(B, A, cases.sample((4, 5, 3), "f8"), axis=axis, padlen=2)
        sosfiltfilt(SOS, cases.sample((4, 5, 3), "c16"), axis=axis, padlen=2)
    sosfiltfilt(signal.butter(4, 0.3, output="sos"), cases.sample(16, "f8"))
    sosfiltfilt(SOS, np.zeros((0, 30)))
    filtfilt(B, A, spoiled(cases, 16, np.nan))
    filtfilt(B, A[:1], spoiled(cases, 20, np.nan))
    filtfilt.refused("value_error", B, A, np.ones(12))
    sosfiltfilt.refused("value_error", SOS, np.ones(18))


def smoothing(cases: Cases) -> None:
    savgol = WithKeywords(cases, "savgol_filter", signal.savgol_filter, 4096)
    for mode in ["interp", "mirror", "constant", "nearest", "wrap"]:
        for window, order, deriv in [(5, 2, 0), (6, 3, 1), (7, 4, 2), (1, 0, 0)]:
            savgol(cases.sample(11, "f8"), window, order, deriv=deriv, delta=0.5, mode=mode, cval=2)
        savgol(cases.sample((2, 5, 2), "f8"), 3, 1, axis=1, mode=mode)
        if mode != "interp":
            savgol(cases.sample(3, "f8"), 9, 2, mode=mode)
    savgol(cases.sample(9, "f8"), 5, 1, deriv=2)
    savgol(cases.sample(9, "i2"), 5, 2)
    savgol(spoiled(cases, 17, np.nan), 5, 2)
    savgol(np.zeros((2, 0)), 5, 2, mode="nearest")
    savgol.refused("value_error", np.ones(4), 5, 2)
    savgol.refused("value_error", np.ones(9), 3, 3)

    detrend = WithKeywords(cases, "detrend", signal.detrend, 256)
    for kind, axis, dtype in itertools.product(["linear", "constant"], [0, 1, -1], ["f8", "c16"]):
        detrend(cases.sample((4, 3, 5), dtype), type=kind, axis=axis)
    for breaks in [[4], [7, 3, 3], [0, 1, 11]]:
        detrend(cases.sample(11, "f8"), bp=breaks)
    detrend(cases.sample(7, "i2"))
    detrend(spoiled(cases, 5, np.nan), type="constant")
    detrend(np.zeros((0, 3)), type="constant")
    detrend.refused("value_error", np.ones(5), bp=[6])


def rates(cases: Cases) -> None:
    upfirdn = WithKeywords(cases, "upfirdn", signal.upfirdn, 32)
    for (up, down), taps in itertools.product([(1, 1), (3, 1), (1, 3), (4, 6), (7, 5)], [1, 2, 9]):
        upfirdn(cases.sample(taps, "f8"), cases.sample(10, "f8"), up, down)
    for mode, length in itertools.product(["constant", *EXTENSIONS], [3, 12]):
        upfirdn(cases.sample(23, "f8"), cases.sample(length, "f8"), 2, 3, mode=mode, cval=1.5)
    for axis in [0, 1, -1]:
        upfirdn(cases.sample(4, "f8"), cases.sample((3, 4, 2), "c16"), 2, 3, axis=axis)
    upfirdn(cases.sample(4, "c16"), cases.sample(6, "f8"), 3, 2)
    upfirdn(cases.sample(5, "f8"), spoiled(cases, 12, np.nan), 3, 2)
    upfirdn(np.ones(3), np.zeros((0, 4)), 2, 1)
    upfirdn.refused("value_error", np.ones(3), np.ones(3), 0, 1)
    upfirdn.refused("shape_error", np.ones(0), np.ones(3), 1, 1)

    resample = WithKeywords(cases, "resample_poly", signal.resample_poly, 64)
    for up, down in [(2, 2), (2, 1), (1, 3), (6, 4), (16, 15)]:
        resample(cases.sample(17, "f8"), up, down)
    for padtype in ["mean", "median", "minimum", "maximum", *EXTENSIONS]:
        resample(cases.sample((7, 2), "f8"), 3, 2, padtype=padtype)
    resample(cases.sample((2, 7), "f8"), 2, 3, axis=-1, cval=2, window="hann")
    resample(cases.sample(7, "c16"), 3, 2, padtype="mean", window=("kaiser", 8))
    resample(cases.sample(7, "i2"), 3, 2)
    resample(spoiled(cases, 70, np.nan), 2, 3)
    resample(np.zeros(0), 3, 2)
    resample.refused("value_error", np.ones(3), 1, 0)
    resample.refused("value_error", np.ones(3), 1, 2, padtype="mean", cval=1)

    def with_filter(x: Array, up: int, down: int, h: Array) -> Any:
        return signal.resample_poly(x, up, down, window=h)

    for taps, up in itertools.product([1, 4, 7], [2, 7]):
        x, h = cases.sample(9, "f8"), cases.sample(taps, "f8")
        cases.add("resample_poly", with_filter, x, up, 3, h, scaled_ulps=32)

    decimate = WithKeywords(cases, "decimate", signal.decimate, 4096)
    for ftype, zero_phase in itertools.product(["iir", "fir"], [True, False]):
        decimate(cases.sample(31, "f8"), 3, ftype=ftype, zero_phase=zero_phase)
        decimate(cases.sample((14, 2), "c16"), 2, n=3, ftype=ftype, axis=0, zero_phase=zero_phase)
    decimate(cases.sample(30, "i2"), 1)
    decimate(spoiled(cases, 12, np.nan), 2, zero_phase=False)
    decimate(np.zeros((0, 40)), 2)
    decimate.refused("value_error", np.ones(40), 0)
    decimate.refused("value_error", np.ones(27), 2)


def make(cases: Cases) -> None:
    one_way(cases)
    both_ways(cases)
    smoothing(cases)
    rates(cases)
