"""The examples' workloads and the basic array operations, beside hand-written loops."""

from rows import SAME, Input, Row, Table

# The examples' workloads have their own sizes at 2^24, and only shrink with the others.
# fmt: off
INPUTS = {
    "a": Input("f4", "r.random(N, 'f4')"),
    "b": Input("f4", "r.random(N, 'f4')"),
    "c": Input("f4", "r.random(N, 'f4')"),
    "m": Input("f4", "r.random((SIDE, SIDE), 'f4')"),
    "row": Input("f4", "r.random(SIDE)"),
    "column": Input("f4", "r.random((SIDE, 1))"),
    "shaped": Input("f4", "r.random((ROWS, N // ROWS), 'f4')"),
    "doubles": Input("f8", "r.random(N // 2)"),
    "quarter": Input("f4", "r.random(N // 4, 'f4')"),
    "left": Input("f4", "r.random((SIDE // 4,) * 2, 'f4')"),
    "right": Input("f4", "r.random((SIDE // 4,) * 2, 'f4')"),
    "spot": Input("f4", "5 + 25 * r.random(N // 4, 'f4')"),
    "strike": Input("f4", "1 + 99 * r.random(N // 4, 'f4')"),
    "years": Input("f4", "0.25 + 9.75 * r.random(N // 4, 'f4')"),
    "z": Input("c16", "r.random(N // 8).view('c16')"),
    "x": Input("f8", "np.linspace(0, 10**7, 10**7 * N // 2**24)"),
    "grid_x": Input("f8", "np.tile(np.linspace(-2, 2, 500 * SIDE // 4096), (375 * SIDE // 4096, 1))"),
    "grid_y": Input("f8", "np.tile(np.linspace(-1.5, 1.5, 375 * SIDE // 4096)[:, None], 500 * SIDE // 4096)"),
    "re": Input("f8", "np.linspace(-2.2, 1.2, SIDE // 4, endpoint=False)"),
    "im": Input("f8", "np.linspace(-1.6, 1.6, SIDE // 4, endpoint=False)"),
    "times": Input("f8", "np.arange(N // 16) * 0.01"),
    "xyz": Input("f8", "r.random((10**4 * N // 2**24 + 1, 29, 3))"),
    "sound": Input("i2", "1e4 * np.cos(2 * np.pi * np.outer([0.01, 0.1], np.arange(6 * (10**4 * SIDE // 4096))))"),
    "pos": Input("f8", "(lambda u: (u.size * 5 // 6 - 1) * (u + 0.1 * u * (u - 1)))(np.linspace(0, 1, 6 * (10**4 * SIDE // 4096)))"),
    "a25": Input("f4", "r.random((5, 5))"),
    "b25": Input("f4", "r.random((5, 5))"),
    "a100": Input("f4", "r.random(100)"),
    "b100": Input("f4", "r.random(100)"),
    "sum100": Input("f4", "np.zeros(100)"),
    "here": Input("f4", "r.random(N, 'f4')", on_host=True),
    "back": Input("f4", "np.zeros(N, 'f4')", on_host=True),
}

