#include "io/LoadMask.h"

#include "core/Error.h"
#include "io/support/MaskResampler.h"
#include "tests/io/support/DicomImages.h"
#include "tests/support/Volumes.h"

#include <QRandomGenerator>
#include <QTest>

#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

/// A row of voxels, one for each digit. An empty `originX` states no position.
QByteArray rowFile(const QByteArray& digits, const QByteArray& originX, const QByteArray& stepX = "1") {
    QByteArray text =
        "NRRD0004\ntype: uchar\ndimension: 3\nencoding: text\nsizes: " + QByteArray::number(digits.size()) +
        " 1 1\nspace: LPS\nspace directions: (" + stepX + ",0,0) (0,1,0) (0,0,1)\n" +
        (originX.isEmpty() ? "\n" : "space origin: (" + originX + ",0,0)\n\n");
    for (const char digit : digits) {
        text.append(digit).append(' ');
    }
    return text;
}

/// A 1 for each selected voxel, followed by any warnings; or the message of the Error.
QString selection(const TempFiles& temp, const QString& volume, const QString& mask,
                  const SourceSettings& options = {}) {
    try {
        const LoadedMask loaded = loadMask(temp.path(mask), options, temp.load(volume, options).report, ignoreProgress);
        QString text;
        for (std::int64_t index = 0; index < loaded.mask->voxels.count(); ++index) {
            text += loaded.mask->voxels.valueAt(index) > 0 ? '1' : '0';
        }
        for (const std::string& warning : loaded.warnings) {
            text += "; " + warning;
        }
        return text;
    } catch (const Error& error) {
        return QString(error.what()).remove(QString::fromStdString(temp.path({})) + '/');
    }
}

ImageGeometry randomGrid(QRandomGenerator& random) {
    const auto vector = [&] { return Vec3{random.bounded(2.0) - 1, random.bounded(2.0) - 1, random.bounded(2.0) - 1}; };
    const Vec3 x = normalized(vector());
    const Vec3 y = normalized(cross(x, vector()));
    ImageGeometry grid{.size = {random.bounded(4, 12), random.bounded(4, 12), random.bounded(4, 12)},
                       .spacingMm = Vec3{1, 1, 1} + 0.5 * vector(),
                       .direction = {x, y, cross(x, y)}};
    grid.originMm = vector() - grid.indexToWorld(0.5 * toVec3(grid.size));
    return grid;
}

} // namespace

