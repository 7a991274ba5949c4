"""The workloads as parallel Numba loops. Each fills its last argument.

Only sums use fastmath, without which they do not vectorise.
"""

import math

import numpy as np
from numba import get_num_threads, njit, prange
from wire import Array

parallel = njit(parallel=True, error_model="numpy")
reassociating = njit(parallel=True, fastmath={"reassoc", "nsz"})
f4 = np.float32


@parallel
def busy_work(x: Array, y: Array) -> None:
    for i in prange(x.size):
        total = math.sqrt(x[i] % 13)
        for n in range(50, 54):
            total += math.sin(x[i] % n)
        y[i] = total


@njit(inline="always")
def escape_time(re: float, im: float, maxtime: int) -> int:
    x = y = 0.0
    for i in range(maxtime):
        x, y = x * x - y * y + re, 2 * x * y + im
        if x * x + y * y > 4:
            return i
    return maxtime


@parallel
def mandelbrot_ufunc(x: Array, y: Array, counts: Array) -> None:
    for i in prange(x.shape[0]):
        for j in range(x.shape[1]):
            counts[i, j] = escape_time(x[i, j], y[i, j], 500)


@parallel
def mandelbrot_kernel(x: Array, y: Array, counts: Array) -> None:
    for i in prange(y.size):
        for j in range(x.size):
            counts[i, j] = escape_time(x[j], y[i], 20)


@parallel
def distances(xyz: Array, d: Array) -> None:
    for m in prange(xyz.shape[0]):
        for i in range(xyz.shape[1]):
            for j in range(xyz.shape[1]):
                dx = xyz[m, i, 0] - xyz[m, j, 0]
                dy = xyz[m, i, 1] - xyz[m, j, 1]
                dz = xyz[m, i, 2] - xyz[m, j, 2]
                d[m, i, j] = np.sqrt(f4(dx * dx + dy * dy + dz * dz))


@parallel
def resample(x: Array, pos: Array, y: Array) -> None:
    for i in prange(y.shape[1]):
        y[:, i] = 0
        for j in range(np.searchsorted(pos, i - 4.0), np.searchsorted(pos, i + 4.0)):
            left = min(j, pos.size - 2)
            weight = np.sinc(i - pos[j]) * np.sinc((i - pos[j]) / 4) * (pos[left + 1] - pos[left])
            for k in range(x.shape[0]):
                y[k, i] += weight * x[k, j]


@parallel
def multiply_add(a: Array, b: Array, c: Array, y: Array) -> None:
    for i in prange(a.size):
        y[i] = a[i] * b[i] + c[i]


@parallel
def exp(a: Array, y: Array) -> None:
    for i in prange(a.size):
        y[i] = np.exp(a[i])


@parallel
def add_row(m: Array, row: Array, y: Array) -> None:
    for i in prange(m.shape[0]):
        for j in range(m.shape[1]):
            y[i, j] = m[i, j] + row[j]


@parallel
def add_column(m: Array, column: Array, y: Array) -> None:
    for i in prange(m.shape[0]):
        value = column[i, 0]
        for j in range(m.shape[1]):
            y[i, j] = m[i, j] + value


@parallel
def stencil(u: Array, y: Array) -> None:
    for i in prange(y.shape[0]):
        above, row, below = u[i], u[i + 1], u[i + 2]
        for j in range(y.shape[1]):
            y[i, j] = f4(0.2) * (row[j + 1] + above[j + 1] + below[j + 1] + row[j] + row[j + 2])


@parallel
def black_scholes(spot: Array, strike: Array, years: Array, y: Array) -> None:
    for i in prange(y.size):
        spread = f4(0.3) * np.sqrt(years[i])
        d1 = (np.log(spot[i] / strike[i]) + f4(0.065) * years[i]) / spread
        owed = strike[i] * np.exp(f4(-0.02) * years[i]) * math.erfc((spread - d1) * f4(0.70710678))
        y[i] = f4(0.5) * (spot[i] * math.erfc(d1 * f4(-0.70710678)) - owed)


@parallel
def transposed_copy(m: Array, flat: Array) -> None:
    y = flat.reshape(m.shape)
    for band in prange(m.shape[0] // 8):
        for j in range(m.shape[1]):
            for i in range(band * 8, band * 8 + 8):
                y[i, j] = m[j, i]


@parallel
def symmetrise(m: Array, y: Array) -> None:
    for band in prange(m.shape[0] // 8):
        for j in range(m.shape[1]):
            for i in range(band * 8, band * 8 + 8):
                y[i, j] = m[i, j] + m[j, i]


@reassociating
def total(a: Array, y: Array) -> None:
    running = f4(0)
    for i in prange(a.size):
        running += a[i]
    y[()] = running


@reassociating
def squared_distance(a: Array, b: Array, y: Array) -> None:
    running = f4(0)
    for i in prange(a.size):
        running += (a[i] - b[i]) * (a[i] - b[i])
    y[()] = running


@reassociating
def sum_rows(m: Array, y: Array) -> None:
    for i in prange(m.shape[0]):
        running = f4(0)
        for j in range(m.shape[1]):
            running += m[i, j]
        y[i] = running


@reassociating
def sum_columns(m: Array, y: Array) -> None:
    rows, columns = m.shape
    if columns >= 8192:
        for strip in prange(columns // 4096):
            part = y[strip * 4096 : strip * 4096 + 4096]
            part[:] = 0
            for i in range(rows):
                row = m[i, strip * 4096 : strip * 4096 + 4096]
                for j in range(4096):
                    part[j] += row[j]
    else:
        bands = 4 * get_num_threads()
        partial = np.zeros((bands, columns + 16), f4)  # Padded, so threads share no cache line.
        for band in prange(bands):
            part = partial[band]
            for i in range(rows * np.int64(band) // bands, rows * (np.int64(band) + 1) // bands):
                row = m[i]
                for j in range(columns):
                    part[j] += row[j]
        y[:] = partial.sum(0)[:columns]


@reassociating
def softmax(m: Array, y: Array) -> None:
    for i in prange(m.shape[0]):
        largest = m[i].max()
        running = f4(0)
        for j in range(m.shape[1]):
            y[i, j] = np.exp(m[i, j] - largest)
            running += y[i, j]
        for j in range(m.shape[1]):
            y[i, j] /= running


@njit
def cumsum(a: Array, y: Array) -> None:
    running = 0.0
    for i in range(a.size):
        running += a[i]
        y[i] = running
