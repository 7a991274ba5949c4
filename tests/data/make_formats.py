"""HDF5, PNG, TIFF and WAV files as Python's libraries write them. make.py calls this.

It needs h5py, imagecodecs, Pillow, pypng, SciPy, soundfile and tifffile.
"""

import zlib
from pathlib import Path

import h5py
import numpy as np
import png
import soundfile
import tifffile
from PIL import Image, ImageOps
from scipy.io import wavfile

FOLDER = Path(__file__).parent


def write_hdf5(codes):
    """Datasets hold 0 to 23 in the shape (2, 3, 4), times 1 - 2j if complex, or are refused."""
    ramp = np.arange(24).reshape(2, 3, 4)
    with h5py.File(FOLDER / "h5py.h5", "w", userblock_size=512) as file:
        for code in codes:
            values = ramp * (1 - 2j) if code.startswith("c") else ramp
            file[f"types/little/{code}"] = values.astype(f"<{code}")
            file[f"types/big/{code}"] = values.astype(f">{code}")
        options = {
            "gzip": {"compression": "gzip", "shuffle": True, "fletcher32": True},
            "lzf": {"compression": "lzf", "chunks": (2, 3, 4)},
            "scaled": {"scaleoffset": 0, "chunks": (1, 2, 3)},
            "enum": {"dtype": h5py.enum_dtype({"one": 1, "two": 2}, ">i2")},
        }
        for name, given in options.items():
            file.create_dataset(f"ramps/{name}", data=ramp, **given)
        file["ramps/soft_link"] = h5py.SoftLink("/types/big/f8")
        file["ramps/größe"] = ramp
        file["matlab"] = np.rec.fromarrays([ramp * -2.0, ramp * 1.0], names="imag,real")
        file["scalar"] = 2.5
        file["empty"] = np.zeros((0, 3))
        file["null"] = h5py.Empty("f4")
        file.create_dataset("sparse", (10**6, 10**6), "i4", chunks=(2, 2), fillvalue=7)[5, 5] = 1
        file.create_dataset("unwritten", (10**5, 10**5), "f8")
        file["refused/strings"] = ["one", "two"]
        file["refused/records"] = np.zeros(2, [("x", "f4"), ("y", "f4")])
        file["refused/wide"] = np.zeros(2, np.longdouble)
        file["refused/nine_axes"] = np.zeros((1,) * 9)
        file["refused/link"] = h5py.ExternalLink("absent.h5", "/")
        file.create_dataset("refused/external", (4,), "u1", external=[("absent.bin", 0, 4)])
        layout = h5py.VirtualLayout((4,), "f4")
        layout[:] = h5py.VirtualSource("absent.h5", "x", (4,))
        file.create_virtual_dataset("refused/virtual", layout)
        file.create_dataset(
            "refused/filter", (4,), "u1", compression=400, allow_unknown_filter=True
        )
        file.attrs["note"] = "kept by appending"


