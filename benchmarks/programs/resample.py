"""Resampling uneven samples with a Lanczos window."""

import numpy as np
from wire import Array


def by_bincounts(x: Array, pos: Array) -> Array:
    """One weighted bincount for each of the eight taps."""
    nout = pos.size * 5 // 6
    weighted = x * np.diff(pos, append=2 * pos[-1] - pos[-2])
    y = np.zeros((len(x), nout + 8))
    for tap in range(-3, 5):
        i = pos.astype(int) + tap
        weight = np.sinc(i - pos) * np.sinc((i - pos) / 4)
        for row, values in zip(y, weighted, strict=True):
            row += np.bincount(i + 3, weight * values, nout + 8)
    return y[:, 3 : nout + 3].astype(np.float32)
