#include "operations/display/ImageProducer.h"

#include "core/Error.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/display/PreviewProjector.h"
#include "core/projection/Project.h"
#include "operations/display/SpectrumImage.h"

#include <QElapsedTimer>

namespace raysum {

ImageRequest contrastKey(ImageRequest request) {
    if (asProjection(request.request) != nullptr) {
        auto& turned = std::get<RayProjectionRequest>(request.request);
        turned.circular().anglesDeg.clear();
        if (std::optional<FreeView>& view = turned.circular().freeView) {
            // The detector's size follows the elevation.
            view = FreeView{.elevationDeg = turned.depthMm ? 0 : contrastElevationDeg(view->elevationDeg),
                            .isCArm = view->isCArm};
            turned.rows.end = turned.circular().beam.rowCount = turned.circular().detector.columnCount = 0;
        }
    }
    request.side.reset();
    request.valuesOnHost = false;
    return request;
}

ImageProducer::ImageProducer(Volume volume, ImagePtr onGpu, BackendChoice backend, WarningSink warn,
                             std::shared_ptr<ImageProducer> previous, LayerMethod method)
    : m_volume(std::move(volume)), m_method(std::move(method)), m_context(std::move(backend), std::move(warn)),
      m_onGpu(std::move(onGpu)), m_previous(std::move(previous)) {}

VolumeCache& ImageProducer::cache() {
    const std::scoped_lock lock(m_mutex);
    if (!m_cache) {
        const ImagePtr inherited = m_previous ? std::exchange(m_previous, nullptr)->handOver(m_volume.voxels) : nullptr;
        m_cache.emplace(m_volume, m_onGpu ? std::exchange(m_onGpu, nullptr) : inherited);
    }
    return *m_cache;
}

ImagePtr ImageProducer::handOver(const Array& voxels) {
    const std::unique_lock idle(m_inUse);
    ImagePtr onGpu = voxels.bytes() == m_volume.voxels.bytes() ? cache().onGpu() : nullptr;
    cache().release();
    return onGpu;
}

void ImageProducer::use(const Selection& selection, const Progress& progress, const Work& work, PaddingRule padding) {
    if (m_method.makeScanImage) {
        throw Error("a scan has no voxels to measure; reconstruct the volume first");
    }
    const std::shared_lock inUse(m_inUse);
    progress(0); // A job of a closed volume must not upload it again.
    m_context.run([&](Backend& backend) { work(backend, cache().on(backend, selection, progress, padding)); });
}

DisplayImage ImageProducer::make(const ImageRequest& request, const Progress& progress,
                                 const std::shared_ptr<const ValueSample>& heldSample) {
    DisplayImage image{.masked = request.selection != Selection()};
    if (m_method.makeScanImage) {
        m_context.run([&](Backend& backend) { image = m_method.makeScanImage(backend, request, progress); });
        return image;
    }
    // A slice shows its voxels as they are stored.
    const PaddingRule padding =
        request.role == ImageRole::Slice ? PaddingRule::AsStored : paddingRule(m_volume, reductionOf(request.request));
    if (!image.masked && padding == PaddingRule::AsStored && request.role == ImageRole::Projection) {
        cache().releaseMasked();
    }
    const auto work = [&](Backend& backend, UploadedVolume volume) {
        volume.padding.reset(); // The cache has applied the rule.
        if (request.role == ImageRole::Reconstruction) {
            image = m_reconstruction.make(request, backend, volume, sampleOfVolume(), progress);
            image.pixels = image.result->pixels(request.memory, DisplayImage::longestSide);
        } else if (request.role == ImageRole::Fourier) {
            image = spectrumImage(*project(backend, volume, request.request, ignoreProgress), m_volume, request.request,
                                  progress);
            image.pixels = image.result->pixels(request.memory, DisplayImage::longestSide);
        } else {
            image.valueSample = heldSample;
            fill(image, request, projectorFor(backend, volume, request), progress);
        }
        image.backend = backend.kind();
        image.deviceName = backend.deviceName();
    };
    use(request.selection, progress, work, padding);
    return image;
}

DisplayImage ImageProducer::makePreview(const ImageRequest& request, const Volume& downsampled,
                                        const Progress& progress) {
    CpuBackend cpu;
    DisplayImage image{.deviceName = cpu.deviceName(), .preview = true};
    if (m_method.project) { // The copy lies where the layer does, so the same rays serve.
        fill(image, request, projectorFor(cpu, uploadVolume(cpu, downsampled, progress), request), progress);
        return image;
    }
    fill(image, request, std::bind_front(&PreviewProjector::project, PreviewProjector(m_volume.info(), downsampled)),
         progress);
    return image;
}

ImageProducer::Project ImageProducer::projectorFor(Backend& backend, const UploadedVolume& volume,
                                                   const ImageRequest& request) const {
    return [this, &backend, &volume, side = request.side](const ProjectionRequest& rays, const Progress& progress) {
        return m_method.project ? m_method.project(backend, volume, rays, side, progress)
                                : project(backend, volume, rays, progress);
    };
}

std::shared_ptr<const ValueSample> ImageProducer::sampleOfVolume() {
    const std::scoped_lock lock(m_mutex);
    if (!m_sampleOfVolume) {
        m_sampleOfVolume = std::make_shared<const ValueSample>(valueSampleOf(m_volume));
    }
    return m_sampleOfVolume;
}

void ImageProducer::fill(DisplayImage& image, const ImageRequest& request, const Project& project,
                         const Progress& progress) {
    std::atomic<double>& effortMs = m_effortMs.at(static_cast<std::size_t>(request.role));
    const ImageGeometry& grid = m_method.base ? *m_method.base : m_volume.geometry;
    QElapsedTimer timer;
    timer.start();
    const Progress timed = [&](double fractionDone) {
        if (!image.preview) {
            effortMs = std::max<double>(effortMs, static_cast<double>(timer.elapsed()));
        }
        progress(fractionDone);
    };
    const ProjectionRequest brightness = brightnessRequest(request.request);
    const bool codesDepth = reductionOf(request.request).mode == ProjectionMode::Depth;
    image.result = project(brightness, partOf(timed, {0, codesDepth ? 0.5 : 1}));
    if (codesDepth && request.role != ImageRole::Profile) {
        image.depthCoding = depthCodingOf(project(request.request, partOf(timed, {0.5, 1})), grid, request.request,
                                          request.side, request.memory);
    }
    image.projectionMs = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    if (!image.preview) {
        effortMs = image.projectionMs;
    }
    if (request.artifacts.photons || request.artifacts.deadColumn) {
        image.result =
            std::make_shared<HostImage>(addArtifacts(image.result->values(), request.request, request.artifacts));
    }
    image.request = request.request;
    image.layout = imagePlane(grid, request.request, request.side);
    if (const RayProjectionRequest* rays = asProjection(request.request)) {
        image.view = rays->circular().vectors(grid).views.front();
    }
    image.pixels = image.result->pixels(request.memory, DisplayImage::longestSide);
    if (!image.valueSample) {
        image.valueSample =
            valueSample(request, image, [&](const ProjectionRequest& other) { return project(other, progress); });
    }
    if (request.valuesOnHost && image.result->memory() == MemorySpace::Device) {
        image.result = std::make_shared<HostImage>(image.result->values());
    }
}

std::shared_ptr<const ValueSample> ImageProducer::valueSample(const ImageRequest& request, const DisplayImage& image,
                                                              const ProjectFunction& project) {
    const auto measure = [&] {
        return std::make_shared<const ValueSample>(
            valueSampleOf(*image.result, m_volume, brightnessRequest(image.request), project));
    };
    if (request.role == ImageRole::Profile || !m_method.hasContrast) {
        return nullptr;
    }
    if (request.role == ImageRole::Slice) {
        // One contrast for all slices, so that a gray means the same while the user scrolls.
        return sampleOfVolume()->isFlat() ? measure() : sampleOfVolume();
    }
    const RayProjectionRequest* rays = asProjection(image.request);
    if (rays == nullptr) {
        return measure();
    }
    const ImageRequest key = contrastKey(request);
    std::erase_if(m_keptSamples, [&](const KeptSample& kept) {
        // A key would keep an old mask in memory.
        return kept.key.selection != key.selection || (kept.isOfPreview && !image.preview) ||
               (kept.key == key && rays->depthMm && kept.sample->isFlat());
    });
    if (const auto kept = std::ranges::find(m_keptSamples, key, &KeptSample::key); kept != m_keptSamples.end()) {
        return kept->sample;
    }
    constexpr std::size_t mostKept = 8; // A drag from pole to pole passes seven bands of elevation.
    if (m_keptSamples.size() == mostKept) {
        m_keptSamples.erase(m_keptSamples.begin());
    }
    m_keptSamples.push_back({key, measure(), image.preview});
    return m_keptSamples.back().sample;
}

} // namespace raysum
