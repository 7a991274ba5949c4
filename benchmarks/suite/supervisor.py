"""Measuring in a process of its own, so that a contender's failure costs only its own figure.

An exception is noted. After a crash, a hang, or a fault that leaves the GPU unusable, a new process
takes up the same workload without that contender.
"""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

import numpy as np
from contenders import Contender
from measure import Effort, measure
from report import OURS, Failure, Measurement
from workloads import workloads

LOADING = "loading"  # Stands for the workload while a contender is being loaded.
REFERENCE = "NumPy's reference"  # Stands for the contender between turns.


@dataclass
class Plan:
    loaders: dict[str, Callable[[], list[Contender]]]
    log2_size: int
    labels: list[str]  # The workloads that are left.
    effort: Effort
    patience: float  # The seconds after which a silent process counts as hung.
    banned: set[tuple[str, str]] = field(default_factory=set)


def device_works(contenders: list[Contender]) -> bool:
    """A GPU that has faulted fails every later call of the process."""
    ones = np.ones(100, np.float32)
    try:
        for each in contenders:
            if each.name == OURS:
                with each.prepare("add of 100", (ones, ones), ones) as job:
                    job.seconds(1)
    except RuntimeError:
        return False
    return True


def work(plan: Plan, parent: Connection) -> None:
    contenders: list[Contender] = []
    label = LOADING

    @contextmanager
    def turn(name: str) -> Iterator[None]:
        parent.send((label, name))
        try:
            yield
        except Exception as error:
            parent.send(Failure(label, name, f"{type(error).__name__}: {error}"))
            if not device_works(contenders):
                os._exit(1)
        parent.send((label, REFERENCE))

    for name, load in plan.loaders.items():
        if (LOADING, name) not in plan.banned:
            with turn(name):
                contenders += load()
    for workload in workloads(plan.log2_size):
        label = workload.label
        if label in plan.labels:
            parent.send((label, REFERENCE))
            able = [
                each
                for each in contenders
                if each.takes(workload.name) and (label, each.name) not in plan.banned
            ]
            parent.send(measure(workload, able, plan.effort, turn))
    parent.close()


def results(plan: Plan) -> Iterator[Measurement | Failure]:
    """Each workload's measurement and each failure, as they come."""
    context = multiprocessing.get_context("spawn")  # CUDA does not survive a fork.
    while plan.labels:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=work, args=(plan, sender))
        child.start()
        sender.close()
        at = (LOADING, REFERENCE)
        cause = f"no answer for {plan.patience:g} s"
        try:
            while plan.labels and receiver.poll(plan.patience):
                message = receiver.recv()
                if isinstance(message, tuple):
                    at = message
                    continue
                if isinstance(message, Failure):
                    plan.banned.add(at)
                else:
                    plan.labels.remove(message.label)
                yield message
        except EOFError:
            child.join(plan.patience)
            cause = f"its process ended with status {child.exitcode}"
        finally:
            child.join(0 if plan.labels else 2)
            child.kill()
            child.join()
        if not plan.labels:
            return
        if at not in plan.banned:
            yield Failure(*at, cause)
        plan.banned.add(at)
        if at[1] == REFERENCE:
            plan.labels = [label for label in plan.labels if at[0] not in (label, LOADING)]
