#include "operations/SlabProjector.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/projection/Transmission.h"
#include "core/projection/ValueTransformSpec.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// Copies values to a place in an array whose type may be wider.
void place(const Array& values, Array& whole, std::int64_t first) {
    if (values.type() == whole.type()) {
        std::copy_n(values.bytes(), values.byteCount(), whole.bytes() + first * bytesPerValue(whole.type()));
        return;
    }
    for (std::int64_t index = 0; index < values.count(); ++index) {
        whole.as<double>()[first + index] = values.valueAt(index);
    }
}

/// Whether the results of consecutive slabs along the rays give that of all.
bool merges(ProjectionMode mode) {
    return isAdditive(mode) || mode == ProjectionMode::Max || mode == ProjectionMode::Min;
}

void merge(ProjectionMode mode, const Array& values, Array& whole) {
    if (whole.type() == ScalarType::Int64) {
        std::ranges::transform(whole.as<std::int64_t>(), values.as<std::int64_t>(), whole.as<std::int64_t>().begin(),
                               std::plus());
        return;
    }
    for (std::int64_t index = 0; double& total : whole.as<double>()) {
        const double value = values.valueAt(index++);
        total = isAdditive(mode) ? total + value
                                 : (mode == ProjectionMode::Max ? std::fmax(total, value) : std::fmin(total, value));
    }
}

class SlabProjector final : public Projector {
public:
    SlabProjector(VolumeLoader& source, std::int64_t mostBytes, BackendChoice backend, ComputeContext::Warn warn)
        : m_source(source), m_outline(outlineOf(source)),
          m_mostVoxels(mostBytes / static_cast<std::int64_t>(bytesPerValue(source.type()))),
          m_choice(std::move(backend)), m_warn(std::move(warn)) {}

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        if (beamKindOf(request) == BeamKind::Cone) {
            throw Error(formatted("{} does not fit in memory, and a cone beam needs all of it at once; use "
                                  "--downsample, --crop or --beam fan",
                                  m_outline.name));
        }
        return std::make_shared<HostImage>(compute(request, progress));
    }

    void readAllVoxels() override { throw std::logic_error("the benchmark's volumes are in memory"); }
    [[nodiscard]] BackendKind backend() const override { return m_backend; }
    [[nodiscard]] std::string deviceName() const override { return m_deviceName; }

private:
    Array compute(const ProjectionRequest& request, const Progress& progress) {
        if (const auto* sinogram = std::get_if<SinogramRequest>(&request);
            sinogram != nullptr && !sinogram->eachSlice && sinogram->slices.count() > 1) {
            return ofSummedSlices(*sinogram, progress);
        }
        Array whole(resultShape(m_outline, request), resultType(m_outline, request));
        if (const auto* along = std::get_if<AxisProjectionRequest>(&request);
            along != nullptr && along->axis == Axis::Z && merges(along->reduction.mode)) {
            // Transmissions do not add up, but their integrals do.
            AxisProjectionRequest merged = *along;
            merged.reduction.mode =
                integrates(merged.reduction.mode) ? ProjectionMode::Integral : merged.reduction.mode;
            mergeAlongZ(merged, whole, progress);
            finishXray(along->reduction, whole);
            return whole;
        }
        const std::int64_t rowCount = whole.shape().front();
        for (const Block& part : planBlocks(m_outline.size(), request, m_mostVoxels, rowCount)) {
            progress(static_cast<double>(part.rows.begin) / static_cast<double>(rowCount));
            place(projectWhole(m_source.readPart(part.box, ignoreProgress), part.request), whole,
                  part.rows.begin * (whole.count() / rowCount));
        }
        return whole;
    }

    // Parts across these rays would each read every slice of the file.
    void mergeAlongZ(const AxisProjectionRequest& request, Array& whole, const Progress& progress) {
        const std::int64_t step = std::max<std::int64_t>(1, m_mostVoxels / whole.count());
        for (std::int64_t z = request.slab.begin; z < request.slab.end; z += step) {
            progress(static_cast<double>(z - request.slab.begin) / static_cast<double>(request.slab.count()));
            const Block part = wholeBlock(
                m_outline.size(),
                AxisProjectionRequest{Axis::Z, {z, std::min(z + step, request.slab.end)}, request.reduction});
            const Array values = projectWhole(m_source.readPart(part.box, ignoreProgress), part.request);
            if (z == request.slab.begin) {
                place(values, whole, 0);
            } else {
                merge(request.reduction.mode, values, whole);
            }
        }
    }

    Array ofSummedSlices(const SinogramRequest& request, const Progress& progress) {
        const auto inDouble = [this](const AxisProjectionRequest& along, const Progress& part) {
            Array values(resultShape(m_outline, along), ScalarType::Float64);
            place(compute(along, part), values, 0);
            return values;
        };
        return projectWhole(summedSlices(m_outline, request, inDouble, progress), slabSumSinogram(request));
    }

    Array projectWhole(const Volume& volume, const ProjectionRequest& request) {
        Array values;
        ComputeContext(volume, m_choice, m_warn).use(ignoreProgress, [&](Projector& projector) {
            values = projector.project(request, ignoreProgress)->values();
            m_backend = projector.backend();
            m_deviceName = projector.deviceName();
        });
        return values;
    }

    VolumeLoader& m_source;
    Volume m_outline;
    std::int64_t m_mostVoxels;
    BackendChoice m_choice;
    ComputeContext::Warn m_warn;
    BackendKind m_backend = BackendKind::Cpu;
    std::string m_deviceName;
};

} // namespace

Volume outlineOf(VolumeLoader& source) {
    const Size3 size = source.size();
    Volume outline = source.read(IndexRange{size.z / 2, size.z / 2 + 1}, ignoreProgress);
    outline.voxels = Array({size.z, size.y, size.x}, source.type(), nullptr);
    return outline;
}

std::unique_ptr<Projector> makeSlabProjector(VolumeLoader& source, std::int64_t mostBytes, BackendChoice backend,
                                             ComputeContext::Warn warn) {
    return std::make_unique<SlabProjector>(source, mostBytes, std::move(backend), std::move(warn));
}

} // namespace raysum
