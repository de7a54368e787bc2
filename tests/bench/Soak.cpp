// usage: soak [FRAMES] [FILES]
// Turns a volume in the real window, opens other files in between, and prints the memory in use at each tenth.

#include "app/Backends.h"
#include "core/Format.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/model/ScanActions.h"

#include <QApplication>
#include <QEventLoop>
#include <QProcess>

#include <iostream>

using namespace raysum;

namespace {

double residentMebibytes() {
    QFile status("/proc/self/status");
    const QString text = status.open(QIODevice::ReadOnly) ? QString::fromUtf8(status.readAll()) : QString();
    return QRegularExpression(R"(VmRSS:\s*(\d+))").match(text).captured(1).toDouble() / 1024;
}

/// All that the driver holds for this process, OpenGL's share included.
QString gpuMemory() {
    QProcess driver;
    driver.start("nvidia-smi", {});
    driver.waitForFinished();
    const QRegularExpression row(QString(R"(\s%1\s.*\s(\d+MiB))").arg(QCoreApplication::applicationPid()));
    const QString found = row.match(QString::fromUtf8(driver.readAllStandardOutput())).captured(1);
    return found.isEmpty() ? "unknown" : found;
}

void showAngle(test::WindowFixture& fixture, double angleDeg) {
    edit::turnTo(fixture.session, angleDeg);
    QEventLoop loop;
    QObject::connect(&fixture.view(ViewName::Projection), &View::frameSwapped, &loop, [&] {
        if (!fixture.session.images().isPending(ImageRole::Projection)) {
            loop.quit();
        }
    });
    loop.exec();
}

void soak(int frameCount, int fileCount) {
    constexpr int reportCount = 10;
    const QTemporaryDir folder;
    QStringList files;
    for (const ScalarType type :
         {ScalarType::UInt8, ScalarType::Int16, ScalarType::UInt16, ScalarType::Float32, ScalarType::Int32}) {
        const std::int64_t side = 120 + 9 * files.size();
        files << test::writeVolume(folder, QString("%1.nrrd").arg(side), test::noiseVolume({side, 160, side}, type));
    }
    const BackendChoice backend = chooseBackend({});
    test::WindowFixture fixture(files.first(), backend);
    fixture.window.resize(900, 640);
    for (int file = 1; file <= fileCount; ++file) {
        fixture.session.open(files.at(file % files.size()));
        fixture.settle();
        for (int frame = 1; frame <= frameCount / fileCount; ++frame) {
            showAngle(fixture, 1.7 * frame);
        }
        fixture.session.rethrowFailure();
        if (file * reportCount % fileCount == 0) {
            std::cout << formatted("{:6} frames, {:3} files, {}: host {:.0f} MiB, GPU {}, peak of buffers {:.1f} MiB\n",
                                   file * (frameCount / fileCount), file,
                                   fixture.session.images().displayPath().toStdString(), residentMebibytes(),
                                   gpuMemory().toStdString(), static_cast<double>(backend.peakDeviceBytes()) / 0x1p20)
                      << std::flush;
        }
    }
}

} // namespace

int main(int argc, char** argv) try {
    test::WindowFixture::prepare();
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    soak(arguments.value(1, "10000").toInt(), std::max(1, arguments.value(2, "100").toInt()));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
