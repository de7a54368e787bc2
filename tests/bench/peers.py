"""How other libraries do each workload. A new comparison is a function here and a row of PEERS."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from workloads import SCATTER_CELLS, SIRT_ITERATIONS, Array, Views, Workload

# A peer puts its input in place, yields each call that is to be timed, and then tidies up.
Calls = Iterator[Callable[[], object]]


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    backend: str
    workloads: str  # A regular expression for the start of their names.
    calls: Callable[[Workload], Calls]


def to_gpu(array: Array) -> Array:
    if find_spec("cupy"):
        return import_module("cupy").asarray(array)
    return import_module("torch").from_numpy(array).cuda()


def wait_for_gpu() -> None:
    if find_spec("cupy"):
        import_module("cupy").cuda.runtime.deviceSynchronize()
    else:
        import_module("torch").cuda.synchronize()


def numpy_axis(work: Workload) -> Calls:
    yield partial(getattr(work.voxels(), work.mode), axis=2 - work.axis)


def cupy_axis(work: Workload) -> Calls:
    voxels = import_module("cupy").asarray(work.voxels())
    yield partial(getattr(voxels, work.mode), axis=2 - work.axis)


def torch_axis(device: str, work: Workload) -> Calls:
    torch = import_module("torch")
    host = work.voxels()
    # PyTorch does not reduce uint16, and takes a mean only in floating point.
    voxels = torch.from_numpy(host.view("int16") if host.dtype == "uint16" else host).to(device)
    mean = partial(torch.mean, dtype=torch.float32)
    reduce = {"sum": torch.sum, "max": torch.amax, "min": torch.amin, "mean": mean}[work.mode]
    yield partial(reduce, voxels, dim=2 - work.axis)


def torch_scatter(device: str, work: Workload) -> Calls:
    torch = import_module("torch")
    cell_count = math.prod(work.chosen_size or SCATTER_CELLS)
    cells = torch.randint(cell_count, (4 * cell_count,), device=device)
    values = torch.rand(4 * cell_count, device=device)
    sums = torch.empty(cell_count, device=device)
    torch.use_deterministic_algorithms(True)
    try:
        yield lambda: sums.zero_().index_add_(0, cells, values)
    finally:
        torch.use_deterministic_algorithms(False)


def skimage_sinogram(work: Workload) -> Calls:
    degrees = [math.degrees(angle) for angle in work.angle_sets[0]]
    yield partial(import_module("skimage.transform").radon, work.voxels()[0], degrees, circle=False)


def require_whole_projection(voxels: Array, result: Array, angle_count: int, tolerance: float = 0.02) -> None:
    """Each angle keeps the total. A wrong geometry, whose rays miss, would be timed as a fast one."""
    share = float(result.sum()) / (float(voxels.sum()) * angle_count)
    if not math.isclose(share, 1, rel_tol=tolerance):
        raise RuntimeError(f"its projections hold {share:.3g} of the volume's total")


def astra_sinogram(kind: str, work: Workload) -> Calls:
    astra, numpy = import_module("astra"), import_module("numpy")
    place = to_gpu if kind == "cuda" else numpy.asarray
    angles = numpy.array(work.angle_sets[0])
    image = place(work.voxels()[0])
    result = place(numpy.zeros((len(angles), work.bin_count), "float32"))
    rays = astra.create_proj_geom("parallel", 1.0, work.bin_count, angles)
    projector = astra.create_projector(kind, rays, astra.create_vol_geom(*image.shape))
    yield partial(astra.projector.direct_FP, projector, image, out=result)
    astra.projector.delete(projector)
    require_whole_projection(image, result, len(angles))


def astra_vectors(work: Workload, radians: float) -> list[float]:
    """The rays' direction, the detector's centre, and its steps from bin to bin and from slice to slice."""
    ray, centre, per_bin, per_slice = ([0.0] * 3 for _ in range(4))
    u, v = work.plane_axes
    ray[u], ray[v] = math.sin(radians), math.cos(radians)
    per_bin[u], per_bin[v] = math.cos(radians), -math.sin(radians)
    per_slice[work.axis] = 1
    return ray + centre + per_bin + per_slice


def astra_volume(work: Workload) -> Calls:
    astra, numpy = import_module("astra"), import_module("numpy")
    x, y, z = work.size
    slice_count = work.size[work.axis]
    voxels = to_gpu(work.voxels())
    for angles in work.angle_sets:
        result = to_gpu(numpy.zeros((slice_count, len(angles), work.bin_count), "float32"))
        vectors = numpy.array([astra_vectors(work, angle) for angle in angles])
        rays = astra.create_proj_geom("parallel3d_vec", slice_count, work.bin_count, vectors)
        projector = astra.create_projector("cuda3d", rays, astra.create_vol_geom(y, x, z))
        yield partial(astra.projector3d.direct_FP, projector, voxels, out=result)
        astra.projector3d.delete(projector)
        require_whole_projection(voxels, result, len(angles))


# A cone's pixel is one voxel wide at the centre. It magnifies near voxels by more than it shrinks far ones.
CONE_TOLERANCE = 0.15


def astra_free_vectors(views: Views, radians: float) -> Array:
    """As astra_vectors(), with a cone's source in place of the direction."""
    numpy = import_module("numpy")
    level = numpy.array([math.sin(radians), math.cos(radians), 0])
    up = numpy.array([0, 0, 1])
    ray = level * math.cos(views.elevation) + up * math.sin(views.elevation)
    per_bin = numpy.array([math.cos(radians), -math.sin(radians), 0])
    per_row = up * math.cos(views.elevation) - level * math.sin(views.elevation)
    ends = [-views.distance * ray, views.distance * ray] if views.distance else [ray, 0 * ray]
    return numpy.concatenate([*ends, views.pitch * per_bin, views.pitch * per_row])


