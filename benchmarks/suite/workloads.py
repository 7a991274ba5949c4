"""The workloads: their inputs, and their formulas for any module with NumPy's interface."""

import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Module: TypeAlias = Any  # numpy, cupy or torch
Function: TypeAlias = Callable[..., Any]


@dataclass(frozen=True)
class Workload:
    """Results agree if they are within `tolerance` times the largest expected value."""

    name: str
    inputs: Callable[[], tuple[Array, ...]]
    tolerance: float = 1e-5
    memory_bound: bool = False
    case: str = ""  # Tells apart the workloads of one name.
    wrong_share: float = 0

    @property
    def label(self) -> str:
        return f"{self.name} {self.case}".strip()


def workloads(log2_size: int) -> Iterator[Workload]:
    """At 24, the notebooks' workloads have their own sizes; they shrink with the others."""
    n = 2**log2_size
    side = 2 ** (log2_size // 2)
    scale = min(n / 2**24, 1)
    random = np.random.default_rng(0)

    def uniform(*shapes: int | tuple[int, ...]) -> Callable[[], tuple[Array, ...]]:
        return lambda: tuple(random.random(shape, np.float32) for shape in shapes)

    def busy() -> tuple[Array, ...]:
        return (np.linspace(0, 10**7, int(10**7 * scale)),)

    def grid() -> tuple[Array, ...]:
        width = int(500 * scale**0.5)
        return np.meshgrid(np.linspace(-2, 2, width), np.linspace(-1.5, 1.5, width * 3 // 4))

    def pixels() -> tuple[Array, ...]:
        steps = np.linspace(0, 1, int(1024 * scale**0.5), endpoint=False)
        return -2.2 + 3.4 * steps, -1.6 + 3.2 * steps

    def molecules() -> tuple[Array, ...]:
        return (random.random((int(10**4 * scale) + 1, 29, 3)),)

    def recording() -> tuple[Array, ...]:
        u = np.linspace(0, 1, 6 * int(10**4 * scale**0.5))
        pos = (u.size * 5 // 6 - 1) * (u + 0.1 * u * (u - 1))
        return np.rint(1e4 * np.cos(2 * np.pi * np.outer([0.01, 0.1], pos))).astype("i2"), pos

    def options() -> tuple[Array, ...]:
        spot, strike, years = uniform(n // 4, n // 4, n // 4)()
        return 5 + 25 * spot, 1 + 99 * strike, 0.25 + 9.75 * years

    samples = int(2**20 * scale)
    yield Workload("copy", uniform(n), memory_bound=True)
    yield Workload("busy_work", busy, 1e-14)
    yield Workload("mandelbrot ufunc", grid, 0, wrong_share=0.001)
    yield Workload("mandelbrot kernel", pixels, 0, wrong_share=0.001)
    yield Workload("spectrum", lambda: (np.arange(samples) * 0.01,), 1e-9)
    yield Workload("raw_kernel", uniform((5, 5), (5, 5)))
    yield Workload("distances kernel", molecules)
    yield Workload("distances broadcast", molecules)
    yield Workload("resample", recording)
    yield Workload("matmul", uniform((side // 4, side // 4), (side // 4, side // 4)))
    yield Workload("a * b + c", uniform(n, n, n), memory_bound=True)
    yield Workload("exp", uniform(n))
    yield Workload("row broadcast", uniform((side, side), side), memory_bound=True)
    yield Workload("column broadcast", uniform((side, side), (side, 1)), memory_bound=True)
    yield Workload("stencil", uniform((side, side)), memory_bound=True)
    yield Workload("Black-Scholes", options)
    yield Workload("transposed copy", uniform((side, side)), memory_bound=True)
    yield Workload("m + m.T", uniform((side, side)), memory_bound=True)
    yield Workload("sum", uniform(n), 1e-3, memory_bound=True)
    for axis in (0, 1):
        for i in range(log2_size + 1):
            matrix = uniform((2**i, n >> i))
            shape = f"(2^{i}, 2^{log2_size - i})"
            yield Workload(f"sum along axis {axis}", matrix, 1e-3, memory_bound=True, case=shape)
    yield Workload("sum((a - b)²)", uniform(n, n), 1e-3, memory_bound=True)
    yield Workload("row softmax", uniform((side, side)))
    yield Workload("cumsum", lambda: (random.random(n // 2),), 1e-11)
    yield Workload("sort", uniform(n // 4), 0)
    yield Workload("mask selection", uniform(n), 0)
    yield Workload("fft", lambda: (random.random(2 * samples).view(complex),), 1e-13)
    yield Workload("transfers", uniform(n), 0)
    yield Workload("add of 100", uniform(100, 100))


def scipy_erfc(x: Array) -> Array:
    """Imported here, so that a machine without SciPy loses only the workload that needs it."""
    y: Array = importlib.import_module("scipy.special").erfc(x)
    return y


def formulas(xp: Module, erfc: Function = scipy_erfc) -> dict[str, Function]:
    """What a user of `xp` would write. With NumPy they also give the expected results."""

    def busy_work(x: Array) -> Array:
        y: Array = xp.sqrt(x % 13)
        for n in range(50, 54):
            y = y + xp.sin(x % n)
        return y

    def escape_times(p: Array, maxtime: int) -> Array:
        z = xp.zeros_like(p)
        counts: Array = xp.zeros_like(p.real, dtype=xp.int32)
        inside = counts == 0
        for _ in range(maxtime):
            z = xp.where(inside, z * z + p, z)
            inside &= z.real * z.real + z.imag * z.imag <= 4
            counts += inside
        return counts

    def distances(xyz: Array) -> Array:
        squared = ((xyz[:, :, None] - xyz[:, None]) ** 2).sum(-1)
        d: Array = xp.asarray(xp.sqrt(squared), dtype=xp.float32)
        return d

    def black_scholes(spot: Array, strike: Array, years: Array) -> Array:
        spread = 0.3 * xp.sqrt(years)
        d1 = (xp.log(spot / strike) + 0.065 * years) / spread
        owed = strike * xp.exp(-0.02 * years) * erfc((spread - d1) * 0.70710678)
        price: Array = 0.5 * (spot * erfc(d1 * -0.70710678) - owed)
        return price

    def softmax(m: Array) -> Array:
        e: Array = xp.exp(m - xp.amax(m, 1)[:, None])
        e /= e.sum(1)[:, None]
        return e

    def stencil(u: Array) -> Array:
        y: Array = 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        return y

    return {
        "busy_work": busy_work,
        "mandelbrot ufunc": lambda x, y: escape_times(x + 1j * y, 500),
        "mandelbrot kernel": lambda x, y: escape_times(x + 1j * y[:, None], 20),
        "spectrum": lambda t: 20 * xp.log10(abs(xp.fft.fft(xp.exp(202j * t)))),
        "raw_kernel": xp.add,
        "distances kernel": distances,
        "distances broadcast": distances,
        "matmul": xp.matmul,
        "a * b + c": lambda a, b, c: a * b + c,
        "exp": xp.exp,
        "row broadcast": xp.add,
        "column broadcast": xp.add,
        "stencil": stencil,
        "Black-Scholes": black_scholes,
        "transposed copy": lambda m: m.T.flatten(),
        "m + m.T": lambda m: m + m.T,
        "sum": xp.sum,
        "sum along axis 0": lambda m: m.sum(0),
        "sum along axis 1": lambda m: m.sum(1),
        "sum((a - b)²)": lambda a, b: xp.sum(
            (a - b) ** 2
        ),  # CuPy fuses the function, not the method.
        "row softmax": softmax,
        "cumsum": lambda a: xp.cumsum(a, 0),
        "sort": xp.sort,
        "mask selection": lambda a: a[a > 0.5],
        "fft": xp.fft.fft,
        "add of 100": xp.add,
    }


def resample(x: Array, pos: Array) -> Array:
    """NumPy's form: one weighted bincount for each of the eight taps."""
    nout = pos.size * 5 // 6
    weighted = x * np.diff(pos, append=2 * pos[-1] - pos[-2])
    y = np.zeros((len(x), nout + 8))
    for tap in range(-3, 5):
        i = pos.astype(int) + tap
        weight = np.sinc(i - pos) * np.sinc((i - pos) / 4)
        for row, values in zip(y, weighted, strict=True):
            row += np.bincount(i + 3, weight * values, nout + 8)
    return y[:, 3 : nout + 3].astype(np.float32)


def expected_result(name: str, inputs: tuple[Array, ...]) -> Array:
    if name in ("copy", "transfers"):
        return inputs[0]
    function = (formulas(np) | {"resample": resample})[name]
    if name.startswith("sum"):  # NumPy's own float32 sums drift along axis 0.
        return np.asarray(function(*(a.astype(float) for a in inputs)), np.float32)
    return np.array(function(*inputs), order="C")
