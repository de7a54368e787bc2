// Views from any direction: their options, their detector, and the patient's terms.

#include "operations/scan/FreeViews.h"

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/geometry/ImagePlane.h"
#include "core/projection/Project.h"
#include "operations/scan/ViewerDefaults.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

ScanSettings scanOf(const QString& words) {
    return parse<ProjectSettings>(Command::Project, words).scan;
}

Array projected(const Volume& volume, const QString& words) {
    CpuBackend cpu;
    const ProjectionRequest request = resolveScan(scanOf(words), volume).projectionRequest();
    return project(cpu, uploadVolume(cpu, volume, ignoreProgress), request, ignoreProgress)->values();
}

Volume asPatient(Volume volume, const Orientation& direction = identityOrientation) {
    volume.geometry.direction = direction;
    volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
    return volume;
}

/// The same voxels, with x running to the feet, y to the left and z to the front.
Volume storedSagittally(const Volume& axial) {
    const Size3 size = axial.size();
    const Volume turned = makeVolume({size.z, size.x, size.y}, axial.type, [&](const Size3& at) {
        return axial.voxels.valueAt(((size.z - 1 - at.x) * size.y + size.y - 1 - at.z) * size.x + at.y);
    });
    const Vec3 spacingMm = axial.spacingMm();
    return asPatient(withSpacing(turned, {spacingMm.z, spacingMm.x, spacingMm.y}), {{0, 0, -1}, {1, 0, 0}, {0, -1, 0}});
}

Volume turnedAboutZ(double angleDeg) {
    const auto [cos, sin] = rotation(angleDeg);
    return asPatient(constantVolume({8, 8, 8}, ScalarType::UInt8, 1), {{cos, sin, 0}, {-sin, cos, 0}, {0, 0, 1}});
}

} // namespace

