"""The report of a run. Every ratio is a peer's time over ours."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from statistics import geometric_mean

from contenders import BASELINES, CPP_PEERS, OURS, PYTHON_PEERS
from layout import section
from measure import Measurement
from rows import RESPELLED

LOSS = 0.9  # Smaller differences come and go between runs.


@dataclass
class Line:
    """A row's measurements: one, or one for each shape."""

    name: str
    measured: list[Measurement]

    @property
    def seconds(self) -> float:
        return geometric_mean(each.seconds[OURS] for each in self.measured)

    def against(self, peers: Container[str]) -> list[tuple[float, str]]:
        return [found for each in self.measured if (found := against(each, peers))]

    def ratio(self, peers: Container[str]) -> float | None:
        return mean(ratio for ratio, _ in self.against(peers))


def against(measured: Measurement, peers: Container[str]) -> tuple[float, str] | None:
    """The ratio and the name of the fastest of those peers whose result was right."""
    times = [
        (seconds / measured.seconds[OURS], name)
        for name, seconds in measured.seconds.items()
        if name in peers and name not in measured.inaccurate
    ]
    return min(times, default=None)


def peer_sets(device: str) -> dict[str, set[str]]:
    python, (baseline, names) = {each.name for each in PYTHON_PEERS[device]}, BASELINES[device]
    return {
        "fastest peer": python | set(CPP_PEERS[device]),
        "fastest Python peer": python,
        baseline: names,
    }


def counted(measured: list[Measurement]) -> list[Measurement]:
    """A wrong result's time counts for nothing."""
    return [each for each in measured if OURS in each.seconds and OURS not in each.inaccurate]


def by_group(measured: list[Measurement]) -> dict[str, list[Line]]:
    groups: dict[str, dict[str, Line]] = {}
    for each in counted(measured):
        lines, name = groups.setdefault(each.workload.table.group, {}), each.workload.row.name
        lines.setdefault(name, Line(name, [])).measured.append(each)
    return {group: list(lines.values()) for group, lines in groups.items()}


def copy_bandwidth(measured: list[Measurement]) -> float:
    """Bytes a second, read and written. It is 0 if no copy was timed."""
    copies = [each for each in measured if each.workload.label == "copy"]
    return max((c.bytes_moved / time for c in copies for time in c.seconds.values()), default=0)


def share_of_copy(measured: Measurement, bandwidth: float) -> float:
    return measured.bytes_moved / measured.seconds[OURS] / bandwidth


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return geometric_mean(known) if known else None


def duration(seconds: float) -> str:
    for unit, scale in [("s", 1), ("ms", 1e3), ("µs", 1e6)]:
        if seconds * scale >= 0.9995:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def figure(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}" if ratio >= 0.095 else f"{ratio:.2g}"


def spread(values: list[float], form: str) -> str:
    """The geometric mean, and for several values their range."""
    if not values:
        return ""
    ends = f" ({min(values):{form}} to {max(values):{form}})" if len(values) > 1 else ""
    return f"{geometric_mean(values):{form}}{ends}"


def with_names(line: Line, peers: Container[str]) -> str:
    found = line.against(peers)
    names = ", ".join(sorted({name for _, name in found}))
    return f"{spread([ratio for ratio, _ in found], '.2f')} {names}".strip()


def means(measured: list[Measurement], device: str) -> str:
    sets, groups = peer_sets(device), by_group(measured)
    if len(groups) > 1:
        groups["all"] = [line for lines in groups.values() for line in lines]
    rows = []
    for group, lines in groups.items():
        rows.append([group, str(len(lines))])
        for peers in sets.values():
            ratios = [ratio for line in lines if (ratio := line.ratio(peers))]
            under = ", ".join(str(sum(ratio < limit for ratio in ratios)) for limit in (LOSS, 0.5))
            rows[-1].append(f"{figure(mean(ratios))} ({under})" if ratios else "")
    note = f"Geometric means of a peer's time over ours (and the rows under {LOSS}, and under 0.5)."
    return section("Summary", ["group", "rows", *(f"× {name}" for name in sets)], rows, note)


def losses(measured: list[Measurement], device: str) -> str:
    every, (baseline, names) = peer_sets(device)["fastest peer"], BASELINES[device]
    rows = [
        [
            group,
            line.name,
            duration(line.seconds),
            with_names(line, every),
            figure(line.ratio(names)),
        ]
        for group, lines in by_group(measured).items()
        for line in sorted(lines, key=lambda line: line.ratio(every) or 1)
        if (line.ratio(every) or 1) < LOSS
    ]
    return section("Losses", ["group", "row", OURS, "× fastest peer", f"× {baseline}"], rows)


def spellings(measured: list[Measurement]) -> str:
    times = {each.workload.label: each.seconds[OURS] for each in counted(measured)}
    rows = [
        [name, duration(ours), duration(other), figure(other / ours)]
        for name, ours in times.items()
        if (other := times.get(name + RESPELLED))
    ]
    return section("Two spellings", ["row", "`auto`", "`device_array`", "× `device_array`"], rows)


def faults(measured: list[Measurement]) -> str:
    rows = [[f.label, f.contender, f.cause[:300]] for each in measured for f in each.failures]
    rows += [
        [each.workload.label, name, "its result is outside the tolerance, so it is not compared"]
        for each in measured
        for name in sorted(each.inaccurate)
    ]
    return section("Failures", ["row", "contender", "cause"], rows)


def ratios_by_row(measured: list[Measurement], device: str) -> str:
    sets, (baseline, names), text = peer_sets(device), BASELINES[device], ""
    bandwidth = copy_bandwidth(measured)
    header = ["row", "N", OURS, "× fastest Python peer", f"× {baseline}", "× fastest C++ peer"]
    for group, lines in by_group(measured).items():
        rows = []
        for line in lines:
            first = line.measured[0].workload
            streaming = line.measured if first.row.streams and bandwidth else []
            rows.append([line.name, f"2^{first.log2_size}", duration(line.seconds)])
            rows[-1] += [with_names(line, sets["fastest Python peer"]), figure(line.ratio(names))]
            rows[-1] += [with_names(line, CPP_PEERS[device])]
            rows[-1] += [spread([share_of_copy(each, bandwidth) for each in streaming], ".0%")]
        text += section(f"Group: {group}", [*header, "of a copy"], rows)
    return text + f"\nThe copy moves {bandwidth / 1e9:.1f} GB/s.\n" * bool(bandwidth)


def all_times(measured: list[Measurement]) -> str:
    names = list(dict.fromkeys([OURS, *(name for each in measured for name in each.seconds)]))
    rows = [
        [each.workload.label]
        + [duration(each.seconds[name]) if name in each.seconds else "" for name in names]
        for each in measured
    ]
    return section("All times", ["row", *names], rows)


def summary(measured: list[Measurement], device: str) -> str:
    return means(measured, device) + losses(measured, device) + spellings(measured)
