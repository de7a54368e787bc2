#include "core/compute/BlockPlan.h"
#include "core/cpu/CpuBackend.h"
#include "core/display/PreviewProjector.h"
#include "core/image/Downsample.h"
#include "core/projection/Project.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr Size3 size{41, 36, 31};

Volume blob(const Box& box) {
    return withSpacing(makeVolume({box.x.count(), box.y.count(), box.z.count()}, ScalarType::Float32,
                                  [&](const Size3& at) {
                                      const auto off = [&](Axis axis, double center) {
                                          return static_cast<double>(at[axis] + box[axis].begin) - center;
                                      };
                                      const Vec3 from{off(Axis::X, 24), off(Axis::Y, 15), off(Axis::Z, 14)};
                                      return 100 * std::exp(-dot(from, from) / 90);
                                  }),
                       {1, 0.8, 1.5});
}

std::vector<ProjectionRequest> requests(RayLayout sinogramLayout) {
    const Volume volume = blob(wholeBox(size));
    std::vector<ProjectionRequest> all;
    for (const Axis axis : allAxes) {
        for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Integral, ProjectionMode::Max}) {
            all.emplace_back(AxisProjectionRequest{axis, {4, 26}, {mode}});
            all.emplace_back(projectionRequest(volume, {axis, {33}, {71, 0.9, 2}}, {mode}));
            all.emplace_back(
                projectionRequest(volume, {axis, {33}, {71, 1.5, 2}, {BeamKind::Fan, 90, 50, {1, 2, 3}}}, {mode}));
            all.emplace_back(
                RayProjectionRequest{CircularGeometry{axis, {0, 70}, {71, 0.9}}, sinogramLayout, {8, 20}, {mode}});
        }
    }
    return all;
}

ImagePtr projectOnCpu(const Volume& volume, const ProjectionRequest& request) {
    CpuBackend cpu;
    return project(cpu, uploadVolume(cpu, volume, ignoreProgress), request, ignoreProgress);
}

QByteArray bytesOf(const Box& box, const ProjectionRequest& request) {
    const Array values = projectOnCpu(blob(box), request)->values();
    return {reinterpret_cast<const char*>(values.bytes()), static_cast<qsizetype>(values.byteCount())};
}

void verifyBlocks(const ProjectionRequest& request, const BlockLimits& limits) {
    const std::vector<Block> blocks = planBlocks(size, request, limits);
    QCOMPARE_GT(blocks.size(), 1U);
    QByteArray joined;
    for (const Block& block : blocks) {
        QCOMPARE_LE(elementCount(resultShape(sizeOf(block.box), block.request)), limits.resultCount);
        joined += bytesOf(block.box, block.request);
    }
    QVERIFY2(joined == bytesOf(wholeBox(size), request), describe(request).c_str());
}

} // namespace

class BlockPlanTest : public QObject {
    Q_OBJECT

private slots:
    void splitsARange() {
        QVERIFY(splitRange({3, 10}, 3) == (std::vector<IndexRange>{{3, 6}, {6, 9}, {9, 10}}));
        QVERIFY(splitRange({3, 5}, 0) == (std::vector<IndexRange>{{3, 4}, {4, 5}}));
        QVERIFY(splitRange({3, 5}, std::numeric_limits<std::int64_t>::max()) == (std::vector<IndexRange>{{3, 5}}));
        QVERIFY(splitRange({3, 3}, 2).empty());
    }

