#include "io/table/RemoveTable.h"

#include "core/image/Downsample.h"
#include "tests/io/support/DicomImages.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

/// The Hounsfield units at a position in LPS, where there is something.
using Object = std::function<std::optional<double>(const Vec3& mm)>;

constexpr double air = -990; // Not -1000, so that it shows what was set.

Object operator+(const Object& front, const Object& behind) {
    return [=](const Vec3& at) { return front(at) ? front(at) : behind(at); };
}

Object cylinder(double x, double y, double radiusX, double radiusY, double hu) {
    return [=](const Vec3& at) {
        return std::hypot((at.x - x) / radiusX, (at.y - y) / radiusY) < 1 ? std::optional(hu) : std::nullopt;
    };
}

Object block(Interval x, Interval y, double hu, Interval z = {-1e3, 1e3}) {
    return [=](const Vec3& at) {
        const auto holds = [](Interval range, double mm) { return mm >= range.low && mm < range.high; };
        return holds(x, at.x) && holds(y, at.y) && holds(z, at.z) ? std::optional(hu) : std::nullopt;
    };
}

/// Its back is at y = 80, and its lungs are open to the first and the last slice.
Object trunk() {
    return cylinder(-50, 0, 35, 50, -820) + cylinder(50, 0, 35, 50, -820) + cylinder(0, -20, 8, 8, -1010) +
           cylinder(0, 50, 15, 15, 700) + cylinder(0, 0, 120, 80, 40);
}

/// A shell around foam, with its top at `y`.
Object table(double y) {
    return block({-164, 164}, {y + 6, y + 30}, -920) + block({-170, 170}, {y, y + 36}, 400);
}

struct Scene {
    Object patient = trunk();
    Object others = table(80);
    Vec3 fieldMm{400, 260, 64};
    Vec3 spacingMm{2, 2, 4};

    [[nodiscard]] Size3 size() const {
        return {std::lround(fieldMm.x / spacingMm.x), std::lround(fieldMm.y / spacingMm.y),
                std::lround(fieldMm.z / spacingMm.z)};
    }

    [[nodiscard]] Vec3 positionOf(const Size3& voxel) const {
        Vec3 position;
        for (const Axis axis : allAxes) {
            position[axis] = (static_cast<double>(voxel[axis]) + 0.5) * spacingMm[axis] - fieldMm[axis] / 2;
        }
        return position;
    }

    [[nodiscard]] double valueAt(const Size3& voxel) const {
        const Vec3 at = positionOf(voxel);
        const std::optional<double> ofPatient = patient(at);
        return ofPatient ? *ofPatient : others(at).value_or(air);
    }

    [[nodiscard]] Volume volume(ScalarType type = ScalarType::Int16, const Rescale& rescale = {}) const {
        const auto stored = [&](const Size3& voxel) { return (valueAt(voxel) - rescale.intercept) / rescale.slope; };
        return withRescale(withSpacing(makeVolume(size(), type, stored), spacingMm), rescale);
    }
};

double huAt(const Volume& volume, const Size3& voxel) {
    const std::int64_t index = (voxel.z * volume.size().y + voxel.y) * volume.size().x + voxel.x;
    return volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept;
}

std::int64_t countVoxels(const Size3& size, const std::function<bool(const Size3&)>& counts) {
    const Volume counted = makeVolume(size, ScalarType::UInt8, [&](const Size3& at) { return counts(at) ? 1 : 0; });
    return std::ranges::count(counted.voxels.as<std::uint8_t>(), 1);
}

QByteArray nrrdOf(const std::vector<Volume>& frames) {
    const Size3 size = frames.front().size();
    QByteArray file = QString("NRRD0004\ntype: short\ndimension: 4\nendian: little\nencoding: raw\n"
                              "sizes: %1 %2 %3 %4\nspacings: 2 2 4 nan\nkinds: space space space time\n\n")
                          .arg(size.x)
                          .arg(size.y)
                          .arg(size.z)
                          .arg(frames.size())
                          .toLatin1();
    for (const Volume& frame : frames) {
        const std::span<const qint16> values = frame.voxels.as<qint16>();
        file += bytesOf(std::vector(values.begin(), values.end()));
    }
    return file;
}

} // namespace

