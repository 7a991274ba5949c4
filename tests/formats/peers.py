"""Reads what devarray writes with h5py, Pillow, tifffile and SciPy: `peers.py PROGRAM`.

The program is the one that holds peer_files.cpp.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
import wave
from pathlib import Path

import h5py
import numpy as np
import tifffile
from PIL import Image
from scipy.io import wavfile

ORIGINAL = Path(__file__).resolve().parents[1] / "data/h5py.h5"
CODES = ["b1", "u1", "u2", "i2", "i4", "f2", "f4", "f8", "c16"]


def same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def array_of(code):
    values = np.random.default_rng(1).uniform(-30000, 30000, (2, 5, 11, 4))
    if code == "b1":
        return values > 0
    return (values * (1 - 2j) if code == "c16" else values.astype("i4")).astype(code)


def check_hdf5():
    ramp = array_of("f8")
    with h5py.File("all.h5") as file, h5py.File(ORIGINAL) as original:
        for code in CODES:
            same(file[f"plain/{code}"][()], array_of(code))
            same(file[f"gzip/{code}"][()], array_of(code))
            assert file[f"gzip/{code}"].compression == "gzip"
        same(file["größe/scalar"][()], ramp[1, 2, 3, 0])
        same(file["größe/empty"][()], ramp[:0])
        same(file["slices"][()], np.stack([np.zeros((11, 4)), ramp[0, 0], np.zeros((11, 4))]))
        changed = original["ramps/lzf"][()]
        changed[:, 0, 0] = [-1, -2]
        same(file["ramps/lzf"][()], changed)
        same(file["types/big/c8"][()], original["types/big/c8"][()])
        assert dict(file.attrs) == dict(original.attrs)
    with h5py.File("new.h5", "r+") as file:
        file["more"] = 1
        same(file["a/b/c"][()], ramp)


def check_images(code):
    array = array_of(code)
    same(tifffile.imread(f"{code}_stack.tif"), array)
    same(tifffile.imread(f"{code}_grey.tif"), array[0, ..., 0])
    for channels in range(1, 5):
        image = array[0, ..., :channels]
        same(tifffile.imread(f"{code}_{channels}.tif"), image)
        for suffix in ["png", "tif"] if code in ("u1", "u2", "b1") else []:
            if channels == 1 or code == "u1":
                with Image.open(f"{code}_{channels}.{suffix}") as picture:
                    same(np.asarray(picture), image.squeeze())
    if code == "u2":  # Pillow keeps only the high bytes of colours.
        with Image.open("u2_3.png") as picture:
            same(np.asarray(picture), (array[0, ..., :3] >> 8).astype("u1"))


def check_sound(code):
    array = array_of(code)
    for name, rate, data in [("1", 8000, array[0, 0, :, 0]), ("4", 96000, array[0, 0])]:
        found = wavfile.read(f"{code}_{name}.wav")
        assert found[0] == rate
        same(found[1], data)
        if code[0] != "f":
            with wave.open(f"{code}_{name}.wav") as sound:
                assert sound.readframes(99) == data.tobytes()


def main():
    warnings.simplefilter("error")
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copyfile(ORIGINAL, "all.h5")
        for code in CODES:
            np.save(code, array_of(code))
        subprocess.run([program, "[peers]"], check=True)
        check_hdf5()
        for code in CODES:
            check_images(code)
        for code in ["u1", "i2", "i4", "f4", "f8"]:
            check_sound(code)


if __name__ == "__main__":
    main()
