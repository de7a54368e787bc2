"""The error with which Raysum and scikit-image each give a Shepp-Logan slice back from their own sinograms."""

import subprocess
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from workloads import Array

ANGLE_COUNTS = (45, 180, 720)


def through_raysum(program: Path, backend: str, image: Array, angle_count: int) -> Array:
    numpy = import_module("numpy")
    with TemporaryDirectory() as folder:
        truth, sinogram, result = (f"{folder}/{name}.npy" for name in ("truth", "sinogram", "result"))
        numpy.save(truth, image)
        for call in (
            ["sinogram", truth, "--angles", str(angle_count), "-o", sinogram],
            ["reconstruct", sinogram, "--size", str(len(image)), "-o", result],
        ):
            subprocess.run([str(program), *call, "--backend", backend], check=True)
        return numpy.load(result)


def through_skimage(image: Array, angle_count: int) -> Array:
    transform = import_module("skimage.transform")
    degrees = [180 * index / angle_count for index in range(angle_count)]
    return transform.iradon(transform.radon(image, degrees, circle=False), degrees, len(image), circle=False)


def compare_errors(program: Path, backend: str) -> bool:
    """Prints the RMS errors, and returns whether Raysum's are no worse."""
    image = import_module("skimage.data").shepp_logan_phantom()
    no_worse = True
    for count in ANGLE_COUNTS:
        results = through_raysum(program, backend, image, count), through_skimage(image, count)
        own, peer = (float(((result - image) ** 2).mean()) ** 0.5 for result in results)
        print(f"Shepp-Logan from {count} angles: RMS error {own:.5f}, and {peer:.5f} with scikit-image's iradon")
        no_worse = no_worse and own <= peer
    return no_worse
