// What every back end must do for the modes that are not additive, and for a range of depth.

#include "tests/gpu/ProjectorSuite.h"

#include <cmath>
#include <numbers>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::array statistics{ProjectionMode::Mean, ProjectionMode::Max, ProjectionMode::Min, ProjectionMode::Std,
                                ProjectionMode::Median};

/// One slice, row after row.
Volume sliceOf(std::int64_t width, const Values& values, ScalarType type = ScalarType::Float32) {
    return makeVolume({width, std::ssize(values) / width, 1}, type,
                      [&](const Size3& at) { return values.at(at.y * width + at.x); });
}

} // namespace

class ProjectorModesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void reducesAlongAnAxis_data() {
        const auto row = addKnownAnswerColumns();
        const auto along = [&](const char* name, const Volume& volume, const Reduction& reduction, const Values& rays) {
            row(name, volume, wholeAxis(volume, Axis::X, reduction), rays);
        };
        const Volume negative = sliceOf(4, {-9, -1, -5, -3}, ScalarType::Int16);
        along("the mean", negative, {ProjectionMode::Mean}, {-4.5});
        along("the maximum of negative values is negative", negative, {ProjectionMode::Max}, {-1});
        along("the minimum", negative, {ProjectionMode::Min}, {-9});
        along("std divides by n - 1", negative, {ProjectionMode::Std}, {std::sqrt(35.0 / 3)});
        along("the median is the mean of the middle two", negative, {ProjectionMode::Median}, {-4});
        along("a background changes nothing", negative, {ProjectionMode::Min, -4}, {-9});
        along("a negative slope turns the minimum into the maximum", withRescale(negative, {-2, 1}),
              {ProjectionMode::Max}, {19});
        along("the lowest integer is a value", sliceOf(1, {-0x1p31}, ScalarType::Int32), {ProjectionMode::Max},
              {-0x1p31});

