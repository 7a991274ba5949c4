"""Holds the headers to the layers and the back ends' interface that docs/architecture.md gives."""

import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEADERS = ROOT / "include" / "devarray"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
MAY_ASK_FOR_BACKEND = (
    "core/config.hpp",
    "core/strict_math.hpp",
    "scalar/",
    "device/",
    "backend/",
    "interop/thrust.hpp",
)
MAY_CALL_THE_SYSTEM = ("core/system.", "io/file.")


def quoted_in_column(heading, column):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| `")]
    return [name for row in rows for name in re.findall(r"`(\w+)`", row[column])]


@cache
def code(path):
    return re.sub(r"//.*", "", (HEADERS / path).read_text(encoding="utf-8"))


def reached_from(path, suffix="pp"):
    """Maps each header that `path` includes, however indirectly, to the one that names it."""
    found, waiting = {}, [path]
    while waiting:
        user = waiting.pop()
        for used in re.findall(rf"#include <devarray/(.*{suffix})>", code(user)):
            if used not in found:
                found[used] = user
                waiting.append(used)
    return found


def faults():
    layers = quoted_in_column("Layers", 1)
    interface = set(quoted_in_column("Back ends", 2))
    unused = set(interface)
    for file in sorted(HEADERS.glob("*/**/*.[hi]pp")):
        path = file.relative_to(HEADERS).as_posix()
        folder = path.split("/")[0]
        if folder not in layers:
            yield f"{folder}/ is not among the layers"
            continue
        for used, user in reached_from(path).items():
            is_later = "/" in used and used.split("/")[0] in layers[layers.index(folder) + 1 :]
            if is_later and ("/" not in user or user == path):
                yield f"{path} reaches the later {used}, through {user}"
        if path.endswith(".hpp") and path in reached_from(path, "hpp"):
            yield f"{path} includes itself"
        if re.search("DEVARRAY_CUDA|__CUDACC__", code(path)) and not path.startswith(
            MAY_ASK_FOR_BACKEND
        ):
            yield f"{path} asks which back end is in use"
        if re.search(
            r"#include <(sys/|unistd|fcntl|pthread|dlfcn)", code(path)
        ) and not path.startswith(MAY_CALL_THE_SYSTEM):
            yield f"{path} calls the operating system"
        if folder != "backend":
            names = set(re.findall(r"\bbackend::(\w+)", code(path)))
            unused -= names
            yield from (
                f"{path} uses backend::{name}, which is not listed" for name in names - interface
            )
    yield from (f"backend::{name} is listed, but nothing uses it" for name in unused)


if __name__ == "__main__":
    sys.exit("\n".join(dict.fromkeys(faults())) or 0)
