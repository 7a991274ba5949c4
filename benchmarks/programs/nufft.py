"""A reference for the non-uniform FFT: a Gaussian on a grid twice as fine, good to about 1e-7."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from wire import Array

REACH = 8  # Grid points on each side.
WIDTH = 4 * REACH / (3 * np.pi)  # The Gaussian is exp(-distance² / WIDTH), in grid points.


def taps(points: list[Array], modes: Sequence[int]) -> Iterator[tuple[Array, Array]]:
    """For each offset, every point's flat index in the grid and its weight there."""
    axes = []
    for axis, (x, count) in enumerate(zip(points, modes, strict=True)):
        place = x * count / np.pi
        stride = math.prod(2 * later for later in modes[axis + 1 :])
        cells = [np.floor(place).astype(int) + step for step in range(1 - REACH, REACH + 1)]
        axes.append(
            [(c % (2 * count) * stride, np.exp(-((c - place) ** 2) / WIDTH)) for c in cells]
        )
    for offset in itertools.product(*axes):
        indices, weights = zip(*offset, strict=True)
        yield reduce(np.add, indices), reduce(np.multiply, weights)


def modes_in_grid(modes: Sequence[int]) -> tuple[tuple[Array, ...], Array]:
    """Where the modes lie in the grid's transform, and what the Gaussian has made of each."""
    k = [np.arange(count) - count // 2 for count in modes]
    gains = [np.sqrt(np.pi * WIDTH) * np.exp(-WIDTH * (np.pi * i / i.size) ** 2 / 4) for i in k]
    return np.ix_(*k), reduce(np.multiply.outer, gains)


def type1(points: list[Array], strengths: Array, modes: Sequence[int]) -> Array:
    grid = np.zeros([2 * count for count in modes], complex)
    for index, weight in taps(points, modes):
        np.add.at(grid.reshape(-1), index, weight * strengths)
    places, gain = modes_in_grid(modes)
    return np.asarray(np.fft.ifftn(grid, norm="forward")[places] / gain)


def type2(points: list[Array], coefficients: Array) -> Array:
    places, gain = modes_in_grid(coefficients.shape)
    grid = np.zeros([2 * count for count in coefficients.shape], complex)
    grid[places] = coefficients / gain
    values = np.fft.fftn(grid).reshape(-1)
    return np.asarray(sum(w * values[index] for index, w in taps(points, coefficients.shape)))