class RemoveTableTest : public QObject {
    Q_OBJECT

private slots:
    void keepsThePatientAndNothingElse_data() {
        QTest::addColumn<Scene>("scene");
        QTest::addColumn<double>("leastRemoved");
        // Foam and cloth stay within a cell of the skin.
        QTest::newRow("a table apart from the back") << Scene{.others = table(90)} << 1.0;
        QTest::newRow("a table that touches the back") << Scene{} << 0.99;
        QTest::newRow("a table whose core is as dense as lung")
            << Scene{.others = block({-164, 164}, {86, 110}, -820) + table(80)} << 0.99;
        QTest::newRow("a faint table that touches the back")
            << Scene{.others = block({-170, 170}, {80, 86}, 0)} << 0.75;
        QTest::newRow("a solid slab apart from the back") << Scene{.others = block({-170, 170}, {92, 110}, 50)} << 1.0;
        QTest::newRow("a table along the image's edge") << Scene{.others = block({-170, 170}, {120, 130}, 50)} << 1.0;
        QTest::newRow("a thick blanket") << Scene{.others = cylinder(0, 0, 145, 105, -850)} << 0.8;
        QTest::newRow("a cable on the chest") << Scene{.others = cylinder(0, -83, 3, 3, 2000)} << 1.0;
        QTest::newRow("two legs of unequal size")
            << Scene{.patient = cylinder(-70, 30, 50, 50, 40) + cylinder(70, 55, 25, 25, 40)} << 0.99;
        QTest::newRow("arms beside the trunk")
            << Scene{.patient = trunk() + cylinder(-165, 45, 35, 35, 40) + cylinder(155, 45, 35, 35, 40)} << 0.99;
        QTest::newRow("an ear that touches a head rest")
            << Scene{.patient = cylinder(0, 0, 70, 90, 40) + block({66, 90}, {0, 4}, 0, {-16, 16}),
                     .others = block({90, 94}, {-10, 20}, 600, {-16, 16})}
            << 1.0;
        QTest::newRow("a chest wall of 6 mm")
            << Scene{.patient =
                         block({-16, 16}, {-70, 70}, 40) + cylinder(0, 0, 114, 74, -800) + cylinder(0, 0, 120, 80, 40),
                     .others = table(92)}
            << 1.0;
        QTest::newRow("lungs that the field of view cuts") << Scene{.fieldMm = {128, 260, 64}} << 0.98;
        QTest::newRow("slices of 16 mm") << Scene{.spacingMm = {2, 2, 16}} << 0.99;
        QTest::newRow("one slice") << Scene{.fieldMm = {400, 260, 4}} << 0.99;
        QTest::newRow("voxels finer than the cells")
            << Scene{.fieldMm = {400, 260, 8}, .spacingMm = {0.8, 0.8, 1}} << 0.95;
        QTest::newRow("a mouse on its bed") << Scene{.patient = cylinder(0, 0, 2, 2, -600) + cylinder(0, 0, 6, 5, 40),
                                                     .others = block({-12, 12}, {5, 6}, 300),
                                                     .fieldMm = {32, 32, 4},
                                                     .spacingMm = {0.25, 0.25, 0.25}}
                                            << 1.0;
    }

    void keepsThePatientAndNothingElse() {
        QFETCH(const Scene, scene);
        QFETCH(const double, leastRemoved);
        const Volume result = removeTable(scene.volume(), ignoreProgress);
        const auto isPatient = [&](const Size3& at) { return scene.patient(scene.positionOf(at)).has_value(); };
        const auto isOther = [&](const Size3& at) { return !isPatient(at) && scene.valueAt(at) != air; };
        const auto count = [&](const auto& counts) { return static_cast<double>(countVoxels(scene.size(), counts)); };
        QCOMPARE(count([&](const Size3& at) { return isPatient(at) && huAt(result, at) != scene.valueAt(at); }), 0.0);
        QCOMPARE_GE(count([&](const Size3& at) { return isOther(at) && huAt(result, at) == -1000; }) / count(isOther),
                    leastRemoved);
        QCOMPARE(count([&](const Size3& at) { return isOther(at) && huAt(result, at) > 200; }), 0.0);
        QCOMPARE(huAt(result, {}), -1000.0);
    }

    void keepsAnAirwayThatOpensToTheOutside() {
        const Scene scene{.patient = block({-4, 4}, {-80, -20}, -1010, {0, 8}) + trunk()};
        const Volume result = removeTable(scene.volume(), ignoreProgress);
        QCOMPARE(huAt(result, {100, 55, 8}), -1010.0);
        QCOMPARE(huAt(result, {100, 40, 8}), -1010.0);
    }

