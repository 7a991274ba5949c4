"""Spectra over time, the analytic signal and Fourier resampling, against SciPy."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from cases import Array, Cases
from scipy import signal

SHARED: list[dict[str, Any]] = [
    {"nperseg": None},
    {},
    {"fs": 2.5, "nperseg": 7},
    {"nperseg": 1},
    {"noverlap": 0},
    {"noverlap": 5, "nfft": 11},
    {"noverlap": -3, "nfft": 12},
    {"detrend": False},
    {"detrend": "constant"},
    {"detrend": "linear"},
    {"return_onesided": False},
    {"window": "hamming"},
    {"window": ("kaiser", 4)},
]
OWN: dict[str, list[dict[str, Any]]] = {
    "stft": [
        {"boundary": boundary, "padded": padded, "nperseg": 7}
        for boundary in [None, "zeros", "constant", "even", "odd"]
        for padded in [False, True]
    ]
    + [{"scaling": "psd", "fs": 3}],
    "spectrogram": [{"scaling": "spectrum"}, {"mode": "magnitude"}],
    "welch": [{"scaling": "spectrum"}]
    + [{"average": "median", "nperseg": length} for length in [6, 7, 8, 14, 21]],
}


def call(name: str, options: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    """The function, and its options as the test reads them: `key value key value`."""
    given = {key: value for key, value in options.items() if (key, value) != ("nperseg", None)}
    flat = [
        ("kaiser", value[1]) if isinstance(value, tuple) else (key, value)
        for key, value in given.items()
    ]
    text = " ".join(f"{key} {value}" for key, value in flat)
    return lambda x, _, *window: getattr(signal, name)(
        x, **given, **dict(zip(["window"], window, strict=False))
    ), text


def over_time(cases: Cases) -> None:
    def add(name: str, x: Array, options: dict[str, Any], *window: Array) -> None:
        function, text = call(name, {"nperseg": 8} | options)
        single = np.result_type(x, "f4") == "f4"
        cases.add(name, function, x, text, *window, scaled_ulps=64 if single else 512)

    for name, own in OWN.items():
        for options in SHARED + own:
            add(name, cases.sample(21, "f8"), options)
        for options in [{}, {"detrend": "linear"}]:
            add(name, cases.sample(19, "c16"), options)
        for axis in [0, 1, -2, -1]:
            add(
                name,
                cases.sample((4, 5, 4), "f8")[:, :, : 4 if axis == -1 else 2],
                {"nperseg": 3, "axis": axis},
            )
        add(name, cases.sample(21, "f8"), {"nperseg": 6}, cases.sample(6, "f8"))
        add(name, cases.sample(21, "f8"), {"nperseg": 2}, np.array([-1, -0.5]))
        x = np.ones(12)
        for bad in [{"nperseg": 0}, {"nperseg": 4, "noverlap": 4}, {"nperseg": 4, "nfft": 3}]:
            function, text = call(name, bad)
            cases.add_error(name, "value_error", function, x, text)
        function, text = call(name, {"axis": 2})
        cases.add_error(name, "index_error", function, np.ones((4, 4)), text)
        function, text = call(name, {"nperseg": 4})
        for window in [np.ones(5), np.ones((2, 2))]:
            cases.add_error(name, "shape_error", function, x, text, window)
    for mode, axis in itertools.product(["angle", "phase"], [0, -1]):
        x = cases.sample((9, 9), "c16") + 0.013j
        add("spectrogram", x, {"mode": mode, "axis": axis, "detrend": False})
    add("stft", cases.sample(40, "i2"), {"detrend": "linear"})
    add("welch", np.zeros((0, 3)), {})
    add("welch", np.append(np.nan, cases.sample(30, "f8")), {"average": "median"})


def through_the_spectrum(cases: Cases) -> None:
    for length, n in itertools.product([1, 2, 7, 8], [None, 5, 12]):
        cases.add("hilbert", signal.hilbert, cases.sample(length, "f8"), n, -1, scaled_ulps=16)
    for dtype, axis in itertools.product(["f8", "i2"], [0, 1, -1]):
        x = cases.sample((4, 3, 2), dtype)
        cases.add("hilbert", signal.hilbert, x, None, axis, scaled_ulps=16)
    cases.add("hilbert", signal.hilbert, np.zeros((0, 4)), None, -1)
    cases.add_error("hilbert", "value_error", signal.hilbert, np.ones(3), 0, -1)
    cases.add_error("hilbert", "index_error", signal.hilbert, np.ones(3), None, 1)

    def resample(x: Array, count: int, axis: int, window: Any, domain: str) -> Array:
        return signal.resample(x, count, None, axis, window, domain)

    for dtype in ["f8", "c16"]:
        for length, count in itertools.product([1, 2, 7, 8], [1, 2, 4, 5, 8, 11]):
            x = cases.sample(length, dtype)
            cases.add("resample", resample, x, count, 0, None, "time", scaled_ulps=32)
        for length, count in itertools.product([7, 8], [4, 8, 11]):
            for window in ["hann", cases.sample(length, "f8")]:
                x = cases.sample(length, dtype)
                cases.add("resample", resample, x, count, 0, window, "time", scaled_ulps=32)
        for axis in [0, 1, -1]:
            x = cases.sample((4, 3, 2), dtype)
            cases.add("resample", resample, x, 5, axis, None, "time", scaled_ulps=32)
    for count in [4, 9]:
        x = cases.sample(6, "c16")
        cases.add("resample", resample, x, count, 0, "hamming", "freq", scaled_ulps=32)
        times = 2 + np.arange(6) / 4
        cases.add("resample", signal.resample, x.real, count, times, scaled_ulps=32)
    cases.add_error("resample", "value_error", resample, np.ones(4), 0, 0, None, "time")
    cases.add_error("resample", "value_error", resample, np.ones(0), 3, 0, None, "time")
    cases.add_error("resample", "shape_error", resample, np.ones(4), 3, 0, np.ones(3), "time")


def large_times(cases: Cases) -> None:
    """Nanoseconds whose step is below the spacing of doubles there."""
    times = 1_700_000_000_000_000_000 + 100 * np.arange(12)
    cases.add("resampled_times", lambda t: signal.resample(np.ones(12), 3, t)[1], times, ulps=1)


def make(cases: Cases) -> None:
    over_time(cases)
    through_the_spectrum(cases)
    large_times(cases)
