"""Nsight Compute's figures for the kernels of the main workloads, as a table."""

import argparse
import csv
import subprocess
import sys
from pathlib import Path

from contenders import OURS, Program
from layout import table
from measure import inputs_for
from report import duration
from rows import choose, load_tables
from supervisor import ContenderError, Supervisor

LABELS = [
    "a * b + c",
    "busy_work",
    "column broadcast",
    "stencil",
    "Black-Scholes",
    "transposed copy",
    "sum",
    "row softmax",
    "cumsum",
]
# A workload of one kernel, which runs after each of the others and so parts their rows.
MARKER, MARKER_KERNEL = "raw_kernel", "add_kernel"

TIME = "gpu__time_duration.sum"
READ, WRITTEN = "dram__bytes_read.sum", "dram__bytes_write.sum"
COLUMNS = {
    "% of memory peak": "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    "% of compute peak": "sm__throughput.avg.pct_of_peak_sustained_elapsed",
    "% occupancy": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "registers": "launch__registers_per_thread",
}


def run_once(folder: Path, log2_size: int, library_path: str) -> bool:
    """Returns whether every row ran."""
    ours, supervisor = Program(OURS, folder / "table_jobs", library_path), Supervisor(60)
    by_label = {each.label: each for each in choose(load_tables(), log2_size)}
    all_ran = True
    for label in LABELS:
        for workload in (by_label[label], by_label[MARKER]):
            inputs = inputs_for(workload.row.cpp, workload)
            try:
                supervisor.prepare(ours, workload.row.name, workload.log2_size, inputs)
                supervisor.best_seconds(ours, 0)
            except ContenderError as error:
                print(f"{workload.label}: {error}", file=sys.stderr)
                all_ran = False
    supervisor.end_all()
    return all_ran


def figures(log: str) -> list[list[str]]:
    """The table's rows, from what `ncu --csv --page raw` wrote."""
    records = list(csv.DictReader(line for line in log.splitlines() if line.startswith('"')))
    rows, labels = [], iter(LABELS)
    label = next(labels)
    for record in records[1:]:  # The first holds the units.
        kernel = record["Kernel Name"]
        if MARKER_KERNEL in kernel:
            label = next(labels, "")
            continue
        nanoseconds, read, written = (
            float(record[metric].replace(",", "")) for metric in (TIME, READ, WRITTEN)
        )
        rows.append(
            [
                label,
                kernel,
                f"{record['Grid Size']} × {record['Block Size']}",
                duration(nanoseconds * 1e-9),
                f"{(read + written) / nanoseconds:.0f}",
                *(record[metric] for metric in COLUMNS.values()),
            ]
        )
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs are")
    parser.add_argument("--library-path", default="", help="more libraries for them")
    parser.add_argument("--log2-size", type=int, default=26)
    parser.add_argument("--ncu", help="Nsight Compute's program; without it the kernels only run")
    options = parser.parse_args()
    if not options.ncu:
        return 0 if run_once(options.folder, options.log2_size, options.library_path) else 1

    log = options.folder / "kernels.csv"
    log.unlink(missing_ok=True)
    metrics = ",".join([TIME, READ, WRITTEN, *COLUMNS.values()])
    profiler = [options.ncu, "--clock-control", "none", "--print-kernel-base", "function"]
    profiler += ["--csv", "--page", "raw", "--print-units", "base"]
    profiler += ["--metrics", metrics, "--log-file", str(log), "--target-processes", "all"]
    program = [
        sys.executable,
        "-B",
        __file__,
        str(options.folder),
        f"--log2-size={options.log2_size}",
        f"--library-path={options.library_path}",
    ]
    status = subprocess.run(profiler + program, check=False).returncode
    text = log.read_text(encoding="utf-8") if log.exists() else ""
    try:
        rows = figures(text)
    except (KeyError, ValueError):
        rows = []
    header = ["workload", "kernel", "grid × block", "time", "GB/s", *COLUMNS]
    print(table(header, rows) if rows else text)
    return 0 if rows and status == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
