// reconstruct and sinogram on measured scans.

#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "tests/support/BlobPhantom.h"
#include "tests/support/Reference.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"

#include <QJsonArray>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr double muPerValue = 0.05;

ScanGeometry scanOf(double spanDeg, const Detector& detector, const Beam& beam = {}) {
    return {evenAngles(120, spanDeg), detector, {64, 64}, beam, 40, detector.pitchMm, {17, 23}};
}

double flatAt(const Size3& at) {
    return 40000 + 50 * at.x - 70 * at.y;
}

} // namespace

class ScanCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] Outcome run(const QString& line) const { return runLine(m_folder, line); }

    [[nodiscard]] Volume load(const QString& name) const {
        return loadVolume({.path = m_folder.filePath(name).toStdString()}, ignoreProgress).volume;
    }

    void save(const QString& name, const Size3& size, const std::function<double(const Size3&)>& valueAt) const {
        writeImage(m_folder.filePath(name).toStdString(), makeVolume(size, ScalarType::Float32, valueAt).voxels, {});
    }

    /// As [view, row, column]. `measure` gets each ray's attenuation and place.
    void saveScan(
        const QString& name, const ScanGeometry& scan, double tiltDeg = 0,
        const std::function<double(double, const Size3&)>& measure = [](double mu, const Size3&) { return mu; }) const {
        const Array integrals = blobScan(scan, tiltDeg);
        const Size3 size{scan.detector.columnCount, scan.rowCount, scan.viewCount()};
        save(name, size, [&](const Size3& at) {
            return measure(muPerValue * integrals.valueAt((at.y * size.z + at.z) * size.x + at.x), at);
        });
    }

