#include "core/compute/HostImage.h"
#include "core/image/Downsample.h"
#include "operations/display/ImageProducer.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

/// 6 by 20 by 12 mm, with a plate of 50 at the indices 26 and 27 along y: 3.25 and 3.75 mm beyond the centre.
Volume plate() {
    return withSpacing(
        makeVolume({6, 40, 6}, ScalarType::UInt8, [](const Size3& at) { return at.y / 2 == 13 ? 50 : 1; }),
        {1, 0.5, 2});
}

} // namespace

class DepthCodingTest : public QObject {
    Q_OBJECT

private slots:
    void anImageHasMaximaAndDepths_data() {
        QTest::addColumn<ProjectionRequest>("request");
        QTest::addColumn<double>("depth");
        QTest::addColumn<double>("previewDepth");
        QTest::addColumn<Interval>("range");
        QTest::addColumn<Interval>("rangeMm");
        const Reduction mode{ProjectionMode::Depth};
        const auto view = [&](double angleDeg, std::optional<Interval> slabMm) -> ProjectionRequest {
            return projectionRequest(plate(), {Axis::Z, {angleDeg}, {6, 1}}, mode, slabMm);
        };
        QTest::newRow("along an axis the hues span the slab")
            << ProjectionRequest(AxisProjectionRequest{Axis::Y, {10, 30}, mode}) << 26.0 << 26.5 << Interval{10, 29}
            << Interval{5, 14.5};
        QTest::newRow("one slice still has a range")
            << ProjectionRequest(AxisProjectionRequest{Axis::Y, {26, 27}, mode}) << 26.0 << 26.5 << Interval{25.5, 26.5}
            << Interval{12.75, 13.25};
        QTest::newRow("at an angle they span the volume")
            << view(180, std::nullopt) << -3.75 << -3.5 << Interval{-10, 10} << Interval{-10, 10};
        QTest::newRow("a slab ends where the volume does")
            << view(0, Interval{2, 99}) << 3.25 << 3.5 << Interval{2, 10} << Interval{2, 10};
    }

    void anImageHasMaximaAndDepths() {
        QFETCH(const ProjectionRequest, request);
        QFETCH(const double, depth);
        QFETCH(const double, previewDepth);
        QFETCH(const Interval, range);
        QFETCH(const Interval, rangeMm);
        ImageProducer producer(plate(), nullptr, {}, {});
        const DisplayImage image = producer.make({.request = request}, ignoreProgress);
        const DisplayImage preview =
            producer.makePreview({.request = request}, downsample(plate(), {2, 2, 2}, ignoreProgress), ignoreProgress);
        for (const auto& [each, expected] : {std::pair(image, depth), {preview, previewDepth}}) {
            const DepthCoding coding = each.depthCoding.value_or(DepthCoding());
            QVERIFY(coding.depths != nullptr);
            QCOMPARE(each.result->valueAt(14), 50.0);
            QCOMPARE(coding.depths->valueAt(14), expected);
            QCOMPARE(coding.pixels.width, each.pixels.width);
            QVERIFY(coding.range == range && coding.rangeMm == rangeMm);
        }
        QVERIFY(!producer.make({.request = brightnessRequest(request)}, ignoreProgress).depthCoding);
    }

    void huesRunFromTheViewer() {
        ImageGeometry patient = plate().geometry;
        patient.relatesToPatient = true;
        const ImagePtr depths = std::make_shared<HostImage>(constantVolume({1, 1, 1}, ScalarType::Float32, 0).voxels);
        const AxisProjectionRequest slab{Axis::Y, {30, 40}, {ProjectionMode::Depth}};
        const DepthCoding front = depthCodingOf(depths, patient, slab, AnatomicalDirection::Anterior);
        QVERIFY(front.range == Interval(30, 39) && front.rangeMm == Interval(15, 19.5));
        const DepthCoding back = depthCodingOf(depths, patient, slab, AnatomicalDirection::Posterior);
        QVERIFY(back.range == Interval(39, 30) && back.rangeMm == Interval(0, 4.5));
        const RayProjectionRequest cArm{CircularGeometry{Axis::Z, {0}, {6}, {.rowCount = 6}, FreeView{.isCArm = true}},
                                        RayLayout::Projection,
                                        {0, 6},
                                        {ProjectionMode::Depth},
                                        Interval{2, 6}};
        const DepthCoding fromDetector = depthCodingOf(depths, patient, cArm, std::nullopt);
        QVERIFY(fromDetector.range == Interval(6, 2) && fromDetector.rangeMm == Interval(-6, -2));
    }
};

QTEST_APPLESS_MAIN(DepthCodingTest)
#include "DepthCodingTest.moc"
