"""Checks that a contender that throws, crashes or hangs costs the benchmark only its own figure."""

import os
import signal
import sys
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks" / "suite"))

import numpy as np
from contenders import PythonContender
from measure import Effort
from report import Failure, Measurement, details, failed, summary
from supervisor import Plan, results

LABELS = ["raw_kernel", "row broadcast", "add of 100"]
is_faulted = False


def add(a, b):
    if is_faulted:
        raise RuntimeError("the device has faulted")
    return a + b


def throw(*_):
    raise ValueError("no such form")


def crash(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def fault(*_):
    global is_faulted
    is_faulted = True
    raise RuntimeError("illegal address")


def hang(*_):
    time.sleep(600)


def contender(name, functions):
    return [PythonContender(name, dict.fromkeys(LABELS, add) | functions)]


def main():
    loaders = {
        "unloadable": crash,
        "peer": partial(contender, "peer", {"raw_kernel": throw, "row broadcast": crash}),
        "other": partial(contender, "other", {"raw_kernel": fault, "add of 100": hang}),
        "wrong": partial(contender, "wrong", {"raw_kernel": np.subtract}),
        "devarray": partial(contender, "devarray", {}),
    }
    found = list(results(Plan(loaders, 12, list(LABELS), Effort(1, 0), patience=10)))
    failures = [each for each in found if isinstance(each, Failure)]
    measured = [each for each in found if isinstance(each, Measurement)]
    print(summary(measured), details(measured), failed(failures))
    assert failures == [
        Failure("loading", "unloadable", "its process ended with status -9"),
        Failure("raw_kernel", "peer", "ValueError: no such form"),
        Failure("raw_kernel", "other", "RuntimeError: illegal address"),
        Failure("row broadcast", "peer", "its process ended with status -9"),
        Failure("add of 100", "other", "no answer for 10 s"),
    ]
    assert [(each.label, sorted(each.seconds), each.inaccurate) for each in measured] == [
        ("raw_kernel", ["devarray", "wrong"], {"wrong"}),
        ("row broadcast", ["devarray", "other", "wrong"], set()),
        ("add of 100", ["devarray", "peer", "wrong"], set()),
    ]


if __name__ == "__main__":
    main()
