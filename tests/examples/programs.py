"""The examples that come from no notebook, each beside its NumPy."""

from statistics import NormalDist

import numpy as np
from notebooks import check_busy_work
from running import close


def heated_plate(n):
    u = np.zeros((n, n))
    middle = slice(n * 2 // 5, n * 3 // 5)
    u[0] = u[middle, middle] = 100
    for _ in range(500):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += 0.25 * (around - 4 * u[1:-1, 1:-1])
    return u


def heat(run, n):
    u = heated_plate(n)
    close(run.load("u"), u)
    close(run.number("at the centre:"), u[n // 2, n // 2], rtol=1e-5)
    run.check_picture("heat.png")


def heat_mpi(run, n):
    u = heated_plate(n)
    close(run.load("u"), u)
    close(run.number("mean temperature:"), u.mean(), rtol=1e-5)
    run.check_picture("heat_mpi.png")


def busy_work_mpi(run, n):
    check_busy_work(run, n, ["f"])


def kmeans(run, n):
    points = run.load("points")
    assert points.shape == (n, 4)
    centres = points[:8]
    for _ in range(10):
        labels = np.argmin((centres**2).sum(1) - 2 * points @ centres.T, 1)
        centres = np.array([points[labels == c].mean(0) for c in range(8)])
    close(run.load("centres"), centres, 1e-9)
    true_centres = np.random.Generator(np.random.Philox(key=42)).uniform(-10, 10, (8, 4))
    close(centres, true_centres, 0.2 + 5 / np.sqrt(n / 8))  # Two of the clouds overlap.


def option_pricing(run, n):
    spot, strike, rate, volatility, dt = 100, 105, 0.03, 0.2, 1 / 52
    drift = rate - volatility**2 / 2
    shocks = run.load("shocks")
    assert shocks.shape == (n, 52)
    paths = spot * np.cumprod(np.exp(drift * dt + volatility * np.sqrt(dt) * shocks), 1)
    close(run.load("paths"), paths, 1e-9)
    for name, settled in ("European:", paths[:, -1]), ("Asian:", paths.mean(1)):
        payoff = np.exp(-rate) * np.maximum(settled - strike, 0)
        close(run.number(name), payoff.mean(), rtol=1e-5)
        error = run.number(f"{name} {run.number(name):g} ±")
        close(error, payoff.std(ddof=1) / np.sqrt(n), rtol=1e-5)

    cdf = NormalDist().cdf
    d2 = (np.log(spot / strike) + drift) / volatility
    black_scholes = spot * cdf(d2 + volatility) - strike * np.exp(-rate) * cdf(d2)
    close(run.number("European:"), black_scholes, 4 * run.number("±"))


def streaming(run, n):
    signal = run.load("signal")
    assert signal.shape == (n,) and signal.std() > 0.5
    k = np.arange(-32, 33)
    taps = 0.1 * np.sinc(0.1 * k) * np.cos(np.pi * k / 65) ** 2
    close(run.load("filtered"), np.convolve(signal, taps)[:n], 1e-5)
    assert "all at once: " in run.output
    assert 0 < run.number("at most") <= run.number("a limit of") < signal.nbytes


def thrust_sort(run, n):
    expected = np.sin(np.arange(2 * n)).reshape(n, 2)
    expected[:, 0].sort()
    m = run.load("m")
    close(m, expected, 1e-6)
    assert run.number("first column:") == np.sum(m[:, 0] > 0.5)
