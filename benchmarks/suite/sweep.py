"""The sweep: every elementwise function and reduction over every element type that it takes."""

import math
import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from contenders import NUMPY, OURS
from layout import section
from measure import Measurement
from report import LOSS, counted
from rows import Input, Row, Table

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
FLOATS = ["f2", "bf16", "f4", "f8"]
COMPLEX = ["c8", "c16"]
BITS = ["b1", *INTEGERS]
REAL = BITS + FLOATS
ALL = REAL + COMPLEX
NUMBERS = ALL[1:]

# The ranges of the inputs, chosen so that a function takes its usual path.
RANGES = {
    "wide": (1, 100),
    "small": (1, 5),
    "unit": (0.01, 0.99),
    "near_one": (0.999, 1.001),
    "zero": (0, 0),
}
DIRECTIONS = {"": "", " along rows": ", 1", " down columns": ", 0"}
FAR = 4  # A cell is far from its neighbours if it takes this many times their median.


class Functions(NamedTuple):
    """Functions that are called alike. `a`, `b` and `c` have the element type."""

    names: str
    arguments: str
    types: list[str]
    range: str = "wide"


# The functions of one kind should cost about the same.
KINDS = {
    "Reductions": [
        Functions("sum nansum mean nanmean", "a", ALL, "unit"),
        Functions("prod nanprod all", "a", ALL, "near_one"),
        Functions("any", "a", ALL, "zero"),
        Functions("min max nanmin nanmax", "a", ALL),
        Functions("argmin argmax nanargmin nanargmax count_nonzero", "a", ALL),
        Functions("ptp", "a", NUMBERS),
        Functions("var stddev nanvar nanstd", "a", ALL),
    ],
    "Cheap functions": [
        Functions("add multiply maximum minimum fmax fmin", "a, b", ALL),
        Functions("subtract", "a, b", NUMBERS),
        Functions("positive negative sign", "a", NUMBERS),
        Functions("abs square conj real imag rint round nan_to_num", "a", ALL),
        Functions("fabs floor ceil trunc deg2rad rad2deg", "a", REAL),
        Functions("copysign heaviside", "a, b", REAL),
        Functions("equal not_equal less less_equal greater greater_equal isclose", "a, b", ALL),
        Functions("isnan isinf isfinite logical_not", "a", ALL),
        Functions("isposinf isneginf signbit", "a", REAL),
        Functions("logical_and logical_or logical_xor", "a, b", ALL),
        Functions("bitwise_and bitwise_or bitwise_xor", "a, b", BITS),
        Functions("left_shift right_shift", "a, b", BITS, "small"),
        Functions("invert", "a", BITS),
        Functions("where", "mask, a, b", ALL),
        Functions("clip", "a, b, c", ALL),
        Functions("fma", "a, b, c", INTEGERS + FLOATS),
    ],
    "Division and its kin": [
        Functions("divide", "a, b", ALL),
        Functions("floor_divide remainder fmod hypot nextafter", "a, b", REAL),
        Functions("reciprocal sqrt", "a", ALL),
        Functions("gcd lcm", "a, b", INTEGERS),
        Functions("ldexp", "a, exponents", REAL),
    ],
    "Transcendental functions": [
        Functions("exp exp2 expm1 sinh cosh tanh sin cos tan sinc", "a", ALL, "small"),
        Functions("log log2 log10 log1p atan asinh acosh angle", "a", ALL),
        Functions("asin acos atanh", "a", ALL, "unit"),
        Functions("erf erfc", "a", REAL, "unit"),
        Functions("cbrt", "a", REAL),
        Functions("pow", "a, b", ALL, "small"),
        Functions("atan2 logaddexp logaddexp2", "a, b", REAL, "small"),
    ],
}
FUNCTIONS = {
    name: (kind, functions)
    for kind, listed in KINDS.items()
    for functions in listed
    for name in functions.names.split()
}
# Where NumPy's call is not `np.NAME(ARGUMENTS)`. Its `real` and `imag` would only make views.
IN_NUMPY = {
    "stddev": "np.std({})",
    "erf": "sp.erf({})",
    "erfc": "sp.erfc({})",
    "real": "np.real({}).copy()",
    "imag": "np.imag({}).copy()",
    "fma": "np.add(np.multiply({}), {})",
}


def values(code: str, low: float, high: float) -> str:
    real = f"r.uniform({low}, {high}, (SIDE, SIDE))"
    if code in COMPLEX:
        return f"{real} * np.exp(1j * r.uniform(-1, 1, (SIDE, SIDE)))"
    return real if code in FLOATS else f"np.rint({real}){' % 2' * (code == 'b1')}"