def astra_views(work: Workload) -> Calls:
    astra, numpy = import_module("astra"), import_module("numpy")
    x, y, z = work.size
    voxels = to_gpu(work.voxels())
    for views in work.view_sets:
        result = to_gpu(numpy.zeros((views.row_count, len(views.angles), views.bin_count), "float32"))
        vectors = numpy.array([astra_free_vectors(views, angle) for angle in views.angles])
        kind = "cone_vec" if views.distance else "parallel3d_vec"
        rays = astra.create_proj_geom(kind, views.row_count, views.bin_count, vectors)
        projector = astra.create_projector("cuda3d", rays, astra.create_vol_geom(y, x, z))
        yield partial(astra.projector3d.direct_FP, projector, voxels, out=result)
        astra.projector3d.delete(projector)
        require_whole_projection(voxels, result, len(views.angles), CONE_TOLERANCE if views.distance else 0.02)


def noise_scan(*shape: int) -> Array:
    return import_module("numpy").random.default_rng(0).random(shape, dtype="float32")


def require_every_slice(volume: Array) -> None:
    """A wrong geometry, whose rays miss, would be timed as a fast one."""
    if not all(float(abs(volume[index]).max()) > 0 for index in (0, len(volume) - 1)):
        raise RuntimeError("its first or last slice is empty")


def astra_parallel_scan(work: Workload) -> tuple[Array, Array, Array]:
    """The rays, the grid and the projections."""
    astra, numpy = import_module("astra"), import_module("numpy")
    x, y, z = work.size
    angles = numpy.array(work.angle_sets[0])
    rays = astra.create_proj_geom("parallel3d", 1.0, 1.0, z, work.bin_count, angles)
    return rays, astra.create_vol_geom(y, x, z), noise_scan(z, len(angles), work.bin_count)


def astra_fbp(work: Workload) -> Calls:
    """ASTRA has no FBP for a stack, so cuFFT filters the rows."""
    astra, cupy = import_module("astra"), import_module("cupy")
    rays, grid, on_host = astra_parallel_scan(work)
    scan, volume = cupy.asarray(on_host), cupy.zeros(work.size[::-1], "float32")
    length = 1 << (2 * work.bin_count - 1).bit_length()
    ramp = cupy.fft.rfftfreq(length).astype("float32")
    projector = astra.create_projector("cuda3d", rays, grid)

    def reconstruct() -> None:
        rows = cupy.fft.irfft(cupy.fft.rfft(scan, length) * ramp, length)[..., : work.bin_count].copy()
        wait_for_gpu()
        astra.projector3d.direct_BP(projector, rows, out=volume)

    yield reconstruct
    astra.projector3d.delete(projector)
    require_every_slice(volume)


def run_astra(method: str, rays: Array, grid: Array, scan: Array, volume: Array, iterations: int = 1) -> None:
    astra = import_module("astra")
    data = [astra.data3d.link("-sino", rays, scan), astra.data3d.link("-vol", grid, volume)]
    algorithm = astra.algorithm.create({"type": method, "ProjectionDataId": data[0], "ReconstructionDataId": data[1]})
    astra.algorithm.run(algorithm, iterations)
    astra.algorithm.delete(algorithm)
    astra.data3d.delete(data)


