"""The generator's distributions: SciPy's probabilities for cells, and NumPy's shapes and errors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from cases import Array, Cases
from scipy import stats


def method(name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(np.random.default_rng(1), name)(*arguments)


def cells(law: Any, highest: float = 1e300) -> tuple[Array, Array]:
    """Upper edges that a double can tell from the law's ends, and the probability of each cell."""
    edges = np.unique(law.ppf([0.002, *np.arange(1, 25) / 25, 0.998]))
    if isinstance(law.dist, stats.rv_continuous):
        edges = edges[(abs(edges) > 1e-300) & (abs(edges) < highest)]
    return edges, np.diff(law.cdf(edges), prepend=0, append=1)


def follows(cases: Cases, name: str, law: Any, *parameters: Any, verdict: bool = True) -> None:
    edges, chances = cells(law, 1 - 1e-12 if name == "beta" else 1e300)
    cases.add(f"{name}_follows", lambda *_: verdict, *parameters, edges, chances)


def samples(cases: Cases) -> None:
    for shape, scale in [(0.003, 1.0), (0.3, 2.0), (1.0, 1.0), (2.5, 1e-200), (3e3, 1.0)]:
        follows(cases, "gamma", stats.gamma(shape, scale=scale), shape, scale)
    follows(cases, "gamma", stats.norm(1e24, 1e12), 1e24, 1.0)
    follows(cases, "gamma", stats.gamma(2.6), 2.5, 1.0, verdict=False)
    follows(cases, "gamma_float", stats.gamma(0.7, scale=3), 0.7, 3.0)
    # Most standard variates of this shape are under the least double, but not the scaled ones.
    logs = np.linspace(-650, 650, 14)
    below = stats.loggamma.cdf(logs - np.log(1e300), 1e-3)
    chances = np.diff(below, prepend=0, append=1)
    cases.add("gamma_follows", lambda *_: True, 1e-3, 1e300, np.exp(logs), chances)

    for a, b in [(0.002, 0.003), (0.5, 0.5), (0.4, 7.0), (2.0, 0.9), (2.0, 3.0), (1e9, 3e9)]:
        follows(cases, "beta", stats.beta(a, b), a, b)
    ends = np.array([0, 1 - 1e-9]), np.array([0.75, 0, 0.25])
    cases.add("beta_follows", lambda *_: True, 1e-320, 3e-320, *ends)
    for df in [0.05, 1.0, 7.5]:
        follows(cases, "chisquare", stats.chi2(df), df)
    for df in [0.02, 1.0, 2.0, 5.5, 1e18, np.inf]:
        follows(cases, "standard_t", stats.t(df), df)
    for name in ["lognormal", "lognormal_float"]:
        follows(cases, name, stats.lognorm(1.5, scale=np.exp(-2)), -2.0, 1.5)
    follows(cases, "lognormal", stats.lognorm(200), 0.0, 200.0)
    for name in ["laplace", "laplace_float"]:
        follows(cases, name, stats.laplace(3, 0.5), 3.0, 0.5)

    for n, p in [(7, 0.5), (19, 0.5), (20, 0.5), (40, 0.8), (100, 0.1), (300, 0.9), (10**6, 0.37)]:
        follows(cases, "binomial", stats.binom(n, p), n, p)
    follows(cases, "binomial", stats.binom(100, 0.102), 100, 0.1, verdict=False)
    most = 2**63 - 1
    for mean in [3, 30]:
        follows(cases, "binomial", stats.poisson(mean), most, mean / most)
    for p in [0.5, 0.99]:
        follows(cases, "binomial", stats.norm(most * p, np.sqrt(most * p * (1 - p))), most, p)