def tolerance(name: str, code: str) -> float | None:
    """SciPy has no half precision, which `erf` of these types gives, as NumPy's functions do."""
    if name in ("erf", "erfc") and code in ("b1", "i1", "u1", "f2"):
        return 4e-3
    return 1e-2 if code == "bf16" and not re.search("arg|count", name) else None


def rows_of(name: str, functions: Functions, code: str) -> Iterator[Row]:
    reduces = kind_of(name) == "Reductions"
    given = re.sub(r"\b[abc]\b", rf"\g<0>_{functions.range}_{code}", functions.arguments)
    for direction, axis in DIRECTIONS.items() if reduces else [("", "")]:
        parts = given.rsplit(", ", 1) if name == "fma" else [given + axis]
        yield Row(
            f"{name}{direction}: {code}",
            IN_NUMPY.get(name, f"np.{name}({{}})").format(*parts),
            f"da::{name}({given}{axis})",
            reference_only=code == "bf16",
            tolerance=tolerance(name, code),
            in_double=reduces,
        )


def table(only: str = "", types: str = "") -> Table:
    """A type's rows stand together, since they share much code when they compile together."""
    inputs = {
        f"{operand}_{name}_{code}": Input(code, values(code, *limits))
        for operand in "abc"
        for name, limits in RANGES.items()
        for code in ALL
    }
    inputs |= {
        "mask": Input("b1", values("b1", 1, 100)),
        "exponents": Input("i4", values("i4", 1, 5)),
    }
    rows = [
        row
        for code in ALL
        for name, (_, functions) in FUNCTIONS.items()
        if code in functions.types and re.search(only, name) and re.search(types, code)
        for row in rows_of(name, functions, code)
    ]
    headers = ("math.hpp", "reduce.hpp", "sort.hpp", "statistics.hpp")
    return Table("sweep", inputs, rows, headers=headers, rows_per_source=300)


def kind_of(operation: str) -> str:
    return FUNCTIONS[operation.split()[0]][0]


def item_size(code: str) -> int:
    return 2 if code == "bf16" else int(code[1:])


def is_far(times: dict[tuple[str, str], float], operation: str, code: str) -> bool:
    """Its neighbours are the like types, and the operations of its kind, or its other directions.

    A narrower neighbour's time counts for as many more bytes as this type has.
    """
    family = next(types for types in (BITS, FLOATS, COMPLEX) if code in types)
    kin = {other for other, other_code in times if other_code == code and other != operation}
    neighbourhoods = [
        [
            times[operation, other] * max(1, item_size(code) / item_size(other))
            for other in family
            if other != code and (operation, other) in times
        ],
        [times[other, code] for other in kin if kind_of(other) == kind_of(operation)],
        [times[other, code] for other in kin if other.split()[0] == operation.split()[0]],
    ]
    return any(each and times[operation, code] > FAR * median(each) for each in neighbourhoods)


def two_digits(value: float) -> str:
    return f"{value:.{max(0, 1 - math.floor(math.log10(value)))}f}"


def matrices(measured: list[Measurement]) -> str:
    ours: dict[tuple[str, str], float] = {}
    numpy: dict[tuple[str, str], float] = {}
    for each in counted(measured):
        operation, code = each.workload.label.split(": ")
        for times, name in [(ours, OURS), (numpy, NUMPY.name)]:
            if name in each.seconds:
                times[operation, code] = 1e9 * each.seconds[name] / 2**each.workload.log2_size
    far = {cell for cell in ours if is_far(ours, *cell)}
    slower = {cell for cell in numpy if numpy[cell] / ours[cell] < LOSS}

    def shown(cell: tuple[str, str]) -> str:
        both = " / ".join(two_digits(times[cell]) for times in (ours, numpy) if cell in times)
        return f"{both} {'!' * (cell in far)}{'<' * (cell in slower)}".strip()

    codes = [code for code in ALL if any(cell[1] == code for cell in ours)]
    timed = {operation for operation, _ in ours}
    operations = [name + way for name in FUNCTIONS for way in DIRECTIONS if name + way in timed]
    text = (
        "\nNanoseconds for each element: devarray's / NumPy's. "
        f"`!` marks the {len(far)} of {len(ours)} cells that take over {FAR} times as long as "
        f"their neighbours, and `<` the {len(slower)} where NumPy takes under {LOSS} of our time.\n"
    )
    for kind in KINDS:
        rows = [
            [o, *(shown((o, code)) for code in codes)] for o in operations if kind_of(o) == kind
        ]
        text += section(kind, ["", *codes], rows)
    worst = sorted(slower, key=lambda cell: numpy[cell] / ours[cell])[:30]
    rows = [[*cell, shown(cell), f"{numpy[cell] / ours[cell]:.2g}"] for cell in worst]
    return text + section("The worst against NumPy", ["", "type", "ns", "× NumPy"], rows)
