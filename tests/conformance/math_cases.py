"""The operators and the exact elementwise functions, for each kind of type that they compute in.

A table maps a function to its signatures. A signature is one dtype for all operands, or one for
each joined by commas; `int`, `float` and `complex` are Python's scalars.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from cases import Array, Cases, edge_values

Function = Callable[..., Any]

SIGNATURES = {
    "add": "? u1 i4 f2 f4 f8 c8 i1,u1 i8,f4 u8,i8 f4,c16 u1,int ?,int f4,float f2,complex",
    "subtract": "u4 i8 f4 f8 c16 int,u2",
    "multiply": "? u2 i8 f2 f4 f8 c8 c16 i2,f2 i4,float",
    "divide": "i4 f2 f4 f8 c8 c16 u1,int float,f4",
    "floor_divide": "? u8 i1 i4 i8 f2 f4 f8 i2,int",
    "remainder": "u2 i4 i8 f2 f4 f8 f8,float",
    "fmod": "u4 i2 f4",
    "power": "? u1 i4 i8 i2,int",
    "gcd": "u8 i2",
    "lcm": "u1 i8",
    "equal": "? i2 f2 c16 i8,u8",
    "not_equal": "u4 f4 c8 i1,int",
    "less": "? i1 f8 c8 u8,i8 int,u2",
    "less_equal": "u8 f2 c16 i8,f8",
    "greater": "i8 f4 c16 u1,int f4,float",
    "greater_equal": "u2 f8 c8 i4,u8",
    "maximum": "? i4 f4 c16",
    "minimum": "u8 f2 f8 c8",
    "fmax": "u1 f8 c8",
    "fmin": "i2 f4 c16",
    "logical_and": "? f4,i1",
    "logical_or": "i8 c8",
    "logical_xor": "f2",
    "bitwise_and": "? i4 u1,int",
    "bitwise_or": "? u8 i1,u2",
    "bitwise_xor": "? i2",
    "left_shift": "u1 i4 i8",
    "right_shift": "u4 i1 i8 i4,int",
    "copysign": "f2 f8",
    "nextafter": "f2 f4 f8",
    "heaviside": "f4",
    "ldexp": "f2,i4 f4,i8 f8,i2",
    "isclose": "i4 f4 f8 c16",
    "positive": "i2 f4 c16",
    "negative": "u4 i1 f2 f8 c8",
    "abs": "? u2 i8 f2 f4",
    "fabs": "i1 f8",
    "sign": "u1 i4 f2 f8",
    "square": "? i2 f4 c16",
    "reciprocal": "i4 f4 c8",
    "sqrt": "u1 i2 i8 f2 f4 f8",
    "real": "i4 f4 c16",
    "imag": "u2 f8 c8",
    "conj": "i8 f2 c16",
    "isnan": "i4 f2 f8 c8",
    "isinf": "u1 f4 c16",
    "isfinite": "i8 f2 c8",
    "isposinf": "f4",
    "isneginf": "f8",
    "signbit": "i2 f2 f8",
    "logical_not": "? f4 c16",
    "invert": "? u2 i8",
    "floor": "i4 f4 f8",
    "ceil": "u1 f2 f8",
    "trunc": "i8 f4",
    "round": "i2 f4 c16",
    "rint": "i4 f2 f8 c8",
    "nan_to_num": "i4 f2 c8",
    "where": "?,i2,i2 ?,f4,f4 f4,c8,f8 ?,u1,float",
    "clip": "i4 f4 c16",
    "fma": "i4 f2 f4 f8",
}
CASTS = "f8,i8 f8,u1 f4,i4 f4,u8 f2,i2 i8,f4 u8,f8 i4,i1 f8,f2 c16,f4 c8,? ?,c16"
SCALARS: dict[str, list[Any]] = {
    "int": [0, 1, 2, 3, -1, 127, 300, -(2**40)],
    "float": [2.0, 0.5, -1.0, 1.0, 0.1, -0.0, 1e300, math.nan],
    "complex": [2j, 0.1 - 3j],
}
# NumPy's choice between the two zeros depends on the processor.
EITHER_ZERO = {"maximum", "minimum", "fmax", "fmin", "clip"}


def multiply(a, b):
    """NumPy fuses a complex product's operations where the processor can; devarray never does."""
    product = np.asarray(a * b)
    if product.dtype.kind == "c":
        product.real = a.real * b.real - a.imag * b.imag
        product.imag = a.real * b.imag + a.imag * b.real
    return product


def reciprocal(x):
    """What NumPy gives for the integer 0 depends on the processor."""
    return np.where(x == 0, 0, np.reciprocal(x)) if x.dtype.kind == "i" else np.reciprocal(x)


def integer_power(base, exponent):
    """NumPy refuses a negative exponent inside an array; devarray truncates the result."""
    if not isinstance(exponent, np.ndarray) or exponent.dtype.kind != "i":
        return base**exponent
    inverse = np.where(abs(base) == 1, base ** (exponent % 2), 0)
    return np.where(exponent < 0, inverse, base ** np.maximum(exponent, 0))


