"""The Python peers on a GPU: those of CuPy and PyTorch that are installed."""

import importlib
import importlib.util

import numpy as np
from contenders import PythonContender
from workloads import Function, Module, formulas

FUSABLE = ["busy_work", "a * b + c", "Black-Scholes", "sum((a - b)²)"]
COMPILABLE = [*FUSABLE, "distances broadcast", "stencil", "m + m.T", "row softmax"]


def installed(name: str) -> Module | None:
    if importlib.util.find_spec(name):
        return importlib.import_module(name)
    print(f"{name} is not installed, so it is left out", flush=True)
    return None


def cupy_peers() -> list[PythonContender]:
    if not (cupy := installed("cupy")):
        return []
    plain = formulas(cupy, importlib.import_module("cupyx.scipy.special").erfc)
    # Named, because a lambda's own name cannot stand in CUDA source.
    fused = {name: cupy.fuse(kernel_name="fused")(plain[name]) for name in FUSABLE}
    wait = cupy.cuda.runtime.deviceSynchronize
    return [
        PythonContender("CuPy", plain, False, cupy.asarray, cupy.asnumpy, wait),
        PythonContender("CuPy", {"transfers": lambda a, y: cupy.asarray(a).get(out=y)}, True),
        PythonContender("CuPy fused", fused, False, cupy.asarray, cupy.asnumpy, wait),
    ]


def torch_formulas(torch: Module) -> dict[str, Function]:
    return formulas(torch, torch.special.erfc) | {
        "sort": lambda a: torch.sort(a).values,
        "row softmax": lambda m: torch.softmax(m, 1),
    }


def on_torch(torch: Module, name: str, functions: dict[str, Function]) -> PythonContender:
    """Without a GPU that PyTorch can use, the forms run on the CPU, and the name says so."""
    has_gpu = torch.cuda.is_available()
    return PythonContender(
        name if has_gpu else f"{name} on the CPU",
        functions,
        upload=lambda a: torch.from_numpy(a).to("cuda" if has_gpu else "cpu"),
        download=lambda a: np.asarray(a.cpu().numpy()),
        wait=torch.cuda.synchronize if has_gpu else lambda: None,
    )


def torch_peers() -> list[PythonContender]:
    torch = installed("torch")
    return [on_torch(torch, "PyTorch", torch_formulas(torch))] if torch else []


def compiled_torch_peers() -> list[PythonContender]:
    if not (torch := installed("torch")):
        return []
    plain = torch_formulas(torch)
    compiled = {name: torch.compile(plain[name]) for name in COMPILABLE}
    return [on_torch(torch, "PyTorch compiled", compiled)]
