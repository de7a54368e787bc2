#!/usr/bin/env python3
"""Times loading against reading bytes, ITK and zarr-python, and fails where a target is missed.

usage: load_speed.py build/tests/bin/time_load

Needs numpy, SimpleITK, tifffile and zarr 3, and 3 GB for temporary files.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import SimpleITK as sitk
import tifffile
import zarr
from numpy.typing import NDArray

SHAPES = [(256, 256, 256), (640, 512, 512)]
RUNS = 7
# In a fresh process, as ours is. Neither time holds the start of the program, or freeing the voxels.
ITK_PROGRAM = """
import sys, time, SimpleITK
start = time.perf_counter()
image = SimpleITK.ReadImage(sys.argv[1])
print(time.perf_counter() - start)
"""
ZARR_PROGRAM = """
import sys, time, zarr
start = time.perf_counter()
voxels = zarr.open_group(sys.argv[1], mode="r")["0"][:]
print(time.perf_counter() - start)
"""
# By a source's suffix: the other reader, its program, and how many times its speed is the target.
RIVALS = {".gz": ("ITK", ITK_PROGRAM, 2.0), ".zarr": ("zarr-python", ZARR_PROGRAM, 1.0)}


def ct_like(shape: tuple[int, int, int]) -> NDArray[np.int16]:
    """A noisy body with a ring of bone, in air, within a round field of view."""
    random = np.random.default_rng(0)
    y, x = np.meshgrid(np.linspace(-1, 1, shape[1]), np.linspace(-1, 1, shape[2]), indexing="ij")
    volume = np.empty(shape, np.int16)
    for z in range(shape[0]):
        radius = np.hypot(x, 1.3 * y) * (1.1 + 0.1 * np.sin(z / 40))
        body = np.select([radius < 0.7, radius < 0.76, radius < 0.85], [40, 900, -90], -1000)
        volume[z] = np.where(np.hypot(x, y) < 1, body + random.normal(0, 15, body.shape), -2000)
    return volume


def write_ome_zarr(volume: NDArray[np.int16], folder: Path) -> list[Path]:
    """Version 0.4 with blosc, and version 0.5 with zstd in shards."""
    multiscale = {
        "axes": [{"name": name, "type": "space", "unit": "millimeter"} for name in "zyx"],
        "datasets": [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 1]}]}],
    }
    stores = [folder / "blosc.zarr", folder / "zstd.zarr"]
    old = zarr.create_group(stores[0], zarr_format=2, attributes={"multiscales": [{**multiscale, "version": "0.4"}]})
    old.create_array("0", data=volume, chunks=(64, 128, 128), compressors={"id": "blosc", "cname": "lz4"})
    new = zarr.create_group(stores[1], attributes={"ome": {"version": "0.5", "multiscales": [multiscale]}})
    zstd = {"name": "zstd", "configuration": {"level": 3, "checksum": False}}
    new.create_array("0", data=volume, chunks=(64, 64, 64), shards=(256, 256, 256), compressors=zstd)
    return stores


def write_sources(volume: NDArray[np.int16], folder: Path) -> list[Path]:
    image = sitk.GetImageFromArray(volume)
    # Asked for ct.nii.gz, ITK would read the voxels of ct.nii.
    files = [folder / name for name in ("ct.nii", "ct.nrrd", "ct.mha", "gz.nii.gz")]
    for file in files:
        sitk.WriteImage(image, file)
    tifffile.imwrite(folder / "ct.tif", volume)
    (folder / "dicom").mkdir()
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for z in range(len(volume)):
        picture = image[:, :, z]
        picture.SetMetaData("0008|0060", "CT")
        picture.SetMetaData("0020|000e", "1.2.3")
        picture.SetMetaData("0020|0032", f"0\\0\\{z}")
        writer.SetFileName(str(folder / "dicom" / f"{z}.dcm"))
        writer.Execute(picture)
    return [*files, folder / "ct.tif", folder / "dicom", *write_ome_zarr(volume, folder)]


def time_program(program: str, mode: str, source: Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    seconds, kilobytes = subprocess.check_output([program, mode, source], text=True).split()
    return float(seconds), int(kilobytes) * 1024 / 1e6


def time_python(script: str, source: Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", script, source], text=True))


def measure(program: str, source: Path, voxel_bytes: int) -> bool:
    rival, script, target = RIVALS.get(source.suffix, ("reading", "", 0 if source.is_dir() else 0.7))
    loads, references = [], []
    for _ in range(RUNS):
        loads.append(time_program(program, "load", source))
        references.append(time_python(script, source) if script else time_program(program, "bytes", source)[0])
    seconds = min(load[0] for load in loads)
    peak = max(load[1] for load in loads)
    reference = min(references)
    fast = reference / seconds >= target
    met = fast and peak <= 1.25 * voxel_bytes / 1e6 + 300
    print(
        f"{source.name:10} {1000 * seconds:7.1f} ms, {reference / seconds:4.2f} times the speed of "
        f"{rival} ({1000 * reference:.1f} ms), peak {peak:.0f} MB{'' if met else ', MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = []
    for shape in SHAPES:
        volume = ct_like(shape)
        print(f"{shape[2]} x {shape[1]} x {shape[0]} int16, {volume.nbytes / 1e6:.0f} MB")
        with tempfile.TemporaryDirectory() as folder:
            results += [measure(sys.argv[1], source, volume.nbytes) for source in write_sources(volume, Path(folder))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
