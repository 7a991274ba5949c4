"""Prints include/devarray/backend/host/series.hpp, unformatted. It needs mpmath."""

from collections.abc import Callable
from typing import Any

import mpmath as mp

mp.mp.dps = 60
Real = Any

HEAD = """\
// Coefficients of Chebyshev fits, the highest power first. Printed by tools/series_fits.py.
#pragma once

namespace devarray::detail::backend::series {

// NOLINTBEGIN(modernize-use-std-numbers): some are near a famous number by chance."""

TAIL = """// NOLINTEND(modernize-use-std-numbers)

}  // namespace devarray::detail::backend::series"""


def fit(name: str, meaning: str, terms: int, reach: Real, function: Callable[[Real], Real]) -> None:
    """Prints the polynomial for `function` between −reach and reach."""
    coefficients, error = mp.chebyfit(function, [-reach, reach], terms, error=True)
    is_float = terms < 8
    if error > (2.0**-23 if is_float else 2.0**-54):
        raise SystemExit(f"{name} needs more than {terms} terms: it is off by {float(error):.1e}")
    texts = (f"{float(each):.9g}F" if is_float else repr(float(each)) for each in coefficients)
    kind = "float" if is_float else "double"
    print(f"/// {meaning}\ninline constexpr {kind} {name}[]{{{', '.join(texts)}}};\n")


def off_zero(x: Real) -> Real:
    """Keeps a quotient defined at a zero of its divisor."""
    return x + mp.mpf(10) ** -20


def exp_rest(u: Real) -> Real:
    return (mp.expm1(off_zero(u)) - off_zero(u)) / off_zero(u) ** 2


def log_gamma_rest(u: Real) -> Real:
    x = off_zero(mp.mpf(3.5) * (1 + u) / (1 - u))
    return mp.loggamma(x) / ((x - 1) * (x - 2))


def stirling_rest(u: Real) -> Real:
    x = 1 / mp.sqrt(off_zero(abs(u + mp.mpf(1) / 288)))
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def fit_bessel(order: int) -> None:
    def near(u: Real) -> Real:
        square = off_zero(8 * (u + 1))
        x = mp.sqrt(square)
        return (mp.besselj(order, x) / (x / 2) ** order - 1) / square

    def far(u: Real) -> Real:
        x = 8 / off_zero(u + 1)
        phase = x - (2 * order + 1) * mp.pi / 4
        return mp.hankel1(order, x) * mp.sqrt(x / 2) * mp.expj(-phase)

    name = f"j{order}"
    quotient = "J₁(x) / (x / 2)" if order else "J₀(x)"
    fit(f"{name}_near", f"({quotient} − 1) / x², in x² / 8 − 1, up to 4.", 12, 1, near)
    hankel = f"Hankel's %s for order {order}, over √π, in 8 / x − 1, from 4 on."
    fit(f"{name}_p", hankel % "P", 20, 1, lambda u: far(u).real)
    fit(f"{name}_q", hankel % "Q", 20, 1, lambda u: far(u).imag)


def main() -> None:
    print(HEAD)
    fit("exp", "(eˣ − 1 − x) / x², within half of log 2.", 5, 0.3466, exp_rest)
    meaning = "(1 / Γ(2 + t) − 1) / t, within ½."
    fit("gamma", meaning, 16, 0.5, lambda t: (mp.rgamma(2 + off_zero(t)) - 1) / off_zero(t))
    meaning = "log Γ(x) / ((x − 1) (x − 2)), in (x − 3.5) / (x + 3.5), from 1 to 12."
    fit("log_gamma", meaning, 32, 0.556, log_gamma_rest)
    meaning = "x times what Stirling's formula leaves of log Γ(x), in 1 / x² − 1 / 288, from 12 on."
    fit("stirling", meaning, 8, mp.mpf(1) / 288, stirling_rest)
    for order in (0, 1):
        fit_bessel(order)
    print(TAIL)


if __name__ == "__main__":
    main()
