#include "operations/reconstruction/SavedSinograms.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/HostImage.h"
#include "core/preprocessing/CenterOfRotation.h"
#include "core/reconstruction/RowAccess.h"
#include "io/VolumeLoader.h"
#include "operations/reconstruction/InspectScan.h"

namespace raysum {
namespace {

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

/// The real values of one sinogram of a stack, and for an X-ray their logarithms.
void readSinogram(const Volume& stack, std::int64_t slice, bool isXray, std::span<double> values) {
    readValues(stack.voxels, slice * std::ssize(values), values, std::nan(""));
    for (double& value : values) {
        value = stack.rescale.slope * value + stack.rescale.intercept;
    }
    if (isXray) {
        minusLog(values);
    }
}

Array attenuationOf(const Volume& transmissions) {
    Array result(transmissions.voxels.shape(), ScalarType::Float64);
    const std::int64_t count = transmissions.size().y * transmissions.size().x;
    for (std::int64_t slice = 0; slice < transmissions.size().z; ++slice) {
        readSinogram(transmissions, slice, true, result.as<double>().subspan(slice * count, count));
    }
    return result;
}

/// Of `count` slices that are spread over the stack, since any single one may be empty.
Array sumOfSome(VolumeLoader& source, std::int64_t count, bool isXray, const Progress& progress) {
    const Size3 size = source.size();
    Array sum({size.y, size.x}, ScalarType::Float64);
    std::ranges::fill(sum.as<double>(), 0);
    std::vector<double> sinogram(sum.count());
    for (std::int64_t index = 0; index < count; ++index) {
        progress(static_cast<double>(index) / static_cast<double>(count));
        const std::int64_t slice = indexOfPixel(index, count, size.z);
        readSinogram(source.read({slice, slice + 1}, ignoreProgress), 0, isXray, sinogram);
        std::ranges::transform(sum.as<double>(), sinogram, sum.as<double>().begin(), std::plus());
    }
    return sum;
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
    if (!holdsSlice && side < 2 && detector.columnCount > 4) {
        throw UsageError(
            formatted("{} bins of {:g} mm leave a slice of one pixel of {:g} mm; give a --spacing as fine as "
                      "the --pitch",
                      detector.columnCount, detector.pitchMm, plane.suMm));
    }
    const auto count = static_cast<std::int64_t>(side);
    return holdsSlice ? count : std::max<std::int64_t>(1, count - (count + detector.columnCount) % 2);
}

/// The result's spacing: as given, else that of the slice that was projected, else the width of the file's columns.
ImageGeometry slicesGeometry(const SliceSettings& slices, const ImageGeometry& stack,
                             const std::optional<SinogramMetadata>& made) {
    if (slices.spacingMm) {
        return {.spacingMm = *slices.spacingMm, .spacingKnown = {true, true, true}};
    }
    const bool isKnown = made ? made->spacingKnown : stack.spacingKnown.x;
    return {
        .spacingMm = {made ? made->suMm : stack.spacingMm.x, made ? made->svMm : stack.spacingMm.x, stack.spacingMm.z},
        .spacingKnown = {isKnown, isKnown, stack.spacingKnown.z}};
}

ScanGeometry savedGeometry(const ReconstructSettings& settings, const VolumeInfo& stack,
                           const std::optional<SinogramMetadata>& made, const Vec3& spacingMm) {
    const AcquisitionSettings& acquisition = settings.acquisition;
    if (acquisition.columnCount && acquisition.columnCount != stack.size().x) {
        throw UsageError(
            formatted("{} has {} bins, but --bins gives {}", stack.name, stack.size().x, *acquisition.columnCount));
    }
    if (const auto* listed = std::get_if<ListedAngles>(&acquisition.angles);
        listed != nullptr && std::ssize(listed->anglesDeg) == stack.size().z && stack.size().z != stack.size().y) {
        throw UsageError(formatted(
            "{} has {} rows, but one picture for each of the {} angles; if those are projections, give --projections",
            stack.name, stack.size().y, stack.size().z));
    }
    if (made && made->beam == BeamKind::Cone) {
        throw Error(
            formatted("{} was made with a cone beam, and does not say which rows of the detector it holds; if it "
                      "has all of them, or the middle one, give --projections",
                      stack.name));
    }
    // The columns of a volume of unknown spacing count in its voxels, which --spacing gives a size.
    const double finerMm = std::min(spacingMm.x, spacingMm.y);
    const double unitMm = !made || made->spacingKnown ? 1 : finerMm / std::min(made->suMm, made->svMm);
    const double filePitchMm =
        made ? unitMm * made->pitchMm : stack.geometry.statedSpacingMm(Axis::X).value_or(finerMm);
    ScanGeometry geometry{
        .anglesDeg = anglesOfViews(acquisition.angles, stack.size().y,
                                   made ? std::optional(made->anglesDeg) : std::nullopt, stack.name, "rows"),
        .detector = {stack.size().x, acquisition.pitchMm.value_or(filePitchMm),
                     acquisition.center ? acquisition.center->offset.value_or(0) : (made ? made->centerOffset : 0)},
        .plane = {.suMm = spacingMm.x, .svMm = spacingMm.y},
        .beam = made ? Beam{made->beam, unitMm * made->sourceMm, unitMm * made->detectorMm} : Beam(),
        .rowCount = stack.size().z,
        .slices = {0, stack.size().z}};
    geometry.plane.nu = geometry.plane.nv =
        settings.slices.size ? *settings.slices.size : defaultSide(geometry.detector, geometry.plane, made);
    requireSourceOutside(geometry);
    return geometry;
}

/// In the result's own units, which an option may have changed from the file's.
double integralPerSaved(const ScanGeometry& geometry, const std::optional<SinogramMetadata>& made,
                        const std::string& name) {
    SinogramMetadata now = made.value_or(SinogramMetadata());
    now.pitchMm = geometry.detector.pitchMm;
    now.suMm = geometry.plane.suMm;
    now.svMm = geometry.plane.svMm;
    return integralPerValue(now, name);
}

void placeAxis(ScanPlan& plan, const ReconstructSettings& settings, VolumeLoader& source, bool isXray,
               const JobContext& job) {
    const std::optional<CenterOfRotation>& center = settings.acquisition.center;
    ScanGeometry& geometry = plan.geometry;
    if (const std::optional<double>& column = settings.measured.axisColumn) {
        geometry.detector.centerOffset = *column - static_cast<double>(geometry.detector.columnCount - 1) / 2;
    } else if (center && center->offset) {
        plan.warnings.push_back(centerWarning(geometry));
    }
    const bool searches = settings.measured.asksForSearch || (center && !center->offset);
    const Array sum = sumOfSome(source, searches ? std::min<std::int64_t>(source.size().z, 16) : 1, isXray,
                                searches ? job.step("Finding the centre") : Progress(ignoreProgress));
    if (!source.report().sinogram) {
        std::ranges::copy(sinogramWarnings(sum, plan), std::back_inserter(plan.warnings));
    }
    if (searches) {
        const auto offset =
            findCenterOffset(sum, geometry.anglesDeg, geometry.tangentPerMm() * geometry.detector.pitchMm);
        if (!offset) {
            throw Error(
                "--centre auto cannot find the axis: it needs half a turn, or an object that stays on the detector");
        }
        geometry.detector.centerOffset = *offset;
    }
}

} // namespace

VolumeJob openSavedSinograms(const ReconstructSettings& settings, const JobContext& job) {
    const auto source = std::make_shared<VolumeLoader>(settings.source, job.step("Opening"));
    const VolumeInfo stack = source->info();
    const LoadReport report = source->report();
    job.warnOfAll(report.warnings);
    const std::optional<SinogramMetadata>& made = report.sinogram;
    const bool isXray = made && made->mode == ProjectionMode::Xray;

    ScanPlan plan{.grid = slicesGeometry(settings.slices, stack.geometry, made),
                  .ends = RowEnds::Zero,
                  .background = made ? static_cast<float>(made->background) : 0,
                  .knowsAxis = true};
    plan.geometry = savedGeometry(settings, stack, made, plan.grid.spacingMm);
    plan.grid.size = {plan.geometry.plane.nu, plan.geometry.plane.nv, stack.size().z};
    const double gain = integralPerSaved(plan.geometry, made, stack.name);
    plan.correction = {.rescale =
                           isXray ? Rescale() : Rescale{gain * stack.rescale.slope, gain * stack.rescale.intercept},
                       .fillsGaps = false};
    if (settings.measured.rings == Rings::Auto) {
        plan.rings = RingRemoval::forDetector(stack.size().x);
    }
    plan.warnings.push_back(radiansWarning(plan.geometry.anglesDeg));
    placeAxis(plan, settings, *source, isXray, job);
    std::erase(plan.warnings, "");
    return {.plan = plan, .read = [source, isXray](IndexRange rows, const Progress& progress) {
                const Volume sinograms = source->read(rows, progress);
                return Sinograms{std::make_shared<HostImage>(isXray ? attenuationOf(sinograms) : sinograms.voxels),
                                 rows};
            }};
}

} // namespace raysum
