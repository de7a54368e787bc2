// What every back end must do for a projection. The functions whose names start with "large" are too slow for
// compute-sanitizer.

// Before Qt, whose "emit" macro breaks it.
#include <tbb/task_arena.h>

#include "core/Error.h"
#include "core/cpu/simd/Targets.h"
#include "tests/gpu/ProjectorSuite.h"

#include <QScopeGuard>
#include <QTest>
#include <hwy/targets.h>

#include <numbers>
#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

/// A sinogram stack that is long enough for this back end to report progress.
RayProjectionRequest longStack(const Projector& projector, const Volume& volume) {
    RayProjectionRequest stack;
    bool reported = false;
    for (int count = 16; !reported && count <= 4096; count *= 2) {
        stack = wholeStack(volume, Axis::Z, evenAngles(count, 180));
        std::ignore = projector.project(stack, [&](double done) { reported = reported || (done > 0 && done < 1); });
    }
    return stack;
}

} // namespace

class ProjectorTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void namesItsBackendAndDevice() {
        QFETCH_GLOBAL(const BackendKind, backend);
        QCOMPARE(makeBackend()->kind(), backend);
        QVERIFY(makeBackend()->isAvailable() && !makeBackend()->deviceName().empty());
    }

    void givesKnownAnswers_data() {
        const auto row = addKnownAnswerColumns();
        const Volume ones = withSpacing(constantVolume({10, 10, 1}, ScalarType::UInt8, 1), {2, 2, 2});
        row("ten ones give ten", ones, projectionRequest(ones, {Axis::Z, {90}, {10, 2}}), Values(10, 10));
        row("an integral is in mm", ones, wholeAxis(ones, Axis::X, {ProjectionMode::Integral}), Values(10, 20));
        row("the diagonal", ones, projectionRequest(ones, {Axis::Z, {45}, {1, 2}}, {ProjectionMode::Integral}),
            {20 * std::numbers::sqrt2});
        row("rays that miss give 0", ones, projectionRequest(ones, {Axis::Z, {30}, {40, 2, 1e12}}), Values(40, 0));
        row("a pitch far wider than the volume", ones,
            projectionRequest(ones, {Axis::Z, {0}, {3, 1e9}}, {ProjectionMode::Integral}), {0, 20, 0});

        const Volume ramp = makeVolume({4, 3, 1}, ScalarType::Int16, [](const Size3& at) { return 10 * at.y + at.x; });
        row("0 degrees", ramp, projectionRequest(ramp, {Axis::Z, {0}, {4}}), {30, 33, 36, 39});
        row("just beside 0", ramp, projectionRequest(ramp, {Axis::Z, {1e-7}, {4}}), {30, 33, 36, 39});
        row("180 mirrors an even size", ramp, projectionRequest(ramp, {Axis::Z, {180}, {4}}), {39, 36, 33, 30});
        row("90 degrees", ramp, projectionRequest(ramp, {Axis::Z, {90}, {3}}), {86, 46, 6});
        row("just beside 90", ramp, projectionRequest(ramp, {Axis::Z, {90 - 1e-7}, {3}}), {86, 46, 6});
        row("270 mirrors an odd size", ramp, projectionRequest(ramp, {Axis::Z, {270}, {3}}), {6, 46, 86});
        row("the centre shifts the image", ramp, projectionRequest(ramp, {Axis::Z, {0}, {4, 1, 1}}), {0, 30, 33, 36});
        row("edges fade to 0", ramp, projectionRequest(ramp, {Axis::Z, {0}, {5}}), {15, 31.5, 34.5, 37.5, 19.5});

        const Values units{-3024, -2000, -1000, 0, 1000};
        const Volume ct = makeVolume({5, 2, 1}, ScalarType::Int16, [&](const Size3& at) { return units[at.x]; });
        row("padding is air along an axis", ct, wholeAxis(ct, Axis::Y, {ProjectionMode::Sum, -1000}),
            {0, 0, 0, 2000, 4000});
        row("padding is air at an angle", ct, projectionRequest(ct, {Axis::Z, {0}, {5}}, {ProjectionMode::Sum, -1000}),
            {0, 0, 0, 2000, 4000});
    }

    void givesKnownAnswers() { verifyKnownAnswer(); }

    void sumsExactlyPast32Bits() {
        for (const Axis axis : allAxes) {
            // The first is the longest ray whose sum fits 31 bits.
            for (const int length : {32'768, 32'769, 70'000}) {
                Size3 size{3, 3, 3};
                size[axis] = length;
                const Volume volume = constantVolume(size, ScalarType::UInt16, 65535);
                QCOMPARE(project(volume, wholeAxis(volume, axis)), Values(9, length * 65535.0));
            }
        }
    }

    void sumsExactlyPast53Bits() {
        const Volume volume = withRescale(constantVolume({1, 1, 4097}, ScalarType::UInt32, 0xffff'ffff), {4097, 0});
        const Array sums = makeProjector(volume).project(wholeAxis(volume, Axis::Z), ignoreProgress)->values();
        QCOMPARE(sums.as<std::int64_t>()[0], std::int64_t{0xffff'ffff} * 4097 * 4097);
    }

    void drawsTheSineCurveOfABlobAt2100Angles() {
        const auto bell = [](double distance) { return std::exp(-distance * distance / (2 * 16)); };
        const Volume blob = makeVolume({61, 56, 1}, ScalarType::Float32, [&](const Size3& at) {
            return bell(std::hypot(static_cast<double>(at.x) - 30 - 9, static_cast<double>(at.y) - 27.5 + 6));
        });
        const RayProjectionRequest sinogram = sinogramRequest({Axis::Z, evenAngles(2100, 360), {51}}, {0, 1});
        Values expected;
        for (const double angleDeg : sinogram.circular().anglesDeg) {
            const double radians = angleDeg * std::numbers::pi / 180;
            for (int t = -25; t <= 25; ++t) {
                const double distance = t - (9 * std::cos(radians) + 6 * std::sin(radians));
                expected.push_back(4 * std::sqrt(2 * std::numbers::pi) * bell(distance));
            }
        }
        QCOMPARE_LE(errorOfPeak(project(blob, sinogram), expected), 0.01);
    }

    void keepsTheTotalWithUnequalSpacing() {
        const Volume volume = withSpacing(constantVolume({12, 90, 1}, ScalarType::UInt8, 1), {10, 1, 1});
        for (const double angleDeg : evenAngles(12, 180)) {
            const Values view = project(volume, wholeProjection(volume, Axis::Z, angleDeg));
            QCOMPARE_LE(std::abs(std::reduce(view.begin(), view.end()) / (12 * 90) - 1), 2e-3);
        }
    }

    void showsNoStepsOnARamp() {
        const Volume ramp = makeVolume({2, 1, 1}, ScalarType::Float32, [](const Size3& at) { return at.x; });
        Values expected;
        for (int column = -450; column <= 450; ++column) {
            expected.push_back((0.5 + column * 0.001 / std::cos(0.01)) / std::cos(0.01));
        }
        const auto view = projectionRequest(ramp, {Axis::Z, {0.01 * 180 / std::numbers::pi}, {901, 0.001}},
                                            {ProjectionMode::Integral});
        QCOMPARE_LE(errorOfPeak(project(ramp, view), expected), rayTolerance);
    }

    void transformsValues_data() {
        QTest::addColumn<Volume>("volume");
        QTest::addColumn<Reduction>("reduction");
        for (const ScalarType type : allVoxelTypes) {
            const Volume noise = noiseVolume(oddSize, type);
            const QByteArray name = QByteArrayView(typeName(type)).toByteArray();
            QTest::newRow(name) << noise << Reduction{};
            QTest::newRow(name + ", whole rescale")
                << withRescale(noise, {-3, 900}) << Reduction{ProjectionMode::Sum, 600};
            QTest::newRow(name + ", fractional rescale")
                << withRescale(noise, {0.3, -7.5}) << Reduction{ProjectionMode::Integral};
        }
        const Volume noise = noiseVolume(oddSize, ScalarType::UInt16);
        QTest::newRow("a steep slope") << withRescale(noise, {70'000, 1}) << Reduction{};
        QTest::newRow("a fractional background") << noise << Reduction{ProjectionMode::Sum, 30'000.5};

        const auto above = [](double base, ScalarType type) {
            return makeVolume(oddSize, type, [base](const Size3& at) { return base + static_cast<double>(at.x % 3); });
        };
        QTest::newRow("faint over 16 bits")
            << withRescale(above(65'000, ScalarType::UInt16), {0.1, 0}) << Reduction{ProjectionMode::Sum, 6499.8};
        QTest::newRow("faint over 32 bits") << above(2e9, ScalarType::Int32) << Reduction{ProjectionMode::Sum, 2e9};
        QTest::newRow("faint over a double")
            << above(1e12, ScalarType::Float64) << Reduction{ProjectionMode::Sum, 1e12};

        const Values missing{1, NAN, 2, HUGE_VAL, 3, -HUGE_VAL, 4};
        const auto incomplete = [&](const Size3& at) { return missing[(at.x + 2 * at.y + 3 * at.z) % 7]; };
        QTest::newRow("non-finite floats") << makeVolume(oddSize, ScalarType::Float32, incomplete) << Reduction{};
        QTest::newRow("non-finite doubles under a background")
            << makeVolume(oddSize, ScalarType::Float64, incomplete) << Reduction{ProjectionMode::Sum, -1000};
    }

    void transformsValues() {
        QFETCH(const Volume, volume);
        QFETCH(const Reduction, reduction);
        verifyAgainstReference(volume, everyKindOfRequest(volume, reduction));
    }

    void followsTheGeometry_data() {
        QTest::addColumn<Size3>("size");
        QTest::addColumn<Vec3>("spacingMm");
        QTest::addColumn<double>("pitchFactor");
        QTest::addColumn<double>("centerOffset");
        const Vec3 cubic{1, 1, 1};
        QTest::newRow("one voxel") << Size3{1, 1, 1} << cubic << 1.0 << 0.0;
        QTest::newRow("a row") << Size3{131, 1, 1} << cubic << 1.0 << 0.0;
        QTest::newRow("a column") << Size3{1, 131, 1} << cubic << 1.0 << 0.0;
        QTest::newRow("a line along z") << Size3{1, 1, 131} << cubic << 1.0 << 0.0;
        QTest::newRow("whole vectors and tiles") << Size3{64, 32, 32} << cubic << 1.0 << 0.0;
        QTest::newRow("one more than tiles") << Size3{33, 65, 33} << cubic << 1.0 << 0.0;
        QTest::newRow("one less than tiles") << Size3{63, 31, 15} << cubic << 1.0 << 0.0;
        QTest::newRow("wider than a block of columns") << Size3{801, 6, 3} << cubic << 1.0 << 0.0;
        QTest::newRow("several blocks of columns about x") << Size3{3, 401, 37} << cubic << 1.0 << 0.0;
        QTest::newRow("unequal spacing") << oddSize << Vec3{0.7, 0.9, 2.5} << 1.0 << 0.0;
        QTest::newRow("very unequal spacing") << oddSize << Vec3{0.01, 0.2, 0.001} << 9.0 << 0.0;
        QTest::newRow("a fine pitch") << oddSize << cubic << 0.04 << 0.0;
        QTest::newRow("a pitch of two voxels") << Size3{70, 41, 3} << cubic << 2.0 << 0.0;
        QTest::newRow("a coarse pitch") << Size3{300, 41, 3} << cubic << 7.3 << 0.0;
        QTest::newRow("off centre") << oddSize << cubic << 1.0 << -5.25;
    }

    void followsTheGeometry() {
        QFETCH(const Size3, size);
        QFETCH(const Vec3, spacingMm);
        QFETCH(const double, pitchFactor);
        QFETCH(const double, centerOffset);
        for (const auto& [type, mode] : {std::pair{ScalarType::UInt16, ProjectionMode::Sum},
                                         {ScalarType::Float32, ProjectionMode::Integral},
                                         {ScalarType::Int16, ProjectionMode::Mean}}) {
            const Volume volume = withSpacing(noiseVolume(size, type), spacingMm);
            verifyAgainstReference(volume, everyKindOfRequest(volume, {mode}, pitchFactor, centerOffset));
        }
    }

    void repeatsToTheBitWithAnyNumberOfThreads() {
        const Volume volume = noiseVolume({70, 45, 37}, ScalarType::Float32);
        const Projector projector = makeProjector(volume);
        const auto bits = [&](const ProjectionRequest& request) {
            const Array values = projector.project(request)->values();
            return std::vector(values.bytes(), values.bytes() + values.byteCount());
        };
        for (const ProjectionMode mode : modesExceptXray) {
            for (const ProjectionRequest& request : everyKindOfRequest(volume, {mode})) {
                QVERIFY2(bits(request) == tbb::task_arena(1).execute([&] { return bits(request); }),
                         describe(request).c_str());
            }
        }
    }

    void agreesOnEveryInstructionSet() {
        QFETCH_GLOBAL(const BackendKind, backend);
        if (backend != BackendKind::Cpu) {
            QSKIP("only the CPU chooses an instruction set");
        }
        const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            qInfo("%s", hwy::TargetName(target));
            hwy::SetSupportedTargetsForTest(target);
            for (const ScalarType type : allVoxelTypes) {
                const Volume volume = withRescale(noiseVolume(oddSize, type), {-3, 900});
                verifyAgainstReference(volume, everyKindOfRequest(volume, {ProjectionMode::Sum, 600}));
                verifyAgainstReference(volume, everyKindOfRequest(volume, {ProjectionMode::Median}));
            }
            const Volume incomplete = withMissing(noiseVolume(oddSize, ScalarType::Float32));
            for (const ProjectionMode mode :
                 {ProjectionMode::Mean, ProjectionMode::Min, ProjectionMode::Std, ProjectionMode::Median}) {
                verifyAgainstReference(incomplete, everyKindOfRequest(incomplete, {mode}));
            }
        }
    }

    void resultsShowTheirValues_data() {
        QTest::addColumn<ProjectionRequest>("request");
        QTest::addColumn<int>("maxSide");
        QTest::addColumn<Values>("shown");
        const Values all{0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 24, 25};
        const ProjectionRequest atAnAngle =
            RayProjectionRequest{CircularGeometry{Axis::Z, {0}, {6}}, RayLayout::Projection, {0, 3}};
        QTest::newRow("integers") << ProjectionRequest{AxisProjectionRequest{Axis::Y, {0, 1}}} << 6 << all;
        QTest::newRow("doubles") << ProjectionRequest{AxisProjectionRequest{
                                        Axis::Y, {0, 1}, {ProjectionMode::Integral}}}
                                 << 99 << all;
        QTest::newRow("floats") << atAnAngle << 99 << all;
        QTest::newRow("subsampled") << atAnAngle << 2 << Values{1, 4, 21, 24};
    }

    void resultsShowTheirValues() {
        QFETCH(const ProjectionRequest, request);
        QFETCH(const int, maxSide);
        QFETCH(const Values, shown);
        const Volume volume =
            makeVolume({6, 1, 3}, ScalarType::UInt8, [](const Size3& at) { return 10 * at.z + at.x; });
        auto result = makeProjector(volume).project(request, ignoreProgress);
        QCOMPARE(result->valueAt(17), 25.0);

        const DisplayBuffer pixels = result->pixels(MemorySpace::Host, maxSide);
        result.reset();
        QCOMPARE(pixels.memory, MemorySpace::Host);
        QCOMPARE(pixels.width, std::min(6, maxSide));
        QCOMPARE(pixels.height, std::min(3, maxSide));
        QCOMPARE(Values(pixels.data.get(), pixels.data.get() + shown.size()), shown);
    }

    void largeStacksShareTheBackendAndCanBeCancelled() {
        const Volume volume = noiseVolume({2048, 2048, 4}, ScalarType::UInt8);
        const Projector projector = makeProjector(volume);
        verifyTwoQueues(projector, longStack(projector, volume), wholeSinogram(volume, Axis::Y, {20, 100}));
    }

    void largeRaysStayAccurate() {
        const auto stripes = [](const Size3& at) { return 1.1 + static_cast<double>((at.x + at.y + at.z) % 2); };
        for (const Axis along : allAxes) {
            Size3 size{2, 2, 2};
            size[along] = 300'000;
            const Volume volume = makeVolume(size, ScalarType::Float32, stripes);
            const Axis rotationAxis = along == Axis::Z ? Axis::X : Axis::Z;
            const double lengthwise = planeAxes(rotationAxis).u == along ? 90 : 0;
            verifyAgainstReference(volume,
                                   {projectionRequest(volume, {rotationAxis, {lengthwise + 1e-4}, {3}}),
                                    sinogramRequest({rotationAxis, {lengthwise}, {3}}, {0, 1}),
                                    projectionRequest(volume, {rotationAxis, {lengthwise + 63}, {40, 1, 130'000}})});
        }
    }

    void largeSidesPass65535() {
        for (const Axis longest : allAxes) {
            Size3 size{2, 2, 2};
            size[longest] = 70'000;
            const Volume volume = noiseVolume(size, ScalarType::UInt16);
            const Axis rotationAxis = longest == Axis::Z ? Axis::X : Axis::Z;
            const double crosswise = planeAxes(rotationAxis).u == longest ? 10 : 100;
            std::vector<ProjectionRequest> requests{projectionRequest(volume, {longest, {30}, {3}}),
                                                    projectionRequest(volume, {rotationAxis, {crosswise}, {70'000}}),
                                                    stackRequest({longest, {30, 70}, {3}}, {0, 70'000}),
                                                    sinogramRequest({rotationAxis, {crosswise}, {70'000}}, {0, 2})};
            for (const Axis axis : allAxes) {
                for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Max, ProjectionMode::Median}) {
                    requests.emplace_back(wholeAxis(volume, axis, {mode}));
                }
            }
            verifyAgainstReference(volume, requests);
        }
    }

    void largeVolumesPassTwoToThe32Voxels() {
        const Size3 size{2048, 2048, 1025};
        Volume volume = untouchedZeros(size);
        volume.voxels.as<std::uint8_t>().back() = 7;
        Projector projector;
        try {
            projector = makeProjector(volume);
        } catch (const OutOfDeviceMemory& error) {
            QSKIP(error.what());
        }
        for (const Axis axis : allAxes) {
            const auto [u, v] = planeAxes(axis);
            const IndexRange last{size[axis] - 2, size[axis]};
            QCOMPARE(project(projector, AxisProjectionRequest{axis, last}).back(), 7.0);
            QCOMPARE(project(projector, stackRequest({axis, {0}, {size[u]}}, last)).back(), 7.0);
            QCOMPARE(project(projector, sinogramRequest({axis, {270}, {size[v]}}, last)).back(), 7.0);
        }
        QCOMPARE(project(projector, projectionRequest(volume, {Axis::Z, {0}, {size.x}})).back(), 7.0);
    }
};

QTEST_APPLESS_MAIN(ProjectorTest)
#include "ProjectorTest.moc"
