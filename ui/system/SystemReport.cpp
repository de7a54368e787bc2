#include "ui/system/SystemReport.h"

#include <QObject>

#include <algorithm>

namespace raysum {
namespace {

QString driverText(const SystemInfo& info) {
    if (info.cuda.offered.empty() && info.driverVersion.isEmpty()) {
        return QObject::tr("none found");
    }
    const QString name = QString("NVIDIA %1").arg(info.driverVersion).trimmed();
    return info.cuda.offered.empty()
               ? name
               : QObject::tr("%1, for CUDA up to %2").arg(name, QString::fromStdString(info.cuda.offered));
}

QString gpuText(const SystemInfo& info) {
    if (!info.cuda.device.empty()) {
        return QString::fromStdString(info.cuda.device);
    }
    return info.hasNvidiaCard ? QObject::tr("an NVIDIA card that CUDA cannot reach") : QObject::tr("none from NVIDIA");
}

QString cudaAdvice(CudaUnavailableReason unavailableReason, const SystemInfo& info) {
    const bool mayHaveCard = info.hasNvidiaCard || info.isWsl || !info.driverVersion.isEmpty();
    switch (unavailableReason) {
    case CudaUnavailableReason::NotBuilt:
        return mayHaveCard ? QObject::tr("Build Raysum with -DRAYSUM_CUDA=ON.") : QString();
    case CudaUnavailableReason::NoDriver:
        if (info.isWsl) {
            return QObject::tr("If the computer has an NVIDIA GPU, install its driver in Windows, not in WSL.");
        }
        return mayHaveCard ? QObject::tr("Install NVIDIA's driver with its CUDA library, libcuda.so.1.") : QString();
    case CudaUnavailableReason::OldDriver:
        return QObject::tr("Install a newer NVIDIA driver.");
    case CudaUnavailableReason::OldDriverForPtx:
        return QObject::tr(
            "Build Raysum on this computer, which gives the GPU its own code, or install a newer driver.");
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

void explainCopying(const SystemInfo& info, SystemReport& report) {
    const QString& renderer = info.graphics.renderer;
    report.reasons << QObject::tr("OpenGL cannot take images from the CUDA device, so they pass through main memory.");
    if (info.isWsl) {
        report.reasons << QObject::tr("WSL has no CUDA-OpenGL interop.");
    } else if (info.graphics.version.contains("NVIDIA")) {
        report.advice << QObject::tr(
            "With several GPUs, let CUDA_VISIBLE_DEVICES name the one that drives the screen.");
    } else if (!isSoftware(renderer)) {
        report.advice << QObject::tr("On a laptop with two GPUs, use PRIME offload: "
                                     "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia raysum");
    }
}

void explainGraphics(const SystemInfo& info, SystemReport& report) {
    const GraphicsInfo& graphics = info.graphics;
    if (graphics.platform.isEmpty()) {
        report.reasons << QObject::tr("There is no display, which the viewer, screenshot and movie need.");
        report.advice << QObject::tr("Run Raysum on a desktop, or make screenshots and movies under xvfb-run.");
        return;
    }
    if (!graphics.isRecentEnough) {
        report.reasons << QObject::tr("The viewer, screenshot and movie need OpenGL 3.2.");
        report.advice << QObject::tr("Install your graphics driver, or Mesa and set LIBGL_ALWAYS_SOFTWARE=1.");
        return;
    }
    if (info.cuda.unavailableReason) {
        report.path = "cpu";
    } else if (graphics.takesCudaPixels) {
        report.path = "interop";
    } else {
        report.path = "copy";
        explainCopying(info, report);
    }
    if (isSoftware(graphics.renderer)) {
        report.reasons << QObject::tr("OpenGL runs in software, which slows the 3D view and dragging.");
        report.advice << QObject::tr("Use a local display with its graphics driver, or VirtualGL for a remote one.");
    }
}

} // namespace

SystemReport systemReport(const SystemInfo& info) {
    const GraphicsInfo& graphics = info.graphics;
    const QString none = QObject::tr("none");
    SystemReport report{.driver = driverText(info),
                        .gpu = gpuText(info),
                        .windowSystem = graphics.platform.isEmpty() ? none : graphics.platform,
                        .openGl = graphics.renderer.isEmpty() ? none : graphics.renderer + ", " + graphics.version,
                        .backend = info.cuda.unavailableReason ? "cpu" : "cuda"};
    if (info.cuda.unavailableReason) {
        report.reasons << QObject::tr("CUDA is not used: %1.").arg(QString::fromStdString(info.cuda.reason));
        report.advice << cudaAdvice(*info.cuda.unavailableReason, info);
        report.advice.removeAll(QString());
    }
    explainGraphics(info, report);
    return report;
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
