"""Holds each job that a program runs to its budget for each element, by the simulator's counts.

The launches that memory bounds must also fill a multiprocessor and keep enough loads in flight, and
no kernel may spill. A job with no budget is CUB's, and is only reported.
"""

import re
import sys

from residency import Kernels
from traffic_trace import SECTOR_BYTES, traced_operations

WARP_THREADS = 32
INSTRUCTIONS_PER_BYTE = 10  # What an H100 can issue for each byte that it can move.
LEAST_OCCUPANCY = 0.5
LEAST_BYTES_IN_FLIGHT = 32 * 1024
MINOR_SHARE = 0.1  # A launch that moves less of a job's bytes does not set its speed.

# The jobs that fall short of those two, with what they do reach. docs/performance.md says why.
LOWER_OCCUPANCY = {r"cumsum of \(\d+, \d+, (129|257)\)": 0.46, r"partition of \(16, 4096\)": 0.41}
FEWER_BYTES_IN_FLIGHT = {
    r"sums of \((\d+, 129, 1|\d+, 17, 129|64, 64, 64|50, 1000, 5)\)": 28 * 1024,
    r"mask selection .* stored": 24 * 1024,
    r"(median|quantile) of \(\d+, (9|33)\)": 12 * 1024,
}


def limit_of(job, usual, exceptions):
    return next((limit for pattern, limit in exceptions.items() if re.match(pattern, job)), usual)


def moved_bytes(launch):
    return (launch["load_sectors"] + launch["store_sectors"]) * SECTOR_BYTES


def residency_faults(job, kernels, launches):
    least_occupancy = limit_of(job, LEAST_OCCUPANCY, LOWER_OCCUPANCY)
    least_in_flight = limit_of(job, LEAST_BYTES_IN_FLIGHT, FEWER_BYTES_IN_FLIGHT)
    for launch in launches:
        moved = moved_bytes(launch)
        is_major = moved > MINOR_SHARE * sum(map(moved_bytes, launches))
        is_bound = launch["warp_instructions"] * WARP_THREADS <= INSTRUCTIONS_PER_BYTE * moved
        mostly_loads = launch["load_sectors"] >= launch["store_sectors"] / 2
        for found in kernels.residency(launch):
            if found.spills:
                yield f"spills on {found.architecture}"
            if not (is_major and is_bound):
                continue
            if found.occupancy < least_occupancy:
                yield f"has {found.occupancy:.0%} occupancy on {found.architecture}"
            if mostly_loads and found.bytes_in_flight < least_in_flight:
                yield f"has {found.bytes_in_flight} bytes in flight on {found.architecture}"


def main():
    jobs = [
        (fields, [event for event in events if event["event"] == "launch"])
        for fields, events in traced_operations(sys.argv[1])
    ]
    ours = {launch["name"] for fields, launches in jobs if fields[2:] for launch in launches}
    kernels = Kernels(sys.argv[1], {name for name in ours if "cub::" not in name})
    failures = 0
    for (name, elements, *budget), launches in jobs:
        assert launches, f"{name} launched nothing"
        counts = {
            "instructions": sum(each["warp_instructions"] for each in launches) * WARP_THREADS,
            "bytes": sum(map(moved_bytes, launches)),
            "in double": sum(each["double_instructions"] for each in launches) * WARP_THREADS,
        }
        costs = {what: count / int(elements) for what, count in counts.items()}
        faults = []
        if budget:
            limits = zip(costs.items(), map(float, budget), strict=True)
            faults = [f"has over {most} {what}" for (what, cost), most in limits if cost > most]
            faults += residency_faults(name, kernels, launches)
        print(
            name, ", ".join(f"{cost:.2f} {what}" for what, cost in costs.items()), sep=": ", end=""
        )
        print("", *faults, sep="; ")
        failures += bool(faults)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
