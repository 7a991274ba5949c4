"""The goals for speed on a GPU, and the rows that miss them."""

from collections.abc import Callable

from contenders import OURS
from layout import section
from measure import Measurement
from report import against, copy_bandwidth, counted, duration, share_of_copy

Value = Callable[[Measurement], float | None]  # None where a goal does not apply.


def goals(measured: list[Measurement]) -> str:
    bandwidth = copy_bandwidth(measured)

    def of_copy(every_shape: bool) -> Value:
        def value(each: Measurement) -> float | None:
            row = each.workload.row
            applies = bandwidth and row.streams and row.every_shape == every_shape
            return share_of_copy(each, bandwidth) if applies else None

        return value

    def over(peer: str, only_fusable: bool = False) -> Value:
        def value(each: Measurement) -> float | None:
            found = against(each, {peer})
            return found[0] if found and (each.workload.row.fusable or not only_fusable) else None

        return value

    def call_time(each: Measurement) -> float | None:
        return each.seconds[OURS] if each.workload.row.small_call else None

    def judged(
        goal: str, value: Value, is_met: Callable[[float], bool], show: Callable[[float], str]
    ) -> list[str]:
        values = {each.workload.label: v for each in counted(measured) if (v := value(each))}
        missed = [f"{label} ({show(v)})" for label, v in values.items() if not is_met(v)]
        met = f"{len(values) - len(missed)} of {len(values)}" if values else "not measured"
        return [goal, met, "; ".join(missed)]

    share, ratio = "{:.0%}".format, "{:.2f}".format
    rows = [
        judged("Maps and reductions at 95% of a copy", of_copy(False), lambda v: v >= 0.95, share),
        judged("No reduction's shape under 70%", of_copy(True), lambda v: v >= 0.7, share),
        judged("3 times plain CuPy on fusable work", over("CuPy", True), lambda v: v >= 3, ratio),
        judged("Never behind CuPy", over("CuPy"), lambda v: v >= 1, ratio),
        judged("Never behind PyTorch", over("PyTorch"), lambda v: v >= 1, ratio),
        judged("Under 3 µs for a small call", call_time, lambda v: v < 3e-6, duration),
    ]
    note = "The goal of 95% is for 2^28 elements, which the step `bench_large` has."
    return section("Goals", ["goal", "rows that meet it", "rows that miss it"], rows, note)
