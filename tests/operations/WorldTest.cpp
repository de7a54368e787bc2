// Results keep their place in the world, and sinograms say how they were made.

#include "core/Error.h"
#include "io/LoadVolume.h"
#include "operations/Convert.h"
#include "operations/Project.h"
#include "operations/Reconstruct.h"
#include "operations/Statistics.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QTemporaryDir>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

/// Its x runs along the world's y, and its y against the world's x.
Volume placed(Volume volume) {
    volume = withSpacing(volume, {0.5, 1, 2});
    volume.geometry.originMm = {10, 20, 30};
    volume.geometry.direction = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};
    volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
    return volume;
}

bool isNear(const Vec3& found, const Vec3& expected, double toleranceMm = 1e-9) {
    return length(found - expected) <= toleranceMm;
}

Vec3 centroidMm(const Volume& volume) {
    Vec3 moment;
    double total = 0;
    for (std::int64_t index = 0; index < volume.voxels.count(); ++index) {
        const Size3 size = volume.size();
        const Size3 voxel{index % size.x, index / size.x % size.y, index / size.x / size.y};
        moment = moment + volume.voxels.valueAt(index) * volume.geometry.indexToWorld(toVec3(voxel));
        total += volume.voxels.valueAt(index);
    }
    return 1 / total * moment;
}

} // namespace

class WorldTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::vector<std::string> m_warnings;
    JobContext m_job{.warn = [this](const std::string& warning) { m_warnings.push_back(warning); }};

    [[nodiscard]] std::string path(const QString& name) const { return m_folder.filePath(name).toStdString(); }
    [[nodiscard]] Volume load(const QString& name) const {
        return loadVolume({.path = path(name)}, ignoreProgress).volume;
    }
    void save(const QString& name, const Volume& volume) const {
        writeImage(path(name), volume.voxels, {volume.geometry});
    }

    template <typename Settings>
    [[nodiscard]] Settings settings(Command command, const QString& source, const QString& words,
                                    const QString& output) const {
        auto parsed = parse<Settings>(command, words);
        parsed.source.path = path(source);
        parsed.output.path = path(output);
        return parsed;
    }

    void project(Command command, const QString& source, const QString& words, const QString& output) {
        writeProjection(command, settings<ProjectSettings>(command, source, words, output), m_job);
    }

    Volume reconstruct(const QString& source, const QString& words) {
        writeReconstruction(settings<ReconstructSettings>(Command::Reconstruct, source, words, "slice.nrrd"), m_job);
        return load("slice.nrrd");
    }