class FreeViewsTest : public QObject {
    Q_OBJECT

private slots:
    void vectorsFollowTheDefinition_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<Vec3>("ray");
        QTest::addColumn<Vec3>("column");
        QTest::addColumn<Vec3>("row");
        const double root = std::sqrt(0.75);
        QTest::newRow("level") << "elevation=0" << Vec3{0, 1, 0} << Vec3{1, 0, 0} << Vec3{0, 0, 1};
        QTest::newRow("raised") << "angle=90 elevation=30" << Vec3{root, 0, 0.5} << Vec3{0, -1, 0}
                                << Vec3{-0.5, 0, root};
        QTest::newRow("rolled") << "roll=90" << Vec3{0, 1, 0} << Vec3{0, 0, 1} << Vec3{-1, 0, 0};
        QTest::newRow("about x") << "about=x elevation=90" << Vec3{1, 0, 0} << Vec3{0, 1, 0} << Vec3{0, 0, -1};
        QTest::newRow("frontal C-arm") << "c-arm=0,0" << Vec3{0, -1, 0} << Vec3{1, 0, 0} << Vec3{0, 0, -1};
        QTest::newRow("LAO 90, cranial 30")
            << "c-arm=90,30" << Vec3{root, 0, 0.5} << Vec3{0, 1, 0} << Vec3{0.5, 0, -root};
    }

    void vectorsFollowTheDefinition() {
        QFETCH(const QString, words);
        QFETCH(const Vec3, ray);
        QFETCH(const Vec3, column);
        QFETCH(const Vec3, row);
        const Volume volume = turnedAboutZ(0);
        const ViewGeometry view =
            resolveScan(scanOf(words), volume).projectionGeometry().vectors(volume.geometry).views.at(0);
        QCOMPARE_LE(length(view.centralRay() - ray) + length(view.u - column) + length(view.v - row), 1e-12);
    }

    void patientGivesOnePictureHoweverStored_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("a sum") << "c-arm=30,20";
        QTest::newRow("a tie between two axes") << "c-arm=45,0 mode=max";
        QTest::newRow("a cone") << "c-arm=-100,-35 beam=cone";
        QTest::newRow("a slab beside missing values") << "c-arm=12,70 mode=mean depth=-3:4";
    }

    void patientGivesOnePictureHoweverStored() {
        QFETCH(const QString, words);
        const Volume axial =
            asPatient(withSpacing(withMissing(noiseVolume({21, 18, 12}, ScalarType::Float32)), {1, 1, 1.7}));
        const Array expected = projected(axial, words);
        const Array found = projected(storedSagittally(axial), words);
        QCOMPARE(found.shape(), expected.shape());
        QCOMPARE_LE(errorOfPeak(asDoubles(found), asDoubles(expected)), 1e-5);
    }

    void frontalViewIsHeadUpWithTheLeftOnTheRight() {
        const Volume volume = storedSagittally(turnedAboutZ(0));
        const ImagePlane plane =
            imagePlane(volume.geometry, resolveScan(scanOf("c-arm=0,0"), volume).projectionRequest());
        QVERIFY(!plane.transposed && !plane.flippedX && !plane.flippedY);
        QCOMPARE(plane.letters, (std::array<std::string, 4>{"R", "L", "S", "I"}));
    }

    void defaultDetectorHoldsTheVolume_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("raised and rolled") << "angle=33 elevation=35 roll=20";
        QTest::newRow("from above") << "angle=45 elevation=90";
        QTest::newRow("off centre") << "angle=200 elevation=-20 isocentre=2,3,20";
        QTest::newRow("a cone") << "angle=130 elevation=50 roll=-70 beam=cone";
        QTest::newRow("a C-arm on an oblique scan") << "c-arm=60,-25 beam=cone";
    }

    void defaultDetectorHoldsTheVolume() {
        QFETCH(const QString, words);
        const Volume volume = asPatient(withSpacing(constantVolume({14, 9, 25}, ScalarType::UInt8, 1), {0.7, 1, 2}),
                                        {{0.8, 0, 0.6}, {0, 1, 0}, {-0.6, 0, 0.8}});
        const Array fitted = projected(volume, words);
        const Array wider = projected(
            volume, words + QString(" rows=%1 bins=%2").arg(fitted.shape()[0] + 20).arg(fitted.shape()[1] + 20));
        const auto total = [](const Array& values) {
            return std::reduce(values.as<float>().begin(), values.as<float>().end(), 0.0);
        };
        QCOMPARE_LE(std::abs(total(fitted) / total(wider) - 1), 1e-3);
    }

    void closeSourceGetsABoundedDetector_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("in the plane") << "angle=10";
        QTest::newRow("in a free view") << "angle=10 elevation=30";
    }

    void closeSourceGetsABoundedDetector() {
        QFETCH(const QString, words);
        // The volume turns in a circle of 70.7 mm, and the magnification is 2.
        const Volume volume = constantVolume({100, 100, 100}, ScalarType::UInt8, 1);
        const ResolvedScan scan =
            resolveScan(scanOf(words + " beam=cone source-distance=71 detector-distance=71"), volume);
        QCOMPARE_LE(std::ranges::max(resultShape(volume.size(), scan.projectionRequest())), 3 * 2 * 174);
        QVERIFY(!scan.detectorNote.empty());
        QVERIFY(resolveScan(scanOf(words + " beam=cone"), volume).detectorNote.empty());
    }

    void refusesWhatHasNoMeaning() {
        const Volume volume = constantVolume({8, 8, 8}, ScalarType::UInt8, 1);
        QVERIFY_THROWS_EXCEPTION(Error, resolveScan(scanOf("c-arm=0,0"), volume));
        QVERIFY_THROWS_EXCEPTION(UsageError, resolveScan(scanOf("elevation=5 beam=fan"), volume));
        QVERIFY_THROWS_EXCEPTION(UsageError, resolveScan(scanOf("elevation=5 mode=median"), volume));
    }

    void optionsComeBackAsGiven_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("a level free view") << "angle=5 elevation=0";
        QTest::newRow("raised and rolled") << "angle=5 elevation=-20 roll=3 depth=1:2 rows=9";
        QTest::newRow("a C-arm") << "c-arm=-30,20 mode=xray bone-gain=4";
    }

    void optionsComeBackAsGiven() {
        QFETCH(const QString, words);
        QCOMPARE(formatOptions(Command::Project, parse<ProjectSettings>(Command::Project, words)), optionTexts(words));
    }

    void obliqueSideIsWarnedOfPastTwoDegrees() {
        const Direction fromLeft = scanOf("from=left").direction;
        QVERIFY(obliqueSideWarning(fromLeft, turnedAboutZ(1.9)).empty());
        QVERIFY(obliqueSideWarning(scanOf("from=superior").direction, turnedAboutZ(20)).empty());
        QVERIFY(obliqueSideWarning(fromLeft, turnedAboutZ(2.1)).find("--c-arm 90,0") != std::string::npos);
    }

    void windowLooksFromTheTrueSide() {
        const Volume volume = turnedAboutZ(20);
        const ResolvedScan scan = resolveScan(withViewerDefaults(parseState("from=left"), volume).scan, volume);
        QCOMPARE(scan.side, AnatomicalDirection::Left);
        QCOMPARE_LE(length(volume.geometry.directionToWorld(scan.rayDirection) - Vec3{1, 0, 0}), 1e-12);
    }
};

QTEST_APPLESS_MAIN(FreeViewsTest)
#include "FreeViewsTest.moc"
