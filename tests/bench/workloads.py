"""The inputs of the workloads of `raysum bench`, as app/bench/Workloads.cpp defines them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

Array = Any  # Of NumPy, CuPy or PyTorch, none of which has to be installed.
Size = tuple[int, int, int]

AXES = "xyz"
VIEW_RADIANS = (0.5, 1.2)
SCATTER_CELLS = (256, 128, 128)
ANGLE_COUNTS = {
    "sinogram-512": 720,
    "sinogram-2048": 1800,
    "sweep-512": 720,
    "cone-sweep-512": 720,
    "backproject-2048": 1800,
    "fbp-512": 720,
    "fdk-512": 720,
    "sirt-512": 121,
}
SIRT_ITERATIONS = 20
FREE_DIRECTION_COUNT = 24
FREE_CONE_ELEVATION_DEG = 20


@dataclass(frozen=True)
class Views:
    """The views of one call, with the detector in voxels. They turn about z."""

    angles: list[float]  # In radians, as is the elevation.
    bin_count: int
    row_count: int
    elevation: float = 0
    pitch: float = 1
    distance: float | None = None  # Of a cone's source, and of its detector, from the centre.


@dataclass(frozen=True)
class Workload:
    """A name such as axis-y-u16-max, and the size that replaces its own."""

    name: str
    chosen_size: Size | None = None

    @property
    def words(self) -> list[str]:
        return self.name.split("-")

    @property
    def size(self) -> Size:
        side = int(self.words[-1]) if self.name in ANGLE_COUNTS else 1024
        x, y, z = self.chosen_size or (side, side, side)
        return x, y, 1 if self.words[0] in ("sinogram", "backproject") else z

    @property
    def axis(self) -> int:
        """Along which rays run, or about which they turn. 0 is x."""
        return next((AXES.index(word) for word in self.words if word in set(AXES)), 2)

    @property
    def plane_axes(self) -> tuple[int, int]:
        u, v = (axis for axis in range(3) if axis != self.axis)
        return u, v

    @property
    def mode(self) -> str:
        return self.words[3] if len(self.words) > 3 else "sum"

    @property
    def bin_count(self) -> int:
        return math.ceil(math.hypot(*(self.size[axis] for axis in self.plane_axes)))

    @property
    def angle_sets(self) -> list[list[float]]:
        """In radians, one set for each call. The slowest call counts."""
        if self.name == "sirt-512":
            return [[math.radians(degrees) for degrees in range(-60, 61)]]
        if count := ANGLE_COUNTS.get(self.name):
            turn = math.tau if self.words[0] in ("cone", "fdk") else math.pi
            return [[turn * index / count for index in range(count)]]
        return [[angle] for angle in VIEW_RADIANS]

    @property
    def view_sets(self) -> list[Views]:
        """For the cones and the free view, one set for each call."""
        x, y, z = self.size
        if self.name == "free-view":
            side = math.ceil(math.hypot(x, y, z))
            golden_angle = math.pi * (3 - math.sqrt(5))
            return [
                Views([index * golden_angle], side, side, math.asin(1 - (2 * index + 1) / FREE_DIRECTION_COUNT))
                for index in range(FREE_DIRECTION_COUNT)
            ]
        width = max(x, y)
        scale = 2 if self.name in ("cone-sweep-512", "fdk-512") else 1.5
        bin_count, row_count = math.ceil(scale * width), math.ceil(scale * z)
        elevation = math.radians(FREE_CONE_ELEVATION_DEG) if self.name == "free-cone" else 0
        return [Views(angles, bin_count, row_count, elevation, 2, 2 * width) for angles in self.angle_sets]

    def voxels(self) -> Array:
        """Uniform noise as a NumPy array [z, y, x]."""
        return _noise(self.size, "u16" in self.words)


@lru_cache(maxsize=1)
def _noise(size: Size, integers: bool) -> Array:
    random = import_module("numpy").random.default_rng(0)
    if integers:
        return random.integers(0, 1 << 16, size[::-1], dtype="uint16")
    return random.random(size[::-1], dtype="float32")
