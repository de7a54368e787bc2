#include "core/geometry/rays/RayPatches.h"

#include <QTest>

#include <algorithm>
#include <random>

using namespace raysum;

class RayPatchesTest : public QObject {
    Q_OBJECT

private slots:
    void everyRayLiesInOnePatch_data() {
        QTest::addColumn<PatchLimits>("limits");
        QTest::newRow("small patches of several views") << PatchLimits{512, 4, 4, 1376, 4, 32};
        QTest::newRow("large patches of one view") << PatchLimits{3072, 1, 16, 6144, 8};
    }

    void everyRayLiesInOnePatch() {
        QFETCH(const PatchLimits, limits);
        std::mt19937 random(1); // NOLINT(cert-msc*, bugprone-random-generator-seed): the cases must repeat
        const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
        const auto count = [&](std::int64_t most) {
            return std::uniform_int_distribution<std::int64_t>(1, most)(random);
        };
        int shearedCount = 0;
        for (int trial = 0; trial < 200; ++trial) {
            const ImageGeometry volume{.size = {count(90), count(90), count(90)},
                                       .spacingMm = {between(0.5, 2), between(0.5, 2), between(0.5, 2)}};
            const double firstDeg = between(0, 360);
            const CircularGeometry circle{
                Axis::Z,
                {firstDeg, firstDeg + 0.5, firstDeg + 1, firstDeg + 1.5},
                {count(100), between(0.3, 5)},
                {trial % 2 == 0 ? BeamKind::Cone : BeamKind::Parallel, 400, 200, {}, count(100)},
                FreeView{between(-90, 90), between(-180, 180)}};
            const ProjectionGeometry geometry = circle.vectors(volume);
            const IndexRange rows{geometry.rowCount / 3, geometry.rowCount};
            const VectorRays rays(volume.size, volume.spacingMm, geometry,
                                  {geometry, RayLayout::ProjectionStack, rows});
            const std::vector<VectorView> views = rays.viewsOf(geometry.views);

            const RayPatches patches = planPatches(rays, views, geometry.columnCount, rows, limits);
            QCOMPARE_LE(patches.raysInEach(), limits.rayCount);
            shearedCount += patches.widthShear != 0 && patches.heightShear != 0 ? 1 : 0;
            std::vector<int> visits(patches.viewCount * rows.count() * geometry.columnCount);
            for (int patch = 0; patch < patches.count(); ++patch) {
                for (int index = 0; index < patches.raysInEach(); ++index) {
                    const auto [view, column, row] =
                        patches.ray(patch % patches.countAlongWidth, patch / patches.countAlongWidth, index);
                    if (column >= 0 && column < geometry.columnCount && row >= rows.begin && row < rows.end) {
                        ++visits.at((view * rows.count() + row - rows.begin) * geometry.columnCount + column);
                    }
                }
            }
            QCOMPARE(std::ranges::count(visits, 1), std::ssize(visits));
        }
        QCOMPARE_GT(shearedCount, 20);
    }
};

QTEST_GUILESS_MAIN(RayPatchesTest)
#include "RayPatchesTest.moc"
