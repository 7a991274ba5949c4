"""Escape times, a whole array at a time."""

import numpy as np
from wire import AnyArray


def escape_times(p: AnyArray, maxtime: int) -> AnyArray:
    z = np.zeros_like(p)
    counts = np.zeros_like(p.real, dtype=np.int32)
    inside = counts == 0
    for _ in range(maxtime):
        z = np.where(inside, z * z + p, z)
        inside &= z.real * z.real + z.imag * z.imag <= 4
        counts += inside
    return counts
