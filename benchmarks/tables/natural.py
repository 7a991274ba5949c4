"""Whole programs ported line by line, and patterns that a lazy library could make slow."""

from rows import Input, Row, Table


def chain(steps: int) -> tuple[str, str]:
    """Named steps that each use the one before twice."""
    lines = [f"s{i + 1} = 3.2 * s{i} * (1 - s{i})" for i in range(steps)]
    value = f"s{steps}"
    return "; ".join([*lines, value]), "; ".join([*(f"auto {line}" for line in lines), value])


# fmt: off
INPUTS = {
    "still": Input("f8", "np.zeros((max(SIDE // 8, 16),) * 2)"),
    "pos": Input("f8", "r.standard_normal((SIDE // 4, 3))"),
    "vel": Input("f8", "r.standard_normal((SIDE // 4, 3))"),
    "mass": Input("f8", "r.random(SIDE // 4) / SIDE"),
    "bands": Input("f8", "r.random((4, SIDE)) + [[0], [3], [0], [0]]"),
    "fields": Input("f8", "r.random((2, SIDE // 8, SIDE // 8))"),
    "m": Input("f4", "r.random((SIDE, SIDE), 'f4')"),
    "x": Input("f4", "r.random(N, 'f4')"),
    "y": Input("f4", "r.random(N, 'f4')"),
    "z": Input("f4", "r.random(N, 'f4')"),
    "s0": Input("f8", "r.random(N // 16)"),
    "diagonal": Input("f8", "3 + r.random(1000)"),
    "lines": Input("f4", "r.random((10**4, 16))"),
}

ROWS = [
    Row("cavity flow", "cavity.flow(still, 2)", "cavity::flow(still, 2)", torch=None, jax=None, cap=24, respell=True),
    Row("n-body leapfrog", "nbody.leapfrog(pos, vel, mass)", "nbody::leapfrog(pos, vel, mass)", cap=24, respell=True),
    Row("Thomas solver", "thomas.solve(bands[0], bands[1], bands[2], bands[3])", "thomas::solve(bands(0), bands(1), bands(2), bands(3))", torch=None, jax=None, cap=22, respell=True),
    Row("RK4 reaction-diffusion", "gray_scott.integrate(fields[0], fields[1], 4)", "gray_scott::integrate(fields(0), fields(1), 4)", cap=24, respell=True),
    Row("stencil terms used twice", "dx = m[1:-1, 2:] - m[1:-1, :-2]; dy = m[2:, 1:-1] - m[:-2, 1:-1]; k = 1 / (1 + dx * dx + dy * dy); fx = k * dx; fy = k * dy; m[2:-2, 2:-2] + 0.1 * (fx[1:-1, 2:] - fx[1:-1, :-2] + fy[2:, 1:-1] - fy[:-2, 1:-1])", "const slice c(1, -1), lo(_, -2), hi(2, _); auto dx = m(c, hi) - m(c, lo); auto dy = m(hi, c) - m(lo, c); auto k = 1 / (1 + dx * dx + dy * dy); auto fx = k * dx; auto fy = k * dy; m(slice(2, -2), slice(2, -2)) + 0.1 * (fx(c, hi) - fx(c, lo) + fy(hi, c) - fy(lo, c))", fusable=True, respell=True),
    Row("d(i) -= 1 / d(i - 1)", "d = diagonal.copy()\nfor i in range(1, 1000): d[i] -= 1 / d[i - 1]\nd", "auto d = diagonal.copy(); for (int i = 1; i < 1000; ++i) d(i) -= 1 / d(i - 1); d", torch=None, jax=None),
    Row("one mask on three arrays", "keep = x > 0.5; (x[keep], y[keep], z[keep])", "auto keep = x > 0.5; x(keep), y(keep), z(keep)", jax=None, respell=True),
    Row("10^3 live rows, then a write", "a = lines[:1000].copy(); kept = [a[i] * 2 for i in range(1000)]; a += 1; (kept[0], kept[-1], a)", "auto a = lines(slice(1000)).copy(); std::vector<decltype(a(0) * 2)> kept; for (int i = 0; i < 1000; ++i) kept.push_back(a(i) * 2); a += 1; kept.front(), kept.back(), a", torch=None, jax=None),
    Row("10^4 live rows, then a write", "a = lines.copy(); kept = [a[i] * 2 for i in range(10000)]; a += 1; (kept[0], kept[-1], a)", "auto a = lines.copy(); std::vector<decltype(a(0) * 2)> kept; for (int i = 0; i < 10000; ++i) kept.push_back(a(i) * 2); a += 1; kept.front(), kept.back(), a", torch=None, jax=None),
    Row("chain of 10 named steps", *chain(10), tolerance=1e-9, fusable=True, respell=True),
    Row("chain of 100 named steps", *chain(100), tolerance=1e-9, cap=24, respell=True),
]
# fmt: on

TABLE = Table("natural", INPUTS, ROWS, log2_share=-2, rows_per_source=8)
