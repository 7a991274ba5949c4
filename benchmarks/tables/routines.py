"""Special functions, distributions, and NumPy's further routines."""

from rows import Input, Row, Table

# fmt: off
INPUTS = {
    "y": Input("f4", "r.random(N, 'f4') + 0.5"),
    "x": Input("f4", "r.random(N, 'f4')"),
    "act": Input("f4", "r.standard_normal((2 * SIDE, SIDE // 2), 'f4')"),
    "spot": Input("f4", "5 + 25 * r.random(N, 'f4')"),
    "s5": Input("f8", "r.random(10**5)"),
    "m": Input("f4", "r.random((SIDE, SIDE), 'f4')"),
    "cols": Input("i8", "r.integers(0, SIDE, SIDE)"),
    "v": Input("f4", "r.random(SIDE)"),
    "p": Input("f4", "r.random((N // 4, 3), 'f4')"),
    "xd": Input("f8", "r.random(N)"),
    "mask": Input("b1", "r.random(N) < 0.5"),
    "img": Input("u1", "r.integers(0, 256, (SIDE // 2, SIDE, 3), 'u1')"),
    "lab": Input("i8", "np.append(r.integers(0, 1000, N - 1), 999)"),
}

ROWS = [
    Row("gamma function", "sp.gamma(y)", "da::special::gamma(y)", torch=None, jax=None),
    Row("gammaln", "sp.gammaln(y)", "da::special::gammaln(y)", torch="t.lgamma(y)"),
    Row("erfinv", "sp.erfinv(x)", "da::special::erfinv(x)", torch="t.erfinv(x)"),
    Row("ndtr", "sp.ndtr(act)", "da::special::ndtr(act)", torch="t.special.ndtr(act)"),
    Row("expit", "sp.expit(act)", "da::special::expit(act)", torch="t.sigmoid(act)"),
    Row("i0", "sp.i0(spot)", "da::special::i0(spot)", torch="t.i0(spot)"),
    Row("j0", "sp.j0(spot)", "da::special::j0(spot)", torch="t.special.bessel_j0(spot)", jax=None),
    Row("special softmax", "sp.softmax(act, axis=1)", "da::special::softmax(act, 1)", torch="t.softmax(act, 1)"),
    Row("special logsumexp", "sp.logsumexp(act, 1)", "da::special::logsumexp(act, 1)", torch="t.logsumexp(act, 1)"),
    Row("draw lognormal", "r.lognormal(0, 1, N)", "g.lognormal(0, 1, N)", torch=None, jax=None, random=True),
    Row("draw gamma", "r.gamma(2.5, 1, N)", "g.gamma(2.5, 1, N)", torch=None, jax=None, random=True),
    Row("draw beta", "r.beta(2, 3, N)", "g.beta(2, 3, N)", torch=None, jax=None, random=True),
    Row("draw binomial 10", "r.binomial(10, 0.3, N)", "g.binomial(10, 0.3, N)", torch=None, jax=None, random=True),
    Row("draw binomial 1000", "r.binomial(1000, 0.3, N)", "g.binomial(1000, 0.3, N)", torch=None, jax=None, random=True),
    Row("draw multinomial", "r.multinomial(20, [0.2, 0.3, 0.1, 0.4], N // 4)", "g.multinomial(20, {0.2, 0.3, 0.1, 0.4}, N / 4)", torch=None, jax=None, random=True),
    Row("polyfit", "np.polyfit(s5, s5 * s5, 3)", "da::polyfit(s5, s5 * s5, 3)", torch=None, jax=None),
    Row("delete rows", "np.delete(m, cols, 0)", "da::delete_(m, cols, 0)", torch=None, jax=None),
    Row("insert column", "np.insert(m, 7, v, 1)", "da::insert(m, 7, v, 1)", torch=None, jax=None),
    Row("select", "np.select([x < 0.3, x < 0.6], [y, x], 0)", "da::select(std::forward_as_tuple(x < 0.3, x < 0.6), std::tie(y, x), 0)", torch=None),
    Row("triu_indices", "np.triu_indices(SIDE)[1]", "std::move(da::triu_indices(SIDE)[1])", torch="t.triu_indices(SIDE, SIDE)[1]", jax=None),
    Row("histogramdd", "np.histogramdd(p, 16)[0]", "da::histogramdd(p, 16).totals", torch="t.histogramdd(p, [16, 16, 16])[0]", jax=None),
    Row("histogram auto", "np.histogram(xd, 'auto')[0]", "std::get<0>(da::histogram(xd, da::bin_method::automatic))", torch=None, jax=None),
    Row("packbits", "np.packbits(mask)", "da::packbits(mask)", torch=None),
    Row("unpackbits", "np.unpackbits(img)", "da::unpackbits(img)", torch=None),
    Row("unique rows", "np.unique(img[:128].reshape(-1, 3), axis=0)", "da::unique(img(slice(128)).reshape({-1, 3}), 0)", torch=None, jax=None),
    Row("maximum_at", "o = np.zeros(1000, 'f4'); np.maximum.at(o, lab, x); o", "auto o = da::zeros<float>(1000); da::maximum_at(o, lab, x); o", torch=None, jax=None),
]
# fmt: on

TABLE = Table("routines", INPUTS, ROWS, log2_share=-2, cap=22)