ROWS = [
    # The hand-written copy sets the limit for the rows that stream.
    Row("copy", "a", "", torch=None, cupy=None, reference_only=True),
    Row("busy_work", "np.sqrt(x % 13) + np.sin(x % 50) + np.sin(x % 51) + np.sin(x % 52) + np.sin(x % 53)", "da::sqrt(x % 13) + da::sin(x % 50) + da::sin(x % 51) + da::sin(x % 52) + da::sin(x % 53)", cupy_fused=SAME, numba="loops.busy_work(x, into); into", numexpr="ne.evaluate('sqrt(x % 13) + sin(x % 50) + sin(x % 51) + sin(x % 52) + sin(x % 53)', out=into)", tolerance=1e-14, cap=24, fusable=True),
    Row("mandelbrot ufunc", "mandelbrot.escape_times(grid_x + 1j * grid_y, 500)", "da::vectorize<mandelbrot::escape_time>()(grid_x, grid_y, 500)", numba="loops.mandelbrot_ufunc(grid_x, grid_y, into); into", wrong_share=0.001, cap=24),
    Row("mandelbrot kernel", "mandelbrot.escape_times(re + 1j * im[:, None], 20)", "auto image = da::empty<int>({im.size(), re.size()}); da::launch<mandelbrot::kernel>(da::cover({re.size(), im.size()}), re, im, image); image", numba="loops.mandelbrot_kernel(re, im, into); into", wrong_share=0.001, cap=24),
    Row("spectrum", "20 * np.log10(abs(np.fft.fft(np.exp(202j * times))))", "20 * da::log10(da::abs(da::fft::fft(da::exp(202i * times))))", scipy="20 * np.log10(abs(sf.fft(np.exp(202j * times), overwrite_x=True)))", tolerance=1e-9, cap=24),
    Row("raw_kernel", "a25 + b25", "auto y = da::empty_like(a25); da::launch<raw_kernel::add_kernel>({.grid = 5, .block = 5}, a25, b25, y); y", in_place="np.add(a25, b25, into)", small_call=True),
    Row("distances kernel", "np.asarray(np.sqrt(((xyz[:, :, None] - xyz[:, None]) ** 2).sum(-1)), dtype=np.float32)", "auto d = da::empty<float>({xyz.shape(0), 29, 29}); da::launch<distances::kernel>({.grid = xyz.shape(0), .block = {29, 29}}, xyz, d); d", numba="loops.distances(xyz, into); into", cap=24),
    Row("distances broadcast", "np.asarray(np.sqrt(((xyz[:, :, None] - xyz[:, None]) ** 2).sum(-1)), dtype=np.float32)", "da::sqrt(da::sum(da::square(xyz(_, _, newaxis) - xyz(_, newaxis)), -1)).astype<float>()", cap=24, fusable=True),
    Row("resample", "resample.by_bincounts(sound, pos)", "da::signal::resample_nonuniform(sound, pos, pos.size() * 5 / 6)", torch=None, cupy=None, numba="loops.resample(sound, pos, into); into", cap=24),
    Row("matmul", "left @ right", "da::matmul(left, right)", in_place="np.matmul(left, right, into)"),
    Row("a * b + c", "a * b + c", "a * b + c", cupy_fused=SAME, in_place="np.add(np.multiply(a, b, into), c, into)", numba="loops.multiply_add(a, b, c, into); into", numexpr="ne.evaluate('a * b + c', out=into)", streams=True, fusable=True),
    Row("exp", "np.exp(a)", "da::exp(a)", in_place="np.exp(a, into)", numba="loops.exp(a, into); into", numexpr="ne.evaluate('exp(a)', out=into)", streams=True),
    Row("row broadcast", "m + row", "m + row", in_place="np.add(m, row, into)", numba="loops.add_row(m, row, into); into", numexpr="ne.evaluate('m + row', out=into)", streams=True),
    Row("column broadcast", "m + column", "m + column", in_place="np.add(m, column, into)", numba="loops.add_column(m, column, into); into", numexpr="ne.evaluate('m + column', out=into)", streams=True),
    Row("stencil", "0.2 * (m[1:-1, 1:-1] + m[:-2, 1:-1] + m[2:, 1:-1] + m[1:-1, :-2] + m[1:-1, 2:])", "const slice i(1, -1), lo(-2), hi(2, _); 0.2F * (m(i, i) + m(lo, i) + m(hi, i) + m(i, lo) + m(i, hi))", numba="loops.stencil(m, into); into", numexpr="k, o, n, s, w, e = np.float32(0.2), m[1:-1, 1:-1], m[:-2, 1:-1], m[2:, 1:-1], m[1:-1, :-2], m[1:-1, 2:]; ne.evaluate('k * (o + n + s + w + e)', out=into)", streams=True, fusable=True),
    Row("Black-Scholes", "s = 0.3 * np.sqrt(years); d1 = (np.log(spot / strike) + 0.065 * years) / s; 0.5 * (spot * sp.erfc(d1 * -0.70710678) - strike * np.exp(-0.02 * years) * sp.erfc((s - d1) * 0.70710678))", "auto s = 0.3 * da::sqrt(years); auto d1 = (da::log(spot / strike) + 0.065 * years) / s; 0.5 * (spot * da::erfc(d1 * -0.70710678) - strike * da::exp(-0.02 * years) * da::erfc((s - d1) * 0.70710678))", cupy_fused=SAME, numba="loops.black_scholes(spot, strike, years, into); into", fusable=True),
    Row("transposed copy", "m.T.flatten()", "m.transpose().copy()", numba="loops.transposed_copy(m, into); into", streams=True),
    Row("m + m.T", "m + m.T", "m + m.transpose()", numba="loops.symmetrise(m, into); into", streams=True, fusable=True),
    Row("sum", "np.sum(a)", "da::sum(a)", numba="loops.total(a, into); into", tolerance=1e-3, in_double=True, streams=True),
    Row("sum along axis 0", "shaped.sum(0)", "da::sum(shaped, 0)", numba="loops.sum_columns(shaped, into); into", tolerance=1e-3, in_double=True, every_shape=True, streams=True),
    Row("sum along axis 1", "shaped.sum(1)", "da::sum(shaped, 1)", numba="loops.sum_rows(shaped, into); into", tolerance=1e-3, in_double=True, every_shape=True, streams=True),
    Row("sum((a - b)²)", "np.sum((a - b) ** 2)", "da::sum(da::square(a - b))", cupy_fused=SAME, numba="loops.squared_distance(a, b, into); into", tolerance=1e-3, in_double=True, streams=True, fusable=True),
    Row("row softmax", "e = np.exp(m - np.amax(m, 1)[:, None]); e /= e.sum(1)[:, None]; e", "auto e = da::exp(m - da::max(m, 1, da::keepdims)); e / da::sum(e, 1, da::keepdims)", torch="t.softmax(m, 1)", scipy="sp.softmax(m, 1)", numba="loops.softmax(m, into); into", fusable=True),
    Row("cumsum", "np.cumsum(doubles, 0)", "da::cumsum(doubles)", in_place="np.cumsum(doubles, out=into)", numba="loops.cumsum(doubles, into); into", tolerance=1e-11),
    Row("sort", "np.sort(quarter)", "da::sort(quarter)", torch="t.sort(quarter).values", tolerance=0),
    Row("mask selection", "a[a > 0.5]", "a(a > 0.5F)", in_place="np.compress(a > 0.5, a, out=into)", tolerance=0),
    Row("fft", "np.fft.fft(z)", "da::fft::fft(z)", scipy="sf.fft(z)", tolerance=1e-13, cap=24),
    Row("transfers", "np.copyto(back, here.copy()); back", "da::to_device(here).copy_to_host(back); back", torch=None, cupy="np.asarray(here).get(out=back); back", tolerance=0),
    Row("add of 100", "a100 + b100", "sum100 = a100 + b100; sum100", in_place="np.add(a100, b100, into)", small_call=True),
]
# fmt: on

TABLE = Table(
    "core",
    INPUTS,
    ROWS,
    without=("JAX",),
    hand_written=("xtensor", "Eigen", "OpenMP loop", "CUDA or CUB"),
    rows_per_source=14,
)
