"""How the supervisor talks with a contender's process. bridge.cpp is the same in C++.

A message is a line of fields with tabs between them. A contender first sends the names of its jobs,
and then answers each request with "ok" and more fields, or with "error" and the cause.

    prepare JOB LOG2_SIZE ARRAY...    takes the inputs
    result                            runs the job once, and answers with ARRAY...
    time SECONDS                      answers with the least time of a run, in about that long

An ARRAY is a type's code and the extents, with spaces between them. The arrays' bytes follow the
line. A Python contender has no list of jobs: its JOB is JSON that holds the statement.
"""

from collections.abc import Sequence
from io import BufferedIOBase
from typing import IO, Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
AnyArray: TypeAlias = Any  # NumPy's, CuPy's, PyTorch's or JAX's.


def send(pipe: IO[bytes], fields: Sequence[str], arrays: Sequence[Array] = ()) -> None:
    shapes = [" ".join([a.dtype.str[1:], *map(str, a.shape)]) for a in arrays]
    pipe.write("\t".join([*fields, *shapes]).encode() + b"\n")
    for array in arrays:
        pipe.write(array.ravel().view(np.uint8).data)
    pipe.flush()


def receive_fields(pipe: IO[bytes]) -> list[str]:
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    return line[:-1].decode(errors="replace").split("\t")


def receive_arrays(pipe: IO[bytes], fields: Sequence[str]) -> list[Array]:
    arrays = []
    for field in fields:
        code, *extents = field.split()
        array = np.empty([int(extent) for extent in extents], code)
        if (
            cast(BufferedIOBase, pipe).readinto(array.reshape(-1).view(np.uint8).data)
            != array.nbytes
        ):
            raise EOFError
        arrays.append(array)
    return arrays