        const Volume incomplete = sliceOf(3, {1, NAN, 4, HUGE_VAL, 7, -HUGE_VAL, NAN, HUGE_VAL, NAN});
        along("missing values do not count in a mean", incomplete, {ProjectionMode::Mean}, {2.5, 7, NAN});
        along("infinity is no maximum", incomplete, {ProjectionMode::Max}, {4, 7, NAN});
        along("infinity is no minimum", incomplete, {ProjectionMode::Min}, {1, 7, NAN});
        along("std needs two values", incomplete, {ProjectionMode::Std}, {std::sqrt(4.5), NAN, NAN});
        along("missing values do not count in a median", incomplete, {ProjectionMode::Median}, {2.5, 7, NAN});
        along("the middle two are equal", sliceOf(4, {5, 2, -1, 2}), {ProjectionMode::Median}, {2});
        along("the middle two lie either side of 0", sliceOf(4, {3, -1, 8, -2}), {ProjectionMode::Median}, {1});
        along("the middle two are huge", sliceOf(2, {1.5e308, 1.7e308}, ScalarType::Float64), {ProjectionMode::Median},
              {1.6e308});
    }

    void reducesAlongAnAxis() { verifyKnownAnswer(); }

    void reducesAtAnAngle_data() {
        const auto row = addKnownAnswerColumns();
        const Volume ramp = sliceOf(3, {-1, -2, -3, -11, -12, -13});
        row("rays that miss give NaN", ramp, projectionRequest(ramp, {Axis::Z, {0}, {5}}, {ProjectionMode::Max}),
            {NAN, -1, -2, -3, NAN});
        row("edge voxels reach half a voxel out", ramp,
            projectionRequest(ramp, {Axis::Z, {0}, {6}}, {ProjectionMode::Mean}), {NAN, -6, -6.5, -7.5, -8, NAN});
        row("and no further", ramp, projectionRequest(ramp, {Axis::Z, {0}, {2, 3.001}}, {ProjectionMode::Min}),
            {NAN, NAN});
        row("90 degrees", ramp, projectionRequest(ramp, {Axis::Z, {90}, {3}}, {ProjectionMode::Min}), {-13, -8, -3});
        row("std of two rows", ramp, projectionRequest(ramp, {Axis::Z, {180}, {1}}, {ProjectionMode::Std}),
            {5 * std::numbers::sqrt2});
        row("a pitch far wider than the volume", ramp,
            projectionRequest(ramp, {Axis::Z, {0}, {3, 1e9}}, {ProjectionMode::Max}), {NAN, -2, NAN});

        const Volume incomplete = sliceOf(4, {2, NAN, 6, HUGE_VAL});
        row("a sample on a missing value is missing", incomplete,
            projectionRequest(incomplete, {Axis::Z, {0}, {4}}, {ProjectionMode::Max}), {2, NAN, 6, NAN});
        row("a sample beside a missing value is the other voxel", incomplete,
            projectionRequest(incomplete, {Axis::Z, {0}, {5}}, {ProjectionMode::Mean}), {2, 2, 6, 6, NAN});

        const Volume two =
            makeVolume({3, 1, 2}, ScalarType::Float32, [](const Size3& at) { return at.x > at.z ? NAN : 5.0; });
        row("a slab's sinogram is of the summed slices", two,
            sinogramRequest({Axis::Z, {0}, {3}}, {0, 2}, {ProjectionMode::Min}), {10, 5, NAN});
    }

    void reducesAtAnAngle() { verifyKnownAnswer(); }

    void keepsARangeOfDepth_data() {
        const auto row = addKnownAnswerColumns();
        const Volume column = withSpacing(sliceOf(1, {1, 2, 4, 8, 16}), {0.7, 0.7, 1});
        const auto view = [&](double angleDeg, ProjectionMode mode, Interval depthMm) {
            return projectionRequest(column, {Axis::Z, {angleDeg}, {1, 0.7}}, {mode}, depthMm);
        };
        row("both ends are included", column, view(0, ProjectionMode::Mean, {-0.7, 1.4}), {7.5});
        row("a sum takes half of a step at either end", column, view(0, ProjectionMode::Sum, {-0.7, 1.4}), {21});
        row("depth runs the other way from behind", column, view(180, ProjectionMode::Sum, {-0.7, 1.4}), {10.5});
        row("an integral", column, view(0, ProjectionMode::Integral, {0.1, 1e300}), {4 * 0.25 + 24 * 0.7});
        row("a range of no width", column, view(0, ProjectionMode::Max, {0.7, 0.7}), {8});
        row("an integral between two samples", column, view(0, ProjectionMode::Integral, {0.1, 0.6}),
            {4 * 0.25 + 8 * 0.25});
        row("a mean between two samples is NaN", column, view(0, ProjectionMode::Mean, {0.1, 0.6}), {NAN});
        row("a range beyond the volume", column, view(0, ProjectionMode::Max, {1e20, HUGE_VAL}), {NAN});
        const Volume line = sliceOf(3, {1, 2, 4});
        row("depth runs along u at 90 degrees", line,
            projectionRequest(line, {Axis::Z, {90}, {1}}, {ProjectionMode::Min}, Interval{0, 9}), {2});
    }

    void keepsARangeOfDepth() { verifyKnownAnswer(); }

    void matchesTheReference_data() {
        QTest::addColumn<Volume>("volume");
        for (const ScalarType type : allVoxelTypes) {
            const QByteArray name = QByteArrayView(typeName(type)).toByteArray();
            const Volume noise = noiseVolume({37, 13, 6}, type);
            QTest::newRow(name + ", negative slope") << withSpacing(withRescale(noise, {-0.3, 7.5}), {0.7, 0.9, 2.5});
            if (!isInteger(type)) {
                QTest::newRow(name + ", missing values") << withMissing(noise);
            }
        }
        QTest::newRow("one voxel") << noiseVolume({1, 1, 1}, ScalarType::Int8);
        QTest::newRow("longer than a run of steps") << noiseVolume({301, 7, 2}, ScalarType::UInt16);

        const auto above = [](double base, ScalarType type) {
            return makeVolume({21, 13, 6}, type, [base](const Size3& at) {
                return base + static_cast<double>((at.x * at.x + at.y + at.x * at.z) % 3);
            });
        };
        QTest::newRow("a small variance over 16 bits") << above(65'000, ScalarType::UInt16);
        QTest::newRow("a small variance over 32 bits") << above(4e9, ScalarType::UInt32);
        QTest::newRow("a small variance over a float") << above(-1e7, ScalarType::Float32);
        // Over any more, the reference itself would round too much.
        QTest::newRow("a small variance over a double") << above(1e10, ScalarType::Float64);
        QTest::newRow("a small variance over an intercept") << withRescale(above(0, ScalarType::UInt8), {1, 1e10});
        QTest::newRow("squares beyond a float") << withRescale(above(1, ScalarType::Float32), {1e30, 0});
    }

    void matchesTheReference() {
        QFETCH(const Volume, volume);
        for (const ProjectionMode mode : statistics) {
            verifyAgainstReference(volume, everyKindOfRequest(volume, {mode, 100}));
        }
    }

    void keepsThinSlabsOfAWideSlice() {
        const Volume volume = noiseVolume({333, 290, 1}, ScalarType::UInt16);
        std::vector<ProjectionRequest> requests;
        for (const double angleDeg : {0.0, 38.0, 90.0, 118.0, 305.0}) {
            for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Max}) {
                requests.emplace_back(
                    projectionRequest(volume, {Axis::Z, {angleDeg}, {443}}, {mode}, Interval{41.3, 46.1}));
            }
        }
        verifyAgainstReference(volume, requests);
    }

    void largeSlabsAreReducedInFull() {
        for (const Axis axis : allAxes) {
            Size3 size{2, 2, 2};
            size[axis] = 70'001;
            for (const Volume& volume :
                 {noiseVolume(size, ScalarType::Int16), withMissing(noiseVolume(size, ScalarType::Float32))}) {
                std::vector<ProjectionRequest> requests;
                requests.reserve(statistics.size());
                for (const ProjectionMode mode : statistics) {
                    requests.emplace_back(AxisProjectionRequest{axis, {1, size[axis]}, {mode}});
                }
                verifyAgainstReference(volume, requests);
            }
        }
    }
};

QTEST_APPLESS_MAIN(ProjectorModesTest)
#include "ProjectorModesTest.moc"
