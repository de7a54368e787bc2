// What the options of X-rays, fans and cones mean for a volume.

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/display/PreviewProjector.h"
#include "core/geometry/ResultGeometry.h"
#include "core/projection/Project.h"
#include "operations/scan/ResolvedScan.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

/// Its slices are 40 by 30 mm, with a half diagonal of 25.
Volume block(double value = 1) {
    return withSpacing(constantVolume({40, 30, 10}, ScalarType::Float32, value), {1, 1, 2});
}

ResolvedScan scanOf(const std::string& words, const Volume& volume = block()) {
    return resolveScan(parseState(QString::fromStdString(words)).scan, volume);
}

std::vector<double> valuesOf(const Volume& volume, const ProjectionRequest& request) {
    CpuBackend cpu;
    return asDoubles(project(cpu, uploadVolume(cpu, volume, ignoreProgress), request, ignoreProgress)->values());
}

} // namespace

class ResolveBeamTest : public QObject {
    Q_OBJECT

private slots:
    void distancesFollowTheSlice() {
        const ResolvedScan scan = scanOf("beam=cone isocentre=21.5,14.5,0");
        QCOMPARE(scan.beam.sourceMm, 75);
        QCOMPARE(scan.beam.detectorMm, 37.5);
        QVERIFY(scan.beam.isocenterMm == Vec3(2, 0, -9));
        QVERIFY(scanOf("beam=cone axis=z").beam == Beam());
    }

    void detectorCoversTheVolume() {
        for (const int angleDeg : {0, 34, 53, 124, 200, 304}) {
            const ResolvedScan scan = scanOf("beam=cone isocentre=3,25,2 mode=max angle=" + std::to_string(angleDeg));
            auto wider = std::get<RayProjectionRequest>(scan.projectionRequest());
            const auto hitCount = [&] { return std::ranges::count(valuesOf(block(), wider), 1.0); };
            const auto covered = hitCount();
            wider.circular().detector.columnCount += 40;
            wider.rows.end = wider.circular().beam.rowCount += 40;
            QCOMPARE_GT(covered, 0);
            QCOMPARE(hitCount(), covered);
        }
    }

    void impossibleGeometryNamesItsOption_data() {
        QTest::addColumn<QString>("word");
        for (const char* word : {"source-distance=25", "detector-distance=24", "pitch=0", "pitch=1e-9", "rows=0",
                                 "rows=16000000", "centre=1e300", "mu-water=0"}) {
            QTest::newRow(word) << word;
        }
    }

    void impossibleGeometryNamesItsOption() {
        QFETCH(const QString, word);
        try {
            (void)scanOf("beam=cone " + word.toStdString());
            QFAIL("accepted");
        } catch (const UsageError& error) {
            QVERIFY2(QString(error.what()).contains("--" + word.section('=', 0, 0)), error.what());
        }
    }

    void sliceOfAConeIsARow() {
        // Slice 7 lies 5 mm above the middle, which the detector shows at twice that.
        const std::string cone = "beam=cone source-distance=50 detector-distance=50 slice=7 ";
        QVERIFY(scanOf(cone + "rows=41").sinogramRows == IndexRange(30, 31));
        QVERIFY(scanOf(cone + "rows=41").sinogramNote.empty());
        QVERIFY(scanOf(cone + "rows=5").sinogramNote.find("nearest row") != std::string::npos);
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)scanOf(cone + "sum-slices=3"));

        const ProjectionRequest all =
            resolveScan(parse<ProjectSettings>(Command::Sinogram, "beam=cone all rows=41 pitch=0.5 bins=9").scan,
                        block())
                .sinogramRequest();
        QCOMPARE(resultShape(block().size(), all), Shape({41, 180, 9}));
        QVERIFY(resultGeometry(block().geometry, all).statedSpacingMm(Axis::Z) == 0.5);
    }

    void unitsDecideTheAttenuation() {
        const ResolvedScan hounsfield = scanOf("mode=xray units=hu mu-water=0.5 background=7");
        QVERIFY(hounsfield.reduction == Reduction(ProjectionMode::Xray, -1000, 0.0005) && hounsfield.note.empty());
        QVERIFY(scanOf("mode=xray units=mu background=7").reduction == Reduction(ProjectionMode::Xray, {}, 1));
        Volume ct = block();
        ct.hounsfield = true;
        QVERIFY(scanOf("mode=xray mu-water=0.5", ct).reduction == hounsfield.reduction);
    }

    void unknownUnitsGiveAUsefulPicture() {
        for (const double matter : {1e-6, 1.0, 6e4}) {
            const Volume rod = makeVolume({40, 40, 40}, ScalarType::Float32, [matter](const Size3& at) {
                return at.x > 10 && at.x < 30 && at.y > 10 && at.y < 30 ? matter : -matter;
            });
            const ResolvedScan scan = scanOf("mode=xray axis=y", rod);
            const auto [darkest, brightest] = std::ranges::minmax(valuesOf(rod, scan.projectionRequest()));
            QVERIFY(darkest > 0.05 && darkest < 0.5 && brightest == 1);
            QVERIFY(scan.note.find("--units") != std::string::npos);
        }
    }

    void previewHasTheTrueScale_data() {
        QTest::addColumn<QString>("words");
        for (const char* words : {"beam=cone", "beam=fan sum-slices=4", "beam=cone mode=xray units=mu",
                                  "axis=x slab=0:3 sum-slices=3 mode=xray units=mu"}) {
            QTest::newRow(words) << words;
        }
    }

    void previewHasTheTrueScale() {
        QFETCH(const QString, words);
        const Volume full = block(1.0 / 64);
        const PreviewProjector preview(full.info(), constantVolume({20, 15, 5}, ScalarType::Float32, 1.0 / 64));
        const ResolvedScan scan = scanOf(words.toStdString() + " angles=1", full);
        for (const ProjectionRequest& request : {scan.projectionRequest(), ProjectionRequest(scan.sinogramRequest())}) {
            const Shape shape = resultShape(full.size(), request);
            const std::int64_t middle = shape[0] / 2 * shape[1] + shape[1] / 2;
            const double rough = preview.project(request, ignoreProgress)->valueAt(middle);
            QCOMPARE_LE(std::abs(rough / valuesOf(full, request).at(middle) - 1), 0.01);
        }
    }
};

QTEST_APPLESS_MAIN(ResolveBeamTest)
#include "ResolveBeamTest.moc"
