#include "core/compute/BlockPlan.h"
#include "core/cpu/CpuBackend.h"
#include "core/display/PreviewProjector.h"
#include "core/image/Downsample.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <cmath>

using namespace raysum;

namespace {

constexpr Size3 size{41, 36, 31};

Volume blob(const Box& box) {
    return test::withSpacing(test::makeVolume({box.x.count(), box.y.count(), box.z.count()}, ScalarType::Float32,
                                              [&](const Size3& at) {
                                                  const auto off = [&](Axis axis, double center) {
                                                      return static_cast<double>(at[axis] + box[axis].begin) - center;
                                                  };
                                                  const Vec3 from{off(Axis::X, 24), off(Axis::Y, 15), off(Axis::Z, 14)};
                                                  return 100 * std::exp(-dot(from, from) / 90);
                                              }),
                             {1, 0.8, 1.5});
}

std::vector<ProjectionRequest> requests(bool withStacks) {
    std::vector<ProjectionRequest> all;
    for (const Axis axis : allAxes) {
        for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Integral, ProjectionMode::Max}) {
            all.emplace_back(AxisProjectionRequest{axis, {4, 26}, {mode}});
            all.emplace_back(ViewRequest{axis, 33, {71, 0.9, 2}, {mode}});
            all.emplace_back(ViewRequest{axis, 33, {71, 1.5, 2}, {mode}, {}, {BeamKind::Fan, 90, 50, {1, 2, 3}}});
            all.emplace_back(SinogramRequest{axis, {8, 20}, withStacks, {0, 70}, {71, 0.9}, {mode}});
        }
    }
    return all;
}

} // namespace

class BlockPlanTest : public QObject {
    Q_OBJECT

private slots:
    void partsTogetherAreTheWhole() {
        for (const ProjectionRequest& request : requests(true)) {
            const Array whole = makeCpuProjector(blob(wholeBox(size)))->project(request, ignoreProgress)->values();
            const std::vector<Block> parts = planBlocks(size, request, 8000, 7);
            QCOMPARE_GT(parts.size(), 1U);
            QByteArray joined;
            for (const Block& part : parts) {
                const Volume volume = blob(part.box);
                QVERIFY(volume.voxels.count() <= 8000 && part.rows.count() <= 7);
                const Array values = makeCpuProjector(volume)->project(part.request, ignoreProgress)->values();
                joined.append(reinterpret_cast<const char*>(values.bytes()),
                              static_cast<qsizetype>(values.byteCount()));
            }
            QVERIFY(joined == QByteArrayView(whole.bytes(), static_cast<qsizetype>(whole.byteCount())));
        }
    }

    void previewHasTheScaleAndTheShapeOfTheTruth() {
        const Volume volume = blob(wholeBox(size));
        const auto preview = makePreviewProjector(volume, downsample(volume, {2, 3, 2}, ignoreProgress));
        for (const ProjectionRequest& request : requests(false)) {
            const auto truth = makeCpuProjector(volume)->project(request, ignoreProgress);
            const auto rough = preview->project(request, ignoreProgress);
            QCOMPARE(rough->shape(), truth->shape());
            double total = 0;
            double error = 0;
            for (std::int64_t index = 0; index < elementCount(truth->shape()); ++index) {
                total += std::fmax(truth->valueAt(index), 0);
                error += std::fmax(std::abs(rough->valueAt(index) - truth->valueAt(index)), 0);
            }
            QCOMPARE_LT(error / total, 0.2);
        }
    }
};

QTEST_APPLESS_MAIN(BlockPlanTest)
#include "BlockPlanTest.moc"