def fma(a, b, c):
    def exact(x: float, y: float, z: float) -> Any:
        if not (math.isfinite(x) and math.isfinite(y) and math.isfinite(z) and x and y):
            return np.longdouble(x) * y + z
        total = Fraction(x) * Fraction(y) + Fraction(z)
        return np.longdouble(total.numerator) / np.longdouble(total.denominator)

    if a.dtype.kind == "i":
        return a * b + c
    return np.vectorize(exact, [np.longdouble])(*(x.astype("f8") for x in (a, b, c))).astype(
        a.dtype
    )


def astype(x, dtype):
    """Where NumPy leaves a conversion to integers undefined, devarray saturates."""
    if x.dtype.kind != "f" or np.dtype(dtype).kind not in "iu":
        return x.astype(dtype)
    limits = np.iinfo(dtype)
    return np.nan_to_num(x.astype("g")).clip(limits.min, limits.max).astype(dtype)


REFERENCES: dict[str, Function] = {
    "multiply": multiply,
    "square": lambda x: multiply(x, x) if x.dtype.kind == "c" else np.square(x),
    "reciprocal": reciprocal,
    "power": integer_power,
    "fma": fma,
}


def arity(name: str) -> int:
    others = {"where": 3, "clip": 3, "fma": 3, "isclose": 2}
    return others.get(name, getattr(getattr(np, name, None), "nin", 1))


def edges(dtype: str, operands: int) -> Array:
    """Fewer values the more operands there are, since every combination is tried."""
    values = edge_values(dtype)
    if values.dtype.kind == "c":
        info = np.finfo(dtype)
        extremes = [complex(info.max / 2, -info.max / 3), complex(-info.tiny, 3 * info.tiny)]
        values = np.append(values, np.array([*extremes, 1, -1j], dtype))
        return values[:: [1, 4, 11][operands - 1]]
    return values if operands < 3 or values.size < 3 else values[1::3]


def operand_sets(cases: Cases, dtypes: list[str], values: Function) -> Iterator[list[Any]]:
    """All combinations of edge values, in a few parts, and random values in every kind of shape."""
    arrays = [dtype for dtype in dtypes if dtype not in SCALARS]
    grid = iter(np.meshgrid(*(values(t, len(arrays)) for t in arrays), indexing="ij", sparse=True))
    if arrays != dtypes:
        yield from map(list, itertools.product(*(SCALARS.get(t) or [next(grid)] for t in dtypes)))
        return
    first, *others = grid
    for part in np.array_split(first, min(len(first), 3 if others else 2)):
        yield [part, *others]
    for shapes in [[(17,)], [(2, 0), (0,)], [()], [(2, 3), (3,), ()]]:
        yield [cases.sample(shape, t) for t, shape in zip(dtypes, itertools.cycle(shapes))]
    yield [np.broadcast_to(cases.sample((2, 1), dtype), (2, 2)) for dtype in dtypes]


def add_function(
    cases: Cases, name: str, function: Function, signature: str, values: Function = edges, **rules
) -> None:
    dtypes = signature.split(",") if "," in signature else [signature] * arity(name)
    rules.setdefault("zero_signs", name not in EITHER_ZERO)
    for operands in operand_sets(cases, dtypes, values):
        try:
            cases.add(name, function, *operands, **rules)
        except (OverflowError, ValueError):
            cases.add_error(name, "value_error", function, *operands)


def round_to(x: Array, decimals: int) -> Array:
    """NumPy rounds each step for 16-bit floats, and devarray only the result."""
    return np.round(x.astype("f8") if x.dtype == "f2" else x, decimals).astype(x.dtype)


def add_options(cases: Cases) -> None:
    for dtype, decimals in itertools.product(["i4", "f2", "f4", "f8", "c16"], [-2, -1, 0, 1, 3]):
        x = np.array([0, 5, 15, -25, 250, 2.5, 0.125, -0.45, 2.675, 1234.5678]).astype(dtype)
        cases.add("round", round_to, x * (1 - 2j) if dtype == "c16" else x, decimals)

    near = np.array([0, 1e-9, 1, 1 + 1e-6, 1.05, 1.2, np.inf, np.nan])
    for options in [(1e-5, 1e-8, True), (0.1, 0.0, False), (0.0, 0.25, False), (0.0, 0.0, True)]:
        cases.add("isclose", np.isclose, near[:, None], near, *options)

    for options in [(-1.0, None, None), (0.5, 9.0, None), (2.0, None, -7.0)]:
        cases.add("nan_to_num", lambda x, *a: np.nan_to_num(x, True, *a), edges("c8", 1), *options)

    for dtype, bounds in [("u1", [(2, 9), (-5, 300), (9, 2)]), ("f8", [(-0.4, 2.5), (0, np.nan)])]:
        for low, high in bounds:
            x = edge_values(dtype)
            cases.add("clip", np.clip, x, low, high, zero_signs=False)
            cases.add("clip below", lambda x, a: np.clip(x, a, None), x, low, zero_signs=False)
            cases.add("clip above", lambda x, a: np.clip(x, None, a), x, high, zero_signs=False)


def make(cases: Cases) -> None:
    for name, signatures in SIGNATURES.items():
        for signature in signatures.split():
            add_function(cases, name, REFERENCES.get(name) or getattr(np, name), signature)
    for source, target in (cast.split(",") for cast in CASTS.split()):
        add_function(cases, f"astype {np.dtype(target)}", lambda x, t=target: astype(x, t), source)
    add_options(cases)
    cases.add_error("add", "shape_error", np.add, np.zeros((3, 4)), np.zeros(5))
