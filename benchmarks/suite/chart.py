"""The chart of a run: each group's rows from best to worst, in up to three columns."""

import math
from pathlib import Path

from contenders import BASELINES
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from measure import Measurement
from report import by_group, peer_sets

# A name, and its ratios against the fastest peer and the baseline. A heading has neither.
Entry = tuple[str, float | None, float | None]

LEAST, MOST = 1 / 8, 32  # The axis. A bar that would pass it gets its figure.
AHEAD, BEHIND = "#4c8fc7", "#e8833a"


def entries(measured: list[Measurement], device: str) -> list[Entry]:
    every, baseline = peer_sets(device)["fastest peer"], BASELINES[device][1]
    listed: list[Entry] = []
    for group, lines in by_group(measured).items():
        rows = [(line.name, r, line.ratio(baseline)) for line in lines if (r := line.ratio(every))]
        if rows:
            listed += [(group, None, None), *sorted(rows, key=lambda row: -row[1])]
    return listed


def draw_column(axes: Axes, column: list[Entry], height: int) -> None:
    axes.set_xscale("log", base=2)
    axes.set_yticks(range(len(column)), [name for name, _, _ in column])
    for y, (_, ratio, baseline) in enumerate(column):
        if ratio is None:
            axes.get_yticklabels()[y].set_fontweight("bold")
            axes.axhline(y, color="grey", linewidth=0.6)
            continue
        end = min(max(ratio, LEAST), MOST)
        axes.barh(y, end - 1, 0.75, left=1, color=AHEAD if ratio >= 1 else BEHIND)
        if end != ratio:
            text, side = (f" {ratio:.0f}", "left") if ratio > 1 else (f"{ratio:.2g} ", "right")
            axes.text(1, y, text, fontsize=7, ha=side, va="center")
        if baseline:
            shape = ">" if baseline > MOST else "<" if baseline < LEAST else "o"
            at = min(max(baseline, LEAST), MOST)
            axes.plot(at, y, shape, color="black", markersize=2.5, clip_on=False)
    axes.set_xticks([1 / 4, 1, 4, 16], ["¼", "1", "4", "16"])
    axes.set(xlim=(LEAST, MOST), ylim=(height - 0.4, -0.6))
    axes.tick_params(axis="y", labelsize=8, length=0)
    axes.tick_params(axis="x", top=True, labeltop=True)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(alpha=0.2)
    axes.set_axisbelow(True)


def draw_chart(measured: list[Measurement], device: str, title: str, path: Path) -> bool:
    """Returns whether there was anything to draw."""
    listed = entries(measured, device)
    if not listed:
        return False
    count = min(3, math.ceil(len(listed) / 45))
    height = math.ceil(len(listed) / count)
    figure = Figure(figsize=(max(7, 3.9 * count), 1.4 + 0.15 * height), layout="constrained")
    for i, axes in enumerate(figure.subplots(1, count, squeeze=False)[0]):
        draw_column(axes, listed[i * height : (i + 1) * height], height)
    figure.suptitle(f"A peer's time over devarray's: {title}")
    keys = [
        Patch(color=AHEAD, label="ahead of the fastest peer"),
        Patch(color=BEHIND, label="behind it"),
        Line2D([], [], color="black", marker="o", ms=3, ls="", label=BASELINES[device][0]),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
    return True
