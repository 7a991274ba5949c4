"""Who is timed on each device, and which of a row's statements each one runs."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from rows import SAME, Row, Workload, names_in
from wire import Array

OURS = "devarray"


@dataclass(frozen=True)
class Program:
    """A C++ contender. Its jobs have the names of rows."""

    name: str
    path: Path
    library_path: str = ""  # Where to find the libraries that this machine lacks.

    @property
    def command(self) -> list[str]:
        folders = filter(None, [os.environ.get("LD_LIBRARY_PATH"), self.library_path])
        return ["env", f"LD_LIBRARY_PATH={':'.join(folders)}", str(self.path.resolve())]

    @property
    def is_installed(self) -> bool:
        return self.path.exists()

    def statement(self, workload: Workload) -> str | None:
        """The statement whose inputs the job takes, or None if it cannot have a job."""
        if self.name == OURS:
            return workload.row.cpp or None
        return workload.row.numpy if self.name in workload.table.hand_written else None

    def job(self, workload: Workload, expected: list[Array]) -> str:
        return workload.row.name


@dataclass(frozen=True)
class Python:
    name: str
    package: str
    library: str  # A key of python_peer.LIBRARIES.
    form: Callable[[Row], str | None]

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-B", str(Path(__file__).with_name("python_peer.py")), self.library]

    @property
    def is_installed(self) -> bool:
        return find_spec(self.package) is not None

    def statement(self, workload: Workload) -> str | None:
        form = self.form(workload.row)
        if form != SAME:
            return form
        return None if self.name in workload.table.without else workload.row.numpy

    def job(self, workload: Workload, expected: list[Array]) -> str:
        statement, table = self.statement(workload) or "", workload.table
        inputs, fills = table.inputs_of(statement), "into" in names_in(statement)
        return json.dumps(
            {
                "statement": statement,
                "inputs": inputs,
                "on_host": [name for name in inputs if table.inputs[name].on_host],
                "into": [expected[0].shape, expected[0].dtype.str] if fills else None,
            }
        )


Contender = Program | Python

REFERENCE = Python("NumPy's reference", "numpy", "numpy", lambda row: row.numpy)
NUMPY = Python("NumPy", "numpy", "numpy", lambda row: None if row.reference_only else row.numpy)
PYTHON_PEERS = {
    "host": [
        NUMPY,
        Python("NumPy in place", "numpy", "numpy", lambda row: row.in_place),
        Python("SciPy", "scipy", "numpy", lambda row: row.scipy),
        Python("PyTorch", "torch", "torch_cpu", lambda row: row.torch),
        Python("JAX", "jax", "jax", lambda row: row.jax),
        Python("Numba", "numba", "numpy", lambda row: row.numba),
        Python("numexpr", "numexpr", "numpy", lambda row: row.numexpr),
        Python("FINUFFT", "finufft", "numpy", lambda row: row.finufft),
    ],
    "gpu": [
        Python("CuPy", "cupy", "cupy", lambda row: row.cupy),
        Python("CuPy fused", "cupy", "cupy_fused", lambda row: row.cupy_fused),
        Python("PyTorch", "torch", "torch_cuda", lambda row: row.torch),
        Python(
            "torch.compile", "torch", "torch_compiled", lambda r: r.torch if r.fusable else None
        ),
    ],
}
# Each is the program NAME_jobs.
CPP_PEERS = {
    "host": {
        "xtensor": "xtensor",
        "Eigen": "eigen",
        "OpenMP loop": "openmp",
        "serial loop": "serial",
        "FFTW or CBLAS": "library",
    },
    "gpu": {"CUDA or CUB": "cuda"},
}
# What a user would otherwise run, with no change to the NumPy program's style.
BASELINES = {
    "host": ("NumPy/SciPy", {"NumPy", "NumPy in place", "SciPy"}),
    "gpu": ("CuPy", {"CuPy"}),
}


def peers(device: str, folder: Path, library_path: str) -> list[Contender]:
    stems = CPP_PEERS[device].items()
    programs = [Program(name, folder / f"{stem}_jobs", library_path) for name, stem in stems]
    return [*PYTHON_PEERS[device], *programs]
