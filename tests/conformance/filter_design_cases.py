"""The design of filters and their frequency responses, against SciPy."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from cases import Cases
from keywords import WithKeywords
from scipy import signal

BANDS = [
    ("lowpass", [0.2]),
    ("highpass", [0.65]),
    ("bandpass", [0.1, 0.35]),
    ("bandpass", [0.05, 0.9]),
    ("bandstop", [0.3, 0.45]),
    ("bandstop", [0.1, 0.8]),
]


def in_form(design: Callable[..., Any], output: str, *arguments: Any, **keywords: Any) -> Any:
    *rest, critical = arguments
    found = design(*rest, np.squeeze(critical), output=output, **keywords)
    if output == "zpk":
        return found[0].astype(complex), found[1].astype(complex), found[2]
    return found


def recursive(cases: Cases) -> None:
    for output in ["ba", "zpk", "sos"]:
        butter, cheby1 = (
            WithKeywords(cases, f"{name}_{output}", partial(in_form, design, output), 256)
            for name, design in [("butter", signal.butter), ("cheby1", signal.cheby1)]
        )
        for (btype, critical), order in itertools.product(BANDS, [1, 4, 5]):
            butter(order, critical, btype=btype)
            cheby1(order, 0.5, critical, btype=btype)
        for btype, critical in BANDS:
            butter(3, [30 * edge for edge in critical], btype=btype, fs=60)
            cheby1(3, 2, [4 * edge for edge in critical], btype=btype, analog=True)
        butter(8, [0.002])
        cheby1(0, 3, [0.3])
        for critical in [[0.0], [1.0], [0.1, 0.2]]:
            butter.refused("value_error", 2, critical)
        butter.refused("value_error", -1, [0.2])
        butter.refused("value_error", 2, [0.4, 0.2], btype="bandpass")
        butter.refused("value_error", 2, [0.4], btype="bandstop")
        butter.refused("value_error", 2, [0.4], analog=True, fs=3)
        cheby1.refused("value_error", 2, -1, [0.2])

    notch = WithKeywords(cases, "iirnotch", signal.iirnotch, 8)
    notch(0.3, 30)
    notch(50, 2.5, fs=1000)
    notch.refused("value_error", 1.5, 30)


def finite(cases: Cases) -> None:
    firwin = WithKeywords(cases, "firwin", signal.firwin, 32)
    for cutoff, pass_zero in itertools.product([[0.3], [0.2, 0.5], [0.1, 0.4, 0.7]], [True, False]):
        firwin(11, cutoff, pass_zero=pass_zero)
    for btype, cutoff in BANDS:
        firwin(9, cutoff, pass_zero=btype, window="hann")
    firwin(1, [0.3])
    firwin(8, [100], fs=1000, scale=False, window=("kaiser", 4))
    for width in [0.05, 0.2, 0.6]:
        firwin(21, [0.4], width=width)
    for cutoff in [[], [0.0], [1.0], [0.3, 0.3]]:
        firwin.refused("value_error", 9, cutoff)
    firwin.refused("value_error", 8, [0.3], pass_zero=False)
    firwin.refused("value_error", 9, [0.3], pass_zero="bandpass")

    savgol = WithKeywords(cases, "savgol_coeffs", signal.savgol_coeffs, 4096)
    for (window, order), deriv in itertools.product([(1, 0), (5, 2), (6, 3), (9, 4)], [0, 1, 3]):
        savgol(window, order, deriv=deriv, delta=0.5)
    for pos, use in itertools.product([0, 4.5], ["conv", "dot"]):
        savgol(7, 2, deriv=1, pos=pos, use=use)
    savgol.refused("value_error", 3, 3)
    savgol.refused("value_error", 5, 2, pos=5)


def responses(cases: Cases) -> None:
    freqz = WithKeywords(cases, "freqz", signal.freqz, 256)
    freqz_sos = WithKeywords(cases, "freqz_sos", signal.freqz_sos, 256)
    listed: list[dict[str, Any]] = [
        {"worN": 8},
        {"worN": 0},
        {"worN": 7, "whole": True},
        {"worN": 5, "include_nyquist": True, "fs": 100},
        {"worN": 1, "include_nyquist": True},
        {"worN": [0.0, 12.5, -3, np.nan], "fs": 60},
    ]
    for options in listed:
        freqz(*signal.cheby1(3, 1, 0.3), **options)
        if "include_nyquist" not in options:
            freqz_sos(signal.butter(5, 0.4, output="sos"), **options)
    freqz(cases.sample(5, "f8"), np.array([2.0]), worN=6)
    freqz(cases.sample(4, "c16"), np.array([1, 0.5]), worN=6, whole=True)
    freqz.refused("value_error", np.ones(2), np.ones(1), worN=-1)
    freqz_sos.refused("shape_error", np.ones((2, 5)))


def make(cases: Cases) -> None:
    recursive(cases)
    finite(cases)
    responses(cases)
