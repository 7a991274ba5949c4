"""Timing the contenders on each workload, and checking their results."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module

import numpy as np
from checks import agrees
from contenders import OURS, REFERENCE, Contender, Program, Python
from rows import SCIPY, Input, Workload, names_in, sizes
from supervisor import ContenderError, Supervisor
from wire import Array

LOADING = "loading"  # Stands for the workload while a contender starts.


@dataclass(frozen=True)
class Effort:
    rounds: int  # The turns that each contender gets.
    seconds: float  # The length of a turn.


@dataclass
class Failure:
    label: str
    contender: str
    cause: str


@dataclass
class Measurement:
    workload: Workload
    bytes_moved: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    inaccurate: set[str] = field(default_factory=set)
    failures: list[Failure] = field(default_factory=list)


@lru_cache(maxsize=6)
def made(name: str, given: Input, log2_size: int, log2_rows: int) -> Array:
    """The same values in every run, whichever rows it has."""
    scope = {"np": np, "r": np.random.default_rng(zlib.crc32(name.encode())), "ROWS": 2**log2_rows}
    scope |= {
        each: import_module(f"scipy.{SCIPY[each]}") for each in names_in(given.recipe) & set(SCIPY)
    }
    values = eval(given.recipe, scope | sizes(log2_size))
    if given.type == "bf16":  # NumPy has none, so these travel as the floats that equal them.
        values = (np.asarray(values, "f4").view("u4") & 0xFFFF0000).view("f4")
    return np.asarray(values, given.type.replace("bf16", "f4"))


def inputs_for(statement: str, workload: Workload) -> list[Array]:
    table, size, rows = workload.table, workload.log2_size, workload.log2_rows
    return [made(name, table.inputs[name], size, rows) for name in table.inputs_of(statement)]


def in_precision(array: Array, real: np.dtype[np.generic]) -> Array:
    if array.dtype.kind not in "fc":
        return array
    return array.astype(real if array.dtype.kind == "f" else np.result_type(real, np.complex64))


class Session:
    """Measures one workload after another. A contender that does not start is not tried again."""

    def __init__(
        self,
        contenders: list[Contender],
        effort: Effort,
        patience: float,
        reference: Python = REFERENCE,
    ) -> None:
        self._contenders, self._effort, self._reference = list(contenders), effort, reference
        self._supervisor = Supervisor(patience)

    def measurements(self, workloads: list[Workload]) -> Iterator[Measurement]:
        try:
            for i, workload in enumerate(workloads):
                # No group inherits another's caches, or what FFTW has learnt from it.
                if i and workload.table is not workloads[i - 1].table:
                    self._supervisor.end_all()
                yield self._measure(workload)
        finally:
            self._supervisor.end_all()

    def _measure(self, workload: Workload) -> Measurement:
        measured = Measurement(workload)

        @contextmanager
        def noting_failure(contender: Contender) -> Iterator[None]:
            try:
                yield
            except (ContenderError, ImportError) as error:
                measured.failures.append(Failure(workload.label, contender.name, str(error)))
                measured.seconds.pop(contender.name, None)

        with noting_failure(self._reference):
            expected = self._expected(measured)
        if measured.failures:
            return measured
        for each in list(self._contenders):
            with noting_failure(each):
                if (statement := each.statement(workload)) and self._has_job(each, measured):
                    job, inputs = each.job(workload, expected), inputs_for(statement, workload)
                    self._supervisor.prepare(each, job, workload.log2_size, inputs)
                    if not agrees(self._supervisor.result(each), expected, workload.row):
                        measured.inaccurate.add(each.name)
                    measured.seconds[each.name] = math.inf
        # Taking turns spreads the machine's slow spells over all. Those that are far behind, and
        # need longer than a turn, drop out.
        times = measured.seconds
        for _ in range(self._effort.rounds):
            near = max(4 * min(times.values(), default=0), self._effort.seconds)
            for each in self._contenders:
                if each.name in times and (each.name == OURS or times[each.name] <= near):
                    with noting_failure(each):
                        seconds = self._supervisor.best_seconds(each, self._effort.seconds)
                        times[each.name] = min(seconds, times[each.name])
        return measured

    def _expected(self, measured: Measurement) -> list[Array]:
        workload, reference = measured.workload, self._reference
        given = inputs = inputs_for(workload.row.numpy, workload)
        widens = workload.row.in_double and given[0].dtype.kind in "fc"
        if widens:
            inputs = [in_precision(each, np.dtype(float)) for each in given]
        self._supervisor.prepare(reference, reference.job(workload, []), workload.log2_size, inputs)
        expected = self._supervisor.result(reference)
        if widens:
            expected = [in_precision(each, given[0].real.dtype) for each in expected]
        measured.bytes_moved = sum(each.nbytes for each in given + expected)
        return expected

    def _has_job(self, contender: Contender, measured: Measurement) -> bool:
        try:
            jobs = self._supervisor.jobs(contender)
        except ContenderError as error:
            measured.failures.append(Failure(LOADING, contender.name, str(error)))
            self._contenders.remove(contender)
            return False
        if not isinstance(contender, Program) or measured.workload.row.name in jobs:
            return True
        if contender.name == OURS:
            raise ContenderError("the last build left this row out")
        return False
