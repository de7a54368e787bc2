#include "core/preprocessing/ScanArtifacts.h"
#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "tests/support/BlobPhantom.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"

#include <QJsonArray>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

class ReconstructTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::vector<double> m_stack; ///< Three slices of 64 x 64: an empty one, the blobs, and twice the blobs.

    [[nodiscard]] Outcome run(const QString& line) const { return runLine(m_folder, line); }

    [[nodiscard]] Volume load(const QString& name) const {
        return loadVolume({.path = m_folder.filePath(name).toStdString()}, ignoreProgress).volume;
    }

private slots:
    void initTestCase() {
        const std::vector<double> slice = blobVolume({.plane = {64, 64}});
        const Volume stack = makeVolume({64, 64, 3}, ScalarType::Float32, [&](const Size3& at) {
            return static_cast<double>(at.z) * slice[at.y * 64 + at.x];
        });
        m_stack = asDoubles(stack.voxels);
        writeImage(m_folder.filePath("stack.npy").toStdString(), stack.voxels, {});
        QCOMPARE(run("raysum sinogram stack.npy --angles 60 -o one.npy").errors, "");
    }

    void undoesTheSinogramCommand_data() {
        QTest::addColumn<QString>("forth");
        QTest::addColumn<QString>("back");
        QTest::newRow("the size and the angles follow from the file") << "--angles 100 -o s.npy" << "s.npy";
        QTest::newRow("a whole turn on finer bins")
            << "--range 0:360 --pitch 0.5 -o s.npy" << "s.npy --range 0:360 --pitch 0.5 --size 64 --filter hann";
        QTest::newRow("the file states the pitch") << "--spacing 3,3,3 -o s.nrrd" << "s.nrrd";
        QTest::newRow("the axis is found") << "--centre -3.3 -o s.tif" << "s.tif --centre auto";
    }

    void undoesTheSinogramCommand() {
        QFETCH(const QString, forth);
        QFETCH(const QString, back);
        QCOMPARE(run("raysum sinogram stack.npy --all " + forth).errors, "");
        const QJsonObject report = run("DISPLAY= raysum reconstruct --json -o back.npy " + back).json();
        QCOMPARE(report["shape"].toArray(), (QJsonArray{3, 64, 64}));
        QCOMPARE_LE(std::abs(report["centre"].toDouble(99) - (back.contains("auto") ? -3.3 : 0)), 0.05);
        QCOMPARE_LE(errorOfPeak(asDoubles(load("back.npy").voxels), m_stack), 0.04);
    }

    void pictureNamesItsCommand() {
        QCOMPARE(run("raysum reconstruct one.npy --size 40 --centre auto --filter none -o a.png").errors, "");
        QVERIFY(pngText(m_folder.filePath("a.png"), "raysum-command").contains("--centre auto"));
    }

    void sinogramHasItsArtifacts() {
        QCOMPARE(run("raysum sinogram stack.npy --angles 60 --photons 1e5 --seed 7 --dead-bin 40 -o f.npy").errors, "");
        const Array expected = withArtifacts(load("one.npy").voxels, {1e5, 7, 40}, false, 1);
        QCOMPARE(asDoubles(load("f.npy").voxels), asDoubles(expected));
        QCOMPARE(expected.valueAt(40), 0);
    }

    void namesWhatIsWrong_data() {
        QTest::addColumn<QString>("call");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("named");
        QTest::newRow("too few angles") << "reconstruct one.npy --angle-list 0,90" << 2 << "60 rows";
        QTest::newRow("too many") << "reconstruct one.npy --angles 180" << 2 << "--angles";
        QTest::newRow("no pitch") << "reconstruct one.npy --pitch 0" << 2 << "--pitch";
        QTest::newRow("no centre") << "reconstruct one.npy --centre middle" << 2 << "auto";
        QTest::newRow("no axis to find") << "reconstruct stack.npy --crop 0:64,0:64,0:1 --centre auto" << 1 << "axis";
        QTest::newRow("a stack as a picture") << "reconstruct stack.npy" << 2 << "3 slices";
        QTest::newRow("a bin that is not there") << "sinogram stack.npy --dead-bin 92" << 2 << "--dead-bin";
    }

    void namesWhatIsWrong() {
        QFETCH(const QString, call);
        QFETCH(const int, status);
        QFETCH(const QString, named);
        const Outcome outcome = run("raysum " + call + " -o wrong.png");
        QCOMPARE(outcome.status, status);
        QVERIFY2(outcome.errors.contains(named), qPrintable(outcome.errors));
        QVERIFY(!QFile::exists(m_folder.filePath("wrong.png")));
    }
};

QTEST_GUILESS_MAIN(ReconstructTest)
#include "ReconstructTest.moc"
