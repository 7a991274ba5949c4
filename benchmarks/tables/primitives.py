"""The jobs that CUB also does, and their awkward shapes. The group `core` has the plain sums."""

from rows import Input, Row, Table

# fmt: off
INPUTS = {
    "a": Input("f4", "r.random(N, 'f4')"),
    "m": Input("f4", "r.random((SIDE, SIDE), 'f4')"),
    "by3": Input("f4", "r.random((N // 3, 3), 'f4')"),
    "by10": Input("f4", "r.random((N // 10, 10), 'f4')"),
    "by29": Input("f4", "r.random((N // 29, 29), 'f4')"),
    "by32": Input("f4", "r.random((N // 32, 32), 'f4')"),
    "by1024": Input("f4", "r.random((N // 1024, 1024), 'f4')"),
    "picks": Input("i8", "r.integers(0, N // 32, N // 32)"),
}

ROWS = [
    Row("whole argmax", "np.argmax(a)", "da::argmax(a)", streams=True),
    Row("sums of rows of 3", "by3.sum(1)", "da::sum(by3, 1)", streams=True),
    Row("sums of rows of 10", "by10.sum(1)", "da::sum(by10, 1)", streams=True),
    Row("sums of rows of 29", "by29.sum(1)", "da::sum(by29, 1)", streams=True),
    Row("sums of 3 columns", "by3.sum(0)", "da::sum(by3, 0)", tolerance=1e-3, in_double=True, streams=True),
    Row("sums of 29 columns", "by29.sum(0)", "da::sum(by29, 0)", tolerance=1e-3, in_double=True, streams=True),
    Row("whole cumsum", "np.cumsum(a, 0)", "da::cumsum(a)", tolerance=1e-3, in_double=True),
    Row("cumsum of rows", "np.cumsum(m, 1)", "da::cumsum(m, 1)"),
    Row("cumsum of rows of 10", "np.cumsum(by10, 1)", "da::cumsum(by10, 1)"),
    Row("cumsum of columns", "np.cumsum(m, 0)", "da::cumsum(m, 0)"),
    Row("histogram, even bins", "np.histogram(a, 256, (0, 1))[0]", "auto [n, edges] = da::histogram(a, 256, {.range = {0, 1}}); n", torch="t.histc(a, 256, 0, 1)", jax=None),
    Row("sort rows of 32", "np.sort(by32, 1)", "da::sort(by32, 1)", torch="t.sort(by32, 1).values", jax=None, tolerance=0),
    Row("sort rows of 1024", "np.sort(by1024, 1)", "da::sort(by1024, 1)", torch="t.sort(by1024, 1).values", jax=None, tolerance=0),
    Row("whole median", "np.median(a)", "da::median(a)", jax=None),
    Row("whole quantile", "np.quantile(a, 0.9)", "da::quantile(a, 0.9)", torch=None, jax=None),
    Row("whole partition", "np.partition(a, N // 3)[N // 3]", "da::partition(a, N / 3)(N / 3)", torch="t.kthvalue(a, N // 3 + 1)[0]", jax=None, tolerance=0),
    Row("uniform draws", "r.random(N, 'f4')", "g.random<float>({N})", torch="t.rand(N, device=device)", jax="jr.uniform(key, (N,), 'f4')", random=True),
    Row("normal draws", "r.standard_normal(N, 'f4')", "g.standard_normal<float>({N})", torch="t.randn(N, device=device)", jax="jr.normal(key, (N,), 'f4')", random=True),
    Row("gather rows", "by32[picks]", "by32(picks)", torch="t.index_select(by32, 0, picks)"),
    Row("misaligned slices", "a[1:] + a[:-1]", "a(slice(1, _)) + a(slice(-1))", streams=True),
]
# fmt: on

TABLE = Table("primitives", INPUTS, ROWS, hand_written=("CUDA or CUB",))
