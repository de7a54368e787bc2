#include "operations/Reconstruct.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/preprocessing/CenterOfRotation.h"
#include "core/reconstruction/OffsetScan.h"
#include "core/reconstruction/RowAccess.h"
#include "io/ImageWriter.h"
#include "io/VolumeLoader.h"
#include "operations/OutputPath.h"
#include "operations/display/Composite.h"

#include <algorithm>

namespace raysum {
namespace {

void requireReconstructible(const SinogramMetadata& made, const std::string& name) {
    if (!isAdditive(made.mode)) {
        throw Error(formatted("{} was made with --mode {}, which cannot be reconstructed; use sum, integral or xray",
                              name, traitsOf(made.mode).name));
    }
    if (made.beam != BeamKind::Parallel) {
        throw Error(formatted("{} was made with a {} beam, and reconstruct takes parallel rays only", name,
                              made.beam == BeamKind::Fan ? "fan" : "cone"));
    }
}

/// A ray that no photon passed takes the least transmission that was measured.
void minusLog(std::span<double> transmissions) {
    double least = 1;
    for (const double value : transmissions) {
        least = value > 0 ? std::min(least, value) : least;
    }
    for (double& value : transmissions) {
        value = -std::log(value <= 0 ? least : value);
    }
}

/// One sinogram of a stack, in the values of the mode Sum.
Array sumsOf(const Volume& stack, std::int64_t slice, ProjectionMode mode, const FbpParameters& parameters) {
    Array sinogram({stack.size().y, stack.size().x}, ScalarType::Float64);
    const std::span<double> values = sinogram.as<double>();
    readValues(stack.voxels, slice * sinogram.count(), values, std::nan(""));
    for (double& value : values) {
        value = stack.rescale.slope * value + stack.rescale.intercept;
    }
    if (mode == ProjectionMode::Xray) {
        minusLog(values);
    }
    if (integrates(mode)) {
        for (double& value : values) {
            value *= parameters.detector.pitchMm / (parameters.plane.suMm * parameters.plane.svMm);
        }
    }
    return sinogram;
}

void addBackground(Array& slice, const std::optional<SinogramMetadata>& made) {
    if (made && made->background != 0) {
        for (float& value : slice.as<float>()) {
            value += static_cast<float>(made->background);
        }
    }
}

/// From the sum of some slices, spread over the stack, since any single one may be empty.
double findCenterOfStack(VolumeLoader& source, ProjectionMode mode, const FbpParameters& parameters,
                         const Progress& progress) {
    const Size3 size = source.size();
    Array sum({size.y, size.x}, ScalarType::Float64);
    std::ranges::fill(sum.as<double>(), 0);
    const std::int64_t count = std::min<std::int64_t>(size.z, 16);
    for (std::int64_t index = 0; index < count; ++index) {
        progress(static_cast<double>(index) / static_cast<double>(count));
        const std::int64_t slice = indexOfPixel(index, count, size.z);
        const Array sinogram = sumsOf(source.read({slice, slice + 1}, ignoreProgress), 0, mode, parameters);
        std::ranges::transform(sum.as<double>(), sinogram.as<double>(), sum.as<double>().begin(), std::plus());
    }
    return findCenterOffset(sum, parameters.anglesDeg);
}

std::vector<double> anglesOfRows(const AngleSettings& angles, const VolumeInfo& stack,
                                 const std::optional<SinogramMetadata>& made) {
    const std::int64_t rowCount = stack.size().y;
    const auto* even = std::get_if<EvenAngles>(&angles);
    std::vector<double> anglesDeg = anglesDegOf(angles, rowCount);
    if (std::ssize(anglesDeg) != rowCount) {
        throw UsageError(formatted("{} has {} rows, but {} gives {} angles; it takes one for each row", stack.name,
                                   rowCount, even != nullptr ? "--angles" : "--angle-file or --angle-list",
                                   anglesDeg.size()));
    }
    return made && even != nullptr && !even->rangeDeg ? made->anglesDeg : anglesDeg;
}

/// The largest square whose diagonal the detector spans, with the parity that makes pixels meet columns at 0 degrees.
/// With oblong pixels that would cut off much of the slice, so a known slice's longer side is taken.
std::int64_t defaultSide(const Detector& detector, const SliceGrid& plane,
                         const std::optional<SinogramMetadata>& made) {
    const bool holdsSlice = made && plane.suMm != plane.svMm;
    const double side =
        holdsSlice ? static_cast<double>(std::max(made->nu, made->nv))
                   : static_cast<double>(detector.columnCount) * detector.pitchMm / std::hypot(plane.suMm, plane.svMm);
    if (side > PixelSize::longestSide * 4) {
        throw UsageError(formatted("the slice would be {:.0f} pixels wide; give --size, or a larger --spacing", side));
    }
    const auto count = static_cast<std::int64_t>(side);
    return holdsSlice ? count : std::max<std::int64_t>(1, count - (count + detector.columnCount) % 2);
}

/// The result's spacing: as given, else that of the slice that was projected, else the width of the file's columns.
ImageGeometry slicesGeometry(const FbpSettings& fbp, const ImageGeometry& stack,
                             const std::optional<SinogramMetadata>& made) {
    if (fbp.spacingMm) {
        return {.spacingMm = *fbp.spacingMm, .spacingKnown = {true, true, true}};
    }
    const bool isKnown = made ? made->spacingKnown : stack.spacingKnown.x;
    return {
        .spacingMm = {made ? made->suMm : stack.spacingMm.x, made ? made->svMm : stack.spacingMm.x, stack.spacingMm.z},
        .spacingKnown = {isKnown, isKnown, stack.spacingKnown.z}};
}

FbpParameters fbpParameters(const FbpSettings& fbp, const VolumeInfo& stack,
                            const std::optional<SinogramMetadata>& made, const Vec3& spacingMm) {
    if (fbp.columnCount && fbp.columnCount != stack.size().x) {
        throw UsageError(
            formatted("{} has {} bins, but --bins gives {}", stack.name, stack.size().x, *fbp.columnCount));
    }
    // The columns of a volume of unknown spacing count in its voxels, which --spacing gives a size.
    const double finerMm = std::min(spacingMm.x, spacingMm.y);
    const double filePitchMm = !made                ? stack.geometry.statedSpacingMm(Axis::X).value_or(finerMm)
                               : made->spacingKnown ? made->pitchMm
                                                    : made->pitchMm / std::min(made->suMm, made->svMm) * finerMm;
    const Detector detector{stack.size().x, fbp.pitchMm.value_or(filePitchMm),
                            fbp.center ? fbp.center->offset.value_or(0) : (made ? made->centerOffset : 0)};
    SliceGrid plane{.suMm = spacingMm.x, .svMm = spacingMm.y};
    plane.nu = plane.nv = fbp.size ? *fbp.size : defaultSide(detector, plane, made);
    return {anglesOfRows(fbp.angles, stack, made), detector, plane, fbp.filter};
}

} // namespace

WrittenReconstruction writeReconstruction(const ReconstructSettings& settings, const JobContext& job) {
    const std::string& path = settings.output.path;
    VolumeLoader source(settings.source, job.step("Opening"));
    const VolumeInfo stack = source.info();
    const Size3 size = stack.size();
    if (hasExtension(path, ".png") && size.z > 1) {
        throw UsageError(
            formatted("a .png cannot hold {} slices; pick one with --crop, or use .npy, .tif or .nrrd", size.z));
    }
    const LoadReport report = source.report();
    job.warnOfAll(report.warnings);
    if (report.sinogram) {
        requireReconstructible(*report.sinogram, stack.name);
    }
    const ProjectionMode mode = report.sinogram ? report.sinogram->mode : ProjectionMode::Sum;
    ImageGeometry geometry = slicesGeometry(settings.fbp, stack.geometry, report.sinogram);
    FbpParameters parameters = fbpParameters(settings.fbp, stack, report.sinogram, geometry.spacingMm);
    requireRoomForImage(path, {size.z, parameters.plane.nv, parameters.plane.nu}, ScalarType::Float32);
    if (settings.fbp.center && !settings.fbp.center->offset) {
        parameters.detector.centerOffset = findCenterOfStack(source, mode, parameters, job.step("Finding the centre"));
    }
    geometry.size = {parameters.plane.nu, parameters.plane.nv, size.z};
    const Shape shape = size.z > 1 ? shapeOf(geometry.size) : Shape{geometry.size.y, geometry.size.x};

    const std::optional<OffsetScan> offsetScan = OffsetScan::of(parameters);
    const FbpParameters& fbp = offsetScan ? offsetScan->widened() : parameters;
    ComputeContext context(job.backend, job.warn);
    const Progress progress = job.step("Reconstructing");
    const auto produce = [&](const ChunkedImage::Take& take) {
        constexpr std::int64_t valuesPerRead = std::int64_t{1} << 24U;
        const auto share = [&](std::int64_t z) { return static_cast<double>(z) / static_cast<double>(size.z); };
        for (const IndexRange& slices : splitRange({0, size.z}, ceilDivide(valuesPerRead, size.x * size.y))) {
            const Volume sinograms = source.read(slices, ignoreProgress);
            for (std::int64_t z = slices.begin; z < slices.end; ++z) {
                const Array sums = sumsOf(sinograms, z - slices.begin, mode, parameters);
                const HostImage rows(filtered(offsetScan ? offsetScan->weighted(sums) : sums, fbp));
                const Progress ofSlice = partOf(progress, {share(z), share(z + 1)});
                Array slice;
                context.run(
                    [&](Backend& backend) { slice = backend.backProject(rows, fbp, {0, size.y}, ofSlice)->values(); });
                addBackground(slice, report.sinogram);
                take(size.z > 1 ? Volume(slice).voxels : slice);
                ofSlice(1);
            }
        }
    };
    if (hasExtension(path, ".png")) {
        produce([&](const Array& slice) {
            saveSlicePicture(path, Volume(slice, {geometry}), settings.display,
                             invocationOf(Command::Reconstruct, settings.source.path, settings));
        });
    } else {
        writeImage(path, {shape, ScalarType::Float32, produce}, {geometry});
    }
    return {{context.backend().kind(), shape, ScalarType::Float32}, parameters.detector.centerOffset};
}

} // namespace raysum
