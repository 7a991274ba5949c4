"""The examples that come from the teaching notebooks.

Every variant is held to NumPy at any size, and at the notebook's size to its known values too.
"""

import numpy as np
from running import close


def generator():
    return np.random.Generator(np.random.Philox(key=42))


def raw_kernel(run):
    x = np.arange(25, dtype=np.float32).reshape(5, 5)
    assert run.output.endswith(f"\n{x + x}\n")


def check_busy_work(run, n, variants):
    x = np.linspace(0, n, n)
    expected = np.sqrt(x % 13) + sum(np.sin(x % k) for k in range(50, 54))
    for variant in variants:
        f = run.load(variant)
        close(f, expected, 1e-12)
        if n == 10**7:
            known = [4.365884205352517, 3.315206659718726, 2.581814534261501]
            close(f[[1, 5000000, -1]], known, 1e-14)
            close(f.sum(), 24680164.0612153, 1e-6)
    close(run.number("sum ="), expected.sum(), 1e-6)
    return expected


def busy_work(run, n):
    f = check_busy_work(run, n, ["fused", "vectorized", "by_32", "automatic"])
    close([run.number("f[1] ="), run.number("f[N-1] =")], f[[1, -1]], 1e-13)
    assert run.number("x has") == f.nbytes


def escape_times(p, maxtime):
    times = np.full(p.size, maxtime)
    left, c, z = np.arange(p.size), p.ravel(), np.zeros(p.size, complex)
    for i in range(maxtime):
        z = z * z + c
        stays = abs(z) <= 2
        times[left[~stays]] = i
        left, c, z = left[stays], c[stays], z[stays]
    return times.reshape(p.shape)


def pixels(low, high, nx, ny):
    x = low.real + np.arange(nx) * ((high - low).real / nx)
    y = low.imag + np.arange(ny) * ((high - low).imag / ny)
    return x + 1j * y[:, None]


def check_times(found, expected, maxtime, known):
    # Fused multiply-add may move a pixel on the set's edge.
    assert found.shape == expected.shape and np.mean(found != expected) <= 0.001
    if known:
        close([found.sum(), np.sum(found == maxtime)], known, rtol=0.001)


def mandelbrot(run, n):
    serial = escape_times(pixels(-2.2 - 1.5j, 1.5 + 1.5j, 100, 75), 20)
    assert (serial.sum(), np.sum(serial == 20)) == (37630, 1172)

    x, y = np.meshgrid(np.linspace(-2, 2, n // 2), np.linspace(-1.5, 1.5, n // 2 * 3 // 4))
    counts = run.load("vectorized")
    assert counts.dtype == np.int64 and run.number("sum =") == counts.sum()
    check_times(counts, escape_times(x + 1j * y, 500), 500, n == 1000 and (12348253, 23577))

    known = {1024: (5336299, 166953), 1000: (5089130, 159276)}
    for side in -(-n // 32) * 32, n:
        expected = escape_times(pixels(-2.2 - 1.6j, 1.2 + 1.6j, side, side), 20)
        for variant in "inside", "passed", "on_host":
            image = run.load(f"{variant}_{side}")
            assert image.dtype == np.int32
            check_times(image, expected, 20, known.get(side))
    run.check_picture("mandelbrot.png")


def matmul(run, side):
    for m, k, n in (33, 17, 50), (side, side, side):
        random = generator()
        a, b = random.random((m, k), np.float32), random.random((k, n), np.float32)
        for variant in "simple", "tiled", "matmul":
            c = run.load(f"{variant}_{m}x{n}")
            assert c.dtype == np.float32
            close(c, a.astype(float) @ b, rtol=1e-5)
    assert run.output.count("allclose: true true") == 2 and run.output.count("GFLOP/s") == 6


def spectrum(run, n):
    e = np.exp(202j * (np.arange(n) * 0.01))
    s = np.fft.fft(e)
    close(run.load("s"), s, 1e-14 * n)
    close(run.load("via_host"), 2 * e, 2e-14)
    close(run.load("on_device"), 2 * e, 2e-14)
    assert run.number("max |ifft(s) - e| =") <= 1e-14

    db = 20 * np.log10(abs(s))
    printed = [run.number(label) for label in ("peak:", "at bin", "f =", "bin 0:")]
    close(printed, [db.max(), db.argmax(), db.argmax() / (n * 0.01), db[0]], 1e-6)
    if n == 2**20:
        close(printed, [119.986557, 337110, 32.149315, -4.342334], 1e-6)
    assert f"scaling on the host: 2 transfers, {2 * s.nbytes} bytes" in run.output
    assert "staying on the device: 0 transfers, 0 bytes" in run.output
    run.check_picture("spectrum.png")


def distances(run, n):
    random = generator()
    xyz = random.random((n, 29, 3))
    full = np.sqrt(sum((x[:, :, None] - x[:, None]) ** 2 for x in np.moveaxis(xyz, -1, 0)))
    is_atom = np.arange(29) < (random.random(n) * 29 + 1).astype(int)[:, None]
    mixed = full * (is_atom[:, :, None] & is_atom[:, None])
    for variant in "kernel", "broadcast":
        close(run.load(f"mixed_{variant}"), mixed, rtol=1e-6)
        d = run.load(f"full_{variant}")
        assert d.dtype == np.float32
        close(d, full, rtol=1e-6)
        if n == 10**4:
            close(d[-1, 28, 3], 0.7690149, 1e-7)
            close(d.sum(dtype=float), 5374943.33, 0.01)
    close(run.number("d[0,0,1] ="), 0.63310623, 1e-7)


def spacings(pos):
    return np.append(np.diff(pos), pos[-1] - pos[-2])


def gridded(x, pos, nout):
    """Puts each row of x on the even grid, by the definition."""
    y = np.zeros((nout, len(x)))
    for offset in range(-3, 5):
        i = np.floor(pos).astype(int) + offset
        terms = (np.sinc(i - pos) * np.sinc((i - pos) / 4) * spacings(pos) * x).T
        on_grid = (i >= 0) & (i < nout)
        np.add.at(y, i[on_grid], terms[on_grid])
    return y.T


def resample(run, nin):
    nout = nin * 5 // 6
    u = np.arange(nin) / (nin - 1)
    pos = (nout - 1) * (u + 0.1 * u * (u - 1))
    x = run.load("x")
    assert x.dtype == np.int16
    close(x, 10000 * np.cos(2 * np.pi * np.outer([0.01, 0.1], pos)), 0.5001)

    expected = gridded(x, pos, nout)
    for variant, tolerance in ("kernel", 0.5), ("library", 0.01):
        y = run.load(variant)
        assert y.dtype == np.float32
        close(y, expected, tolerance)
        if nin == 60000:
            known = [[8761.157, -9520.898, 10021.811], [8744.044, -9997.026, 9987.628]]
            close(y[:, [0, 12345, 25000]], known, tolerance)
    close(run.load("coarse"), gridded(x, pos / 4, nout // 4), 0.5)

    near = nout // 10 + np.arange(-20, 21)
    direct = np.exp(-2j * np.pi * np.outer(near, pos) / nout) @ (x[1] * spacings(pos))
    close(run.load("nufft1")[near] / nout, direct / nout, 0.05)
    band = slice(nout * 7 // 100, nout * 13 // 100)
    heights = [abs(np.fft.fft(z)[band]).max() / z.size for z in (x[1], expected[1])]
    printed = [run.number(label) for label in ("raw samples:", "resampled:", "nufft1:")]
    close(printed, [*heights, abs(direct).max() / nout], 0.1)
    close(printed[1:], [5000, 5000], 50)
    run.check_picture("resample.png")
