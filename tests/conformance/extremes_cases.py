"""64-bit integers near their limits, 16-bit floats, mixed types and badly scaled data.

NumPy itself loses many of these. So the expected values come from NumPy on `longdouble`, which on
x86 holds every 64-bit integer and has sixteen times the exponents, or from Python's exact numbers.
"""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from cases import Array, Cases
from numpy import linalg

assert np.finfo(np.longdouble).nmant >= 63

STEPS = np.array([0, 100, 130, 400, 401, 977])
LONG = [
    STEPS + 1_700_000_000_000_000_001,
    STEPS + np.iinfo("i8").min,
    STEPS + (np.iinfo("i8").max - 977),
    np.array([-(2**62), -5, 0, 7, 2**62 + 1, 2**63 - 1]),
]
UNSIGNED = STEPS.astype("u8") + np.uint64(2**64 - 978)
SHAPE = np.array([0.3, 1, -0.7, 0.9, 0.95, -1])
SCALED = [SHAPE * scale for scale in (1.7e308, 1e170, 1e154, 1, 1e-170, 1e-300)]
SCALED32 = [(SHAPE * scale).astype("f4") for scale in (3e38, 1e25, 1e-25)]
HALF = (SHAPE * 60000).astype("f2")


def widened(function: Callable[..., Any], dtype: str) -> Callable[..., Array]:
    """`function` on `longdouble` arrays, rounded once."""

    def call(*arguments: Any) -> Array:
        wide = (
            a.astype("G" if a.dtype.kind == "c" else "g") if isinstance(a, np.ndarray) else a
            for a in arguments
        )
        return np.asarray(function(*wide)).astype(dtype)

    return call


def exact(x: Array) -> list[Fraction]:
    return [Fraction(value) for value in x.tolist()]


def shifted(x: Array) -> Array:
    """Integers less the first, for functions that do not notice."""
    return np.array([value - x.tolist()[0] for value in x.tolist()], "g")


def add_moments(cases: Cases) -> None:
    for x in [*LONG, UNSIGNED, np.array([2**62 + 1, -(2**62)])]:
        cases.add("mean", lambda x: float(sum(exact(x)) / x.size), x, ulps=1)
        cases.add("std", lambda x: float(np.std(shifted(x))), x, ulps=4)
        cases.add("median", lambda x: float(np.median(np.array(exact(x)))), x, ulps=1)
    long = [np.tile(x, 6) for x in SCALED] + [np.concatenate([np.tile(x, 3) for x in SCALED[2:]])]
    for x in [
        *long,
        np.full(40, 2.0**1023),
        np.full(4, 5e-324),
        np.array([1.7e308] + [-1.7e308] * 2),
    ]:
        for name in ["mean", "std", "var", "median"]:
            cases.add(name, widened(getattr(np, name), "f8"), x, ulps=8)
        for name in ["nanmean", "nanstd"]:
            cases.add(name, widened(getattr(np, name), "f8"), np.append(x, np.nan), ulps=8)
    for x in SCALED:
        z = x + 1j * x[::-1]
        cases.add("mean", widened(np.mean, "c16"), z, ulps=8)
        cases.add("std", widened(np.std, "f8"), z, ulps=8)
    for x in [*SCALED32, HALF]:
        cases.add("std", widened(np.std, x.dtype.name), x, ulps=1)

    def average(x, weights):
        return np.average(x, weights=weights)

    for x, weights in itertools.product(SCALED, [*SCALED[::2], SCALED[-1]]):
        cases.add(
            "average", widened(average, "f8"), np.tile(x, 3), np.tile(abs(weights), 3), ulps=8
        )
    cases.add(
        "average", widened(average, "f8"), np.array([0, 1e300]), np.array([1e300, 1e-300]), ulps=2
    )
    cases.add("average", widened(average, "f8"), SCALED32[1], abs(SCALED[0]), ulps=8)

    for x in [np.tile([1e300, 1e-300], 40), np.repeat([1e200, 1e-200], 20), np.arange(200.0)]:
        cases.add("prod", widened(np.prod, "f8"), x, ulps=40)
    cases.add("prod", widened(np.prod, "f4"), np.tile(np.float32([1e30, 1e-30]), 40), ulps=1)


