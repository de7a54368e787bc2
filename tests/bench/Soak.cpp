// usage: soak [FRAMES] [FILES]
//        soak time [LOOPS]
// Turns a volume in the real window and opens other files in between, or plays a series that is ten times the size of
// the cache. It prints the memory in use at each tenth, or after each loop.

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

void soakTime(int loopCount) {
    constexpr int timeCount = 80;
    constexpr std::int64_t cacheMib = 32;
    const QTemporaryDir folder;
    const Volume ofFourMib = test::noiseVolume({256, 256, 32}, ScalarType::UInt16);
    const QString path = test::writeSeries(folder, "series.nrrd", std::vector(timeCount, ofFourMib));
    const BackendChoice backend = chooseBackend({});
    Session session(backend, {.cacheMib = cacheMib});
    MainWindow window(session);
    window.resize(900, 640);
    window.show();
    const auto waitUntil = [&](const std::function<bool()>& done) {
        while (!done()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            session.rethrowFailure();
        }
    };
    session.open({.source = {.path = path.toStdString()},
                  .scan = {.direction = Orbit{30}},
                  .views = {.timePointsPerSecond = ViewSettings::timeRateLimits.high}});
    waitUntil([&] { return session.isSettled(); });
    session.setPlayingTime(true);
    for (int loop = 1; loop <= loopCount; ++loop) {
        waitUntil([&] { return timeOf(session) >= timeCount / 2; });
        waitUntil([&] { return timeOf(session) < timeCount / 2; });
        std::cout << formatted("loop {:3}, {} of {} time points in the cache, {}: host {:.0f} MiB, GPU {}, peak of "
                               "buffers {:.1f} MiB\n",
                               loop, session.document().timeCache().times().size(), timeCount,
                               session.images().displayPath().toStdString(), residentMebibytes(),
                               gpuMemory().toStdString(), static_cast<double>(backend.peakDeviceBytes()) / 0x1p20)
                  << std::flush;
    }
}

} // namespace

int main(int argc, char** argv) try {
    test::WindowFixture::prepare();
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.value(1) == "time") {
        soakTime(arguments.value(2, "20").toInt());
    } else {
        soak(arguments.value(1, "10000").toInt(), std::max(1, arguments.value(2, "100").toInt()));
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