class LoadMaskTest : public QObject {
    Q_OBJECT

private slots:
    void matches_data() {
        QTest::addColumn<QByteArray>("mask");
        QTest::addColumn<SourceSettings>("options");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const QByteArray& mask, const QString& expected,
                            const SourceSettings& options = {}) { QTest::newRow(name) << mask << options << expected; };
        const QByteArray mirrored = rowFile("210000", "15", "-1");
        const Box middle{{1, 5}, {0, 1}, {0, 1}};
        add("the same grid", rowFile("210000", "10.2"), "110000");
        add("mirrored", mirrored, "000011");
        add("as stored", mirrored, "110000", {.asStored = true});
        add("--spacing changes nothing", mirrored, "000011", {.spacingMm = Vec3{5, 5, 5}});
        add("cropped", rowFile("101", "12"), "001010");
        add("cropped, also as stored", rowFile("101", "12"), "001010", {.asStored = true});
        add("coarser", rowFile("01", "11", "3"), "000111");
        add("finer, with centres on its borders", rowFile("0100", "9.75", "0.5"), "100000");
        add("half is covered", rowFile("110111", "13"), "000110");
        add("less than half is covered", rowFile("110100", "14"),
            "110100; the mask mask: its position covers only 33% of the volume, so it is applied voxel for voxel");
        add("a position, but no spacing", rowFile("110000", "11").replace("\n\n", "\nraysum_unknown_spacing:=xyz\n\n"),

            "110000; the mask mask: only it or the volume states a spacing, so it is applied voxel for voxel");
        add("no position", rowFile("110000", "", "-1"), "110000");
        add("no position, and another size", rowFile("11", ""),
            "mask: the mask has 2×1×1 voxels, but the volume has 6×1×1, and the mask states no position");
        add("a crop does not hide the sizes", rowFile("11111", ""),
            "mask: the mask has 5×1×1 voxels, but the volume has 6×1×1, and the mask states no position",
            {.crop = middle});
        add("no overlap", rowFile("11", "16"),
            "mask: the mask has 2×1×1 voxels, but the volume has 6×1×1, and the two do not overlap in the world");
        add("a crop", mirrored, "0001", {.crop = middle});
        add("a crop that leaves the mask out", rowFile("1", "10"), "0000", {.crop = middle});
        add("a downsampled crop", mirrored, "01", {.crop = middle, .downsample = 2});
        add("downsampled and binned", mirrored, "01", {.downsample = 2, .bin = 2});
        add("reduced voxel for voxel", rowFile("010000", ""), "10", {.downsample = 2, .bin = 2});
    }

    void matches() {
        QFETCH(const QByteArray, mask);
        QFETCH(const SourceSettings, options);
        QTEST(selection(TempFiles({{"volume", rowFile("123456", "10")}, {"mask", mask}}), "volume", "mask", options),
              "expected");
    }

    void takesAListOfPoints() {
        const TempFiles temp(
            {{"placed", rowFile("123456", "10")}, {"bare", rowFile("123", "")}, {"a.csv", "x,y\n12,0\n14,0\n"}});
        QCOMPARE(selection(temp, "placed", "a.csv"), "001010");
        QCOMPARE(selection(temp, "bare", "a.csv"), "101");
    }

    void takesAPhantom() {
        const SourceSettings source{.path = "phantom:head:16", .crop = Box{{2, 9}, {0, 16}, {5, 9}}};
        const OpenedFile volume = openWhole(source);
        const LoadedMask loaded = loadMask(source.path, source, volume.report, ignoreProgress);
        QCOMPARE(describe(*loaded.mask), describe(volume));
        QVERIFY(loaded.mask->geometry == volume.geometry);
    }

    void takesADicomSegmentation() {
        using namespace tags;
        const auto frameAt = [](const char* where) { return Elements{{0x0020'9113, sequence({{{position, where}}})}}; };
        const Elements segmentation =
            bytePixels("01000001", {{modality, "SEG "},
                                    {seriesUid, "1.9"},
                                    {sliceSpacing, "2"},
                                    {frameCount, "2"},
                                    {0x0062'0001, "BINARY"},
                                    {0x5200'9230, sequence({frameAt(R"(0\0\6)"), frameAt(R"(0\0\2)")})}});
        const TempFiles temp(numbered({slice(0, 1), slice(2, 2), slice(4, 3), slice(6, 4), slice(8, 5)}) +
                             Files{{"seg", dicomFile(slice(0, 9, segmentation))}});
        QCOMPARE(selection(temp, "IM0", "seg"), "0001001000");
    }

    void slabsOfAnObliqueMaskGiveTheNearestVoxel() {
        QRandomGenerator random(3);
        for (int trial = 0; trial < 20; ++trial) {
            const ImageGeometry volume = randomGrid(random);
            const ImageGeometry mask = randomGrid(random);
            const auto valueAt = [](const Size3& at) { return (at.x + 2 * at.y + 4 * at.z) % 3; };
            MaskResampler resampler(volume, mask, 1);
            const Box box = resampler.maskBox().value();
            for (std::int64_t z = box.z.begin; z < box.z.end; ++z) {
                const Box slab{box.x, box.y, {z, z + 1}};
                const Volume values = makeVolume(sizeOf(slab), ScalarType::Int16, [&](const Size3& at) {
                    return valueAt({at.x + box.x.begin, at.y + box.y.begin, z});
                });
                resampler.add(withRescale(values, {1, -1}), slab, ignoreProgress);
            }
            double covered = 0;
            const Volume expected = makeVolume(volume.size, ScalarType::UInt8, [&](const Size3& voxel) {
                const Vec3 index = mask.worldToIndex(volume.indexToWorld(toVec3(voxel)));
                const Size3 at{std::lround(index.x), std::lround(index.y), std::lround(index.z)};
                const bool inside = std::ranges::all_of(
                    allAxes, [&](Axis axis) { return at[axis] >= 0 && at[axis] < mask.size[axis]; });
                covered += inside ? 1 : 0;
                return inside && valueAt(at) > 1 ? 1 : 0;
            });
            QCOMPARE(describe(Volume(resampler.selected())), describe(Volume(expected.voxels)));
            QCOMPARE(coveredFraction(volume, mask), covered / static_cast<double>(expected.voxels.count()));
        }
    }
};

QTEST_GUILESS_MAIN(LoadMaskTest)
#include "LoadMaskTest.moc"
