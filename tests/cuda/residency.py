"""How a program's kernels would fill a multiprocessor, from their PTX and what ptxas makes of it.

The program's PTX must not be compressed.
"""

import ctypes
import math
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

WARP_THREADS = 32


class Limits(NamedTuple):
    """Of one multiprocessor."""

    warps: int
    blocks: int
    shared_bytes: int


ARCHITECTURES = {
    "sm_80": Limits(64, 32, 164 * 1024),
    "sm_90": Limits(64, 32, 228 * 1024),
    "sm_120": Limits(48, 24, 100 * 1024),
}
SCHEDULERS = 4
REGISTERS_OF_A_SCHEDULER = 16384
SHARED_BYTES_OF_THE_SYSTEM = 1024  # For each block.


class Resources(NamedTuple):
    registers: int
    shared_bytes: int
    spills: bool


class Residency(NamedTuple):
    architecture: str
    occupancy: float
    bytes_in_flight: int
    spills: bool


def demangled(symbol):
    """As the simulator's trace spells it."""
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    return (demangle(symbol.encode(), None, None, None) or symbol.encode()).decode()


def entries(module):
    """Each kernel's symbol, and where its text starts and ends."""
    for found in re.finditer(r"(?:\.visible |\.weak )?\.entry (\w+)", module):
        depth = 0
        for brace in re.compile("[{}]").finditer(module, found.end()):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                yield found[1], found.start(), brace.end()
                break


def assembled(module, architecture):
    """The resources of each kernel, by its symbol."""
    ptxas = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "bin" / "ptxas"
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "kernels.ptx"
        source.write_text(re.sub(r"\.target \w+", f".target {architecture}", module))
        command = [ptxas, "-v", f"-arch={architecture}", source, "-o", source.with_suffix(".o")]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for part in report.split("Compiling entry function '")[1:]:
        shared = re.search(r"(\d+) bytes smem", part)
        yield (
            part.split("'")[0],
            Resources(
                int(re.search(r"Used (\d+) registers", part)[1]),
                int(shared[1]) if shared else 0,
                any(int(count) > 0 for count in re.findall(r"(\d+) bytes spill", part)),
            ),
        )


def load_width(operation):
    """The bytes that a thread's load from global memory takes, or 0 for anything else."""
    found = re.fullmatch(r"ld\.global[.\w:]*?(?:\.v(\d))?\.[bfsu](\d+)", operation)
    return int(found[1] or 1) * int(found[2]) // 8 if found else 0


def loads_in_flight(statements, width):
    """The most loads of this width that a thread issues, on any path, before it uses a value."""
    nothing = (0, frozenset())
    state, arriving, most = nothing, {}, 0
    for statement in statements:
        if statement.endswith(":"):
            state = max(state, arriving.get(statement[:-1], nothing), key=lambda each: each[0])
            continue
        guard, operation, operands = re.fullmatch(r"(@\S+ )?(\S+) ?(.*)", statement).groups()
        count, pending = state
        if operation.startswith("bra"):
            arriving[operands] = max(
                state, arriving.get(operands, nothing), key=lambda each: each[0]
            )
            state = state if guard else nothing
            continue
        first, rest = re.fullmatch(r"(\{.*?\}|[^,]*)(.*)", operands).groups()
        written = set() if operation.startswith("st.") else set(re.findall(r"%\w+", first))
        uses = not pending.isdisjoint(set(re.findall(r"%\w+", operands if not written else rest)))
        if uses and operation.startswith("mov"):
            state = (count, pending | written)
        elif uses:
            state = nothing
        if load_width(operation):
            state = (state[0] + (load_width(operation) == width), state[1] | written)
            most = max(most, state[0])
    return most


class Kernels:
    """Those of a program's kernels that have one of these names."""

    def __init__(self, program, names):
        self.statements = {}
        self.resources = {architecture: {} for architecture in ARCHITECTURES}
        for found in re.finditer(rb"\.version \d[^\0]*", Path(program).read_bytes()):
            module = re.sub(r"//.*", "", found[0].decode(errors="replace"))
            wanted = {}
            for symbol, start, end in reversed(list(entries(module))):
                name = demangled(symbol)
                if name in names and name not in self.statements:
                    wanted[symbol] = name
                    body = module[module.index("{", start) : end]
                    parts = re.findall(r"\$\w+:|[@a-z][^;]*(?=;)|\.[^;]*;", body)
                    self.statements[name] = [" ".join(p.split()) for p in parts if p[0] != "."]
                else:
                    module = module[:start] + module[end:]
            for architecture, known in self.resources.items() if wanted else ():
                known |= {wanted[symbol]: used for symbol, used in assembled(module, architecture)}
        assert names == self.statements.keys(), f"no PTX for {names - self.statements.keys()}"

    def bytes_of_a_thread(self, launch):
        """Its loads in flight, at the width that the launch mostly used."""
        statements = self.statements[launch["name"]]
        widths = {load_width(word) for each in statements for word in each.split()[:2]} - {0}
        if not widths or launch["load_requests"] == 0:
            return 0
        mean = launch["load_bytes"] / launch["load_requests"] / WARP_THREADS
        # A launch that mixes two widths has a mean near one that it does not use.
        nearest = min(widths, key=lambda each: abs(math.log(each / mean)))
        used = [each for each in widths if each == nearest or each < mean < nearest]
        return max(width * loads_in_flight(statements, width) for width in used)

    def residency(self, launch):
        """For each architecture, or for none if the kernel is not one of ours."""
        if launch["name"] not in self.statements:
            return
        warps = math.ceil(math.prod(launch["block"]) / WARP_THREADS)
        in_flight = self.bytes_of_a_thread(launch)
        for architecture, limits in ARCHITECTURES.items():
            used = self.resources[architecture][launch["name"]]
            warp_registers = math.ceil(used.registers / 8) * 8 * WARP_THREADS
            shared = used.shared_bytes + launch["shared"] + SHARED_BYTES_OF_THE_SYSTEM
            blocks = min(
                limits.blocks,
                limits.warps // warps,
                SCHEDULERS * (REGISTERS_OF_A_SCHEDULER // warp_registers) // warps,
                limits.shared_bytes // shared,
            )
            threads = blocks * warps * WARP_THREADS
            yield Residency(
                architecture, blocks * warps / limits.warps, threads * in_flight, used.spills
            )
