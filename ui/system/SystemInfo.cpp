#include "ui/system/SystemInfo.h"

#include "gpu/interop/InteropBuffer.h"
#include "ui/rendering/RenderWidget.h"

#include <QDir>
#include <QFile>
#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLBuffer>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QRegularExpression>

#include <algorithm>

namespace raysum {
namespace {

QString firstLineOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readLine()).trimmed() : QString();
}

/// The bus knows of a card even where no driver does.
bool hasNvidiaCard() {
    return std::ranges::any_of(QDir("/sys/bus/pci/devices").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot),
                               [](const QFileInfo& device) {
                                   return firstLineOf(device.filePath() + "/vendor") == "0x10de" &&
                                          firstLineOf(device.filePath() + "/class").startsWith("0x03");
                               });
}

bool takesCudaPixels() {
    QOpenGLBuffer buffer(QOpenGLBuffer::PixelUnpackBuffer);
    buffer.create();
    buffer.bind();
    buffer.allocate(1024);
    return tryRegisterBuffer(buffer.bufferId()) != nullptr;
}

} // namespace

SystemInfo computeInfo() {
    static const QRegularExpression version(R"(\b\d+\.\d+(\.\d+)?\b)");
    return {.cuda = cudaInfo(),
            .driverVersion = version.match(firstLineOf("/proc/driver/nvidia/version")).captured(),
            .hasNvidiaCard = hasNvidiaCard(),
            .isWsl = QFile::exists("/dev/dxg")};
}

GraphicsInfo graphicsInfo(bool triesCuda) {
    GraphicsInfo info{.platform = QGuiApplication::platformName(), .isRecentEnough = hasUsableOpenGl()};
    QOpenGLContext context;
    if (!info.isRecentEnough) {
        QSurfaceFormat any;
        any.setVersion(2, 0);
        any.setProfile(QSurfaceFormat::NoProfile);
        context.setFormat(any);
    }
    QOffscreenSurface surface;
    surface.setFormat(context.format());
    surface.create();
    if (context.create() && context.makeCurrent(&surface)) {
        const auto text = [&](GLenum name) {
            return QString::fromUtf8(reinterpret_cast<const char*>(context.functions()->glGetString(name)));
        };
        info.renderer = text(GL_RENDERER);
        info.version = text(GL_VERSION);
        info.takesCudaPixels = triesCuda && info.isRecentEnough && takesCudaPixels();
        context.doneCurrent();
    }
    return info;
}

} // namespace raysum
