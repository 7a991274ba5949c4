"""Holds each filter that image_trace.cpp runs to about one reading of its input for each pass."""

import sys

from traffic_trace import SECTOR_BYTES, traced_operations

# Tiles overlap by the window, and the simulator has no cache for the sectors that they share.
MOST_READ = 1.5
MOST_WRITTEN = 1.1
# A Gaussian's few weights are computed in double. A loop over the image would take 1/128 or more.
MOST_DOUBLE_INSTRUCTIONS_PER_BYTE = 1 / 2000


def main():
    failures = 0
    for (name, size), events in traced_operations(sys.argv[1]):
        per_byte = {
            key: sum(event.get(key, 0) for event in events) / int(size)
            for key in ["load_sectors", "store_sectors", "double_instructions", "local_requests"]
        }
        read, written = (per_byte[key] * SECTOR_BYTES for key in ["load_sectors", "store_sectors"])
        faults = {
            "has more than launches": any(event["event"] != "launch" for event in events),
            "reads too much": not 1 <= read <= MOST_READ,
            "writes too much": not 1 <= written <= MOST_WRITTEN,
            "works in double": per_byte["double_instructions"] > MOST_DOUBLE_INSTRUCTIONS_PER_BYTE,
            "uses local memory": per_byte["local_requests"] > 0,
        }
        found = [fault for fault, holds in faults.items() if holds]
        print(f"{name}: reads {read:.2f} and writes {written:.2f} for each pass", *found, sep="; ")
        failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
