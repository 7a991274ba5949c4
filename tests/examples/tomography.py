"""The example in several files, beside the same steps in SciPy."""

import importlib.util
import re
import subprocess
import sys

import numpy as np
from notebooks import gridded
from running import SKIPPED, Run, close

U = np.linspace(0, 1, 1024)
SWEEP = U + 0.1 * U * (U - 1)


def check_results(run, raw_file, lines, beads):
    import h5py
    from scipy import ndimage

    frames = np.fromfile(raw_file, np.uint16).reshape(-1, lines, 1024)
    fringes = (frames - frames.mean(1, keepdims=True)).reshape(-1, 1024)
    echoes = np.fft.rfft(gridded(fringes, 1023 * SWEEP, 1024) * np.hanning(1024))[:, :256]
    power = (abs(echoes) ** 2).reshape(-1, lines, 256).mean(0).T
    with h5py.File(run.folder / "tomography.h5") as file:
        image, labels = file["image"][()], file["labels"][()]
    close(image, ndimage.gaussian_filter(10 * np.log10(power + 1), 1.5), 0.01)

    # From the saved image, since rounding could put a pixel on the other side of the threshold.
    expected, count = ndimage.label(image > image.mean(dtype=float) + 10)
    close(labels, expected)
    assert count == len(beads) == run.number("beads:")
    boxes = [[(s.start, s.stop) for s in box] for box in ndimage.find_objects(expected)]
    printed = re.findall(r"depths (\d+) to (\d+), lines (\d+) to (\d+)", run.output)
    close(np.array(printed, int).reshape(-1, 2, 2), np.reshape(boxes, (-1, 2, 2)) - [0, 1])
    close(np.array(printed, int).reshape(-1, 2, 2).mean(2), np.reshape(beads, (-1, 2)), 1)
    run.check_picture("tomography.png")


def check(command, on_simulator, folder):
    if not all(importlib.util.find_spec(name) for name in ("h5py", "scipy")):
        print("it needs h5py and SciPy")
        sys.exit(SKIPPED)

    lines = 64 if on_simulator else 256
    run = Run(command, folder / "sample", *([lines] if on_simulator else []))
    beads = np.array([(50, 50), (70, 190), (120, 115), (190, 60), (200, 200)]) * (1, lines / 256)
    check_results(run, run.folder / "tomography_sample.raw", lines, beads)

    # A file of the user's own: noise alone, and then with a bead in lines 5 to 9.
    random = np.random.default_rng(1)
    frames = random.normal(30000, 30, (2, 24, 1024))
    raw_file = folder / "own.raw"
    frames.astype(np.uint16).tofile(raw_file)
    check_results(Run(command, folder / "noise", 24, raw_file), raw_file, 24, [])
    for depth in range(95, 106):
        phases = random.uniform(0, 2 * np.pi, (2, 5, 1))
        frames[:, 5:10] += 20 * np.cos(2 * np.pi * depth * SWEEP + phases)
    frames.astype(np.uint16).tofile(raw_file)
    check_results(Run(command, folder / "bead", 24, raw_file), raw_file, 24, [(100, 7)])

    (folder / "empty.raw").touch()
    for name, cause in ("own.raw", "reshape"), ("empty.raw", "is empty"), ("no.raw", "no.raw"):
        refusal = subprocess.run([*command, "25", name], capture_output=True, text=True, cwd=folder)
        assert refusal.returncode == 1 and cause in refusal.stderr, refusal.stderr
