"""The Gray-Scott reaction and diffusion on a periodic grid, by textbook RK4."""

import numpy as np
from wire import AnyArray

FEED = 0.035
KILL = 0.065
DT = 0.5


def laplacian(f: AnyArray) -> AnyArray:
    return np.roll(f, 1, 0) + np.roll(f, -1, 0) + np.roll(f, 1, 1) + np.roll(f, -1, 1) - 4 * f


def du_dt(u: AnyArray, v: AnyArray) -> AnyArray:
    return 0.16 * laplacian(u) - u * v * v + FEED * (1 - u)


def dv_dt(u: AnyArray, v: AnyArray) -> AnyArray:
    return 0.08 * laplacian(v) + u * v * v - (FEED + KILL) * v


def integrate(u: AnyArray, v: AnyArray, steps: int) -> AnyArray:
    for _ in range(steps):
        k1 = du_dt(u, v)
        l1 = dv_dt(u, v)
        k2 = du_dt(u + DT / 2 * k1, v + DT / 2 * l1)
        l2 = dv_dt(u + DT / 2 * k1, v + DT / 2 * l1)
        k3 = du_dt(u + DT / 2 * k2, v + DT / 2 * l2)
        l3 = dv_dt(u + DT / 2 * k2, v + DT / 2 * l2)
        k4 = du_dt(u + DT * k3, v + DT * l3)
        l4 = dv_dt(u + DT * k3, v + DT * l3)
        u = u + DT / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        v = v + DT / 6 * (l1 + 2 * l2 + 2 * l3 + l4)
    return v
