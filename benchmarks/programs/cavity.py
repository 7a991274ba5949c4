"""Flow in a square cavity whose lid slides, by projection with Jacobi sweeps for the pressure."""

import numpy as np
from wire import AnyArray

VISCOSITY = 0.1
SWEEPS = 20


def d_dx(f: AnyArray, h: float) -> AnyArray:
    return (f[1:-1, 2:] - f[1:-1, :-2]) / (2 * h)


def d_dy(f: AnyArray, h: float) -> AnyArray:
    return (f[2:, 1:-1] - f[:-2, 1:-1]) / (2 * h)


def neighbours(f: AnyArray) -> AnyArray:
    return f[1:-1, 2:] + f[1:-1, :-2] + f[2:, 1:-1] + f[:-2, 1:-1]


def step(u: AnyArray, v: AnyArray, p: AnyArray, h: float, dt: float) -> None:
    uc = u[1:-1, 1:-1]
    vc = v[1:-1, 1:-1]
    carried_u = uc * d_dx(u, h) + vc * d_dy(u, h)
    carried_v = uc * d_dx(v, h) + vc * d_dy(v, h)
    laplacian_u = (neighbours(u) - 4 * uc) / (h * h)
    laplacian_v = (neighbours(v) - 4 * vc) / (h * h)
    u[1:-1, 1:-1] += dt * (VISCOSITY * laplacian_u - carried_u)
    v[1:-1, 1:-1] += dt * (VISCOSITY * laplacian_v - carried_v)

    source = (d_dx(u, h) + d_dy(v, h)) / dt
    for _ in range(SWEEPS):
        p[1:-1, 1:-1] = 0.25 * (neighbours(p) - h * h * source)
        p[:, 0] = p[:, 1]
        p[:, -1] = p[:, -2]
        p[0] = p[1]
        p[-1] = 0

    u[1:-1, 1:-1] -= dt * d_dx(p, h)
    v[1:-1, 1:-1] -= dt * d_dy(p, h)


def flow(still: AnyArray, steps: int) -> AnyArray:
    """The speed after so many steps from rest."""
    u = still.copy()
    v = still.copy()
    p = still.copy()
    u[-1] = 1
    h = 1 / (u.shape[0] - 1)
    for _ in range(steps):
        step(u, v, p, h, 0.2 * h * h / VISCOSITY)
    return np.sqrt(u * u + v * v)
