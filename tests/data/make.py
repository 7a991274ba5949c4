"""Writes the files in this folder, and the expected texts of print_test.cpp, with NumPy.

make_formats.py adds those of HDF5, PNG, TIFF and WAV, and names the packages that it needs.
"""

import io
import zipfile
from pathlib import Path
from typing import Any

import make_formats
import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent
CODES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def npy(array: NDArray[Any], version: tuple[int, int] = (1, 0)) -> bytes:
    """The bytes of a .npy file."""
    out = io.BytesIO()
    np.lib.format.write_array(out, array, version=version)
    return out.getvalue()


def archive(name: str, members: dict[str, bytes], method: int) -> None:
    """Writes an archive as np.savez does, with ZIP64 local headers, but with fixed dates."""
    with zipfile.ZipFile(FOLDER / name, "w") as out:
        for key, content in members.items():
            info = zipfile.ZipInfo(f"{key}.npy")
            info.compress_type = method
            with out.open(info, "w", force_zip64=True) as member:
                member.write(content)


def write_arrays() -> None:
    """Every member but the refused ones holds 0 to 23 in the shape (2, 3, 4)."""
    ramp = np.arange(24).reshape(2, 3, 4)
    members = {}
    for code in CODES:
        values = ramp * (1 - 2j) if code.startswith("c") else ramp
        members[code] = npy(values.astype(f"<{code}"))
        members[f"{code}_big_fortran"] = npy(np.asfortranarray(values.astype(f">{code}")))
    members["version_2"] = npy(ramp, (2, 0))
    members["version_3"] = npy(ramp, (3, 0))
    members["string"] = npy(np.array(["one", "two"]))
    members["structured"] = npy(np.zeros(2, [("x", "f4")]))
    members["datetime"] = npy(np.zeros(2, "M8[D]"))
    archive("types.npz", members, zipfile.ZIP_DEFLATED)
    archive("stored.npz", {"ramp": npy(ramp)}, zipfile.ZIP_STORED)
    np.save(FOLDER / "ramp.npy", ramp.astype("f4"))
    np.save(FOLDER / "ramp_big_fortran.npy", np.asfortranarray(ramp.astype(">i2")))


def write_inflating() -> None:
    """An archive whose member inflates far past the size that its directory states."""
    honest = npy(np.arange(1))
    archive("inflating.npz", {"ramp": honest + bytes(10**6)}, zipfile.ZIP_DEFLATED)
    content = bytearray((FOLDER / "inflating.npz").read_bytes())
    size_field = content.rindex(b"PK\x01\x02") + 24
    content[size_field : size_field + 4] = len(honest).to_bytes(4, "little")
    (FOLDER / "inflating.npz").write_bytes(content)


def write_printed() -> None:
    """In the order of the arrays in print_test.cpp."""
    arrays = [
        np.array([True, False]),
        np.array([[-7, 120], [3, 0]], "i1"),
        np.array([1.5, -0.0, 1 / 3, 100]),
        np.array([1.25, np.nan, -np.inf]),
        np.array([1e-5, 2.5, -1e200]),
        np.array([0.1, 1e6], "f4"),
        np.array([0.1, 3.14], "f2"),
        np.array([1 + 2.5j, complex(-0.125, np.nan)]),
        np.array(0.1 + 0.2),
        np.array(1e20),
        np.array(3 - 1j),
        np.zeros((2, 0)),
        np.arange(12).reshape(2, 2, 3),
        np.arange(60).reshape(2, 30) * 0.25,
        np.arange(1001),
        np.arange(1400).reshape(7, 2, 100).transpose() * 0.5,
    ]
    (FOLDER / "printed.txt").write_text("".join(f"{array!s};\n" for array in arrays))


if __name__ == "__main__":
    write_arrays()
    write_inflating()
    write_printed()
    make_formats.write_hdf5(CODES)
    for name, arrays in [("images", make_formats.images()), ("sounds", make_formats.sounds())]:
        archive(f"{name}.npz", {k: npy(v) for k, v in arrays.items()}, zipfile.ZIP_DEFLATED)
