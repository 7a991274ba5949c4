"""Each contender in a process of its own, of which one runs at a time.

Thread pools spin after their work, and libraries bring their own OpenMP and BLAS, which would
replace one another's in one process. An exception, a crash or a hang costs only that contender's
figure: its process is ended, since a GPU's faults last, and the next workload starts another.
"""

import ctypes
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, cast

from contenders import Contender
from wire import Array, receive_arrays, receive_fields, send

PR_SET_PDEATHSIG = 1


class ContenderError(Exception):
    pass


def end_with_parent() -> None:
    """A paused process would otherwise wait for ever."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Supervisor:
    def __init__(self, patience: float) -> None:
        self._patience = patience  # The seconds after which a silent process counts as hung.
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._jobs: dict[str, list[str]] = {}
        self._running = ""

    def jobs(self, contender: Contender) -> list[str]:
        """Starts the contender if need be."""
        if contender.name not in self._processes:
            self._processes[contender.name] = subprocess.Popen(
                contender.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pipesize=2**20,
                preexec_fn=end_with_parent,
            )
            with self._turn(contender) as (_, answers):
                self._jobs[contender.name] = receive_fields(answers)
        return self._jobs[contender.name]

    def prepare(self, contender: Contender, job: str, log2_size: int, inputs: list[Array]) -> None:
        self.jobs(contender)
        with self._asking(contender, ["prepare", job, str(log2_size)], inputs):
            pass

    def result(self, contender: Contender) -> list[Array]:
        with self._asking(contender, ["result"]) as (fields, answers):
            return receive_arrays(answers, fields)

    def best_seconds(self, contender: Contender, budget: float) -> float:
        with self._asking(contender, ["time", repr(budget)]) as (fields, _):
            return float(fields[0])

    def end_all(self) -> None:
        for name in list(self._processes):
            self._end(name)

    @contextmanager
    def _asking(
        self, contender: Contender, request: list[str], arrays: Sequence[Array] = ()
    ) -> Iterator[tuple[list[str], IO[bytes]]]:
        with self._turn(contender) as (requests, answers):
            send(requests, request, arrays)
            status, *fields = receive_fields(answers)
            if status != "ok":
                self._end(contender.name)
                raise ContenderError(" ".join(fields) or status)
            yield fields, answers

    @contextmanager
    def _turn(self, contender: Contender) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        process = self._processes[contender.name]
        if self._running != contender.name:
            if self._running in self._processes:
                self._processes[self._running].send_signal(signal.SIGSTOP)
            process.send_signal(signal.SIGCONT)
            self._running = contender.name
        has_hung = threading.Event()

        def give_up() -> None:
            has_hung.set()
            process.kill()

        watchdog = threading.Timer(self._patience, give_up)
        watchdog.start()
        try:
            yield cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        except (EOFError, BrokenPipeError):
            cause = f"its process ended with status {self._end(contender.name)}"
            silence = f"no answer for {self._patience:g} s"
            raise ContenderError(silence if has_hung.is_set() else cause) from None
        finally:
            watchdog.cancel()

    def _end(self, name: str) -> int:
        """Lets the process end by itself if it can, so that a profiler gets all its data."""
        process = self._processes.pop(name)
        process.send_signal(signal.SIGCONT)
        for pipe in (process.stdin, process.stdout):
            with suppress(BrokenPipeError):
                cast(IO[bytes], pipe).close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        return process.wait()
