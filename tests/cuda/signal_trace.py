"""Holds each filter that signal_trace.cpp runs to its budget, by the simulator's counts."""

import sys

from traffic_trace import SECTOR_BYTES, traced_operations

WARP_THREADS = 32


def total(events, *keys):
    return sum(event.get(key, 0) for event in events for key in keys)


def main():
    failures = 0
    for (name, least, most_instructions, most_moved), events in traced_operations(sys.argv[1]):
        instructions = total(events, "warp_instructions") * WARP_THREADS / float(least)
        moved = total(events, "load_sectors", "store_sectors") * SECTOR_BYTES / float(least)
        faults = {
            "has too many instructions": instructions > float(most_instructions),
            "moves too much": moved > float(most_moved),
            "waits": any(event["event"] == "synchronize" for event in events),
        }
        found = [fault for fault, holds in faults.items() if holds]
        print(f"{name}: {instructions:.1f} instructions and {moved:.2f} bytes", *found, sep="; ")
        failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
