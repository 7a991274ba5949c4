"""A tridiagonal system, solved an element at a time."""

import numpy as np
from wire import AnyArray


def solve(lower: AnyArray, diagonal: AnyArray, upper: AnyArray, rhs: AnyArray) -> AnyArray:
    n = rhs.size
    b = diagonal.copy()
    d = rhs.copy()
    for i in range(1, n):
        w = lower[i] / b[i - 1]
        b[i] -= w * upper[i - 1]
        d[i] -= w * d[i - 1]
    x = np.empty_like(d)
    x[-1] = d[-1] / b[-1]
    for i in range(n - 2, -1, -1):
        x[i] = (d[i] - upper[i] * x[i + 1]) / b[i]
    return x
