"""The table and the chart of a run."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

OURS = "devarray"
NATIVE_PEERS = ("xtensor", "Eigen", "OpenMP loop", "CUDA")


@dataclass
class Failure:
    label: str
    contender: str
    cause: str


@dataclass
class Measurement:
    name: str
    label: str
    memory_bound: bool
    bytes_moved: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    inaccurate: set[str] = field(default_factory=set)

    def against(self, native: bool) -> tuple[float, str] | None:
        """Our speed over that of the fastest peer of a kind whose result was right."""
        times = [
            (seconds, name)
            for name, seconds in self.seconds.items()
            if name not in {OURS, *self.inaccurate} and (name in NATIVE_PEERS) == native
        ]
        return (min(times)[0] / self.seconds[OURS], min(times)[1]) if times else None

    def bandwidth(self, name: str) -> float:
        return self.bytes_moved / self.seconds[name]


def duration(seconds: float) -> str:
    for unit, scale in [("s", 1), ("ms", 1e3), ("µs", 1e6)]:
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def by_name(measured: list[Measurement]) -> dict[str, list[Measurement]]:
    groups: dict[str, list[Measurement]] = {}
    for each in measured:
        if OURS in each.seconds:
            groups.setdefault(each.name, []).append(each)
    return groups


def ratios(group: list[Measurement], native: bool) -> list[tuple[float, str]]:
    return [found for each in group if (found := each.against(native))]


def spread(values: list[float], form: str) -> str:
    """The geometric mean, and for several values their range."""
    if not values:
        return ""
    ends = f" ({min(values):{form}} to {max(values):{form}})" if len(values) > 1 else ""
    return f"{geometric_mean(values):{form}}{ends}"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def summary(measured: list[Measurement]) -> str:
    copies = [
        each.bandwidth(name) for each in measured if each.name == "copy" for name in each.seconds
    ]
    limit = max(copies, default=0)
    rows, means = [], []
    for name, group in by_name(measured).items():
        row = [name, duration(geometric_mean(each.seconds[OURS] for each in group))]
        for native in (False, True):
            found = ratios(group, native)
            peers = ", ".join(sorted({peer for _, peer in found}))
            row.append(f"{spread([ratio for ratio, _ in found], '.2f')} {peers}".strip())
            if found and not native:
                means.append(geometric_mean(ratio for ratio, _ in found))
        shares = [each.bandwidth(OURS) / limit for each in group if each.memory_bound and limit]
        rows.append([*row, spread(shares, ".0%")])
    header = ["workload", OURS, "× fastest Python peer", "× fastest C++ peer", "of a copy"]
    mean = (
        f"Geometric mean against the Python peers: {geometric_mean(means):.2f}. " if means else ""
    )
    copy = f"The copy moves {limit / 1e9:.1f} GB/s." if limit else ""
    return f"{table(header, rows)}\n{mean}{copy}\n"


def details(measured: list[Measurement]) -> str:
    names = list(dict.fromkeys([OURS, *(name for each in measured for name in each.seconds)]))
    rows = [
        [each.label]
        + [
            duration(each.seconds[name]) + "*" * (name in each.inaccurate)
            if name in each.seconds
            else ""
            for name in names
        ]
        for each in measured
    ]
    return table(["workload", *names], rows) + "\n\\* Outside the tolerance, so not compared.\n"


def failed(failures: list[Failure]) -> str:
    rows = [
        [each.label, each.contender, " ".join(each.cause.replace("|", " ").split())[:300]]
        for each in failures
    ]
    return f"\n{table(['failed at', 'contender', 'cause'], rows)}" if rows else ""


def draw_chart(measured: list[Measurement], title: str, path: Path) -> None:
    from matplotlib.figure import Figure  # Only here, so that a machine without it gets its table.

    groups = by_name(measured)
    figure = Figure(figsize=(8, 1.4 + 0.32 * len(groups)), layout="constrained")
    axes = figure.subplots()
    for native, shift, label in [(False, -0.2, "Python"), (True, 0.2, "C++")]:
        bars = [
            (row + shift, geometric_mean(ratio for ratio, _ in found) - 1)
            for row, group in enumerate(groups.values())
            if (found := ratios(group, native))
        ]
        rows, widths = [row for row, _ in bars], [width for _, width in bars]
        axes.barh(rows, widths, 0.4, left=1, label=f"fastest {label} peer")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set_ylim(len(groups) - 0.4, -0.6)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.3)
    axes.set(title=title, xlabel="devarray's speed over the peer's")
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
