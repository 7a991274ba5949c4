"""Checks the module against NumPy on the host, and against CuPy and PyTorch on CUDA."""

import contextlib
import importlib
import importlib.util
import sys
import unittest
from types import ModuleType
from typing import Any

import smoothing

NAMES = ["cupy", "torch"] if smoothing.on_cuda else ["numpy"]
LIBRARIES = [importlib.import_module(name) for name in NAMES if importlib.util.find_spec(name)]
SKIPPED = 77


def squares(library: ModuleType, count: int, dtype: str = "float32") -> Any:  # noqa: ANN401
    """0, 3, 12, 27, ..., whose means of three neighbours are whole numbers."""
    where = {"device": "cuda"} if library.__name__ == "torch" else {}
    ramp = library.arange(count, dtype=getattr(library, dtype), **where)
    return 3 * ramp * ramp


def own_stream(library: ModuleType) -> Any:  # noqa: ANN401
    """A scope in which the library works on a stream that the module's does not wait for."""
    if library.__name__ == "torch":
        return library.cuda.stream(library.cuda.Stream())
    if library.__name__ == "cupy":
        return library.cuda.Stream(non_blocking=True)
    return contextlib.nullcontext()


class Smoothing(unittest.TestCase):
    def test_returns_the_callers_kind_of_array(self) -> None:
        for library in LIBRARIES:
            with own_stream(library):
                given = squares(library, 5)
                found = smoothing.smooth(given)
                self.assertIs(type(found), type(given))
                self.assertEqual(found.tolist(), [0, 5, 14, 29, 48])

    def test_takes_any_strides(self) -> None:
        for library in LIBRARIES:
            columns = squares(library, 6).reshape(2, 3).T
            self.assertEqual(smoothing.smooth(columns).tolist(), [[0, 27], [5, 50], [12, 75]])

    def test_writes_in_place(self) -> None:
        for library in LIBRARIES:
            with own_stream(library):
                given = squares(library, 4)
                smoothing.scale(given[1::2], 2)
                self.assertEqual(given.tolist(), [0, 6, 12, 54])

    def test_ownership(self) -> None:
        for library in LIBRARIES:
            given = squares(library, 100)
            references = sys.getrefcount(given)
            found = smoothing.smooth(given)
            self.assertEqual(sys.getrefcount(given), references)
            self.assertEqual(smoothing.bytes_in_use(), 400)
            del found
            self.assertEqual(smoothing.bytes_in_use(), 0)

    def test_refuses_another_type(self) -> None:
        for library in LIBRARIES:
            given = squares(library, 3, "float64")
            references = sys.getrefcount(given)
            with self.assertRaisesRegex(ValueError, "holds float64, not float32"):
                smoothing.smooth(given)
            self.assertEqual(sys.getrefcount(given), references)


if __name__ == "__main__":
    if not LIBRARIES:
        print(f"this Python has none of {NAMES}")
        sys.exit(SKIPPED)
    unittest.main()
