#include "tests/ui/model/support/SessionFixture.h"

#include "tests/support/Reference.h"

namespace raysum::test {

SessionFixture::SessionFixture(const QString& source, const BackendChoice& backend)
    : SessionFixture(ViewerState{.source = {.path = source.toStdString()}}, backend) {}

SessionFixture::SessionFixture(const ViewerState& state, const BackendChoice& backend) : session(backend) {
    QObject::connect(&session, &Session::reported, &m_playback, [this](Severity severity, const QString& message) {
        if (severity != Severity::Note) {
            m_messages << (severity == Severity::Error ? "Error: " : "Warning: ") + message;
        }
    });
    session.open(state);
    settle();
    session.rethrowFailure();
}

void SessionFixture::settle() {
    do {
        if (!QTest::qWaitFor([this] { return session.isSettled(); }, patienceMs)) {
            throw std::runtime_error("the session did not settle");
        }
        QCoreApplication::processEvents();
    } while (!session.isSettled());
}

const DisplayImage& SessionFixture::image(ImageRole role) {
    settle();
    const DisplayImage* image = session.images().displayImage(role);
    if (image == nullptr) {
        throw std::runtime_error("there is no image: " + m_messages.join("; ").toStdString());
    }
    return *image;
}

QStringList SessionFixture::takeMessages() {
    settle();
    return std::exchange(m_messages, {});
}

double shownAngleDeg(const Session& session) {
    const DisplayImage* image = session.images().displayImage(ImageRole::Projection);
    const RayProjectionRequest* rays = image != nullptr ? asProjection(image->request) : nullptr;
    return rays != nullptr ? rays->circular().anglesDeg.front() : -1;
}

double errorOfImages(const Session& session) {
    const auto errorOf = [&](ImageRole role, const ProjectionRequest& request) {
        const DisplayImage* image = session.images().displayImage(role);
        return image == nullptr
                   ? HUGE_VAL
                   : errorOfPeak(asDoubles(image->result->values()), referenceValues(session.volume(), request));
    };
    const ResolvedScan& scan = session.scan();
    return std::max({errorOf(ImageRole::Projection, scan.projectionRequest()),
                     errorOf(ImageRole::Sinogram, scan.sinogramRequest()),
                     errorOf(ImageRole::Slice, scan.sliceRequest())});
}

} // namespace raysum::test