def exact_values(cases: Cases) -> None:
    """Parameters that leave nothing to chance."""
    for size in [(), (0,), (3, 0, 2), (2, 3)]:
        cases.add("gamma", method("gamma"), 0.0, 2.0, size)
        cases.add("binomial", method("binomial"), 7, 1.0, size)
        cases.add("multinomial", method("multinomial"), 9, np.array([0, 0, 1.0, 0, 0]), size)
        mean = np.array([1.5, -2])
        cases.add(
            "multivariate_normal", method("multivariate_normal"), mean, np.zeros((2, 2)), size
        )
    for pair in [(2.0, 0.0), (np.nan, 1.0), (1.0, np.nan), (np.inf, 1.0), (2.0, np.inf)]:
        cases.add("gamma", method("gamma"), *pair, (3,))
    cases.add("gamma", method("gamma"), np.array([[0], [np.inf], [np.nan]]), np.array([1.0, 2]))
    cases.add("gamma", method("gamma"), np.zeros((0, 1)), np.ones(2))
    for pair in [(np.nan, 1.0), (0.5, np.nan), (1e-300, 5.0), (5.0, 1e-300)]:
        cases.add("beta", method("beta"), *pair, (3,))
    cases.add("beta", lambda *_: np.full(3, 0.5), 1e308, 1e308, (3,))  # NumPy's sum overflows.
    cases.add(
        "beta", method("beta"), np.array([[1e300], [3e300]]), np.array([1e300, np.nan]), ulps=1
    )
    for name in ["chisquare", "standard_t"]:
        cases.add(name, method(name), np.full((2, 3), np.nan))
    cases.add("chisquare", method("chisquare"), np.array([5e-324, 1e300, np.inf]))
    means = np.array([[-np.inf, -800, -740, -700.5, -0.3, 0, 1e-9, 25, 709.7, 710, np.inf, np.nan]])
    cases.add("lognormal", method("lognormal"), means, np.zeros((2, 1)), ulps=2)
    cases.add("laplace", method("laplace"), means, np.zeros((2, 1)), zero_signs=False)
    cases.add("binomial", method("binomial"), np.array([[0], [5], [2**63 - 1]]), np.array([0, 1.0]))
    cases.add("binomial", method("binomial"), 0, 0.3, (3,))
    for pvals in [np.eye(3), np.array([0.0]), np.array([0, 0, 0.2]), np.array([1, 0, 0.7])]:
        cases.add("multinomial", method("multinomial"), np.array([[0], [4]]), pvals)


def errors(cases: Cases) -> None:
    def refused(name: str, *arguments: Any, error: str = "value_error") -> None:
        cases.add_error(name, error, method(name), *arguments)

    for pair in [(-1.0, 1.0), (-0.0, 1.0), (1.0, -1.0)]:
        refused("gamma", *pair, (2,))
    for pair in [(0.0, 1.0), (1.0, -1.0)]:
        refused("beta", *pair, (2,))
    for name in ["gamma", "beta", "lognormal", "laplace"]:
        refused(name, np.ones((2, 1)), np.array([1, -2.0]))
        refused(name, np.ones(3), np.ones(2), error="shape_error")
    for name in ["chisquare", "standard_t"]:
        refused(name, np.array([1, 0.0]))
    for bad in [(-1, 0.5), (3, -0.1), (3, 1.1), (3, np.nan)]:
        refused("binomial", *bad, (2,))
    refused("binomial", np.array([1, -1]), np.array([0.5]))
    for pvals in [[-0.1, 0.5], [0.5, 1.1], [0.5, np.nan], [0.6, 0.4 + 1e-9, 0]]:
        refused("multinomial", 3, np.array(pvals), (2,))
    refused("multinomial", -1, np.array([0.5, 0.5]), (2,))
    refused("multinomial", 3, np.zeros(0), (2,), error="shape_error")
    refused("multinomial", 3, np.eye(3), (2,), error="shape_error")

    def strict(*arguments: Any) -> Any:
        return np.random.default_rng(1).multivariate_normal(*arguments, check_valid="raise")

    for cov in [
        [[1, 2], [2, 1]],
        [[1, 0.5], [0, 1]],
        [[-1, 0], [0, 1]],
        [[1, np.nan], [np.nan, 1]],
    ]:
        matrix = np.array(cov, float)
        cases.add_error("multivariate_normal", "value_error", strict, np.zeros(2), matrix, (2,))
    for mean, matrix in [(np.zeros(3), np.eye(2)), (np.zeros((1, 2)), np.eye(2))]:
        cases.add_error("multivariate_normal", "shape_error", strict, mean, matrix, (2,))


def make(cases: Cases) -> None:
    samples(cases)
    exact_values(cases)
    errors(cases)
