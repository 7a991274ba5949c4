"""Records calls to NumPy or SciPy, with their results, for tests/support/conformance.hpp.

A case is one line of tab-separated fields:

    name  rtol  atol  zero signs  argument...  ->  result...

An array is `dtype|shape|strides|offset|values`, with the values in C order and the strides and
offset of the view that the test is to build. Any other argument is `=` and its text. A result
may instead be `!` and the name of the devarray exception.
"""

import itertools
import warnings
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

LAYOUTS = ("contiguous", "reversed", "stepped", "transposed", "offset")


def edge_values(dtype: DTypeLike) -> Array:
    """The limits and special values of a type, and a few ordinary ones."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        numbers = {limits.min, limits.min + 1, -9, -1, 0, 1, 2, 4, 37, limits.max - 1, limits.max}
        return np.array(sorted(n for n in numbers if n >= limits.min), dtype)
    if dtype.kind == "c":
        parts = [0.0, -0.0, 0.75, -2.5, np.inf, -np.inf, np.nan]
        return np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    info = np.finfo(dtype)
    ordinary = [0.0, -0.0, 0.5, -0.3, 1, -1, 2, -2.5, 3, 37.5]
    extreme = [info.smallest_subnormal, info.tiny, info.max, info.min, np.inf, -np.inf, np.nan]
    return np.array(ordinary + extreme, dtype)


def _placement(array: Array, layout: str) -> tuple[list[int], int]:
    """The strides and offset of a view. Axes that NumPy broadcasts stay broadcast."""
    axes = range(array.ndim) if layout == "transposed" else reversed(range(array.ndim))
    strides = [0] * array.ndim
    step = 2 if layout == "stepped" else 1
    for axis in axes:
        if array.strides[axis] != 0 or array.shape[axis] < 2 or array.size == 0:
            strides[axis] = step
            step *= max(array.shape[axis], 1)
    if layout == "reversed":
        return [-stride for stride in strides], step - 1
    return strides, int(layout == "offset")


def _number(value: Any) -> str:
    if isinstance(value, complex | np.complexfloating):
        return f"{_number(value.real)} {_number(value.imag)}"
    if isinstance(value, float | np.floating):
        sign = "-" if np.isnan(value) and np.signbit(value) else ""
        return sign + str(value).removesuffix(".0")
    return str(int(value))


def _join(numbers: Any) -> str:
    return " ".join(_number(number) for number in numbers)


def _array_field(array: Array, layout: str) -> str:
    strides, offset = _placement(array, layout)
    return f"{array.dtype.name}|{_join(array.shape)}|{_join(strides)}|{offset}|{_join(array.flat)}"


def _option_field(option: Any) -> str:
    if option is None or isinstance(option, str):
        return f"={option}"
    return "=" + _join(option if isinstance(option, Sequence) else [option])


class Cases:
    """The cases of one topic."""

    def __init__(self, topic: str) -> None:
        self.lines: list[str] = []
        self._random = np.random.default_rng(zlib.crc32(topic.encode()))

    def sample(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        """Small random values with short decimal forms, among them repeats."""
        dtype = np.dtype(dtype)
        if dtype.kind == "c":
            return np.asarray(self.sample(shape, "f8") + 1j * self.sample(shape, "f8"), dtype)
        low, high = {"b": (0, 2), "u": (0, 20), "i": (-9, 10), "f": (-50, 51)}[dtype.kind]
        numbers = self._random.integers(low, high, shape)
        return np.asarray(numbers / 10 if dtype.kind == "f" else numbers, dtype)

    def add(
        self,
        name: str,
        function: Callable[..., Any],
        *arguments: Any,
        ulps: float = 0,
        scaled_ulps: float = 0,
        atol: float = 0,
        zero_signs: bool = True,
    ) -> None:
        """Records `function(*arguments)`, which gives an array, a scalar or a tuple of them.

        NumPy arrays among the arguments become device views, in a layout picked at random; None,
        numbers, strings and sequences of numbers are options. Results must match exactly, but for
        `ulps` of each value, `scaled_ulps` of the largest finite value, and `atol`.
        """
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            returned = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
        parts = returned if isinstance(returned, tuple | list) else [returned]
        results = [np.asarray(part) for part in parts]
        inexact = [result for result in results if result.dtype.kind in "fc"]
        epsilon = max((float(np.finfo(result.dtype).eps) for result in inexact), default=0.0)
        tiniest = max((float(np.finfo(r.dtype).smallest_subnormal) for r in inexact), default=0.0)
        if scaled_ulps:
            sizes = (float(np.abs(r[np.isfinite(r)]).max(initial=0)) for r in inexact)
            atol += scaled_ulps * epsilon * max(sizes, default=0.0)
        tolerance = [f"{ulps * epsilon:.3g}", f"{atol + ulps * tiniest:.3g}"]
        checks_signs = zero_signs and not scaled_ulps
        fields = [_array_field(result, "contiguous") for result in results]
        self._write(name, [*tolerance, str(int(checks_signs))], arguments, fields)

    def add_error(
        self, name: str, error: str, function: Callable[..., Any], *arguments: Any
    ) -> None:
        """Records that NumPy refuses the call, and that devarray is to throw `error`."""
        try:
            function(*arguments)
        except (ValueError, IndexError, TypeError, ArithmeticError, RuntimeError, AssertionError):
            self._write(name, ["0", "0", "0"], arguments, [f"!{error}"])
        else:
            raise AssertionError(f"NumPy accepts {name}{arguments}")

    def add_outcome(
        self, name: str, error: str, function: Callable[..., Any], *arguments: Any
    ) -> None:
        """Records NumPy's result, or its refusal as `error` (for an index or axis, index_error)."""
        try:
            self.add(name, function, *arguments)
        except IndexError:
            self._write(name, ["0", "0", "0"], arguments, ["!index_error"])
        except ValueError:
            self._write(name, ["0", "0", "0"], arguments, [f"!{error}"])

    def _write(self, name: str, rules: list[str], given: Sequence[Any], results: list[str]) -> None:
        arguments = [
            _array_field(argument, self._random.choice(LAYOUTS))
            if isinstance(argument, np.ndarray)
            else _option_field(argument)
            for argument in given
        ]
        self.lines.append("\t".join([name, *rules, *arguments, "->", *results]))
