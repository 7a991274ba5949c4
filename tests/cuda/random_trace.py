"""Holds each draw that random_trace.cpp makes to its budget, by the simulator's counts."""

import sys

from traffic_trace import SECTOR_BYTES, traced_operations

WARP_THREADS = 32


def main():
    failures = 0
    for (name, elements, most_instructions, most_bytes), events in traced_operations(sys.argv[1]):
        (launch,) = events
        instructions = launch["warp_instructions"] * WARP_THREADS / int(elements)
        moved = (launch["load_sectors"] + launch["store_sectors"]) * SECTOR_BYTES / int(elements)
        faults = {
            "has too many instructions": instructions > int(most_instructions),
            "moves too much": moved > float(most_bytes),
            "computes in double": launch["double_instructions"] > 0,
            "uses local memory": launch["local_requests"] > 0,
        }
        found = [fault for fault, holds in faults.items() if holds]
        print(f"{name}: {instructions:.1f} instructions, {moved:.2f} bytes", *found, sep="; ")
        failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