def add_covariances(cases: Cases) -> None:
    other = np.array([2.0, 3, 5, 7, 11, 12])
    for x, scale in itertools.product(SCALED, [1e-200, 1e140]):
        cases.add("corrcoef", widened(np.corrcoef, "f8"), x, other * scale, ulps=32)
        cases.add("cov", widened(np.cov, "f8"), x, other * scale, ulps=32, zero_signs=False)
    for x in LONG:
        cases.add("cov", lambda x, y: np.cov(shifted(x), y).astype("f8"), x, other, ulps=32)
    for scale in [1e200, 1e-200]:
        cases.add(
            "cov aweights", lambda x, w: np.cov(x, aweights=w / w[0]), SHAPE, other * scale, ulps=32
        )


def add_orders(cases: Cases) -> None:
    def linear(x, q):
        place = Fraction(q) * (x.size - 1)
        low, high = (sorted(exact(x))[f(place)] for f in (math.floor, math.ceil))
        return float(low + (high - low) * (place % 1))

    for x, q in itertools.product([*LONG, np.array([2**62 + 1, -(2**62)])], [0, 0.5, 0.75]):
        cases.add("quantile", linear, x, q, ulps=1)
        cases.add("quantile lower", lambda x, q: np.quantile(x, q, method="lower"), x, q)

    def places(table, x):
        return np.array([sum(t < v for t in table.tolist()) for v in x.tolist()])

    def isin(x, members):
        return np.array([value in members.tolist() for value in x.tolist()])

    def shared(a, b):
        return np.array(
            sorted(set(a.tolist()) & set(b.tolist())), "f8" if b.dtype == "f8" else "i8"
        )

    signed = np.array([-(2**63), -1, 2**53, 2**53 + 1, 2**60 + 1, 2**63 - 2, 2**63 - 1])
    unsigned = np.array([0, 2**53 + 1, 2**60, 2**63 - 1, 2**63, 2**64 - 1], "u8")
    real = np.array([-(2.0**63), -0.5, 2.0**53, 2.0**60, 2.0**63, np.inf])
    for a, b in [(signed, unsigned), (signed, real), (real, signed)]:
        cases.add("searchsorted", places, a, b)
        cases.add("isin", isin, a, b)
    for b in [unsigned, real]:
        cases.add("intersect1d", shared, signed, b)

    def density(x, edges):
        ends = edges.tolist()
        counts = [
            sum(low <= v < high or v == high == ends[-1] for v in x.tolist())
            for low, high in itertools.pairwise(ends)
        ]
        return (counts / np.diff(shifted(edges)) / sum(counts)).astype("f8")

    for x in LONG:
        cases.add("density", density, x, x[[0, 2, 3, 5]], ulps=4)
    cases.add("density", density, signed, unsigned, ulps=4)
    cases.add("density", density, signed, real[:-1], ulps=4)


