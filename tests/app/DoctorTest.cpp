#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/dialogs/SystemDialog.h"
#include "ui/system/SystemReport.h"

#include <QPlainTextEdit>

using namespace raysum;

class DoctorTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] test::Outcome run(const QString& line) const { return test::runLine(m_folder, line); }

public:
    static void initMain() { test::WindowFixture::prepare(); }

private slots:
    void adviceFitsTheMachine_data() {
        QTest::addColumn<SystemInfo>("facts");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("advice");
        using enum CudaUnavailableReason;
        const GraphicsInfo intel{"wayland", "Mesa Intel(R) Xe Graphics", "4.6 Mesa 24", true, false};
        const GraphicsInfo software{"xcb", "llvmpipe (LLVM 15)", "4.5 Mesa 22", true, false};
        const auto nvidia = [](bool same) { return GraphicsInfo{"xcb", "RTX", "4.6.0 NVIDIA 580", true, same}; };
        QTest::newRow("a workstation needs nothing") << SystemInfo{.graphics = nvidia(true)} << "interop" << "";
        QTest::newRow("a hybrid laptop") << SystemInfo{.graphics = intel} << "copy" << "PRIME offload";
        QTest::newRow("two NVIDIA cards") << SystemInfo{.graphics = nvidia(false)} << "copy" << "CUDA_VISIBLE_DEVICES";
        QTest::newRow("a remote desktop") << SystemInfo{.graphics = software} << "copy" << "VirtualGL";
        QTest::newRow("WSL cannot do better") << SystemInfo{.isWsl = true, .graphics = intel} << "copy" << "";
        QTest::newRow("no card, so no driver helps")
            << SystemInfo{.cuda = {NoDriver}, .graphics = intel} << "cpu" << "";
        QTest::newRow("a card without its driver")
            << SystemInfo{.cuda = {NoDriver}, .hasNvidiaCard = true, .graphics = intel} << "cpu" << "Install NVIDIA's";
        QTest::newRow("an old driver") << SystemInfo{.cuda = {OldDriver}, .graphics = intel} << "cpu" << "newer";
        QTest::newRow("only PTX, and a driver older than the toolkit")
            << SystemInfo{.cuda = {OldDriverForPtx}, .graphics = intel} << "cpu" << "its own code";
        QTest::newRow("no display") << SystemInfo() << "" << "xvfb-run";
    }

    void adviceFitsTheMachine() {
        QFETCH(SystemInfo, facts);
        QFETCH(QString, path);
        QFETCH(QString, advice);
        const SystemReport found = systemReport(facts);
        QCOMPARE(found.path, path);
        QCOMPARE(found.reasons.isEmpty(), path == "interop");
        QCOMPARE(found.advice.size(), advice.isEmpty() ? 0 : 1);
        QVERIFY2(found.advice.value(0).contains(advice), qPrintable(found.text()));
    }

    void namesThePathThatTheViewerTakes() {
        const QJsonObject shot = run("raysum screenshot phantom:bead:16 --view projection -o a.png --json").json();
        const QJsonObject found = run("raysum doctor --json").json();
        QVERIFY(shot.contains("display"));
        QCOMPARE(found["display"], shot["display"]);
        QCOMPARE(found["backend"], shot["backend"]);
        QCOMPARE(run("CUDA_VISIBLE_DEVICES= raysum doctor --json").json()["display"].toString(), "cpu");
    }

    void missingGraphicsGetASentence_data() {
        QTest::addColumn<QString>("variables");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no display") << "DISPLAY= WAYLAND_DISPLAY=" << "no display";
        QTest::newRow("a display that does not answer") << "DISPLAY=:x WAYLAND_DISPLAY=" << "no display";
        QTest::newRow("an old OpenGL") << "__GLX_VENDOR_LIBRARY_NAME=mesa MESA_GL_VERSION_OVERRIDE=2.1" << "OpenGL 3.2";
    }

    void missingGraphicsGetASentence() {
        QFETCH(QString, variables);
        QFETCH(QString, cause);
        const test::Outcome doctor = run(variables + " raysum doctor");
        QCOMPARE(doctor.status, 0);
        QVERIFY2(doctor.output.contains(cause), qPrintable(doctor.output));
        const test::Outcome viewer = run(variables + " raysum");
        QCOMPARE(viewer.status, 1);
        QVERIFY2(viewer.errors.contains(cause), qPrintable(viewer.errors));
    }

    void dialogNamesTheSessionsPath() {
        test::WindowFixture fixture("phantom:bead:16");
        QString shown;
        test::onNextDialog([&](QDialog& dialog) {
            const auto* report = dialog.findChild<QPlainTextEdit*>();
            if (QTest::qWaitFor([&] { return !report->toPlainText().isEmpty(); }, 60000)) {
                shown = report->toPlainText().simplified();
            }
            dialog.reject();
        });
        showSystemDialog(fixture.window, fixture.session);
        QVERIFY2(shown.contains("Display path " + fixture.session.images().displayPath()), qPrintable(shown));
    }
};

QTEST_MAIN(DoctorTest)
#include "DoctorTest.moc"
