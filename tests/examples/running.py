"""One run of an example, and the comparisons that its checks share."""

import re
import subprocess
import sys

import numpy as np

SKIPPED = 77


class Run:
    """Runs the command in a new folder, and keeps what it printed."""

    def __init__(self, command, folder, *arguments):
        folder.mkdir()
        self.folder = folder
        done = subprocess.run(
            [*command, *map(str, arguments)], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.output = done.stdout
        print(self.output, flush=True)
        if done.returncode == SKIPPED:
            sys.exit(SKIPPED)
        done.check_returncode()
        assert re.search(r"^\w+ on \S", self.output, re.MULTILINE), "it names no device"

    def load(self, name):
        return np.load(self.folder / f"{name}.npy")

    def number(self, label):
        """The first number that is printed right after the label."""
        found = re.search(re.escape(label) + r" *(-?\d[\d.]*(e[+-]?\d+)?)", self.output)
        assert found, f"no number follows {label!r}"
        return float(found[1])

    def check_picture(self, name):
        picture = (self.folder / name).read_bytes()
        # An empty picture of this size compresses to less.
        assert picture.startswith(b"\x89PNG") and len(picture) > 5000


def close(found, expected, atol=0.0, rtol=0.0):
    """Unlike NumPy's own, it fails on NaN and does not broadcast."""
    assert np.shape(found) == np.shape(expected), f"{np.shape(found)} for {np.shape(expected)}"
    np.testing.assert_allclose(found, expected, rtol, atol, equal_nan=False)
