#include "core/geometry/rays/VectorSearch.h"
#include "core/projection/ProjectLabels.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BeamReference.h"

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr Reduction depth{ProjectionMode::Depth};
constexpr Vec3 unevenMm{0.8, 1, 1.3};
constexpr Beam closeCone{BeamKind::Cone, 70, 40, {1, 2, -1}, 45};

/// One ray along y, of voxels of 0.5 mm.
Volume columnOf(const Values& values, ScalarType type = ScalarType::Float32) {
    return withSpacing(makeVolume({1, std::ssize(values), 1}, type, [&](const Size3& at) { return values[at.y]; }),
                       {0.5, 0.5, 0.5});
}

/// Few of its voxels have a label, and none near two of its faces.
Volume scatteredLabels(const Size3& size, ScalarType type = ScalarType::UInt8) {
    return makeVolume(size, type, [](const Size3& at) {
        const std::int64_t hash = (at.x * 7919 + at.y * 104'729 + at.z * 1'299'709) % 1009;
        return hash < 40 && at.x > 3 && at.z > 1 ? static_cast<double>(hash + 1) : 0;
    });
}

Values labelsOf(const Projector& projector, const ProjectionRequest& request,
                std::optional<AnatomicalDirection> side = std::nullopt) {
    return asDoubles(projectLabels(*projector.backend, projector.volume, request, ignoreProgress, side)->values());
}

/// The nearest label where a ray first crosses a plane of voxels with one.
double firstLabelOn(const Volume& labels, const Ray& ray) {
    const Vec3 source = labels.geometry.volumeToIndex(ray.sourceMm);
    const Vec3 direction = labels.geometry.volumeToIndex(ray.pixelMm) - source;
    const Axis along = *std::ranges::max_element(allAxes, {}, [&](Axis axis) { return std::abs(direction[axis]); });
    const Size3 size = labels.size();
    for (std::int64_t step = 0; step < size[along]; ++step) {
        const auto plane = static_cast<double>(direction[along] > 0 ? step : size[along] - 1 - step);
        const Vec3 point = source + (plane - source[along]) / direction[along] * direction;
        const Size3 at{std::llround(point.x), std::llround(point.y), std::llround(point.z)};
        if (std::ranges::all_of(allAxes, [&](Axis axis) { return at[axis] >= 0 && at[axis] < size[axis]; })) {
            if (const double label = labels.voxels.valueAt((at.z * size.y + at.y) * size.x + at.x); label != 0) {
                return label;
            }
        }
    }
    return 0;
}

/// Views that step along each axis, in both directions.
std::vector<RayProjectionRequest> viewsAcrossSlices(const Volume& volume) {
    std::vector<RayProjectionRequest> views;
    for (const double angleDeg : {13.0, 100.0, 205.0, 283.0}) {
        views.push_back(projectionRequest(volume, {Axis::Z, {angleDeg}, {71, 1}, closeCone}, depth));
        views.push_back(projectionRequest(volume, {Axis::Y, {angleDeg}, {71, 1}, {.rowCount = 62}, FreeView{25, 30}},
                                          depth, Interval{-9.2, 14}));
    }
    return views;
}

} // namespace

class ProjectorSearchTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void depthIsKnown_data() {
        const auto row = addKnownAnswerColumns();
        const Volume peaks = columnOf({1, 9, 2, 9, 3});
        const auto along = [](IndexRange slab) { return AxisProjectionRequest{Axis::Y, slab, depth}; };
        const auto view = [](const Volume& volume, double angleDeg, std::optional<Interval> slabMm = {}) {
            return projectionRequest(volume, {Axis::Z, {angleDeg}, {3, 2}}, depth, slabMm);
        };
        row("the first of two", peaks, along({0, 5}), {1});
        row("an index counts from the volume's start", peaks, along({2, 5}), {3});
        row("a negative slope turns the order round", withRescale(peaks, {-1, 0}), along({1, 5}), {2});
        row("infinity is no maximum", columnOf({NAN, HUGE_VAL, -5, -4}), along({0, 4}), {3});
        row("a ray without a value has no depth", columnOf({NAN, HUGE_VAL}), along({0, 2}), {NAN});
        row("the lowest integer is a value", columnOf({-128, -128}, ScalarType::Int8), along({1, 2}), {1});
        row("integers are told apart beyond a float's digits", columnOf({4e9, 4e9 + 1}, ScalarType::UInt32),
            along({0, 2}), {1});
        row("mm from the centre, and NaN beside the volume", peaks, view(peaks, 0), {NAN, -0.5, NAN});
        row("from behind, the other one comes first", peaks, view(peaks, 180), {NAN, -0.5, NAN});
        row("within a slab", peaks, view(peaks, 0, Interval{-0.1, 5}), {NAN, 0.5, NAN});
        const Volume lopsided = columnOf({1, 2, 3, 9, 9});
        row("depth runs the other way from behind", lopsided, view(lopsided, 180), {NAN, -1, NAN});
    }

    void depthIsKnown() { verifyKnownAnswer(); }

    void depthMatchesReference_data() {
        QTest::addColumn<Volume>("volume");
        const Volume noise = withSpacing(noiseVolume(oddSize, ScalarType::Float32), unevenMm);
        QTest::newRow("floats") << noise;
        QTest::newRow("missing values") << withMissing(noise);
        QTest::newRow("a negative slope") << withRescale(noiseVolume(oddSize, ScalarType::Int32), {-0.25, 7});
    }

    void depthMatchesReference() {
        QFETCH(const Volume, volume);
        verifyAgainstReference(volume, everyKindOfRequest(volume, depth, 0.93, 0.21));
        const Projector projector = makeProjector(volume);
        for (const RayProjectionRequest& view : viewsAcrossSlices(volume)) {
            QCOMPARE_LE(errorOfPeak(project(projector, view), referenceVectorView(volume, withVectors(volume, view))),
                        rayTolerance);
        }
        const auto fan = projectionRequest(volume, {Axis::X, {62}, {51, 1}, {BeamKind::Fan, 70, 40, {1, 2, 3}}}, depth);
        QCOMPARE_LE(errorOfPeak(project(projector, fan), referenceBeamView(volume, fan)), rayTolerance);
    }

    void tiesAlongAnAxisGoToTheFirst() {
        for (const ScalarType type : allVoxelTypes) {
            const Volume volume = makeVolume({1030, 9, 7}, type, [](const Size3& at) {
                return static_cast<double>((at.x * at.x + 3 * at.y * at.z + at.y) % 5);
            });
            verifyAgainstReference(volume, {wholeAxis(volume, Axis::X, depth), wholeAxis(volume, Axis::Y, depth),
                                            AxisProjectionRequest{Axis::Z, {2, 7}, depth}});
        }
    }

    void aPlateauIsMetWhereItBegins() {
        // Every ray's first sample is as large as all its others, and the value has no exact float.
        const Volume volume = withRescale(constantVolume({40, 37, 35}, ScalarType::Int16, 777), {0.1, 1.0 / 3});
        const Projector projector = makeProjector(volume);
        for (const RayProjectionRequest& view : viewsAcrossSlices(volume)) {
            const Values expected =
                referenceVectorView(constantVolume(volume.size(), volume.type, 0), withVectors(volume, view));
            QCOMPARE_LE(errorOfPeak(project(projector, view), expected), rayTolerance);
        }
    }

    void manyViewsKeepTheirPlaces() {
        const Volume volume = noiseVolume({9, 8, 5}, ScalarType::Float32);
        verifyAgainstReference(volume, {stackRequest({Axis::Z, evenAngles(301, 359), {5, 0.93, 0.21}}, {0, 5}, depth)});
    }

    void labelIsKnown_data() {
        const auto row = addKnownAnswerColumns();
        const Volume labels = columnOf({0, 7, 0, 200, 0}, ScalarType::UInt8);
        const auto view = [&](double angleDeg, std::optional<Interval> slabMm = {}) {
            return projectionRequest(labels, {Axis::Z, {angleDeg}, {3, 2}}, {ProjectionMode::Xray, 5, 1}, slabMm);
        };
        row("along an axis", labels, wholeAxis(labels, Axis::Y), {7});
        row("in a slab", labels, AxisProjectionRequest{Axis::Y, {2, 5}}, {200});
        row("a slice is itself", labels, wholeAxis(labels, Axis::Z), {0, 7, 0, 200, 0});
        row("0 beside the volume, whatever the mode", labels, view(0), {0, 7, 0});
        row("from behind", labels, view(180), {0, 200, 0});
        row("in a range of depth", labels, view(0, Interval{0, 9}), {0, 200, 0});
        row("never a mixture", labels, projectionRequest(labels, {Axis::Z, {90}, {4, 0.4}}), {200, 0, 0, 7});
        row("NaN is no label", columnOf({NAN, 0, -3}), AxisProjectionRequest{Axis::Y, {0, 3}}, {-3});
        row("no labels at all", columnOf({0, 0}), view(0), {0, 0, 0});
        row("a sinogram", labels, sinogramRequest({Axis::Z, {0, 180}, {1, 1}}, {0, 1}), {7, 200});
        row("a sinogram of several slices", labels, sinogramRequest({Axis::Y, {0, 90}, {1, 1}}, {0, 5}), {7, 7});
    }

    void labelIsKnown() {
        QFETCH(const Volume, volume);
        QFETCH(const ProjectionRequest, request);
        QFETCH(const Values, expected);
        QCOMPARE(labelsOf(makeProjector(volume), request), expected);
    }

    void labelsNearestToTheViewerAreSeen() {
        Volume labels = columnOf({0, 7, 0, 200, 0}, ScalarType::UInt8); // y runs to the back.
        labels.geometry.relatesToPatient = true;
        const Projector projector = makeProjector(labels);
        QCOMPARE(labelsOf(projector, wholeAxis(labels, Axis::Y)), Values{7});
        QCOMPARE(labelsOf(projector, wholeAxis(labels, Axis::Y), AnatomicalDirection::Posterior), Values{200});
        // A C-arm's source is behind the patient, and its picture is seen from the front.
        const CircularGeometry cArm{Axis::Z, {0}, {1, 1}, {.rowCount = 1}, FreeView{.isCArm = true}};
        QCOMPARE(labelsOf(projector, projectionRequest(labels, cArm)), Values{7});
    }

    void labelsMatchReference() {
        for (const ScalarType type : allVoxelTypes) {
            const Volume labels = withSpacing(scatteredLabels(oddSize, type), unevenMm);
            const Projector projector = makeProjector(labels);
            const Axis rotationAxis = allAxes.at(static_cast<int>(type) % 3);
            for (const double angleDeg : {13.0, 100.0, 205.0, 283.0}) {
                const auto view = projectionRequest(labels, {rotationAxis, {angleDeg}, {71, 0.93, 0.21}, closeCone});
                Values expected;
                for (const Ray& ray : raysOf(labels, view)) {
                    expected.push_back(firstLabelOn(labels, ray));
                }
                QCOMPARE(labelsOf(projector, view), expected);
            }
        }
    }

    /// What a GPU does with a volume that it cannot hold, with the kernel's own code on the host.
    void slabsGiveWhatTheWholeGives() {
        const Volume volume = scatteredLabels({23, 21, 19});
        const Projector projector = makeProjector(volume);
        const RayVoxels<std::uint8_t> voxels{volume.voxels.as<std::uint8_t>().data(), volume.size(), volume.strides(),
                                             SampleTransform<std::uint8_t>(voxelTransformSpec({}, depth))};
        for (const RayProjectionRequest& view : viewsAcrossSlices(volume)) {
            const ProjectionGeometry geometry = view.circular().vectors(volume.geometry);
            const VectorRays rays(volume.size(), volume.spacingMm(), geometry, view);
            const VectorView vectors = rays.viewOf(geometry.views.front());
            std::vector<float> result(view.rows.count() * view.columnCount());
            std::vector<RayHit> hits(result.size());
            VectorSearch search{RaySearch::Maximum,   rays,         &vectors, view.columnCount(), view.rows,
                                view.resultStrides(), result.data()};
            search.hits = hits.data();
            for (const RaySearch target : {RaySearch::Maximum, RaySearch::FirstLabel}) {
                search.search = target;
                for (const Interval slices : {Interval{-HUGE_VAL, 5.75}, {5.25, 12.75}, {12.25, HUGE_VAL}}) {
                    search.part.z = slices;
                    search.isFirstPart = std::isinf(slices.low);
                    search.isLastPart = std::isinf(slices.high);
                    for (std::int64_t ray = 0; ray < search.raysPerView(); ++ray) {
                        search.trace(ray, voxels, voxels);
                    }
                }
                const Values whole =
                    target == RaySearch::Maximum ? project(projector, view) : labelsOf(projector, view);
                QCOMPARE_LE(errorOfPeak(Values(result.begin(), result.end()), whole), rayTolerance);
            }
        }
    }

    void streamingChangesNothing() {
        QFETCH_GLOBAL(const BackendKind, backend);
        if (backend != BackendKind::Cuda) {
            QSKIP("only a GPU streams");
        }
        constexpr std::size_t limitBytes = 768 << 10;
        const Volume volume = withSpacing(scatteredLabels({83, 70, 77}, ScalarType::UInt16), unevenMm);
        const Projector limited = makeProjector(volume, makeCudaBackend(limitBytes));
        const Projector whole = makeProjector(volume);
        QVERIFY(limited.volume.voxels->memory() == MemorySpace::Host);
        std::vector<ProjectionRequest> requests = everyKindOfRequest(volume, depth);
        std::ranges::copy(viewsAcrossSlices(volume), std::back_inserter(requests));
        for (const ProjectionRequest& request : requests) {
            QVERIFY2(errorOfPeak(project(limited, request), project(whole, request)) <= rayTolerance,
                     describe(request).c_str());
            QVERIFY2(labelsOf(limited, request) == labelsOf(whole, request), describe(request).c_str());
        }
        QCOMPARE_LE(limited.backend->memoryUse().peakBytes, limitBytes);
    }
};

QTEST_APPLESS_MAIN(ProjectorSearchTest)
#include "ProjectorSearchTest.moc"
