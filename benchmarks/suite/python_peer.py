"""A contender's process that runs Python statements, with the library that its argument names."""

import ast
import json
import math
import os
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, cast

import numpy as np
from rows import PROGRAMS, SCIPY, names_in, sizes
from wire import AnyArray, Array, receive_arrays, receive_fields, send

Function = Callable[..., Any]


def scipy_modules(package: str) -> dict[str, str]:
    return {name: f"{package}.{module}" for name, module in SCIPY.items()}


class NumPy:
    """What differs between the libraries. Modules are imported when a statement names them."""

    def __init__(self) -> None:
        self.modules = {"np": "numpy", "ne": "numexpr", "finufft": "finufft"}
        self.modules |= scipy_modules("scipy")
        self.names: dict[str, Any] = {"r": np.random.default_rng(1)}

    def upload(self, array: Array) -> AnyArray:
        return array

    def download(self, result: AnyArray) -> Array:
        return np.asarray(result)

    def wait(self) -> None:
        """Until the device has finished."""

    def bind(self, function: Function, arguments: list[Any]) -> Callable[[], Any]:
        return partial(function, *arguments)


class Jax(NumPy):
    def __init__(self) -> None:
        self.jax = import_module("jax")
        self.jax.config.update("jax_platforms", "cpu")
        self.jax.config.update("jax_enable_x64", True)
        self.modules = scipy_modules("jax.scipy") | {"np": "jax.numpy", "sf": "jax.numpy.fft"}
        self.modules |= {"jr": "jax.random", "lax": "jax.lax"}
        self.names = {}

    def upload(self, array: Array) -> AnyArray:
        return self.jax.numpy.asarray(array)

    def bind(self, function: Function, arguments: list[Any]) -> Callable[[], Any]:
        # As an argument, the key keeps the compiler from drawing the numbers itself.
        if "jr" in function.__globals__:
            arguments = [*arguments, self.jax.random.key(0)]
        jitted, wait = self.jax.jit(function), self.jax.block_until_ready
        return lambda: wait(jitted(*arguments))


class Torch(NumPy):
    def __init__(self, device: str, compiles: bool = False) -> None:
        self.torch = import_module("torch")
        self.device, self.compiles = device, compiles
        self.modules = {"np": "torch", "t": "torch", "sf": "torch.fft", "sp": "torch.special"}
        self.names = {"device": self.torch.device(device)}
        self.torch.empty(1, device=device)  # Fails here, once, if this build lacks the device.

    def upload(self, array: Array) -> AnyArray:
        return self.torch.from_numpy(array).to(self.device)

    def download(self, result: AnyArray) -> Array:
        return np.asarray(result.cpu().resolve_conj().numpy())

    def wait(self) -> None:
        if self.device == "cuda":
            self.torch.cuda.synchronize()

    def bind(self, function: Function, arguments: list[Any]) -> Callable[[], Any]:
        return partial(self.torch.compile(function) if self.compiles else function, *arguments)


class CuPy(NumPy):
    def __init__(self, fuses: bool = False) -> None:
        self.cupy, self.fuses = import_module("cupy"), fuses
        self.modules = {"np": "cupy"} | scipy_modules("cupyx.scipy")
        self.names = {"r": self.cupy.random.default_rng(1)}

    def upload(self, array: Array) -> AnyArray:
        return self.cupy.asarray(array)

    def download(self, result: AnyArray) -> Array:
        return np.asarray(self.cupy.asnumpy(result))

    def wait(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()

    def bind(self, function: Function, arguments: list[Any]) -> Callable[[], Any]:
        return partial(self.cupy.fuse(function) if self.fuses else function, *arguments)


LIBRARIES: dict[str, Callable[[], NumPy]] = {
    "numpy": NumPy,
    "jax": Jax,
    "torch_cpu": partial(Torch, "cpu"),
    "torch_cuda": partial(Torch, "cuda"),
    "torch_compiled": partial(Torch, "cuda", compiles=True),
    "cupy": CuPy,
    "cupy_fused": partial(CuPy, fuses=True),
}


def as_function(statement: str, parameters: list[str], library: NumPy, log2_size: int) -> Function:
    """A function that runs the statements, and returns the value of the last."""
    scope: dict[str, Any] = library.names | sizes(log2_size)
    for name in names_in(statement) - set(parameters):
        if name in library.modules:
            scope[name] = import_module(library.modules[name])
        elif f"{name}." in statement and (PROGRAMS / f"{name}.py").exists():
            scope[name] = import_module(name)
            scope[name].np = import_module(library.modules["np"])
    *body, value = ast.parse(statement).body
    if not isinstance(value, ast.Expr):
        raise ValueError(f"this must end with a value: {statement}")
    module: Any = ast.parse(f"def row({', '.join(parameters + ['key'] * ('jr' in scope))}): pass")
    module.body[0].body = [*body, ast.Return(value.value)]
    exec(compile(ast.fix_missing_locations(module), "<row>", "exec"), scope)
    function: Function = scope["row"]
    return function


def best_seconds(run: Callable[[], Any], wait: Callable[[], None], budget: float) -> float:
    """The least time for one run, among batches that take about `budget` together."""
    loops, spent, best = 1, 0.0, math.inf
    while spent <= budget:
        start = time.perf_counter()
        for _ in range(loops):
            run()
        wait()
        taken = time.perf_counter() - start
        spent += taken
        best = min(best, taken / loops)
        if taken < 1e-3:
            loops *= 4
    return best


def prepare(
    library: NumPy, job: dict[str, Any], log2_size: int, arrays: list[Array]
) -> Callable[[], Any]:
    given = dict(zip(job["inputs"], arrays, strict=True))
    if job["into"]:
        given["into"] = np.empty(*job["into"])
    arguments = [a if name in job["on_host"] else library.upload(a) for name, a in given.items()]
    function = as_function(job["statement"], list(given), library, log2_size)
    return library.bind(function, arguments)


def with_every_core() -> AbstractContextManager[object]:
    """SciPy's transforms take one thread unless they are told otherwise."""
    if not find_spec("scipy"):
        return nullcontext()
    threads = int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
    return cast(AbstractContextManager[object], import_module("scipy.fft").set_workers(threads))


def serve(library_name: str) -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for an answer.
    sys.path.append(str(PROGRAMS))
    np.seterr(all="ignore")
    library = LIBRARIES[library_name]()
    send(answers, [])
    while requests.peek(1):  # type: ignore[union-attr]
        request, *fields = receive_fields(requests)
        try:
            if request == "prepare":
                arrays = receive_arrays(requests, fields[2:])
                run = prepare(library, json.loads(fields[0]), int(fields[1]), arrays)
                send(answers, ["ok"])
            elif request == "result":
                values = run()
                several = values if isinstance(values, tuple) else (values,)
                send(answers, ["ok"], [library.download(value) for value in several])
                del values, several
            else:
                send(answers, ["ok", repr(best_seconds(run, library.wait, float(fields[0])))])
        except Exception as error:
            send(answers, ["error", " ".join(f"{type(error).__name__}: {error}".split())])


if __name__ == "__main__":
    with with_every_core():
        serve(sys.argv[1])
