"""Checks that every row generates, that wrong results are caught, and the reports' arithmetic."""

import ast
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks" / "suite"))

import numpy as np
import sweep
from checks import agrees
from contenders import CPP_PEERS, PYTHON_PEERS
from generate import generate, split_value
from goals import goals
from measure import Measurement
from report import summary
from rows import BENCHMARKS, Row, Table, Workload, choose, in_arrays, load_tables


def check_rows_generate(tables):
    chosen = choose(tables, 12)
    with tempfile.TemporaryDirectory() as folder:
        generate(chosen, Path(folder))
        text = "".join(path.read_text("utf-8") for path in Path(folder).iterdir())
        generate(chosen[-1:], Path(folder))
        assert len(list(Path(folder).iterdir())) == 1
    assert text.count("job_of(") == len({each.row.name for each in chosen if each.row.cpp}) > 100
    for each in chosen:
        assert set(each.table.hand_written) <= {*CPP_PEERS["host"], *CPP_PEERS["gpu"]}
        for peer in PYTHON_PEERS["host"] + PYTHON_PEERS["gpu"]:
            if statement := peer.statement(each):
                assert isinstance(ast.parse(statement).body[-1], ast.Expr), statement


def check_hand_written_jobs_have_rows(tables):
    names = {row.name for table in tables if table.hand_written for row in table.rows}
    for source in (BENCHMARKS / "peers").rglob("*_jobs.c*"):
        listed = source.read_text("utf-8").split("job_list listed")[1]
        jobs = {job.split('"')[0] for job in listed.split('{"')[1:]}
        assert jobs and jobs <= names, (source, jobs - names)


def check_cpp_text():
    assert split_value('for (;;) { f(); }; g(";"), h') == ("for (;;) { f(); };", 'g(";"), h')
    kept = "const auto v = a(0); auto f = [] {}; auto [i, j] = h(); "
    assert in_arrays(kept + "auto k = a;") == kept + "da::device_array k = a;"


def check_wrong_results_are_caught():
    row, random = Row("", "", ""), np.random.default_rng(0)
    right = np.append(random.random(70000, "f4"), np.array([np.nan, np.inf], "f4"))
    assert agrees([right * np.float32(1 + 1e-6)], [right], row)
    for place, value in [(69999, 2), (0, np.nan), (-2, 0), (-1, -np.inf)]:
        wrong = right.copy()
        wrong[place] = value
        assert not agrees([right, wrong], [right, right], row)
    assert not agrees([right[1:]], [right], row)
    assert not agrees([np.array([10**9 + 1])], [np.array([10**9])], row)

    row, normal = Row("", "", "", random=True), random.standard_normal(4096)
    assert agrees([random.standard_normal(4096)], [normal], row)
    for wrong in [normal + 0.2, normal * 1.2, np.sort(normal), np.sign(normal)]:
        assert not agrees([wrong], [normal], row)


def check_reports():
    def measured(row, seconds, inaccurate=()):
        return Measurement(Workload(table, row, 12), 1000, seconds, set(inaccurate))

    table = Table("group", {}, [])
    win, loss = Row("win", "", "", fusable=True), Row("loss", "", "", streams=True)
    text = summary(
        [
            measured(win, {"devarray": 1, "NumPy": 8, "Numba": 4, "JAX": 1}, ["JAX"]),
            measured(loss, {"devarray": 4, "NumPy": 8, "Eigen": 1}),
        ],
        "host",
    )
    assert "| group | 2 | 1.00 (1, 1) | 2.83 (0, 0) | 4.00 (0, 0) |" in text
    assert "| group | loss | 4 s | 0.25 Eigen | 2.00 |" in text and "| win |" not in text
    text = goals(
        [
            measured(Row("copy", "", ""), {"CUDA or CUB": 1}),
            measured(win, {"devarray": 1, "CuPy": 2}),
            measured(loss, {"devarray": 2, "CuPy": 1}),
        ]
    )
    for missed in ["0 of 1 | loss (50%)", "0 of 1 | win (2.00)", "1 of 2 | loss (0.50)"]:
        assert missed in text

    times = {(name, code): 1.0 for name in ["add", "abs", "sign"] for code in sweep.FLOATS}
    times["add", "f2"] = 5
    assert [cell for cell in times if sweep.is_far(times, *cell)] == [("add", "f2")]


if __name__ == "__main__":
    check_rows_generate(load_tables())
    check_rows_generate([sweep.table()])
    check_hand_written_jobs_have_rows(load_tables())
    check_cpp_text()
    check_wrong_results_are_caught()
    check_reports()