private slots:
    void initTestCase() {
        save("noise.nrrd", placed(noiseVolume({12, 9, 6}, ScalarType::Int16)));
        save("blob.nrrd", withSpacing(makeVolume({48, 40, 1}, ScalarType::Float32,
                                                 [](const Size3& at) {
                                                     const Vec3 fromCenter = toVec3(at) - Vec3{28, 17, 0};
                                                     return 0.05 * std::exp(-dot(fromCenter, fromCenter) / 40);
                                                 }),
                                      {0.5, 0.75, 1}));
    }

    void init() { m_warnings.clear(); }

    void volumesStayInPlace_data() {
        QTest::addColumn<Command>("command");
        QTest::addColumn<QString>("words");
        QTest::addColumn<Vec3>("originMm");
        QTest::newRow("a crop") << Command::Convert << "crop=2:8,3:9,1:4" << Vec3{7, 21, 32};
        QTest::newRow("downsampled") << Command::Convert << "downsample=3" << Vec3{9, 20.5, 32};
        QTest::newRow("a crop, binned") << Command::Remap << "crop=2:8,3:9,1:4 bin=2" << Vec3{6.5, 21.25, 33};
    }

    void volumesStayInPlace() {
        QFETCH(const Command, command);
        QFETCH(const QString, words);
        QFETCH(const Vec3, originMm);
        convertVolume(command, settings<VolumeSettings>(command, "noise.nrrd", words, "out.mha"), m_job);
        const ImageGeometry geometry = load("out.mha").geometry;
        QVERIFY(geometry.positionKnown && isNear(geometry.originMm, originMm) &&
                isNear(geometry.direction.y, {-1, 0, 0}));
        QVERIFY(m_warnings.empty());
    }

    void formatWithoutAPositionWarns() {
        convertVolume(Command::Convert, settings<VolumeSettings>(Command::Convert, "noise.nrrd", "", "out.npy"), m_job);
        QVERIFY(m_warnings.size() == 1 && m_warnings.front().find(".nrrd") != std::string::npos);
        QCOMPARE(load("out.npy").type, ScalarType::Int16);
    }

    void projectionFillsItsSlab() {
        project(Command::Project, "noise.nrrd", "axis=y slab=2:6 mode=max keep-dims", "out.nrrd");
        const ImageGeometry geometry = load("out.nrrd").geometry;
        QVERIFY(geometry.size == Size3(12, 1, 6) && isNear(geometry.spacingMm, {0.5, 4, 2}));
        QVERIFY(isNear(geometry.originMm, {6.5, 20, 30}));
    }

    // A blob at the isocentre's depth lies in the result's plane, wherever the detector is.
    void projectionAtAnAngleLiesOverItsVolume_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("parallel") << "centre=2.5";
        QTest::newRow("fan") << "beam=fan centre=-3 isocentre=20,20,3";
        QTest::newRow("cone") << "beam=cone isocentre=20,20,3";
    }

    void projectionAtAnAngleLiesOverItsVolume() {
        QFETCH(const QString, words);
        const Volume blob = placed(makeVolume({41, 41, 15}, ScalarType::Float32, [](const Size3& at) {
            const Vec3 mm{0.5 * static_cast<double>(at.x - 28), static_cast<double>(at.y - 17),
                          2 * static_cast<double>(at.z - 8)};
            return std::exp(-dot(mm, mm) / 4);
        }));
        save("ball.nrrd", blob);
        // The blob lies 4 mm along u and -3 mm along v, where the depth is 0 if tan(angle) = 3/4.
        project(Command::Project, "ball.nrrd", "angle=36.8699 keep-dims " + words, "out.nrrd");
        const Volume projection = load("out.nrrd");
        QCOMPARE(projection.size().z, 1);
        QVERIFY(isNear(centroidMm(projection), {-7, 34, 46}, 0.05));
    }

    void maskIsMatchedInTheWorld() {
        // Stored the other way round along x, it selects the volume's first three columns.
        Volume mask =
            placed(makeVolume({12, 9, 6}, ScalarType::UInt8, [](const Size3& at) { return at.x >= 9 ? 1 : 0; }));
        mask.geometry.originMm.y += 5.5;
        mask.geometry.direction.x = {0, -1, 0};
        save("mask.nrrd", mask);
        auto measured = settings<StatisticsSettings>(Command::Stats, "noise.nrrd", "", "");
        measured.selection.maskPath = path("mask.nrrd");
        const Statistics statistics = computeStatistics(measured, m_job).statistics;
        QCOMPARE(statistics.count, 3 * 9 * 6);
        QCOMPARE(statistics.centroid->x, 1);
    }

    void sinogramKnowsHowItWasMade_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("name");
        QTest::newRow("sums") << "" << "s.tif";
        QTest::newRow("integrals, with a pitch") << "mode=integral pitch=0.3" << "s.mha";
        QTest::newRow("an X-ray") << "mode=xray units=mu" << "s.nii.gz";
    }

    void sinogramKnowsHowItWasMade() {
        QFETCH(const QString, words);
        QFETCH(const QString, name);
        project(Command::Sinogram, "blob.nrrd", "range=20:380 angles=120 centre=3.5 " + words, name);
        const Volume slice = reconstruct(name, "size=48");
        QVERIFY(slice.spacingMm().x == 0.5 && slice.spacingMm().y == 0.75);
        QCOMPARE_LE(std::abs(slice.voxels.valueAt(21 * 48 + 28) - 0.05), 0.001);
        // Options come first: with the angles turned by half, the blob lies opposite.
        QCOMPARE_LE(std::abs(reconstruct(name, "size=48 range=200:560").voxels.valueAt(26 * 48 + 19) - 0.05), 0.001);
    }

    void offsetScanCountsEachRayOnce_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("the axis near the left edge") << "range=0:360 angles=240 centre=-13.3" << 0.03;
        QTest::newRow("near the right edge") << "range=0:360 angles=240 centre=13.3" << 0.03;
        QTest::newRow("opposite views interleave") << "range=0:360 angles=241 centre=11" << 0.03;
        QTest::newRow("both ends of the turn") << "range=0:361.5 angles=241 centre=11" << 0.03;
        QTest::newRow("two views short of a turn, whose rays nothing replaces")
            << "range=0:357 angles=238 centre=-11" << 0.05;
        QTest::newRow("two turns") << "range=0:720 angles=480 centre=-11" << 0.03;
    }

    void offsetScanCountsEachRayOnce() {
        QFETCH(const QString, words);
        QFETCH(const double, tolerance);
        const auto dome = [](const Size3& at) {
            return std::pow(std::max(0.0, 1 - std::pow(std::hypot(at.x - 34, at.y - 30) / 28, 2)), 2);
        };
        const Volume truth = makeVolume({64, 64, 1}, ScalarType::Float32, dome);
        save("dome.nrrd", truth);
        project(Command::Sinogram, "dome.nrrd", "bins=44 " + words, "s.nrrd");
        const Volume slice = reconstruct("s.nrrd", "size=64");
        for (std::int64_t index = 0; index < truth.voxels.count(); ++index) {
            if (truth.voxels.valueAt(index) > 0) {
                QCOMPARE_LE(std::abs(slice.voxels.valueAt(index) - truth.voxels.valueAt(index)), tolerance);
            }
        }
    }

    void backgroundComesBack_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<double>("value");
        QTest::newRow("a slice") << "" << 40.0;
        QTest::newRow("a slab") << "slab=0:3 mode=integral" << 120.0;
        QTest::newRow("a stack") << "all" << 40.0;
    }

    void backgroundComesBack() {
        QFETCH(const QString, words);
        QFETCH(const double, value);
        save("flat.nrrd", constantVolume({41, 41, 3}, ScalarType::Int16, 40));
        project(Command::Sinogram, "flat.nrrd", "background=-100 " + words, "s.nrrd");
        QCOMPARE_LE(std::abs(reconstruct("s.nrrd", "size=41").voxels.valueAt(20 * 41 + 20) / value - 1), 0.02);
    }

    void sliceOfOblongPixelsComesBackWhole() {
        project(Command::Sinogram, "noise.nrrd", "about=y", "s.nrrd");
        QCOMPARE(reconstruct("s.nrrd", "").size(), (Size3{12, 12, 1}));
    }

    void whatIsLeftOutOfAFileIsSaid() {
        project(Command::Project, "noise.nrrd", "axis=z keep-dims", "out.tif");
        QFile frames(QString::fromStdString(path("frames.nrrd")));
        QVERIFY(frames.open(QIODevice::WriteOnly));
        frames.write("NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 2\nencoding: raw\n\nAAAAAAAABBBBBBBB");
        frames.close();
        convertVolume(Command::Convert, settings<VolumeSettings>(Command::Convert, "frames.nrrd", "", "a.nii"), m_job);
        QCOMPARE(m_warnings.size(), 2);
        QVERIFY(m_warnings.front().find("position") != std::string::npos &&
                m_warnings.back().find("first of 2 frames") != std::string::npos);
    }

    void maskWithItsWritersDefaultPlaceWarns() {
        Volume image = withSpacing(constantVolume({4, 4, 4}, ScalarType::UInt8, 1), {0.8, 0.8, 1});
        image.geometry.positionKnown = true;
        save("fine.nrrd", image);
        save("mask.nrrd", withSpacing(image, {1, 1, 1}));
        auto measured = settings<StatisticsSettings>(Command::Stats, "fine.nrrd", "", "");
        measured.selection.maskPath = path("mask.nrrd");
        (void)computeStatistics(measured, m_job);
        QVERIFY(m_warnings.size() == 1 && m_warnings.front().find("--as-stored") != std::string::npos);
    }

    void otherSinogramsAreRefused() {
        for (const char* words : {"mode=max", "beam=cone"}) {
            project(Command::Sinogram, "blob.nrrd", words, "s.nrrd");
            QVERIFY_THROWS_EXCEPTION(Error, reconstruct("s.nrrd", ""));
        }
    }
};

QTEST_APPLESS_MAIN(WorldTest)
#include "WorldTest.moc"
