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


def estimates(cases: Cases) -> None:
    def add(name: str, arrays: list[Array], options: dict[str, Any]) -> None:
        def function(*given: Any) -> Any:
            return getattr(signal, name)(*given[:-1], **options)

        cases.add(name, function, *arrays, call(name, options)[1], scaled_ulps=512)

    own: list[dict[str, Any]] = [{}, {"scaling": "spectrum"}, *SHARED[7:]]
    for options in [*own, {"fs": 2.5}, {"nfft": 9}, {"nfft": 14}, {"nfft": 21}, {"axis": 0}]:
        add("periodogram", [cases.sample((3, 14), "f8")], options)
    for x in [cases.sample(9, "c16"), np.zeros((2, 0)), np.array([1, np.nan, 2])]:
        add("periodogram", [x], {})
    for options in [*SHARED[1:], *OWN["welch"]]:
        add("csd", [cases.sample(21, "f8"), cases.sample(21, "f8")], {"nperseg": 8} | options)
    for first, second, axis in [
        ((21,), (15,), -1),
        ((9,), (21,), 0),
        ((2, 1, 13), (3, 13), -1),
        ((13, 2), (13, 1), 0),
    ]:
        pair = [cases.sample(first, "f8"), cases.sample(second, "f8")]
        add("csd", pair, {"nperseg": 6, "axis": axis})
    add("csd", [cases.sample(17, "c16"), cases.sample(17, "f8")], {"nperseg": 6})
    add("csd", [np.append(np.nan, np.ones(9)), cases.sample(10, "f8")], {"nperseg": 4})
    cases.add_error(
        "csd", "shape_error", lambda x, y, _: signal.csd(x, y), np.ones((2, 8)), np.ones((3, 8)), ""
    )


def inverses(cases: Cases) -> None:
    def inverse(options: dict[str, Any]) -> Callable[..., Any]:
        def function(z: Array, _: str) -> Any:
            x = signal.istft(z, **options)[1]
            # SciPy counts its times along the first axis, whichever that is.
            axis = options.get("time_axis", -1) % z.ndim
            axis -= options.get("freq_axis", -2) % z.ndim < axis
            return np.arange(x.shape[axis]) / options.get("fs", 1), x

        return function

    listed: list[tuple[tuple[int, ...], dict[str, Any]]] = [
        ((5, 6), {}),
        ((5, 1), {"boundary": False, "window": "hamming"}),
        ((5, 6), {"nperseg": 9}),
        ((5, 6), {"nperseg": 6, "nfft": 8, "noverlap": 4}),
        ((5, 4), {"noverlap": -2, "window": "boxcar"}),
        ((5, 6), {"boundary": False, "fs": 4, "scaling": "psd", "window": ("kaiser", 3)}),
        ((5, 4), {"boundary": False}),
        ((2, 4, 3), {}),
        ((4, 2, 3), {"time_axis": 0, "freq_axis": 2}),
        ((3, 4, 2), {"time_axis": 1, "freq_axis": 0}),
        ((0, 4, 3), {}),
    ]
    for shape, options in listed:
        for name, sides in [("istft", True), ("istft_twosided", False)]:
            if sides or "nperseg" not in options:
                function = inverse(options | {"input_onesided": sides})
                text = call("istft", options)[1]
                cases.add(name, function, cases.sample(shape, "c16"), text, scaled_ulps=64)
    z = cases.sample((5, 6), "c16")
    z[:, 3] = np.nan
    cases.add("istft", inverse({}), z, "", scaled_ulps=64)
    bad: list[dict[str, Any]] = [{"nperseg": 0}, {"noverlap": 8}, {"nfft": 4}, {"time_axis": -2}]
    for options in bad:
        cases.add_error("istft", "value_error", inverse(options), z, call("istft", options)[1])
    cases.add_error("istft", "shape_error", inverse({}), z[0], "")


def chirps(cases: Cases) -> None:
    def wave(*given: Any) -> Array:
        return np.asarray(signal.chirp(*given))

    def phasor(*given: Any) -> Array:
        return np.asarray(signal.chirp(*given, complex=True))

    t = np.append(cases.sample(7, "f8"), np.nan).reshape(2, 4)
    for method in ["linear", "quadratic", "logarithmic", "hyperbolic"]:
        for f1, phi, vertex_zero in [(4.5, 0, True), (0.3, 30, False), (1.5, -90, True)]:
            cases.add("chirp", wave, t, 1.5, 7, f1, method, phi, vertex_zero, atol=1e-12)
        cases.add("complex_chirp", phasor, t[0], -1, 7, -2, method, 10, True, atol=1e-12)
    cases.add("chirp", wave, np.zeros(0), 1, 2, 3, "linear", 0, True)
    for t1, f1, method in [(0, 2, "linear"), (1, -2, "logarithmic"), (1, 0, "hyperbolic")]:
        cases.add_error("chirp", "value_error", wave, t, 1, t1, f1, method, 0, True)


def make(cases: Cases) -> None:
    over_time(cases)
    through_the_spectrum(cases)
    large_times(cases)
    estimates(cases)
    inverses(cases)
    chirps(cases)
