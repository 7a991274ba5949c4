"""Nsight Compute's figures for the kernels of the main workloads, as a table."""

import argparse
import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
from contenders import LibraryContender
from report import OURS, duration, table
from workloads import workloads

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


def run_once(folder: Path, log2_size: int) -> None:
    ours = LibraryContender(OURS, folder.resolve() / "libdevarray_cuda_jobs.so")
    by_label = {each.label: each for each in workloads(log2_size)}
    for label in LABELS:
        for workload in (by_label[label], by_label[MARKER]):
            try:
                with ours.prepare(workload.name, workload.inputs(), np.empty(0)) as job:
                    job.seconds(1)
            except RuntimeError as error:
                print(error, file=sys.stderr)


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
    parser.add_argument("folder", type=Path, help="where the libraries are")
    parser.add_argument("--log2-size", type=int, default=26)
    parser.add_argument("--ncu", help="Nsight Compute's program; without it the kernels only run")
    options = parser.parse_args()
    if not options.ncu:
        run_once(options.folder, options.log2_size)
        return 0

    log = options.folder / "kernels.csv"
    log.unlink(missing_ok=True)
    metrics = ",".join([TIME, READ, WRITTEN, *COLUMNS.values()])
    profiler = [options.ncu, "--clock-control", "none", "--print-kernel-base", "function"]
    profiler += ["--csv", "--page", "raw", "--print-units", "base"]
    profiler += ["--metrics", metrics, "--log-file", str(log)]
    program = [
        sys.executable,
        "-B",
        __file__,
        str(options.folder),
        f"--log2-size={options.log2_size}",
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
