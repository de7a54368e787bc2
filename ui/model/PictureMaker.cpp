#include "ui/model/PictureMaker.h"

#include "core/display/Preview.h"
#include "core/options/Setup.h"
#include "core/projection/HostResult.h"
#include "core/reconstruction/Faults.h"

#include <QElapsedTimer>

namespace raysum {
namespace {

// Every OpenGL that VTK runs on has textures this large.
constexpr int longestTextureSide = 8192;

} // namespace

Picture PictureMaker::make(const PictureOrder& order, const Progress& progress) {
    Picture picture{.restricted = order.selection != Selection()};
    if (!picture.restricted && order.kind == PictureKind::Projection) {
        m_restricted.reset();
    }
    m_engine.use(progress, [&](Projector& projector) {
        const auto part = picture.restricted ? restricted(projector, order.selection, progress) : nullptr;
        Projector& source = part ? *part : projector;
        if (order.kind == PictureKind::Reconstruction) {
            picture = m_reconstruction.make(order, m_engine.volume(), source, projector, ofVolume(), progress);
            picture.pixels = picture.result->pixels(order.memory, longestTextureSide);
        } else {
            fill(picture, order, source, progress);
        }
    });
    return picture;
}

std::shared_ptr<Projector> PictureMaker::restricted(Projector& whole, const Selection& selection,
                                                    const Progress& progress) {
    if (const std::pair wanted(whole.backend(), selection); !m_restricted || m_restriction != wanted) {
        m_restricted.reset(); // First, to make room.
        m_restricted = measurerOf(whole, m_engine.volume())->restricted(selection, progress);
        m_restriction = wanted;
    }
    return m_restricted;
}

const std::shared_ptr<const Distribution>& PictureMaker::ofVolume() {
    if (!m_ofVolume) {
        m_ofVolume = std::make_shared<const Distribution>(distributionOf(m_engine.volume()));
    }
    return m_ofVolume;
}

void PictureMaker::release() {
    m_restricted.reset();
    m_engine.release();
}

Picture PictureMaker::makePreview(const PictureOrder& order, const Volume& means, const Progress& progress) {
    Picture picture{.preview = true};
    fill(picture, order, *makePreviewProjector(m_engine.volume(), means), progress);
    return picture;
}

void PictureMaker::fill(Picture& picture, const PictureOrder& order, Projector& projector, const Progress& progress) {
    std::atomic<double>& effortMs = m_effortMs.at(static_cast<std::size_t>(order.kind));
    QElapsedTimer timer;
    timer.start();
    picture.result = projector.project(order.request, [&](double fractionDone) {
        if (!picture.preview) {
            effortMs = std::max<double>(effortMs, static_cast<double>(timer.elapsed()));
        }
        progress(fractionDone);
    });
    picture.projectionMs = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    if (!picture.preview) {
        effortMs = picture.projectionMs;
    }
    if (order.faults.photons || order.faults.deadBin) {
        picture.result = std::make_shared<HostResult>(asScanned(picture.result->values(), order.request, order.faults));
    }
    picture.request = order.request;
    picture.layout = pictureLayout(m_engine.volume(), order.request, order.side);
    picture.pixels = picture.result->pixels(order.memory, longestTextureSide);
    picture.distribution = distribution(order, picture, projector, progress);
    picture.backend = projector.backend();
    picture.deviceName = projector.deviceName();
}

std::shared_ptr<const Distribution> PictureMaker::distribution(const PictureOrder& order, const Picture& picture,
                                                               Projector& projector, const Progress& progress) {
    const auto measure = [&] {
        return std::make_shared<const Distribution>(
            distributionOf(*picture.result, m_engine.volume(), picture.request, projector, progress));
    };
    if (order.kind == PictureKind::Profile) {
        return nullptr;
    }
    if (order.kind == PictureKind::Slice) {
        // One contrast for all slices, so that a gray means the same while the user scrolls.
        return ofVolume()->isFlat() ? measure() : ofVolume();
    }
    if (const auto* view = std::get_if<ViewRequest>(&picture.request)) {
        PictureOrder atAnyAngle = order;
        std::get<ViewRequest>(atAnyAngle.request).angleDeg = 0;
        atAnyAngle.side.reset();
        if (m_turningView != atAnyAngle || (m_turningViewIsPreview && !picture.preview) ||
            (view->depthMm && m_ofTurningView->isFlat())) {
            m_ofTurningView = measure();
            m_turningView = atAnyAngle;
            m_turningViewIsPreview = picture.preview;
        }
        return m_ofTurningView;
    }
    return measure();
}

} // namespace raysum
