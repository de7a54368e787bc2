#include "ui/model/PictureMaker.h"

#include <QElapsedTimer>

namespace raysum {
namespace {

// Every OpenGL that VTK runs on has textures this large.
constexpr int longestTextureSide = 8192;

} // namespace

Picture PictureMaker::make(const PictureOrder& order, const Progress& progress) {
    Picture picture{order.request, pictureLayout(m_engine.volume(), order.request, order.side)};
    m_engine.use(progress, [&](Projector& projector) {
        QElapsedTimer timer;
        timer.start();
        picture.result = projector.project(order.request, progress);
        picture.projectionMs = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        picture.pixels = picture.result->pixels(order.memory, longestTextureSide);
        picture.distribution = distribution(order, *picture.result, projector, progress);
        picture.backend = projector.backend();
        picture.deviceName = projector.deviceName();
    });
    return picture;
}

std::shared_ptr<const Distribution> PictureMaker::distribution(const PictureOrder& order, const Result& result,
                                                               Projector& projector, const Progress& progress) {
    const auto measure = [&] {
        return std::make_shared<const Distribution>(
            distributionOf(result, m_engine.volume(), order.request, projector, progress));
    };
    if (order.kind == PictureKind::Profile) {
        return nullptr;
    }
    if (order.kind == PictureKind::Slice) {
        // One contrast for all slices, so that a gray means the same while the user scrolls.
        if (!m_ofVolume) {
            m_ofVolume = std::make_shared<const Distribution>(distributionOf(m_engine.volume()));
        }
        return m_ofVolume->isFlat() ? measure() : m_ofVolume;
    }
    if (const auto* view = std::get_if<ViewRequest>(&order.request)) {
        ViewRequest atAnyAngle = *view;
        atAnyAngle.angleDeg = 0;
        if (m_turningView != atAnyAngle || (view->depthMm && m_ofTurningView->isFlat())) {
            m_ofTurningView = measure();
            m_turningView = atAnyAngle;
        }
        return m_ofTurningView;
    }
    return measure();
}

} // namespace raysum
