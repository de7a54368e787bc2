#include "core/reconstruction/Fbp.h"

#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "core/Format.h"
#include "core/cpu/CpuBackend.h"
#include "core/preprocessing/CenterOfRotation.h"
#include "core/reconstruction/RowAccess.h"
#include "io/ImageWriter.h"
#include "io/VolumeLoader.h"
#include "operations/display/Composite.h"
#include "operations/display/ImageProducer.h"
#include "operations/scan/ResolvedScan.h"
#include "ui/display/SaveImage.h"

namespace raysum {
namespace {

/// In real values.
Array sinogramOf(const Volume& stack, std::int64_t slice) {
    Array sinogram({stack.size().y, stack.size().x}, ScalarType::Float64);
    readValues(stack.voxels, slice * sinogram.count(), sinogram.as<double>(), std::nan(""));
    for (double& value : sinogram.as<double>()) {
        value = stack.rescale.slope * value + stack.rescale.intercept;
    }
    return sinogram;
}

/// The sum of some slices, spread over the stack. Any single one may be empty.
Array summedSinogram(VolumeLoader& source) {
    const Size3 size = source.size();
    Array sum({size.y, size.x}, ScalarType::Float64);
    std::ranges::fill(sum.as<double>(), 0);
    const std::int64_t count = std::min<std::int64_t>(size.z, 16);
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t slice = indexOfPixel(index, count, size.z);
        const Array sinogram = sinogramOf(source.read({slice, slice + 1}, ignoreProgress), 0);
        std::ranges::transform(sum.as<double>(), sinogram.as<double>(), sum.as<double>().begin(), std::plus());
    }
    return sum;
}

std::vector<double> anglesOf(Options options, const Volume& first) {
    const std::int64_t rowCount = first.size().y;
    if (options.angleCount == 0) {
        options.angleCount = rowCount;
    }
    std::vector<double> anglesDeg = resolveScan(options, first).anglesDeg;
    if (std::ssize(anglesDeg) != rowCount) {
        throw UsageError(
            formatted("{} has {} rows, but {} gives {} angles; it takes one for each row", first.name, rowCount,
                      options.listedAnglesDeg.empty() ? "--angles" : "--angle-file or --angle-list", anglesDeg.size()));
    }
    return anglesDeg;
}

/// The largest square whose diagonal the detector spans, with the parity that makes pixels meet bins at 0 degrees.
std::int64_t defaultSide(const Detector& detector, const SliceGrid& plane) {
    const double side =
        static_cast<double>(detector.columnCount) * detector.pitchMm / std::hypot(plane.suMm, plane.svMm);
    if (side > PixelSize::longestSide * 4) {
        throw UsageError(formatted("the slice would be {:.0f} pixels wide; give --size, or a larger --spacing", side));
    }
    const auto count = static_cast<std::int64_t>(side);
    return std::max<std::int64_t>(1, count - (count + detector.columnCount) % 2);
}

/// The size of the result's voxels: that of the file's bins, unless --spacing gives another.
PerAxis<std::optional<double>> voxelSpacingMm(const Options& options, const Volume& first) {
    if (const auto& given = options.source.spacingMm) {
        return {given->x, given->y, given->z};
    }
    return {first.statedSpacingMm.x, first.statedSpacingMm.x, first.statedSpacingMm.z};
}

FbpParameters reconstructionOf(const Options& options, const Volume& first) {
    if (options.columnCount && options.columnCount != first.size().x) {
        throw UsageError(
            formatted("{} has {} bins, but --bins gives {}", first.name, first.size().x, *options.columnCount));
    }
    const auto spacingMm = voxelSpacingMm(options, first);
    SliceGrid plane{.suMm = spacingMm.x.value_or(1), .svMm = spacingMm.y.value_or(1)};
    const double pitchMm = options.pitchMm.value_or(first.statedSpacingMm.x.value_or(std::min(plane.suMm, plane.svMm)));
    const Detector detector{first.size().x, pitchMm, options.centerOffset};
    plane.nu = plane.nv = options.reconstructionSize ? *options.reconstructionSize : defaultSide(detector, plane);
    return {anglesOf(options, first), detector, plane, options.filter};
}

/// Turns sinograms into slices, on the back end that was asked for.
class Reconstructor {
public:
    /// An engine needs a volume, of which nothing is asked here.
    Reconstructor(FbpParameters reconstruction, const BackendChoice& choice, const ComputeContext::Warn& warn)
        : m_reconstruction(std::move(reconstruction)), m_engine(oneVoxel(), choice, warn) {}

    [[nodiscard]] BackendKind backend() const { return m_backend; }

