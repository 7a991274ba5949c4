"""What the tables are made of, and choosing rows from them. This needs no NumPy."""

import re
import runpy
from argparse import ArgumentTypeError
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

BENCHMARKS = Path(__file__).resolve().parents[1]
PROGRAMS = BENCHMARKS / "programs"
SAME = "the NumPy statement"
RESPELLED = ", in arrays"
SCIPY = {"sf": "fft", "ss": "signal", "sp": "special", "nd": "ndimage", "sl": "linalg"}


class Input(NamedTuple):
    """`recipe` is Python, with `np`, SciPy's modules, a seeded generator `r`, and the sizes."""

    type: str  # NumPy's code, such as "f4", or "bf16".
    recipe: str
    on_host: bool = False


@dataclass(frozen=True)
class Row:
    """One workload. docs/benchmarks.md says what its statements may name."""

    name: str
    numpy: str
    cpp: str
    _: KW_ONLY

    # The peers' statements. None leaves a peer out.
    torch: str | None = SAME
    jax: str | None = SAME
    cupy: str | None = SAME
    cupy_fused: str | None = None
    in_place: str | None = None
    scipy: str | None = None
    numba: str | None = None
    numexpr: str | None = None
    finufft: str | None = None
    reference_only: bool = False  # NumPy gives the expected result, and is not timed.

    # The check.
    tolerance: float | None = None  # Times the largest expected value. The default goes by type.
    wrong_share: float = 0  # The share of the elements that may miss it.
    in_double: bool = False  # The reference widens its inputs, since NumPy's float sums drift.
    random: bool = False  # Only the size and the moments must agree.

    # The sizes.
    cap: int = 62  # N stops at 2^cap.
    every_shape: bool = False  # Measured for each power of two ROWS up to N.

    # What the report says of it.
    streams: bool = False  # Memory bounds it, so it is compared with a copy.
    fusable: bool = False
    small_call: bool = False
    respell: bool = False  # Adds a row that has `da::device_array` for each `auto`.


@dataclass(frozen=True, eq=False)
class Table:
    """A group of rows, and the inputs that they share."""

    group: str
    inputs: dict[str, Input]
    rows: list[Row]
    _: KW_ONLY
    log2_share: int = 0  # N is the run's size times 2^log2_share.
    cap: int = 62  # As a row's, for all of them.
    without: tuple[str, ...] = ()  # Peers that take only the rows with a statement for them.
    hand_written: tuple[str, ...] = ()  # The C++ peers that have jobs for these rows.
    headers: tuple[str, ...] = ("devarray.hpp",)
    rows_per_source: int = 24

    @cached_property
    def all_rows(self) -> list[Row]:
        rows = []
        for row in self.rows:
            rows.append(row)
            if row.respell:
                rows.append(replace(row, name=row.name + RESPELLED, cpp=in_arrays(row.cpp)))
        return rows

    def inputs_of(self, statement: str) -> list[str]:
        """The inputs that a statement in either language names, in the table's order."""
        named = names_in(statement)
        return [name for name in self.inputs if name in named]


@dataclass(frozen=True)
class Workload:
    """A row at one size."""

    table: Table
    row: Row
    log2_size: int
    log2_rows: int = 0

    @property
    def label(self) -> str:
        shape = f" (2^{self.log2_rows}, 2^{self.log2_size - self.log2_rows})"
        return self.row.name + shape * self.row.every_shape

    @property
    def sizes(self) -> dict[str, int]:
        return sizes(self.log2_size)


def sizes(log2_size: int) -> dict[str, int]:
    return {"N": 2**log2_size, "SIDE": 2 ** (log2_size // 2)}


def names_in(statement: str) -> set[str]:
    """Those that are not members of something."""
    return set(re.findall(r"(?<![\w.])(?<!\w::)[A-Za-z_]\w*", statement))


def in_arrays(cpp: str) -> str:
    """Lambdas and whatever is `const auto` stay as they are."""
    return re.sub(r"(?<!const )\bauto (?=\w+ =\s+[^\s[])", "da::device_array ", cpp)


def load_tables(folder: Path = BENCHMARKS / "tables") -> list[Table]:
    tables: list[Table] = [runpy.run_path(str(f))["TABLE"] for f in sorted(folder.glob("*.py"))]
    names = [row.name for table in tables for row in table.all_rows]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"several rows are called: {', '.join(repeated)}")
    return tables


def workloads(tables: list[Table], log2_size: int) -> Iterator[Workload]:
    for table in tables:
        for row in table.all_rows:
            size = min(log2_size + table.log2_share, table.cap, row.cap)
            for log2_rows in range(size + 1 if row.every_shape else 1):
                yield Workload(table, row, size, log2_rows)


def pattern(text: str) -> str:
    """The type of an option that is a regular expression."""
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ArgumentTypeError(f"'{text}' is no regular expression: {error}") from None


def choose(tables: list[Table], log2_size: int, only: str = "", groups: str = "") -> list[Workload]:
    """The workloads that match both expressions, after the copy if one is compared with it."""
    every = list(workloads(tables, log2_size))
    chosen = [w for w in every if re.search(only, w.label) and re.search(groups, w.table.group)]
    if any(each.row.streams for each in chosen):
        copies = [each for each in every if each.label == "copy"]
        chosen = copies + [each for each in chosen if each.label != "copy"]
    return chosen