private slots:
    void initTestCase() {
        const ScanGeometry half = scanOf(180, {80, 1, 3.3});
        saveScan("plain.npy", half);
        saveScan("counts.npy", half, 0,
                 [](double mu, const Size3& at) { return 100 + (flatAt(at) - 100) * std::exp(-mu); });
        saveScan("drifting.npy", half, 0, [](double mu, const Size3& at) { return (900 + 5 * at.z) * std::exp(-mu); });
        saveScan("tilted.npy", half, 5);
        saveScan("offset.npy", scanOf(360, {50, 1, -17.2}));
        saveScan("fan.npy", scanOf(360, {90, 2, 3.3}, {BeamKind::Fan, 150, 150}));
        saveScan("cone.npy", scanOf(230, {90, 2, 3.3}, {BeamKind::Cone, 150, 150}));
        save("flats.npy", {80, 40, 2}, flatAt);
        save("darks.npy", {80, 40, 1}, [](const Size3&) { return 100; });
        save("empty.npy", {80, 4, 120}, [](const Size3&) { return 0; });
    }

    void findsTheAxisAndTheSlices_data() {
        QTest::addColumn<QString>("call");
        QTest::addColumn<double>("axisColumn");
        const QString distances = " --projections --pitch 2 --source-distance 150 --detector-distance 150";
        QTest::newRow("attenuation") << "plain.npy --projections --range 0:180" << 42.8;
        QTest::newRow("flats and darks") << "counts.npy --flats flats.npy --darks darks.npy --range 0:180" << 42.8;
        QTest::newRow("air") << "drifting.npy --projections --air 0:5 --range 0:180" << 42.8;
        QTest::newRow("a tilted axis") << "tilted.npy --projections --axis-tilt 5 --range 0:180" << 42.8;
        QTest::newRow("an offset scan") << "offset.npy --projections --range 0:360" << 7.3;
        QTest::newRow("a fan") << "fan.npy --range 0:360 --beam fan" + distances << 47.8;
        QTest::newRow("a short scan of a cone") << "cone.npy --range 0:230 --beam cone" + distances << 47.8;
        QTest::newRow("SIRT") << "plain.npy --projections --range 0:180 --method sirt --iterations 80" << 42.8;
    }

    void findsTheAxisAndTheSlices() {
        QFETCH(const QString, call);
        QFETCH(const double, axisColumn);
        const QJsonObject report = run("raysum reconstruct --json --size 64 --slices 17:23 -o out.npy " + call).json();
        QCOMPARE(report["warnings"].toArray(), QJsonArray());
        QCOMPARE_LE(std::abs(report["axis_column"].toDouble() - axisColumn), 0.2);
        QCOMPARE_LE(report["residual"].toDouble(), 0.02);
        QCOMPARE(report.contains("residual"), call.contains("sirt"));
        std::vector<double> truth = blobVolume(scanOf(180, {80}));
        std::ranges::transform(truth, truth.begin(), [](double value) { return muPerValue * value; });
        QCOMPARE_LE(errorOfPeak(asDoubles(load("out.npy").voxels), truth), 0.04);
    }

    void blocksGiveTheSlicesOfTheWhole() {
        const QString call =
            "raysum reconstruct tilted.npy --projections --range 0:180 --axis-tilt 5 --rings auto --pitch 0.25 ";
        QCOMPARE(run(call + "-o all.nrrd; " + call + "--slices 29:36 -o some.nrrd").errors, "");
        const Volume all = load("all.nrrd");
        QVERIFY(all.size() == Size3(80, 80, 40) && all.spacingMm() == Vec3(0.25, 0.25, 0.25));
        const std::vector<double> values = asDoubles(all.voxels);
        QCOMPARE(asDoubles(load("some.nrrd").voxels), std::vector(&values[29 * 80 * 80], &values[36 * 80 * 80]));
    }

    void offsetScanGetsItsWholeField() {
        const Outcome outcome = run("raysum reconstruct offset.npy --projections --range 0:360 --axis-column 7.3 "
                                    "--slices 0:1 --json -o out.npy");
        QCOMPARE(outcome.json()["shape"].toArray(), (QJsonArray{1, 85, 85}));
    }

    void sinogramIsCorrectedAndStatesItsAxis() {
        QCOMPARE(
            run("raysum sinogram counts.npy --flats flats.npy --darks darks.npy --range 0:180 --slice 21 -o a.nrrd; "
                "raysum sinogram plain.npy --projections --range 0:180 --slice 21 -o b.npy")
                .errors,
            "");
        QCOMPARE_LE(errorOfPeak(asDoubles(load("a.nrrd").voxels), asDoubles(load("b.npy").voxels)), 1e-5);
        QCOMPARE_LE(std::abs(run("raysum reconstruct a.nrrd --json -o out.npy").json()["centre"].toDouble() - 3.3),
                    0.05);
    }

    void savedFanComesBack() {
        const std::vector<double> truth = blobVolume({.plane = {64, 64}});
        save("slice.npy", {64, 64, 1}, [&](const Size3& at) { return truth[at.y * 64 + at.x]; });
        QCOMPARE(run("raysum sinogram slice.npy --beam fan --range 0:360 -o fan.nrrd; raysum reconstruct fan.nrrd "
                     "--size 64 -o out.npy")
                     .errors,
                 "");
        QCOMPARE_LE(errorOfPeak(asDoubles(load("out.npy").voxels), truth), 0.03);
    }

    void phantomIsScannedWithStripes() {
        const auto slice = [this](const QString& options) {
            const Outcome outcome =
                run("raysum reconstruct phantom:head:64 --projections --centre 2.5 --slices 32:33 --json -o out.npy " +
                    options);
            return std::pair(outcome.json()["centre"].toDouble(), asDoubles(load("out.npy").voxels));
        };
        const auto [center, clean] = slice("");
        QCOMPARE_LE(std::abs(center - 2.5), 0.1);
        QCOMPARE_GE(errorOfPeak(slice("--stripes 8").second, clean), 0.05);
    }

    void figuresOfAScanNameItsRows() {
        const auto svgOf = [&](const QString& options) {
            return run("raysum screenshot plain.npy --projections --view slice --annotations title -o a.svg " +
                       options + " && cat a.svg")
                .output;
        };
        QVERIFY(svgOf("--plain --slice 7").contains("row 7"));
        QVERIFY(svgOf("--sheet 2 --over slice").contains("row 30"));
    }

    void axisIsGivenOneWay() {
        for (const QString command : {"reconstruct -o out.npy", "sinogram -o out.npy", "screenshot -o out.png"}) {
            for (const QString center : {"2", "0"}) {
                const Outcome outcome =
                    run("raysum " + command + " plain.npy --projections --axis-column 40 --centre " + center);
                QVERIFY2(outcome.status == 2 && outcome.errors.contains("both place the axis"),
                         qPrintable(outcome.errors));
            }
        }
    }

    void centerOfZeroIsNotSearchedFor() {
        const auto fileOf = [&](const QString& command, const QString& name, const QString& axis) {
            const Outcome outcome =
                run(QString("raysum %1 plain.npy --projections --range 0:180 %2 -o %3").arg(command, axis, name));
            return outcome.status == 0 ? asDoubles(load(name).voxels) : std::vector<double>();
        };
        for (const auto& [command, name] :
             {std::pair("reconstruct --slices 20:21", "out.npy"), {"screenshot --view slice --plain", "out.png"}}) {
            const std::vector<double> centered = fileOf(command, name, "--centre 0");
            QVERIFY(!centered.empty() && centered == fileOf(command, name, "--axis-column 39.5"));
            QVERIFY(centered != fileOf(command, name, ""));
        }
        const Outcome outcome = run("raysum sinogram plain.npy --projections --range 0:180 --centre 0 -o a.nrrd; "
                                    "raysum reconstruct a.nrrd --json -o out.npy");
        QCOMPARE(outcome.json()["centre"], QJsonValue(0));
    }

    void namesTheMistake_data() {
        QTest::addColumn<QString>("call");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("named");
        const QString plain = "plain.npy --projections ";
        QTest::newRow("no angles") << plain << 0 << "states no angles";
        QTest::newRow("a wrong count of angles") << plain + "--angle-list 0,90" << 2 << "120 projections";
        QTest::newRow("radians") << plain + "--range 0:3.1416" << 2 << "radians";
        QTest::newRow("counts as attenuation") << "drifting.npy --projections" << 0 << "raw counts";
        QTest::newRow("a full turn as a half") << "offset.npy --projections --axis-column 7.3" << 0 << "0:360";
        QTest::newRow("an offset scan short of a full turn")
            << "offset.npy --projections --axis-column 7.3 --range 0:270" << 0 << "needs a full turn";
        QTest::newRow("projections as sinograms") << "plain.npy --angle-list $(seq -s, 120)" << 2 << "--projections";
        QTest::newRow("a column as --centre") << plain + "--centre 42.8" << 2 << "--axis-column";
        QTest::newRow("one near the edge") << plain + "--centre 37" << 0 << "--axis-column";
        QTest::newRow("an axis off the detector") << plain + "--axis-column 80" << 2 << "80 columns";
        QTest::newRow("no axis to find") << "empty.npy --projections" << 1 << "--axis-column";
        QTest::newRow("flats of another size") << "fan.npy --flats flats.npy" << 1 << "flats.npy";
        QTest::newRow("flats for darks") << "counts.npy --flats darks.npy --darks flats.npy" << 1 << "exchanged";
        QTest::newRow("darks alone") << plain + "--darks darks.npy" << 2 << "--flats";
        QTest::newRow("air off the detector") << plain + "--air 70:90" << 2 << "80 columns";
        QTest::newRow("a fan without distances") << plain + "--beam fan" << 2 << "--source-distance";
        QTest::newRow("a source in the slice")
            << plain + "--beam fan --source-distance 9 --detector-distance 9" << 2 << "--pitch";
        QTest::newRow("slices that are not there") << plain + "--slices 30:41" << 2 << "40 slices";
        QTest::newRow("a scan's option for sinograms") << "plain.npy --air 0:5" << 2 << "--projections";
        QTest::newRow("a slice of one pixel") << "plain.npy --pitch 0.01" << 2 << "one pixel";
    }

    void namesTheMistake() {
        QFETCH(const QString, call);
        QFETCH(const int, status);
        QFETCH(const QString, named);
        QFile::remove(m_folder.filePath("out.npy"));
        const Outcome outcome = run("raysum reconstruct -o out.npy " + call);
        QVERIFY2(outcome.errors.contains(named), qPrintable(outcome.errors));
        QCOMPARE(outcome.status, status);
        QCOMPARE(QFile::exists(m_folder.filePath("out.npy")), status == 0);
    }
};

QTEST_GUILESS_MAIN(ScanCommandsTest)
#include "ScanCommandsTest.moc"
