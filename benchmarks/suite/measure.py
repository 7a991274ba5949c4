"""Timing the contenders on one workload, and checking their results."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass

import numpy as np
from contenders import Contender, Job
from report import OURS, Measurement
from workloads import Array, Workload, expected_result

# Wraps one contender's turn, and swallows its exception.
Guard = Callable[[str], AbstractContextManager[None]]


@dataclass(frozen=True)
class Effort:
    rounds: int  # The turns that each contender gets.
    seconds: float  # The length of a turn.


def agrees(found: Array, expected: Array, workload: Workload) -> bool:
    if found.size != expected.size:
        return False
    found, expected = found.ravel(), expected.ravel()
    piece = 2**16  # Temporaries that stay in the cache.
    starts = range(0, expected.size, piece)
    allowed = workload.tolerance * max(abs(expected[i : i + piece]).max() for i in starts)
    right = sum(
        np.count_nonzero(abs(found[i : i + piece] - expected[i : i + piece]) <= allowed)
        for i in starts
    )
    return bool(expected.size - right <= workload.wrong_share * expected.size)


def wait_until_idle() -> None:
    """Threads of OpenMP and BLAS spin after their work, and would slow the next contender."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.01)
        if time.process_time() - before < 0.001:
            return


def best_seconds(job: Job, budget: float) -> float:
    """The least time for one run, among batches that take about `budget` together."""
    wait_until_idle()
    loops, spent, best = 1, 0.0, math.inf
    while spent <= budget:
        taken = job.seconds(loops)
        spent += taken
        best = min(best, taken / loops)
        if taken < 1e-3:
            loops *= 4
    return best


def measure(
    workload: Workload, contenders: list[Contender], effort: Effort, turn: Guard
) -> Measurement:
    inputs = workload.inputs()
    expected = expected_result(workload.name, inputs)
    measured = Measurement(workload.name, workload.label, workload.memory_bound)
    measured.bytes_moved = expected.nbytes + sum(a.nbytes for a in inputs)
    with ExitStack() as stack:
        jobs = []
        for each in contenders:
            with turn(each.name):
                job = stack.enter_context(each.prepare(workload.name, inputs, expected))
                job.seconds(1)
                if not agrees(job.result(), expected, workload):
                    measured.inaccurate.add(each.name)
                jobs.append((each.name, job))
        # Taking turns spreads the machine's slow spells over all. Those far behind drop out.
        for _ in range(effort.rounds):
            finished = []
            for name, job in jobs:
                with turn(name):
                    seconds = best_seconds(job, effort.seconds)
                    measured.seconds[name] = min(seconds, measured.seconds.get(name, math.inf))
                    finished.append((name, job))
            near = 4 * min(measured.seconds.values(), default=0)
            jobs = [
                (name, job)
                for name, job in finished
                if name == OURS or measured.seconds[name] < near
            ]
    return measured
