"""Checks that a contender that throws, crashes or hangs costs the benchmark only its own figure."""

import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks" / "suite"))

from contenders import Python
from measure import Effort, Failure, Session
from rows import Input, Row, Table, choose

THROW = "int('x')"
CRASH = "import os; os.kill(os.getpid(), 9)"
HANG = "import time; time.sleep(600)"
SILENCE = 10


def contender(name, **forms):
    return Python(name, "numpy", "numpy", lambda row: forms.get(row.name, row.numpy))


def main():
    rows = [Row(name, "a + a", "") for name in ["first", "second", "third"]]
    rows.insert(1, Row("unknown", THROW, ""))
    table = Table("test", {"a": Input("f4", "r.random(N)")}, rows)
    contenders = [
        replace(contender("unloadable"), library="absent"),
        contender("peer", first=THROW, second=CRASH),
        contender("other", third=HANG),
        contender("wrong", first="a - a"),
        contender("devarray"),
    ]
    measured = list(Session(contenders, Effort(1, 0), SILENCE).measurements(choose([table], 12)))
    error = "ValueError: invalid literal for int() with base 10: 'x'"
    assert [failure for each in measured for failure in each.failures] == [
        Failure("loading", "unloadable", "its process ended with status 1"),
        Failure("first", "peer", error),
        Failure("unknown", "NumPy's reference", error),
        Failure("second", "peer", "its process ended with status -9"),
        Failure("third", "other", f"no answer for {SILENCE} s"),
    ]
    assert [(sorted(each.seconds), each.inaccurate) for each in measured] == [
        (["devarray", "other", "wrong"], {"wrong"}),
        ([], set()),
        (["devarray", "other", "wrong"], set()),
        (["devarray", "peer", "wrong"], set()),
    ]


if __name__ == "__main__":
    main()