def noise(shape, dtype="u1", end=256):
    """The same values in every run."""
    count = int(np.prod(shape))
    return (
        (np.arange(1, count + 1, dtype="u8") * 2654435761 // 64 % end).astype(dtype).reshape(shape)
    )


def png_images(folder):
    palette = noise((16, 4))
    indices = noise((5, 7), end=16)
    for name, values in {
        "grey": noise((5, 7)),
        "grey_16": noise((5, 7), "u2", 65536),
        "grey_alpha": noise((5, 7, 2)),
        "rgb": noise((5, 7, 3)),
        "rgba": noise((5, 7, 4)),
        "bits": noise((5, 11), end=2).astype(bool),
    }.items():
        Image.fromarray(values).save(folder / f"{name}.png")
        yield f"{name}.png", values
    for name, channels in [("palette", 3), ("palette_alpha", 4)]:
        image = Image.fromarray(indices).convert("P")
        image.putpalette(palette[:, :channels].tobytes(), "RGBA"[:channels])
        image.save(folder / f"{name}.png")
        yield f"{name}.png", palette[indices, :channels]
        yield f"{name}.png raw", indices
    for name, shape, bits in [
        ("interlaced_rgb_16", (9, 11, 3), 16),
        ("interlaced_2", (9, 11), 2),
        ("interlaced_tiny", (1, 3), 8),
    ]:
        values = noise(shape, "u2", 2**bits)
        writer = png.Writer(*shape[1::-1], greyscale=len(shape) == 2, bitdepth=bits, interlace=True)
        with (folder / f"{name}.png").open("wb") as file:
            writer.write(file, values.reshape(shape[0], -1).tolist())
        yield f"{name}.png", values

    frames = [Image.fromarray(noise((5, 7)) + np.uint8(i)) for i in range(2)]
    frames[0].save(folder / "animated.png", save_all=True, append_images=frames[1:])
    content = bytearray((folder / "grey.png").read_bytes())
    content[16:24] = (2_000_000).to_bytes(4, "big") * 2
    content[29:33] = zlib.crc32(content[12:29]).to_bytes(4, "big")
    (folder / "boasting.png").write_bytes(content)


def tifffile_images(folder):
    grey, rgb, stack = noise((5, 7)), noise((5, 7, 3)), noise((6, 5, 7), "u2", 65536)
    large = noise((18, 35, 3), "u2", 8) * 1000
    hyperstack = stack.reshape(3, 2, 5, 7)
    palette = noise((3, 256), "u2") * 257
    planar = {"planarconfig": "separate", "photometric": "rgb"}
    cases = {
        "grey": (grey, {}),
        "rgba_16_big": (noise((5, 7, 4), "u2", 65536), {"photometric": "rgb", "byteorder": ">"}),
        "int8": (grey.view("i1"), {}),
        "int64_big": (grey.astype("i8") - 2**40, {"byteorder": ">"}),
        "float16": (grey.astype("f2") / 4, {}),
        "float32_predicted": (grey.astype("f4") / 3, {"compression": "zlib", "predictor": True}),
        "float64_big": (grey / -3, {"byteorder": ">"}),
        "complex64_big": (grey * np.complex64(1 - 2j), {"byteorder": ">"}),
        "bits_12": (noise((5, 7), "u2", 4096), {"bitspersample": 12}),
        "strips": (large, {"rowsperstrip": 4, "compression": "zstd"}),
        "tiled": (large, {"tile": (16, 16), "compression": "lzw", "predictor": True}),
        "tiled_bits": (large[..., 0] > 3000, {"tile": (16, 16), "photometric": "minisblack"}),
        "stack": (stack, {}),
        "stack_of_three": (stack[:3], planar),
        "stack_of_one": (stack[:1], {}),
        "stack_plain_bigtiff": (stack, {"bigtiff": True, "metadata": None}),
        "stack_rgb": (np.stack([rgb, ~rgb]), {}),
        "stack_shaped": (hyperstack, {}),
        "stack_truncated": (hyperstack, {"truncate": True}),
        "imagej": (hyperstack, {"imagej": True, "metadata": {"axes": "TCYX"}}),
        "imagej_one_directory": (stack, {"imagej": True, "truncate": True, "byteorder": ">"}),
        "imagej_lut": (grey, {"imagej": True, "colormap": palette}),
    }
    for name, (values, options) in cases.items():
        tifffile.imwrite(folder / f"{name}.tif", values, **options)
        yield f"{name}.tif", values

    for name, stored, shown, options in [
        ("palette", grey, (palette.T[grey] >> 8), {"photometric": "palette", "colormap": palette}),
        ("min_is_white", stack[0], 65535 - stack[0], {"photometric": "miniswhite"}),
        ("min_is_white_bits", grey > 99, grey <= 99, {"photometric": "miniswhite"}),
        ("cmyk", noise((5, 7, 4)), None, {"photometric": "separated"}),
    ]:
        tifffile.imwrite(folder / f"{name}.tif", stored, **options)
        yield f"{name}.tif raw", stored
        if shown is not None:
            yield f"{name}.tif", shown
    for name, values, options in [
        ("planar_stack", np.stack([rgb, ~rgb]), {"rowsperstrip": 2, "metadata": None}),
        ("planar_tiled", large, {"tile": (16, 16), "compression": "zlib", "metadata": None}),
    ]:
        tifffile.imwrite(folder / f"{name}.tif", np.moveaxis(values, -1, -3), **planar, **options)
        yield f"{name}.tif", values

    for name, role in [("thumbnail", 1), ("mixed", 0)]:
        with tifffile.TiffWriter(folder / f"{name}.tif") as file:
            file.write(grey)
            file.write(rgb[:2], subfiletype=role)
    yield "thumbnail.tif", grey
    tifffile.imwrite(folder / "volume.tif", stack, volumetric=True)
    tifffile.imwrite(folder / "boasting.tif", grey, compression="zlib", metadata=None)
    with tifffile.TiffFile(folder / "boasting.tif", mode="r+") as file:
        for tag in ["ImageWidth", "ImageLength", "RowsPerStrip"]:
            file.pages.first.tags[tag].overwrite(2_000_000)


def pillow_tiffs(folder):
    """What Pillow shows is expected."""
    grey, rgb = Image.fromarray(noise((5, 7))), Image.fromarray(noise((5, 7, 3)))
    flat = Image.new("RGB", (20, 18), (200, 90, 30))
    cases = {
        "packbits": (rgb, {"compression": "packbits"}),
        "fax": (Image.fromarray(noise((5, 11)) > 99), {"compression": "group4"}),
        "jpeg": (flat.convert("YCbCr"), {"compression": "jpeg"}),
        **{f"turned_{i}": (grey, {"tiffinfo": {274: i}}) for i in range(2, 9)},
    }
    for name, (image, options) in cases.items():
        image.save(folder / f"{name}.tif", **options)
        with (folder / f"{name}.tif").open("rb") as file, Image.open(file) as saved:
            shown = ImageOps.exif_transpose(saved)
            yield f"{name}.tif", np.asarray(shown.convert("RGB") if name == "jpeg" else shown)
    yield "turned_6.tif raw", np.asarray(grey)


def images():
    """Writes images/, and gives the array of each file, with " raw" for that option."""
    folder = FOLDER / "images"
    folder.mkdir(exist_ok=True)
    return dict([*png_images(folder), *tifffile_images(folder), *pillow_tiffs(folder)])


def sounds():
    """Writes sounds/ at 8000 Hz, and gives the array of each file, with " normal" for scaled."""
    folder = FOLDER / "sounds"
    folder.mkdir(exist_ok=True)
    stereo = noise((25, 2), "u2", 65536).view("i2")
    for name, values in {
        "uint8": noise((25,)),
        "int16": stereo,
        "int32": noise((25, 3), "u4", 2**32).view("i4"),
        "float32": stereo / np.float32(9999),
        "float64": stereo[:, 0] / 3,
        "empty": stereo[:0],
    }.items():
        wavfile.write(folder / f"{name}.wav", 8000, values)
    for name, options in {
        "int24": {"subtype": "PCM_24", "format": "WAVEX"},
        "big": {"endian": "BIG"},
        "rf64": {"format": "RF64"},
        "ulaw": {"subtype": "ULAW"},
    }.items():
        soundfile.write(folder / f"{name}.wav", stereo / 2**15, 8000, **options)
    arrays = {}
    for path in sorted(folder.iterdir()):
        arrays[f"{path.name} normal"] = soundfile.read(path)[0]
        is_coded = path.stem == "ulaw"
        arrays[path.name] = (
            soundfile.read(path, dtype="int16")[0] if is_coded else wavfile.read(path)[1]
        )
    return arrays
