"""find_peaks, against SciPy."""

from typing import Any

import numpy as np
from cases import Array, Cases
from keywords import WithKeywords
from scipy import signal

REALS = "peak_heights left_thresholds right_thresholds prominences"
WIDTHS = "widths width_heights left_ips right_ips"
INDICES = "left_bases right_bases plateau_sizes left_edges right_edges"


def peaks_and_properties(x: Array, *heights: Array, **keywords: Any) -> list[Array]:
    """A property that was not asked for is empty."""
    peaks, found = signal.find_peaks(x, **keywords, **({"height": heights} if heights else {}))
    reals = [found.get(name, np.zeros(0)) for name in f"{REALS} {WIDTHS}".split()]
    return [peaks, *reals, *(found.get(name, np.zeros(0, "i8")) for name in INDICES.split())]


def make(cases: Cases) -> None:
    find = WithKeywords(cases, "find_peaks", peaks_and_properties, 4)
    everything = dict.fromkeys(["height", "threshold", "width", "plateau_size"], (None, None))
    listed: list[dict[str, Any]] = [
        {},
        everything,
        {"height": 1},
        {"height": (None, 2)},
        {"threshold": (1, 6)},
        {"plateau_size": 2},
        {"prominence": (2, 7)},
        {"prominence": 0, "wlen": 4.2},
        {"width": 1.5, "wlen": 9},
        {"width": (1, 4), "rel_height": 1},
        {"width": 0, "rel_height": 0},
        {"width": 0, "rel_height": 1.5},
    ]
    for options in listed:
        find(cases.sample(50, "f8"), **options)
        find(np.repeat(cases.sample(30, "i2"), 1 + cases.sample(30, "b1")), **options)
    # SciPy's order among peaks of equal height is that of an unstable sort, so these have none.
    for distance in [1, 2.5, 4, 9, 1000]:
        x = cases.sample(70, "f8") + np.arange(70) / 1024
        find(x, distance=distance)
        find(x, height=-1, distance=distance, prominence=3, width=1)
    for value in [np.nan, np.inf, -np.inf]:
        x = cases.sample(40, "f8")
        x[[7, 20, 21]] = value
        find(x, **everything)
    for short in [[], [1], [0, 1], [0, 1, 0], [0, 1, 1], [1, 1, 0], [2, 2, 2]]:
        find(np.array(short, "f8"), **everything)
    find(cases.sample(30, "f8"), cases.sample(30, "f8"), cases.sample(30, "f8") + 6)

    x = cases.sample(20, "f8")
    find.refused("shape_error", x.reshape(4, 5))
    find.refused("shape_error", x, x[:5], x)
    find.refused("value_error", x, distance=0.5)
    find.refused("value_error", x, prominence=0, wlen=1)
    find.refused("value_error", x, width=0, rel_height=-1)
