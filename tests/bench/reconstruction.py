"""The error with which Raysum and scikit-image give a Shepp-Logan slice back from the same sinogram."""

import subprocess
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from workloads import Array

ANGLE_COUNTS = (45, 180, 720)
ROUNDING = 1e-5  # Raysum adds in single precision.


def through_raysum(program: Path, backend: str, values: Array, call: list[str]) -> Array:
    numpy = import_module("numpy")
    with TemporaryDirectory() as folder:
        source, result = f"{folder}/source.npy", f"{folder}/result.npy"
        numpy.save(source, values)
        subprocess.run([str(program), *call, source, "--backend", backend, "-o", result], check=True)
        return numpy.load(result)


def compare_errors(program: Path, backend: str) -> bool:
    """Prints the RMS errors, and returns whether Raysum's are no worse."""
    # Only with an odd side do both put the axis at the same point.
    image = import_module("skimage.data").shepp_logan_phantom()[1:, 1:]
    iradon = import_module("skimage.transform").iradon
    no_worse = True
    for count in ANGLE_COUNTS:
        sinogram = through_raysum(program, backend, image, ["sinogram", "--angles", str(count)])
        results = (
            through_raysum(program, backend, sinogram, ["reconstruct", "--size", str(len(image))]),
            iradon(sinogram.T, [180 * index / count for index in range(count)], len(image), circle=False),
        )
        own, peer = (float(((result - image) ** 2).mean()) ** 0.5 for result in results)
        print(f"Shepp-Logan from {count} angles: RMS error {own:.6f}, and {peer:.6f} with scikit-image's iradon")
        no_worse = no_worse and own <= peer * (1 + ROUNDING)
    return no_worse
