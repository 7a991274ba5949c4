"""Times devarray and its peers on the same inputs, checks their results, and writes a report."""

import argparse
import importlib
import importlib.util
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from contenders import Contender, LibraryContender
from measure import Effort
from report import OURS, Failure, Measurement, details, draw_chart, duration, failed, summary
from supervisor import Plan, results
from workloads import workloads

# Each contender is a C++ library's name, or a module's function. A GPU's Python peers load first,
# since they need their own releases of NVIDIA's libraries and devarray takes any.
CONTENDERS = {
    "host": {
        OURS: "devarray_host",
        "xtensor": "xtensor",
        "Eigen": "eigen",
        "OpenMP loop": "openmp",
        "Python": "host_peers.peers",
    },
    "gpu": {
        "PyTorch": "gpu_peers.torch_peers",
        "PyTorch compiled": "gpu_peers.compiled_torch_peers",
        "CuPy": "gpu_peers.cupy_peers",
        OURS: "devarray_cuda",
        "CUDA": "cuda",
    },
}


def load(name: str, source: str, folder: Path) -> list[Contender]:
    module, _, function = source.partition(".")
    if not function:
        return [LibraryContender(name, folder.resolve() / f"lib{source}_jobs.so")]
    peers: list[Contender] = getattr(importlib.import_module(module), function)()
    return peers


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=CONTENDERS)
    parser.add_argument("folder", type=Path, help="where the libraries are")
    parser.add_argument("--report", type=Path, help="the report's file (default: FOLDER/DEVICE.md)")
    parser.add_argument("--log2-size", type=int, default=24, help="even, from 12 up (default 24)")
    parser.add_argument("--only", default="", help="a regular expression for workloads' names")
    parser.add_argument("--without", action="append", default=[], help="a contender to leave out")
    parser.add_argument("--rounds", type=int, default=3, help="the turns that each contender gets")
    parser.add_argument("--seconds", type=float, default=0.06, help="the length of a turn")
    parser.add_argument("--patience", type=float, default=300, help="the seconds that make a hang")
    options = parser.parse_args()
    if options.log2_size < 12 or options.log2_size % 2:
        parser.error("--log2-size must be even and at least 12")
    if not set(options.without) <= set(CONTENDERS[options.device]):
        parser.error(f"--without takes one of: {', '.join(CONTENDERS[options.device])}")
    return options


def main() -> int:
    options = parse_options()
    loaders: dict[str, Callable[[], list[Contender]]] = {
        name: partial(load, name, source, options.folder)
        for name, source in CONTENDERS[options.device].items()
        if name not in options.without
    }
    labels = [
        each.label
        for each in workloads(options.log2_size)
        if each.name == "copy" or re.search(options.only, each.label)
    ]
    effort = Effort(options.rounds, options.seconds)
    report = options.report or options.folder / f"{options.device}.md"
    measured: list[Measurement] = []
    failures: list[Failure] = []
    for result in results(Plan(loaders, options.log2_size, labels, effort, options.patience)):
        if isinstance(result, Failure):
            failures.append(result)
            print(f"{result.label}: {result.contender} FAILED: {result.cause}", flush=True)
        else:
            measured.append(result)
            times = (f"{name} {duration(t)}" for name, t in result.seconds.items())
            print(f"{result.label}: {', '.join(times)}", flush=True)
        # Rewritten each time, so that a run that is cut short keeps what it has.
        text = f"{summary(measured)}\n{details(measured)}{failed(failures)}"
        report.write_text(text, encoding="utf-8")

    print(f"\n{summary(measured)}\nAll times are in {report}")
    if importlib.util.find_spec("matplotlib") and any(OURS in each.seconds for each in measured):
        title = f"2^{options.log2_size} elements on the {options.device.replace('gpu', 'GPU')}"
        draw_chart(measured, title, report.with_suffix(".png"))
        print(f"The chart is {report.with_suffix('.png')}")
    wrong = [each.label for each in measured if OURS in each.inaccurate]
    if wrong:
        print(f"devarray's result is wrong in: {', '.join(wrong)}", file=sys.stderr)
    return 1 if wrong or failures else 0


if __name__ == "__main__":
    sys.exit(main())