def add_numerics(cases: Cases) -> None:
    heights = np.array([2.0, 3, 5, 7, 11, 12])
    for x in LONG:
        cases.add("trapezoid", lambda y, x: float(np.trapezoid(y, shifted(x))), heights, x, ulps=4)
        cases.add("gradient", lambda x: np.gradient(shifted(x)).astype("f8"), x, ulps=1)
        cases.add("diff to double", lambda x: np.diff(shifted(x)).astype("f8"), x, ulps=1)
    for x in LONG[:3]:
        cases.add(
            "gradient",
            lambda y, x: np.gradient(y, shifted(x).astype("f8")),
            heights,
            x,
            scaled_ulps=64,
        )
        cases.add("interp", lambda a, x, y: np.interp(a - x[0], x - x[0], y), x[:5] + 1, x, heights)
    cases.add(
        "interp period",
        lambda a, x, y: np.interp(a % 1000, x % 1000, y, period=1000),
        LONG[0] + 1,
        LONG[0],
        heights,
    )
    wide = np.array([-1.5e308, 0, 1.6e308])
    cases.add("trapezoid", widened(np.trapezoid, "f8"), SCALED[0], heights / 100, ulps=8)
    cases.add("trapezoid", widened(np.trapezoid, "f8"), np.full(2, 1e-9), wide[::2], ulps=2)
    cases.add("trapezoid", widened(np.trapezoid, "f2"), HALF, (heights / 9).astype("f2"), ulps=1)
    cases.add("gradient", widened(np.gradient, "f8"), wide, wide, ulps=4)
    for x, dx in [(SCALED[0], 4.0), (SCALED[0], 1e308), (SCALED32[0], 1e50), (SCALED32[2], 1e-50)]:
        cases.add("gradient", widened(lambda x, h: np.gradient(x) / h, x.dtype.name), x, dx, ulps=2)

    def line(x, xp, fp):
        return fp[0] + (x - xp[0]) / (xp[1] - xp[0]) * (fp[1] - fp[0])

    for run, rise in itertools.product([1.7e308, 1e-300], repeat=2):
        ends = np.array([-1.0, 1])
        cases.add(
            "interp", widened(line, "f8"), SHAPE * run, ends * run, ends * rise, scaled_ulps=4
        )
    cases.add("interp", np.interp, np.array([0.5]), np.array([np.nan, 1]), np.array([0.0, 10]))

    def unwrap(x, period):
        return np.array(
            np.unwrap(shifted(x).astype("i8"), period=period).astype(object) + int(x[0]), x.dtype
        )

    for x, period in itertools.product([LONG[0], UNSIGNED], [200, 359, 1000]):
        cases.add("unwrap", unwrap, x, period)
    for period in [4, 7]:
        cases.add("unwrap", lambda x, p: np.unwrap(x, period=p), cases.sample((2, 9), "i8"), period)
    cases.add("diff", widened(np.diff, "f2"), np.float16([-40000, 30000, 65504]), 2)
    cases.add(
        "polyval",
        widened(np.polyval, "f2"),
        np.float16([40000, 40000, 0]),
        np.float16([0.75, -1, 0.1]),
    )


