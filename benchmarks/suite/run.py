"""Builds the chosen rows, times devarray and its peers on them, and checks every result."""

import argparse
import os
import re
import subprocess
import sys
import time
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import report
import sweep
from contenders import NUMPY, OURS, PYTHON_PEERS, REFERENCE, Contender, Program, Python, peers
from generate import generate
from goals import goals
from measure import Effort, Measurement, Session
from rows import Workload, choose, load_tables, pattern


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", "%(prog)s [OPTIONS]", __doc__)
    add = parser.add_argument
    add("device", choices=PYTHON_PEERS, help=argparse.SUPPRESS)
    add("folder", type=Path, help=argparse.SUPPRESS)  # The build's folder of benchmarks.
    add("--library-path", default="", help=argparse.SUPPRESS)  # For the C++ programs alone.
    add("--sweep", action="store_true", help="every function over every type, on one thread")
    add("--compile", action="store_true", help="compile times; takes only --rounds and --only")
    add("--only", type=pattern, default="", metavar="REGEX", help="rows, or the sweep's functions")
    add("--groups", type=pattern, default="", metavar="REGEX", help="groups, or the sweep's types")
    add("--peers", type=pattern, default="", metavar="REGEX", help="the peers; '^$' is none")
    add("--log2-size", type=int, help="even, from 12 up (default 24, and 14 for the sweep)")
    add("--rounds", type=int, default=3, help="the turns that each contender gets (default 3)")
    add("--seconds", type=float, help="a turn's length (default 0.06, and 0.002 for the sweep)")
    add("--patience", type=float, default=300, help="the seconds that make a hang (default 300)")
    add("--within", type=float, default=1e9, metavar="SECONDS", help="begin no row after this time")
    add("--report", type=Path, metavar="FILE", help="(default: in the build's folder)")
    stages = parser.add_mutually_exclusive_group()
    stages.add_argument("--build-only", action="store_true", help="build, and time nothing")
    stages.add_argument("--no-build", action="store_true", help="time what was built last")
    options = parser.parse_args()
    if options.log2_size is None:
        options.log2_size = 14 if options.sweep else 24
    if options.seconds is None:
        options.seconds = 0.002 if options.sweep else 0.06
    if options.log2_size < 12 or options.log2_size % 2:
        parser.error(f"--log2-size must be even and at least 12, not {options.log2_size}")
    if options.rounds < 1 or options.seconds < 0:
        parser.error("--rounds must be at least 1, and --seconds at least 0")
    default = options.folder / f"{'sweep' if options.sweep else options.device}.md"
    options.report = Path(os.environ.get("DEVARRAY_CALLER_DIR", ""), options.report or default)
    return options


def chosen_workloads(options: argparse.Namespace) -> list[Workload]:
    if options.sweep:
        chosen = choose([sweep.table(options.only, options.groups)], options.log2_size)
        groups = sweep.ALL
    else:
        tables = load_tables()
        chosen = choose(tables, options.log2_size, options.only, options.groups)
        groups = [table.group for table in tables]
    if not chosen:
        wanted = f"--only '{options.only}' and --groups '{options.groups}'"
        sys.exit(f"no row matches {wanted}; the groups are {', '.join(groups)}")
    return chosen


def build(chosen: list[Workload], ours: Program, others: list[Contender]) -> None:
    generate(chosen, ours.path.with_name(f"{ours.path.name}.generated"))
    targets = [each.path.name for each in [ours, *others] if isinstance(each, Program)]
    command = ["cmake", "--build", str(ours.path.parents[1]), "--target", *targets]
    if subprocess.run(command, check=False).returncode:
        sys.exit("the benchmarks did not build")