    /// [slice, v, u]
    Array slicesOf(const Volume& stack) {
        Array slices({stack.size().z, m_reconstruction.plane.nv, m_reconstruction.plane.nu}, ScalarType::Float32);
        for (std::int64_t index = 0; index < stack.size().z; ++index) {
            const Array rows = filtered(sinogramOf(stack, index), m_reconstruction);
            m_engine.use(ignoreProgress, [&](Projector& projector) {
                const Array slice = backProjectorOf(projector)->backProject(rows, m_reconstruction, {0, stack.size().y},
                                                                            ignoreProgress);
                std::ranges::copy(slice.as<float>(), slices.as<float>().begin() + index * slice.count());
                m_backend = projector.backend();
            });
        }
        return slices;
    }

private:
    static Volume oneVoxel() {
        Volume volume{.voxels = Array({1, 1, 1}, ScalarType::UInt8)};
        volume.voxels.as<std::uint8_t>()[0] = 0;
        return volume;
    }

    FbpParameters m_reconstruction;
    ComputeContext m_engine;
    BackendKind m_backend = BackendKind::Cpu;
};

void savePicture(const Volume& slice, const Options& options, const ComputeContext::Warn& warn) {
    const auto onCpu = [](const Volume& volume, const Progress&) { return makeCpuProjector(volume); };
    ImageProducer producer({slice, {onCpu}, warn});
    const DisplayImage displayImage =
        producer.make({ImageRole::Slice, resolveScan({}, slice).sliceRequest()}, ignoreProgress);
    saveImage(options.output,
              plainImage(displayImage, resolveColorMapping(options.display(options.view), displayImage, slice)),
              {Command::Reconstruct, options});
}

void saveStack(VolumeLoader& source, Reconstructor& reconstructor, const Shape& shape,
               const PerAxis<std::optional<double>>& spacingMm, const std::string& path) {
    constexpr std::int64_t valuesPerPiece = std::int64_t{1} << 24U;
    const Size3 size = source.size();
    const std::int64_t step = ceilDivide(valuesPerPiece, std::max(size.x * size.y, shape.back() * shape.back()));
    const auto produce = [&](const ChunkedImage::Take& take) {
        for (std::int64_t slice = 0; slice < size.z; slice += step) {
            const auto slices = std::make_shared<Array>(
                reconstructor.slicesOf(source.read({slice, std::min(slice + step, size.z)}, ignoreProgress)));
            take(size.z > 1 ? *slices : Array(shape, ScalarType::Float32, {slices, slices->bytes()}));
        }
    };
    writeImage(path, {shape, ScalarType::Float32, produce},
               size.z > 1 ? ArraySpacingMm{spacingMm.z, spacingMm.y, spacingMm.x}
                          : ArraySpacingMm{spacingMm.y, spacingMm.x});
}

} // namespace

void runReconstruct(const Options& options) {
    std::vector<std::string> extensions = valueFileExtensions();
    extensions.emplace_back(".png");
    requireOutput(options, extensions);
    const BackendChoice choice = chooseBackend(options);
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& message) { printWarning(warnings.emplace_back(message)); };

    SourceSettings reading = options.source;
    reading.spacingMm.reset();
    VolumeLoader source(reading, ignoreProgress);
    const std::int64_t sliceCount = source.size().z;
    const bool wantsPicture = hasExtension(options.output, ".png");
    if (wantsPicture && sliceCount > 1) {
        throw UsageError(
            formatted("a .png cannot hold {} slices; pick one with --crop, or use .npy, .tif or .nrrd", sliceCount));
    }
    const Volume first = source.read({0, 1}, ignoreProgress);
    std::ranges::for_each(first.warnings, warn);
    FbpParameters reconstruction = reconstructionOf(options, first);
    double& centerOffset = reconstruction.detector.centerOffset;
    if (options.findsCenter) {
        centerOffset = findCenterOffset(summedSinogram(source), reconstruction.anglesDeg);
    }

    Shape shape{reconstruction.plane.nv, reconstruction.plane.nu};
    if (sliceCount > 1) {
        shape.insert(shape.begin(), sliceCount);
    }
    Reconstructor reconstructor(reconstruction, choice, warn);
    const auto spacingMm = voxelSpacingMm(options, first);
    if (wantsPicture) {
        savePicture({.voxels = reconstructor.slicesOf(first), .statedSpacingMm = spacingMm}, options, warn);
    } else {
        saveStack(source, reconstructor, shape, spacingMm, options.output);
    }
    if (options.json) {
        printJson({{"backend", backendName(reconstructor.backend())},
                   {"centre", centerOffset},
                   {"output", QString::fromStdString(options.output)},
                   {"peak_device_bytes", static_cast<qint64>(choice.peakDeviceBytes())},
                   {"shape", jsonShape(shape)},
                   {"type", "float32"},
                   {"warnings", jsonStrings(warnings)}});
    } else if (options.findsCenter) {
        printLine(formatted("centre: {:.2f} bins", centerOffset));
    }
}

} // namespace raysum
