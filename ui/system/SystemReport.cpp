#include "ui/system/SystemReport.h"

#include <QObject>

#include <algorithm>

namespace raysum {
namespace {

QString driverText(const SystemInfo& facts) {
    if (facts.cuda.offered.empty() && facts.driverVersion.isEmpty()) {
        return QObject::tr("none found");
    }
    const QString name = QString("NVIDIA %1").arg(facts.driverVersion).trimmed();
    return facts.cuda.offered.empty()
               ? name
               : QObject::tr("%1, for CUDA up to %2").arg(name, QString::fromStdString(facts.cuda.offered));
}

QString gpuText(const SystemInfo& facts) {
    if (!facts.cuda.device.empty()) {
        return QString::fromStdString(facts.cuda.device);
    }
    return facts.hasNvidiaCard ? QObject::tr("an NVIDIA card that CUDA cannot reach") : QObject::tr("none from NVIDIA");
}

QString cudaAdvice(CudaUnavailableReason obstacle, const SystemInfo& facts) {
    const bool mayHaveCard = facts.hasNvidiaCard || facts.isWsl || !facts.driverVersion.isEmpty();
    switch (obstacle) {
    case CudaUnavailableReason::NotBuilt:
        return mayHaveCard ? QObject::tr("Build Raysum with -DRAYSUM_CUDA=ON.") : QString();
    case CudaUnavailableReason::NoDriver:
        if (facts.isWsl) {
            return QObject::tr("If the computer has an NVIDIA GPU, install its driver in Windows, not in WSL.");
        }
        return mayHaveCard ? QObject::tr("Install NVIDIA's driver with its CUDA library, libcuda.so.1.") : QString();
    case CudaUnavailableReason::OldDriver:
        return QObject::tr("Install a newer NVIDIA driver.");
    case CudaUnavailableReason::NoDevice:
        return QObject::tr("Check that nvidia-smi lists the GPU, and that CUDA_VISIBLE_DEVICES does not hide it.");
    case CudaUnavailableReason::NoKernels:
        return QObject::tr("Build Raysum on this computer, or use the package, which covers GPUs from sm_60 up.");
    case CudaUnavailableReason::Failure:
        break;
    }
    return QObject::tr("Restart the computer, above all after an update of the driver or a sleep.");
}

bool isSoftware(const QString& renderer) {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swrast", "swiftshader"},
                               [&](const char* name) { return renderer.contains(name, Qt::CaseInsensitive); });
}

void explainCopying(const SystemInfo& facts, SystemReport& found) {
    const QString& renderer = facts.graphics.renderer;
    found.reasons << QObject::tr("OpenGL cannot take pictures from the CUDA device, so they pass through main memory.");
    if (facts.isWsl) {
        found.reasons << QObject::tr("WSL has no CUDA-OpenGL interop.");
    } else if (facts.graphics.version.contains("NVIDIA")) {
        found.advice << QObject::tr("With several GPUs, let CUDA_VISIBLE_DEVICES name the one that drives the screen.");
    } else if (!isSoftware(renderer)) {
        found.advice << QObject::tr("On a laptop with two GPUs, use PRIME offload: "
                                    "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia raysum");
    }
}

void explainGraphics(const SystemInfo& facts, SystemReport& found) {
    const GraphicsInfo& graphics = facts.graphics;
    if (graphics.platform.isEmpty()) {
        found.reasons << QObject::tr("There is no display, which the viewer, screenshot and movie need.");
        found.advice << QObject::tr("Run Raysum on a desktop, or make screenshots and movies under xvfb-run.");
        return;
    }
    if (!graphics.isRecentEnough) {
        found.reasons << QObject::tr("The viewer, screenshot and movie need OpenGL 3.2.");
        found.advice << QObject::tr("Install your graphics driver, or Mesa and set LIBGL_ALWAYS_SOFTWARE=1.");
        return;
    }
    if (facts.cuda.obstacle) {
        found.path = "cpu";
    } else if (graphics.takesCudaPixels) {
        found.path = "interop";
    } else {
        found.path = "copy";
        explainCopying(facts, found);
    }
    if (isSoftware(graphics.renderer)) {
        found.reasons << QObject::tr("OpenGL runs in software, which slows the 3D view and dragging.");
        found.advice << QObject::tr("Use a local display with its graphics driver, or VirtualGL for a remote one.");
    }
}

} // namespace

SystemReport systemReport(const SystemInfo& facts) {
    const GraphicsInfo& graphics = facts.graphics;
    const QString none = QObject::tr("none");
    SystemReport found{.driver = driverText(facts),
                       .gpu = gpuText(facts),
                       .windowSystem = graphics.platform.isEmpty() ? none : graphics.platform,
                       .openGl = graphics.renderer.isEmpty() ? none : graphics.renderer + ", " + graphics.version,
                       .backend = facts.cuda.obstacle ? "cpu" : "cuda"};
    if (facts.cuda.obstacle) {
        found.reasons << QObject::tr("CUDA is not used: %1.").arg(QString::fromStdString(facts.cuda.reason));
        found.advice << cudaAdvice(*facts.cuda.obstacle, facts);
        found.advice.removeAll(QString());
    }
    explainGraphics(facts, found);
    return found;
}

QString SystemReport::text() const {
    QStringList rows;
    const auto add = [&](QString label, const QStringList& values) {
        for (const QString& value : values) {
            rows << std::exchange(label, {}).leftJustified(15) + value;
        }
    };
    add(QObject::tr("Driver"), {driver});
    add(QObject::tr("GPU"), {gpu});
    add(QObject::tr("Window system"), {windowSystem});
    add(QObject::tr("OpenGL"), {openGl});
    add(QObject::tr("Back end"), {backend});
    add(QObject::tr("Display path"), {path.isEmpty() ? QObject::tr("none") : path});
    add(QObject::tr("Why"), reasons);
    add(QObject::tr("What to try"), advice);
    return rows.join('\n');
}

} // namespace raysum