def add_rounding(cases: Cases) -> None:
    def rounded(x, decimals):
        return np.array([round(value, decimals) % 2**64 for value in x.tolist()], "u8").astype(
            x.dtype
        )

    for decimals in [2, -1, -2, -18, -19, -30]:
        cases.add("round", rounded, np.append(LONG[0] + 4, [-25, -35, -(2**62) - 1]), decimals)
        cases.add("round", rounded, UNSIGNED // 2, decimals)

    def decimal(x, decimals):
        return np.array([round(value, decimals) for value in x.tolist()], x.dtype)

    for decimals in [2, 40, 312, -40, -400]:
        cases.add(
            "round",
            decimal,
            np.array([1.7e308, -1e300, 2.0**52 + 1, 1.23456e-310]),
            decimals,
            ulps=4,
        )
        cases.add("round", decimal, np.float32([3e38, 200001, 16777215, 1.23456e-38]), decimals)
        cases.add("round", decimal, np.float16([11, 700, 60000, 0.1237]), decimals)

    def isclose(a, b, rtol, atol):
        return abs(a - b) <= atol + rtol * abs(b)

    for b in [LONG[0] + [0, 1, 2, -2, 3, 0], LONG[0].astype("f8")]:
        cases.add("isclose", widened(isclose, "?"), LONG[0], b, 0.0, 2.0)
    huge = np.complex64([3e38 + 3e38j] * 3)
    cases.add("isclose", widened(isclose, "?"), huge * np.complex64([0, -1, 1]), huge, 1e-5, 0.0)


def add_ranges(cases: Cases) -> None:
    def spaced(start, stop, count):
        return np.array([start + (stop - start) * i // (count - 1) for i in range(count)])

    for ends in [(2**60 + 1, 2**60 + 100), (2**63 - 1, -(2**63)), (7, -3)]:
        cases.add("linspace int", spaced, *ends, 8)
    cases.add(
        "linspace",
        lambda a, b, n: np.linspace(np.longdouble(a), b, n).astype("f8"),
        -1.5e308,
        1.7e308,
        5,
        scaled_ulps=2,
    )

    def steps(dtype):
        def call(start, stop, step):
            count = math.ceil((stop - start) / step)
            return (start + np.arange(count, dtype="g") * step).astype(dtype)

        return call

    for limits in [(1000.0, 1000.01, 0.001), (2.0**24, 2.0**24 + 9, 1.0)]:
        cases.add("arange float32", steps("f4"), *limits)
    for limits in [(1e9, 1e9 + 0.02, 0.001), (2.0**53, 2.0**53 + 8, 1.0)]:
        cases.add("arange", steps("f8"), *limits)


def add_linear_algebra(cases: Cases) -> None:
    for x in [*SCALED, np.array([3e170, 4e170]), np.array([3.0, 40]), np.array([0, 5e-324])]:
        for order in [2, 1, 0.5, 3, 200, -200, -2]:
            if abs(order) < 200:
                cases.add("norm", widened(linalg.norm, "f8"), x, order, ulps=16)
            elif x.all():
                leader = abs(x).max() if order > 0 else abs(x).min()
                cases.add(
                    "norm", lambda x, p, s=leader: s * linalg.norm(x / s, p), x, order, ulps=16
                )

    base = np.array([[0.9, 0.8], [-0.7, 1]])
    for scale in [1.7e308, 1e-308]:
        cases.add("cond", lambda a, p, s=scale: linalg.cond(a / s, p), base * scale, 1, ulps=16)
        cases.add("cond", lambda a, p, s=scale: linalg.cond(a / s, p), base * scale, 2, ulps=16)
        cases.add("matrix_rank", lambda a, s=scale: linalg.matrix_rank(a / s), base * scale)
        cases.add("pinv", lambda a, s=scale: linalg.pinv(a / s) / s, base * scale, ulps=16)
        cases.add(
            "logdet",
            lambda a, s=scale: linalg.slogdet(a / s)[1] + 2 * np.log(s),
            base * scale,
            ulps=4,
        )

    def det(a):
        return a[0, 0] * a[1, 1] - a[0, 1] * a[1, 0]

    for a in [base * [1e30, 1e-30], base.T * [[1e30], [1e-30]], base * 1e-19]:
        cases.add("det", widened(det, "f4"), a.astype("f4"), ulps=4)

    years = np.float32([[2000, 1], [2001, 1], [2002, 1]])
    cases.add("lstsq", lambda a, b: linalg.lstsq(a, b)[0], years, np.float32([1, 2, 3]), ulps=1)
    cases.add("pinv", widened(lambda a: linalg.pinv(a.astype("f8")), "f4"), years, scaled_ulps=1)

    for subscripts, a, b in [
        ("a,b->", np.float16([40000, 40000]), np.float16([0.125])),
        ("ab,a->", np.float16([[2048, 1], [-2048, 0]]), np.float16([1, 1])),
        ("a,b->", np.float32([3e38, 3e38]), np.float32([0.125])),
        ("a,a->", np.float32([3e30, 3e30, 1]), np.float32([1e30, -1e30, 0])),
    ]:
        cases.add("einsum", widened(np.einsum, a.dtype.name), subscripts, a, b)
    near = np.float32([4097, 4099, 1e20])
    cases.add("cross", widened(np.cross, "f4"), near, near + np.float32(2))
    cases.add(
        "cross",
        widened(np.cross, "f8"),
        np.array([2.0**600, 2.0**600, 1]),
        np.array([2.0**600, 2.0**600, 3]),
    )
    cases.add(
        "matrix_power",
        widened(linalg.matrix_power, "f2"),
        np.float16([[0, 1000], [0.001, 0.0]]) + np.float16([[0.3, 0], [0, 0]]),
        6,
        ulps=1,
    )


def make(cases: Cases) -> None:
    add_moments(cases)
    add_covariances(cases)
    add_orders(cases)
    add_numerics(cases)
    add_rounding(cases)
    add_ranges(cases)
    add_linear_algebra(cases)
