#include "core/phantoms/Phantoms.h"

#include "core/Error.h"
#include "core/phantoms/Voxelizer.h"

#include <QTest>

#include <algorithm>
#include <numbers>
#include <thread>

using namespace raysum;

namespace {

constexpr double unitBallVolume = 4 * std::numbers::pi / 3;

/// The voxel that holds a position, given in mm from the volume's centre.
double valueAt(const Volume& volume, const Vec3& positionMm) {
    std::int64_t index = 0;
    for (const Axis axis : allAxes) {
        const double voxels = positionMm[axis] / volume.spacingMm()[axis] + volume.size()[axis] / 2.0;
        index += static_cast<std::int64_t>(voxels) * volume.strides()[axis];
    }
    return volume.voxels.valueAt(index);
}

struct Moments {
    double total = 0;
    Vec3 centroid; ///< A voxel index.
};

Moments moments(const Array& cube) {
    const std::int64_t size = cube.shape().front();
    double total = 0;
    Vec3 weighted;
    for (std::int64_t i = 0; i < cube.count(); ++i) {
        const Size3 index{i % size, i / size % size, i / (size * size)};
        total += cube.valueAt(i);
        weighted = weighted + cube.valueAt(i) * Vec3{1.0 * index.x, 1.0 * index.y, 1.0 * index.z};
    }
    return {total, (1 / total) * weighted};
}

bool near(double value, double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance;
}

} // namespace

class PhantomsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        m_head = makePhantom("phantom:head", ignoreProgress);
        m_sheppLogan = makePhantom("phantom:shepp-logan:200", ignoreProgress);
    }

    void recognisesItsSources() {
        QVERIFY(isPhantom("phantom:head"));
        QVERIFY(!isPhantom("phantom.nii"));
        QVERIFY(!isPhantom("scans/phantom:head"));
    }

    void refusesBadSources_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QByteArray>("cause");
        QTest::newRow("unknown name") << QByteArray("phantom:foot") << QByteArray("head, shepp-logan, bead");
        QTest::newRow("no name") << QByteArray("phantom:") << QByteArray("no such phantom");
        for (const QByteArray size : {"", "0", "7", "-64", "64.5", "64:1", "big", "4097", "99999999999999999999"}) {
            QTest::addRow("size '%s'", size.data()) << QByteArray("phantom:bead:" + size) << QByteArray("8 to 4096");
        }
    }

    void refusesBadSources() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, cause);
        QByteArray message;
        try {
            makePhantom(source.toStdString(), ignoreProgress);
        } catch (const UsageError& error) {
            message = error.what();
        }
        QVERIFY(message.startsWith(source));
        QVERIFY(message.contains(cause));
    }

    void eachHasTheAskedSizeAndCanBeCancelled() {
        QCOMPARE(phantoms().size(), 5U);
        QCOMPARE(makePhantom("phantom:blank:37", ignoreProgress).size(), (Size3{37, 37, 1}));
        for (const PhantomInfo& info : phantoms()) {
            if (info.name == "blank") {
                continue;
            }
            const std::string source = "phantom:" + std::string(info.name) + ":37";
            std::vector<double> fractions;
            std::vector<std::thread::id> threads;
            const Volume volume = makePhantom(source, [&](double fraction) {
                fractions.push_back(fraction);
                threads.push_back(std::this_thread::get_id());
            });
            QCOMPARE(volume.size(), (Size3{37, 37, info.name == "cells" ? 9 : 37}));
            QVERIFY(fractions.size() > 1 && std::ranges::is_sorted(fractions) && fractions.back() <= 1);
            QCOMPARE(threads, std::vector(threads.size(), std::this_thread::get_id()));
            QVERIFY_THROWS_EXCEPTION(Cancelled, makePhantom(source, [](double) { throw Cancelled(); }));
        }
    }

    void beadHasItsVolumeAndPlace_data() {
        QTest::addColumn<int>("size");
        QTest::newRow("even") << 128;
        QTest::newRow("odd") << 101;
    }

    void beadHasItsVolumeAndPlace() {
        QFETCH(int, size);
        const Moments bead = moments(makePhantom("phantom:bead:" + std::to_string(size), ignoreProgress).voxels);
        const double middle = (size - 1) / 2.0;
        QVERIFY(near(bead.total / (unitBallVolume * std::pow(size / 32.0, 3)), 1, 0.01));
        QVERIFY(near(bead.centroid.x, middle + size / 4.0, 0.02));
        QVERIFY(near(bead.centroid.y, middle + size / 8.0, 0.02));
        QVERIFY(near(bead.centroid.z, middle, 0.02));
    }

    void sheppLoganHasThePublishedValues_data() {
        QTest::addColumn<Vec3>("positionMm");
        QTest::addColumn<double>("value");
        QTest::newRow("outside") << Vec3{90, 0, 0} << 0.0;
        QTest::newRow("skull") << Vec3{0, -89, 0} << 1.0;
        QTest::newRow("brain") << Vec3{50, 0, 0} << 0.2;
        QTest::newRow("upper ellipse") << Vec3{0, -35, 0} << 0.3;
        QTest::newRow("the larger ventricle leans outwards") << Vec3{-33, -33, 0} << 0.0;
        QTest::newRow("the smaller ventricle leans outwards") << Vec3{30, -24, 0} << 0.0;
    }

    void sheppLoganHasThePublishedValues() {
        QFETCH(Vec3, positionMm);
        QFETCH(double, value);
        QVERIFY(near(valueAt(m_sheppLogan, positionMm), value, 1e-6));
    }

    void headIsACtScan() {
        QCOMPARE(m_head.voxels.type(), ScalarType::Int16);
        QVERIFY(m_head.hounsfield);
        QCOMPARE(m_head.orientation(), (Orientation{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}));
        QCOMPARE(m_head.spacingMm(), (Vec3{1, 1, 1}));
        QCOMPARE(makePhantom("phantom:head:64", ignoreProgress).spacingMm(), (Vec3{4, 4, 4}));
        QCOMPARE(std::ranges::min(m_head.voxels.as<std::int16_t>()), -1000);
    }

    void headHasItsTissues_data() {
        QTest::addColumn<Vec3>("positionMm");
        QTest::addColumn<Interval>("hu");
        QTest::newRow("air in a corner") << Vec3{-127, -127, 127} << Interval{-1000, -1000};
        QTest::newRow("air in a maxillary sinus") << Vec3{25, -61, -30} << Interval{-1000, -1000};
        QTest::newRow("fluid in an eye") << Vec3{-31, -71, 0} << Interval{0, 15};
        QTest::newRow("white matter") << Vec3{28, 0, 50} << Interval{20, 35};
        QTest::newRow("contrast in a carotid") << Vec3{27, -10, -120} << Interval{150, 400};
        QTest::newRow("bone at the vertex") << Vec3{20, 12, 99} << Interval{400, 2000};
        QTest::newRow("metal in a left molar") << Vec3{25, -58, -71.5} << Interval{3000, 32767};
        QTest::newRow("none in the right one") << Vec3{-25, -58, -71.5} << Interval{1000, 3000};
    }

    void headHasItsTissues() {
        QFETCH(Vec3, positionMm);
        QFETCH(Interval, hu);
        const double value = valueAt(m_head, positionMm);
        QVERIFY2(value >= hu.low && value <= hu.high, QByteArray::number(value));
    }

    void voxelizesABallWithItsVolumeAndPlace() {
        const phantom::Component part{phantom::ball({5, -3, 2}, 20),
                                      [](const phantom::VoxelSample&) { return 1000.0F; }};
        const Moments ball = moments(phantom::voxelize({part}, 0, 109, 0.5, ignoreProgress));
        QVERIFY(near(ball.total / (1000 * unitBallVolume * 40 * 40 * 40), 1, 0.001));
        QVERIFY(near(ball.centroid.x, 54 + 10, 0.01));
        QVERIFY(near(ball.centroid.y, 54 - 6, 0.01));
        QVERIFY(near(ball.centroid.z, 54 + 4, 0.01));
    }

private:
    Volume m_head;
    Volume m_sheppLogan;
};

QTEST_APPLESS_MAIN(PhantomsTest)
#include "PhantomsTest.moc"
