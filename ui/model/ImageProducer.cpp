#include "ui/model/ImageProducer.h"

#include "core/compute/HostImage.h"
#include "core/display/PreviewProjector.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "operations/scan/ResolvedScan.h"

#include <QElapsedTimer>

namespace raysum {
namespace {

// Every OpenGL that VTK runs on has textures this large.
constexpr int longestTextureSide = 8192;

} // namespace

DisplayImage ImageProducer::make(const ImageRequest& imageRequest, const Progress& progress) {
    DisplayImage displayImage{.masked = imageRequest.selection != Selection()};
    if (!displayImage.masked && imageRequest.kind == ImageRole::Projection) {
        m_masked.reset();
    }
    m_engine.use(progress, [&](Projector& projector) {
        const auto part = displayImage.masked ? masked(projector, imageRequest.selection, progress) : nullptr;
        Projector& source = part ? *part : projector;
        if (imageRequest.kind == ImageRole::Reconstruction) {
            displayImage =
                m_reconstruction.make(imageRequest, m_engine.volume(), source, projector, ofVolume(), progress);
            displayImage.pixels = displayImage.result->pixels(imageRequest.memory, longestTextureSide);
        } else {
            fill(displayImage, imageRequest, source, progress);
        }
    });
    return displayImage;
}

std::shared_ptr<Projector> ImageProducer::masked(Projector& whole, const Selection& selection,
                                                 const Progress& progress) {
    if (const std::pair wanted(whole.backend(), selection); !m_masked || m_restriction != wanted) {
        m_masked.reset(); // First, to make room.
        m_masked = measurerOf(whole, m_engine.volume())->masked(selection, progress);
        m_restriction = wanted;
    }
    return m_masked;
}

const std::shared_ptr<const ValueSample>& ImageProducer::ofVolume() {
    if (!m_ofVolume) {
        m_ofVolume = std::make_shared<const ValueSample>(valueSampleOf(m_engine.volume()));
    }
    return m_ofVolume;
}

void ImageProducer::release() {
    m_masked.reset();
    m_engine.release();
}

DisplayImage ImageProducer::makePreview(const ImageRequest& imageRequest, const Volume& means,
                                        const Progress& progress) {
    DisplayImage displayImage{.preview = true};
    fill(displayImage, imageRequest, *makePreviewProjector(m_engine.volume(), means), progress);
    return displayImage;
}

void ImageProducer::fill(DisplayImage& displayImage, const ImageRequest& imageRequest, Projector& projector,
                         const Progress& progress) {
    std::atomic<double>& effortMs = m_effortMs.at(static_cast<std::size_t>(imageRequest.kind));
    QElapsedTimer timer;
    timer.start();
    displayImage.result = projector.project(imageRequest.request, [&](double fractionDone) {
        if (!displayImage.preview) {
            effortMs = std::max<double>(effortMs, static_cast<double>(timer.elapsed()));
        }
        progress(fractionDone);
    });
    displayImage.projectionMs = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    if (!displayImage.preview) {
        effortMs = displayImage.projectionMs;
    }
    if (imageRequest.artifacts.photons || imageRequest.artifacts.deadColumn) {
        displayImage.result = std::make_shared<HostImage>(
            addArtifacts(displayImage.result->values(), imageRequest.request, imageRequest.artifacts));
    }
    displayImage.request = imageRequest.request;
    displayImage.layout = imagePlane(m_engine.volume(), imageRequest.request, imageRequest.side);
    displayImage.pixels = displayImage.result->pixels(imageRequest.memory, longestTextureSide);
    displayImage.valueSample = valueSample(imageRequest, displayImage, projector, progress);
    displayImage.backend = projector.backend();
    displayImage.deviceName = projector.deviceName();
}

std::shared_ptr<const ValueSample> ImageProducer::valueSample(const ImageRequest& imageRequest,
                                                              const DisplayImage& displayImage, Projector& projector,
                                                              const Progress& progress) {
    const auto measure = [&] {
        return std::make_shared<const ValueSample>(
            valueSampleOf(*displayImage.result, m_engine.volume(), displayImage.request, projector, progress));
    };
    if (imageRequest.kind == ImageRole::Profile) {
        return nullptr;
    }
    if (imageRequest.kind == ImageRole::Slice) {
        // One contrast for all slices, so that a gray means the same while the user scrolls.
        return ofVolume()->isFlat() ? measure() : ofVolume();
    }
    if (const auto* view = std::get_if<ViewRequest>(&displayImage.request)) {
        ImageRequest atAnyAngle = imageRequest;
        std::get<ViewRequest>(atAnyAngle.request).angleDeg = 0;
        atAnyAngle.side.reset();
        if (m_turningView != atAnyAngle || (m_turningViewIsPreview && !displayImage.preview) ||
            (view->depthMm && m_ofTurningView->isFlat())) {
            m_ofTurningView = measure();
            m_turningView = atAnyAngle;
            m_turningViewIsPreview = displayImage.preview;
        }
        return m_ofTurningView;
    }
    return measure();
}

} // namespace raysum