    void givesTheSamePatientHoweverItIsStored() {
        // With cut lungs, which need the axial plane, and with sizes that are no whole number of cells.
        const Scene scene{.fieldMm = {128, 260, 20}, .spacingMm = {1, 1, 2}};
        const Size3 size = scene.size();
        const auto upright = [&](const Size3& at) { return Size3{size.x - 1 - at.z, size.y - 1 - at.y, at.x}; };
        Volume sagittal = withSpacing(makeVolume({size.z, size.y, size.x}, ScalarType::Int16,
                                                 [&](const Size3& at) { return scene.valueAt(upright(at)); }),
                                      {2, 1, 1});
        sagittal.geometry.direction = {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}};
        sagittal.geometry.relatesToPatient = true;
        const Volume expected = removeTable(scene.volume(), ignoreProgress);
        const Volume result = removeTable(sagittal, ignoreProgress);
        const auto differs = [&](const Size3& at) { return huAt(result, at) != huAt(expected, upright(at)); };
        QCOMPARE(countVoxels(result.size(), differs), 0);
    }

    void writesExactlyMinus1000_data() {
        QTest::addColumn<ScalarType>("type");
        QTest::addColumn<Rescale>("rescale");
        QTest::addColumn<ScalarType>("resultType");
        using enum ScalarType;
        QTest::newRow("an intercept") << UInt16 << Rescale{1, -1024} << UInt16;
        QTest::newRow("a negative slope") << Int16 << Rescale{-0.5, 0} << Int16;
        QTest::newRow("floats") << Float64 << Rescale{} << Float64;
        QTest::newRow("-1000 lies between two values") << UInt8 << Rescale{20, -1010} << Float32;
        QTest::newRow("-1000 lies below all values") << UInt16 << Rescale{1, -990} << Float32;
    }

    void writesExactlyMinus1000() {
        QFETCH(const ScalarType, type);
        QFETCH(const Rescale, rescale);
        const Scene scene{.patient = cylinder(0, 0, 120, 80, 50), .others = block({-170, 170}, {80, 86}, 410)};
        const Volume result = removeTable(scene.volume(type, rescale), ignoreProgress);
        QTEST(result.type, "resultType");
        QCOMPARE(huAt(result, {100, 65, 0}), 50.0);
        QCOMPARE(huAt(result, {100, 106, 0}), -1000.0);
    }

    void paddingBecomesAir_data() {
        QTest::addColumn<double>("value");
        QTest::addColumn<bool>("isStated");
        QTest::newRow("low and not stated") << -3024.0 << false;
        QTest::newRow("high and stated") << 30000.0 << true;
    }

    void paddingBecomesAir() {
        QFETCH(const double, value);
        QFETCH(const bool, isStated);
        const Object padding = block({-200, -64}, {-130, 130}, value) + block({64, 200}, {-130, 130}, value);
        const Scene scene{.patient = padding + trunk()};
        Volume ct = scene.volume();
        ct.padding = isStated ? std::optional(Interval{value, value}) : std::nullopt;
        const Volume result = removeTable(ct, ignoreProgress);
        QVERIFY(!result.padding);
        QCOMPARE(countVoxels(scene.size(), [&](const Size3& at) { return huAt(result, at) == value; }), 0);
        QCOMPARE(huAt(result, {131, 65, 0}), -820.0); // The lung beside it.
    }

    void comesBeforeTheCropAndTheDownsampling() {
        const Scene second{.others = table(90)};
        const TempFiles temp({{"ct.nrrd", nrrdOf({Scene().volume(), second.volume()})}});
        const Volume whole = removeTable(second.volume(), ignoreProgress);
        // A strip through a lung and the table, in which no patient could be found.
        const Box crop{{72, 76}, {60, 130}, {2, 6}};
        const OpenedFile part = temp.load("ct.nrrd", {.frame = 1, .removesTable = true, .crop = crop});
        QCOMPARE(part.report.frameCount, 2);
        QVERIFY(part.hounsfield);
        const auto differs = [&](const Size3& at) {
            return huAt(part, at) != huAt(whole, {at.x + 72, at.y + 60, at.z + 2});
        };
        QCOMPARE(countVoxels(sizeOf(crop), differs), 0);
        const OpenedFile coarse = temp.load("ct.nrrd", {.frame = 1, .removesTable = true, .downsample = 2});
        QVERIFY(std::ranges::equal(coarse.voxels.as<float>(),
                                   downsample(whole, {2, 2, 2}, ignoreProgress).voxels.as<float>()));
    }

    void refusesWhatIsNoCtOfAPatient_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        QTest::newRow("values without their intercept")
            << nrrdOf({Scene().volume(ScalarType::Int16, {1, -1024})}) << "Hounsfield";
        QTest::newRow("an MR image") << dicomFile(slice(0, 1000, {{tags::modality, "MR"}})) << "Hounsfield";
        QTest::newRow("a table alone") << nrrdOf({Scene{.patient = table(80)}.volume()}) << "no patient";
    }

    void refusesWhatIsNoCtOfAPatient() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, cause);
        const QString message = TempFiles({{"a", file}}).validationError("a", {.removesTable = true});
        QVERIFY2(message.contains(cause), qPrintable(message));
    }

    void canBeCancelledHalfWay() {
        const auto cancel = [](double done) {
            if (done > 0.4 && done < 0.6) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, removeTable(Scene().volume(), cancel));
    }
};

QTEST_GUILESS_MAIN(RemoveTableTest)
#include "RemoveTableTest.moc"