def astra_fdk(work: Workload) -> Calls:
    astra, numpy = import_module("astra"), import_module("numpy")
    x, y, z = work.size
    (views,) = work.view_sets
    detector = views.pitch, views.pitch, views.row_count, views.bin_count
    rays = astra.create_proj_geom("cone", *detector, numpy.array(views.angles), views.distance, views.distance)
    scan = to_gpu(noise_scan(views.row_count, len(views.angles), views.bin_count))
    volume = to_gpu(numpy.zeros((z, y, x), "float32"))
    yield partial(run_astra, "FDK_CUDA", rays, astra.create_vol_geom(y, x, z), scan, volume)
    require_every_slice(volume)


def astra_sirt(work: Workload) -> Calls:
    volume = import_module("numpy").zeros(work.size[::-1], "float32")
    yield partial(run_astra, "SIRT3D_CUDA", *astra_parallel_scan(work), volume, SIRT_ITERATIONS)
    require_every_slice(volume)


def centred(array: Array, spacing: float) -> Array:
    image = import_module("itk").image_from_array(array)
    image.SetSpacing([spacing] * 3)
    image.SetOrigin([-(count - 1) / 2 * spacing for count in array.shape[::-1]])
    return image


def run_again(itk_filter: Array) -> None:
    itk_filter.Modified()
    itk_filter.Update()


def rtk_geometry(views: Views) -> Array:
    """RTK turns about y, and tilts out of that plane about x."""
    assert views.distance
    geometry = import_module("itk").RTK.ThreeDCircularProjectionGeometry.New()
    for angle in views.angles:
        tilt = math.degrees(views.elevation)
        geometry.AddProjection(views.distance, 2 * views.distance, math.degrees(angle), 0, 0, tilt)
    return geometry


def rtk_fdk(work: Workload) -> Calls:
    itk, numpy = import_module("itk"), import_module("numpy")
    x, y, z = work.size
    (views,) = work.view_sets
    volume = centred(numpy.zeros((y, z, x), "float32"), 1)
    fdk = itk.RTK.FDKConeBeamReconstructionFilter[type(volume)].New()
    fdk.SetInput(0, volume)
    fdk.SetInput(1, centred(noise_scan(len(views.angles), views.row_count, views.bin_count), views.pitch))
    fdk.SetGeometry(rtk_geometry(views))
    fdk.InPlaceOff()
    yield partial(run_again, fdk)
    require_every_slice(itk.array_view_from_image(fdk.GetOutput()).transpose(1, 0, 2))


def rtk_cone(work: Workload) -> Calls:
    itk, numpy = import_module("itk"), import_module("numpy")
    voxels = numpy.ascontiguousarray(work.voxels().transpose(1, 0, 2))
    volume = centred(voxels, 1)
    for views in work.view_sets:
        detector = centred(numpy.zeros((len(views.angles), views.row_count, views.bin_count), "float32"), views.pitch)
        projector = itk.RTK.JosephForwardProjectionImageFilter[type(volume), type(volume)].New()
        projector.SetInput(0, detector)
        projector.SetInput(1, volume)
        projector.SetGeometry(rtk_geometry(views))
        projector.InPlaceOff()
        yield partial(run_again, projector)
        result = itk.array_view_from_image(projector.GetOutput())
        require_whole_projection(voxels, result, len(views.angles), CONE_TOLERANCE)


PEERS = [
    Peer("ASTRA", "astra", "cpu", "sinogram-", partial(astra_sinogram, "linear")),
    Peer("ASTRA", "astra", "cuda", "sinogram-", partial(astra_sinogram, "cuda")),
    Peer("ASTRA", "astra", "cuda", "view-|sweep-", astra_volume),
    Peer("ASTRA", "astra", "cuda", "cone-|free-", astra_views),
    Peer("ASTRA", "astra", "cuda", "fbp-", astra_fbp),
    Peer("ASTRA", "astra", "cuda", "fdk-", astra_fdk),
    Peer("ASTRA", "astra", "cuda", "sirt-", astra_sirt),
    Peer("CuPy", "cupy", "cuda", "axis-", cupy_axis),
    Peer("NumPy", "numpy", "cpu", "axis-", numpy_axis),
    Peer("PyTorch", "torch", "cpu", "axis-", partial(torch_axis, "cpu")),
    Peer("PyTorch", "torch", "cuda", "axis-", partial(torch_axis, "cuda")),
    Peer("PyTorch", "torch", "cpu", "scatter-", partial(torch_scatter, "cpu")),
    Peer("PyTorch", "torch", "cuda", "scatter-", partial(torch_scatter, "cuda")),
    Peer("RTK", "itk", "cpu", "cone-view|free-cone", rtk_cone),
    Peer("RTK", "itk", "cpu", "fdk-", rtk_fdk),
    # The larger sinogram would take it many minutes.
    Peer("scikit-image", "skimage", "cpu", "sinogram-512", skimage_sinogram),
]