    void plansRows_data() {
        QTest::addColumn<ProjectionRequest>("request");
        QTest::addColumn<BlockLimits>("limits");
        QTest::addColumn<Size3>("firstSize");
        QTest::addColumn<int>("blockCount");
        const auto row = [](const char* name, const ProjectionRequest& request, const BlockLimits& limits,
                            const Size3& firstSize,
                            int blockCount) { QTest::newRow(name) << request << limits << firstSize << blockCount; };
        const AxisProjectionRequest alongZ{Axis::Z, {4, 14}};
        const CircularGeometry parallel{Axis::Z, evenAngles(10, 180), {50}};
        const CircularGeometry cone{Axis::Z, {0}, {50}, {BeamKind::Cone, 90, 50, {}, 20}};
        constexpr std::int64_t slice = size.x * size.y;
        row("without limits only the slab is read", alongZ, {}, {41, 36, 10}, 1);
        row("ten rows of the slab fit", alongZ, {.voxelCount = 41 * 10 * 10 + 409}, {41, 10, 10}, 4);
        row("a block has at least one row", alongZ, {.voxelCount = 0, .resultCount = 0}, {41, 1, 10}, 36);
        row("the result limits a stack", stackRequest(parallel, {1, 31}), {.resultCount = 7 * 500L}, {41, 36, 7}, 5);
        row("whole groups of rows", stackRequest(parallel, {1, 31}), {.voxelCount = 11 * slice, .rowGroup = 4},
            {41, 36, 8}, 4);
        row("less than a group", stackRequest(parallel, {1, 31}), {.voxelCount = 3 * slice, .rowGroup = 4}, {41, 36, 3},
            10);
        row("summed slices stay together", sinogramRequest(parallel, {8, 20}), {.voxelCount = 1}, {41, 36, 12}, 1);
        row("a large row is split by angle", stackRequest(parallel, {8, 10}), {.resultCount = 250, .angleGroup = 2},
            {41, 36, 1}, 6);
        row("a cone needs the whole volume", stackRequest(cone, {0, 20}), {.voxelCount = 1, .resultCount = 250}, size,
            4);
        row("a result that overflows 64 bits", stackRequest({Axis::Z, {0}, {std::int64_t{1} << 62U}}, {0, 4}),
            {.resultCount = 9}, {41, 36, 1}, 4);
    }

    void plansRows() {
        QFETCH(const ProjectionRequest, request);
        QFETCH(const BlockLimits, limits);
        const std::vector<Block> blocks = planBlocks(size, request, limits);
        QTEST(sizeOf(blocks.front().box), "firstSize");
        QTEST(static_cast<int>(blocks.size()), "blockCount");
    }

    void blocksTogetherAreTheWhole() {
        for (const ProjectionRequest& request : requests(RayLayout::SinogramStack)) {
            verifyBlocks(request, {.voxelCount = 8000, .resultCount = 500});
            for (const Block& block : planBlocks(size, request, {.voxelCount = 8000})) {
                QCOMPARE_LE(elementCount(shapeOf(sizeOf(block.box))), 8000);
            }
        }
    }

    void blocksOfAnglesAndOfDetectorRowsAreTheWhole() {
        const CircularGeometry parallel{Axis::Y, evenAngles(48, 180), {71, 0.9}};
        verifyBlocks(sinogramRequest(parallel, {8, 20}), {.resultCount = 1200, .angleGroup = 16});
        verifyBlocks(stackRequest(parallel, {8, 10}), {.resultCount = 1200, .angleGroup = 16});
        const RayProjectionRequest cone =
            stackRequest({Axis::Z, {0, 70}, {71}, {BeamKind::Cone, 90, 50, {}, 64}}, {0, 64});
        verifyBlocks(cone, {.resultCount = 16 * 142L});
        verifyBlocks(withVectors(blob(wholeBox(size)), cone), {.resultCount = 1000});
    }

    void previewHasTheScaleAndTheShapeOfTheTruth() {
        const Volume volume = blob(wholeBox(size));
        const PreviewProjector preview(volume.info(), downsample(volume, {2, 3, 2}, ignoreProgress));
        for (const ProjectionRequest& request : requests(RayLayout::Sinogram)) {
            const ImagePtr truth = projectOnCpu(volume, request);
            const ImagePtr rough = preview.project(request, ignoreProgress);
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