def method(options: argparse.Namespace, contenders: list[Contender], absent: list[str]) -> str:
    packages = {"numpy", "scipy"} | {c.package for c in contenders if isinstance(c, Python)}
    versions = {
        f"{each.name} {each.version}"
        for each in metadata.distributions()
        if (each.name or "").lower().partition("-")[0] in packages
    }
    settings = [f"{k}={v}" for k, v in os.environ.items() if re.match("(OMP|OPENBLAS|MKL)_", k)]
    cores = 1 if options.sweep else len(os.sched_getaffinity(0))
    text = f"Size 2^{options.log2_size}; cores {cores}; {', '.join(sorted(versions) + settings)}.\n"
    return text + f"Not installed, and so left out: {', '.join(absent)}.\n" * bool(absent)


def findings(options: argparse.Namespace, measured: list[Measurement]) -> tuple[str, str]:
    """What is printed, and what only the report's file has."""
    if options.sweep:
        return sweep.matrices(measured) + report.faults(measured), ""
    text = report.summary(measured, options.device)
    text += goals(measured) if options.device == "gpu" else ""
    details = report.ratios_by_row(measured, options.device) + report.all_times(measured)
    return text + report.faults(measured), details


def run(options: argparse.Namespace, chosen: list[Workload], wanted: list[Contender]) -> int:
    contenders = [each for each in wanted if each.is_installed]
    heading = method(options, contenders, [each.name for each in wanted if not each.is_installed])
    print(heading, flush=True)
    options.report.parent.mkdir(parents=True, exist_ok=True)
    measured: list[Measurement] = []

    def write_report() -> str:
        left = [each.label for each in chosen[len(measured) :]]
        text, details = findings(options, measured)
        text += f"\nNot reached: {len(left)} rows, from '{left[0]}' on.\n" if left else ""
        options.report.write_text(heading + text + details, "utf-8")
        return text

    session = Session(contenders, Effort(options.rounds, options.seconds), options.patience)
    start = written = time.monotonic()
    for each in session.measurements(chosen):
        measured.append(each)
        times = [f"{n} {report.duration(t)}" for n, t in each.seconds.items()]
        times += [f"{name} WRONG" for name in each.inaccurate]
        times += [f"{failure.contender} FAILED: {failure.cause}" for failure in each.failures]
        if not options.sweep:
            print(f"{each.workload.label}: {', '.join(times)}", flush=True)
        if time.monotonic() > start + options.within:
            break
        if time.monotonic() > written + 2:  # A run that is cut short keeps what it has.
            write_report()
            written = time.monotonic()
    print(f"{write_report()}\nThe report is {options.report}")

    if find_spec("matplotlib") and not options.sweep:
        from chart import draw_chart

        title = f"size 2^{options.log2_size}, on the {options.device.replace('gpu', 'GPU')}"
        if draw_chart(measured, options.device, title, options.report.with_suffix(".png")):
            print(f"The chart is {options.report.with_suffix('.png')}")
    unchecked = [
        each.workload.label
        for each in measured
        if {OURS, REFERENCE.name} & (each.inaccurate | {f.contender for f in each.failures})
    ]
    if unchecked:
        print(f"devarray is wrong or was not checked in: {', '.join(unchecked)}", file=sys.stderr)
    return 1 if unchecked else 0


def main() -> int:
    options = parse_options()
    chosen = chosen_workloads(options)
    program = options.folder / f"{'sweep' if options.sweep else 'table'}_jobs"
    ours = Program(OURS, program, options.library_path)
    every_peer = peers(options.device, options.folder, options.library_path)
    others = [
        each
        for each in ([NUMPY] if options.sweep else every_peer)
        if re.search(options.peers, each.name) and any(map(each.statement, chosen))
    ]
    if not options.no_build:
        build(chosen, ours, others)
    if options.build_only:
        return 0
    if not ours.is_installed:
        sys.exit(f"{ours.path} has not been built")
    if options.sweep:
        os.environ["OMP_NUM_THREADS"] = "1"
    return run(options, chosen, [ours, *others])


if __name__ == "__main__":
    sys.exit(main())
