#include "io/VolumeLoader.h"

#include "core/compute/FreeMemory.h"
#include "io/LoadErrors.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TempFiles.h"

#include <QScopeGuard>
#include <QTest>

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray nrrd(const QByteArray& sizes, const std::vector<float>& values,
                const QByteArray& geometry = "spacings: 0.5 0.75 2") {
    return "NRRD0004\ntype: float\ndimension: 3\nendian: little\nencoding: raw\nsizes: " + sizes + '\n' + geometry +
           "\n\n" + bytesOf(values);
}

QByteArray steps(const QByteArray& directions) {
    return "space dimension: 3\nspace directions: " + directions;
}

std::vector<float> ramp(std::size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return values;
}

SourceSettings at(const TempFiles& temp, const QString& name, SourceSettings options = {}) {
    options.path = temp.path(name);
    return options;
}

std::optional<VolumeTooLarge> tooLarge(const SourceSettings& options) {
    try {
        loadVolume(options, ignoreProgress);
        return std::nullopt;
    } catch (const VolumeTooLarge& error) {
        return error;
    }
}

/// Lowers the limit on this process's data until `bytes` are free.
[[nodiscard]] auto capMemory(std::int64_t bytes) {
    rlimit before{};
    getrlimit(RLIMIT_DATA, &before);
    for (rlimit limit{0, before.rlim_max}; limit.rlim_cur == 0 || freeMemoryBytes() < bytes;) {
        limit.rlim_cur += limit.rlim_cur == 0 ? bytes : 4U << 20U;
        if (limit.rlim_cur > rlim_t{1} << 36U || setrlimit(RLIMIT_DATA, &limit) != 0) {
            break;
        }
    }
    return qScopeGuard([before] { setrlimit(RLIMIT_DATA, &before); });
}

} // namespace

class VolumeLoaderTest : public QObject {
    Q_OBJECT

    GermanLocale m_locale;

private slots:
    void reads_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<SourceSettings>("options");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        const auto add = [](const char* name, const QByteArray& file, const SourceSettings& options,
                            const QString& expected, const QString& warning = {}) {
            QTest::newRow(name) << file << options << expected << warning;
        };
        const QByteArray cube = nrrd("3 3 3", ramp(27));
        add("a box", cube, {.crop = Box{{1, 3}, {2, 3}, {1, 3}}}, "2x1x2 float32, 0.5 0.75 2 mm: 16 17 25 26");
        add("a slice of a gzipped file", gzip(cube), {.crop = Box{{0, 3}, {0, 3}, {1, 2}}},
            "3x3x1 float32, 0.5 0.75 2 mm: 9 10 11 12 13 14 15 16 17");
        add("partial blocks are kept", cube, {.downsample = 2},
            "2x2x2 float32, 1 1.5 4 mm: 6.5 8 11 12.5 20 21.5 24.5 26");
        add("blocks start at the crop", cube, {.crop = Box{{1, 3}, {1, 3}, {1, 3}}, .downsample = 2},
            "1x1x1 float32, 1 1.5 4 mm: 19.5");
        add("a given spacing is that of the file", cube, {.spacingMm = Vec3{1, 2, 3}, .downsample = 3},
            "1x1x1 float32, 3 6 9 mm: 13");
        add("NaN is left out, and no spacing is made up", nrrd("4 1 1", {NAN, 4, NAN, NAN}, "content: holes"),
            {.downsample = 2}, "2x1x1 float32, ? ? ? mm: 4 nan");

        const QByteArray sheared = nrrd("2 2 1", {1, 2, 3, 4}, steps("(1,0,0) (1,2,0) (0,0,3)"));
        add("sheared rows", sheared, {}, "3x2x1 float32, 1 2 3 mm: 1 2 1 1 3 4", "sheared by 26.6°");
        add("sheared rows as stored", sheared, {.asStored = true}, "2x2x1 float32, 1 2 3 mm: 1 2 3 4", "as stored");
        add("rows sheared back by half a voxel", nrrd("2 2 1", {2, 4, 6, 8}, steps("(1,0,0) (-0.5,2,0) (0,0,3)")), {},
            "3x2x1 float32, 1 2 3 mm: 2 3 3 6 8 2", "sheared");
        add("a crop counts on the regular grid", nrrd("2 1 2", {1, 2, 3, 4}, steps("(1,0,0) (0,1,0) (1,0,2)")),
            {.crop = Box{{0, 2}, {0, 1}, {1, 2}}}, "2x1x1 float32, 1 1 2 mm: 1 3", "tilted");
    }

    void reads() {
        QFETCH(const QByteArray, file);
        QFETCH(const SourceSettings, options);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles({{"a.nrrd", file}}).load("a.nrrd", options);
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void slabsMakeUpTheWhole() {
        const TempFiles temp({{"a", gzip(nrrd("5 6 11", ramp(330), steps("(1,0,0) (0.3,1,0) (0.2,0.4,1)")))}});
        for (SourceSettings options : {at(temp, "a"), SourceSettings{.path = "phantom:head:16"}}) {
            options.crop = Box{{1, 5}, {0, 6}, {1, 10}};
            for (const int block : {1, 2}) {
                options.downsample = block;
                const Array whole = openWhole(options).voxels;
                VolumeLoader source(options, ignoreProgress);
                QCOMPARE(source.size(), (Size3{4 / block, 6 / block, ceilDivide(9, block)}));
                QCOMPARE(source.type(), whole.type());
                for (std::int64_t z = source.size().z - 1; z >= 0; --z) {
                    const Array slab = source.read({z, z + 1}, ignoreProgress).voxels;
                    QVERIFY(std::equal(slab.bytes(), slab.bytes() + slab.byteCount(),
                                       whole.bytes() + z * slab.byteCount()));
                }
            }
        }
    }

    void partsStayInPlace() {
        const QByteArray place = steps("(0,2,0) (-1,0,0) (0,0,3)") + "\nspace origin: (10,20,30)";
        const TempFiles temp({{"a", nrrd("6 6 6", ramp(216), place)}});
        SourceSettings options = at(temp, "a", {.crop = Box{{1, 6}, {2, 6}, {0, 6}}, .downsample = 2});
        VolumeLoader loader(options, ignoreProgress);
        // The first block is centred on the index (1.5, 2.5, 0.5).
        QCOMPARE(loader.info().geometry.originMm, (Vec3{7.5, 23, 31.5}));
        QCOMPARE(loader.info().spacingMm(), (Vec3{4, 2, 6}));
        QCOMPARE(loader.info().size(), (Size3{3, 2, 3}));
        QCOMPARE(loader.readPart({{1, 3}, {1, 2}, {2, 3}}, ignoreProgress).geometry.originMm, (Vec3{5.5, 27, 43.5}));

        options.spacingMm = {1, 1, 1};
        const OpenedFile respaced = openWhole(options);
        QCOMPARE(respaced.geometry.originMm, (Vec3{7.5, 21.5, 30.5}));
        QCOMPARE(respaced.report.stored.spacingMm, (Vec3{2, 1, 3}));
        QVERIFY(openedGeometry(loader.report().stored, options) == respaced.geometry);
    }

    void infoJudgesTheMiddleSliceUntilMoreIsRead() {
        const TempFiles temp(
            {{"a", nrrd("2 1 3", {-1000, 40, 0, 40, -1000, 40})}, {"b", nrrd("2 1 3", {0, 40, -1000, 40, 0, 40})}});
        QVERIFY(VolumeLoader(at(temp, "b"), ignoreProgress).info().hounsfield);
        VolumeLoader loader(at(temp, "a"), ignoreProgress);
        QVERIFY(!loader.info().hounsfield);
        loader.read({0, 3}, ignoreProgress);
        QVERIFY(loader.info().hounsfield);
    }

    void refusesACropOutsideWithTheSize() {
        const TempFiles temp({{"a", nrrd("3 4 5", ramp(60))}});
        const SourceSettings options{.crop = Box{{0, 3}, {2, 5}, {0, 5}}};
        QVERIFY(temp.validationError("a", options).contains("3×4×5"));
        QVERIFY_THROWS_EXCEPTION(UsageError, loadVolume(at(temp, "a", options), ignoreProgress));
    }

    void aCropWithoutAirStaysHounsfield() {
        const TempFiles temp({{"ct", nrrd("4 1 1", {-1000, 40, 60, -1000})}, {"other", nrrd("4 1 1", {0, 40, 60, 0})}});
        const SourceSettings options{.crop = Box{{1, 3}, {0, 1}, {0, 1}}};
        QVERIFY(temp.load("ct", options).hounsfield);
        QVERIFY(!temp.load("other", options).hounsfield);
    }

    void readsGzipOfManyNamedMembers() {
        const std::vector<float> values = ramp(1'000'000);
        const QByteArray plain = nrrd("100 100 100", values);
        QByteArray packed;
        for (qsizetype start = 0; start < plain.size(); start += 500) {
            // The flags announce a name and a comment, so that the headers outweigh the data.
            packed +=
                gzip(plain.mid(start, 500)).replace(3, 1, "\x18").insert(10, (QByteArray(200, 'n') + '\0').repeated(2));
        }
        QVERIFY(std::ranges::equal(TempFiles({{"a", packed}}).load("a").voxels.as<float>(), values));
    }

    void removingTheTableNeedsRoomForAllWhateverTheCrop() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer cannot work under a limit on the data");
#endif
        const TempFiles temp({{"a.nrrd", nrrd("512 512 512", {})}});
        const std::string path = temp.path("a.nrrd");
        std::filesystem::resize_file(path, std::filesystem::file_size(path) + (512U << 20U));
        const Box crop{{0, 4}, {0, 4}, {0, 4}};
        QCOMPARE(temp.load("a.nrrd", {.crop = crop}).size(), sizeOf(crop));
        const auto cap = capMemory(280 << 20);
        const QString message = temp.validationError("a.nrrd", {.removesTable = true, .crop = crop});
        QVERIFY2(message.contains("works on all its 512×512×512 voxels"), qPrintable(message));
    }

    void opensAFolderLargerThanMemoryOnceItIsReduced() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer cannot work under a limit on the data");
#endif
        constexpr int width = 2000;
        constexpr int depth = 80;
        Files files;
        const QByteArray slice = pngFile(width, QList<QByteArray>(width, QByteArray(width, 7)));
        for (int z = 0; z < depth; ++z) {
            files.append({QString("slice%1.png").arg(z), slice});
        }
        const TempFiles temp(files);
        // Starts the threads, whose stacks count as data.
        QCOMPARE(temp.load({}, {.downsample = width}).voxels.valueAt(0), 7.0);

        const auto cap = capMemory(280 << 20);
        const std::optional<VolumeTooLarge> error = tooLarge(at(temp, {}));
        QVERIFY(error);
        QCOMPARE_LT(VolumeLoader(at(temp, {}), ignoreProgress).slabBudgetBytes().value(), width * width * depth);
        QVERIFY(!VolumeLoader(at(temp, {}, {.downsample = 8}), ignoreProgress).slabBudgetBytes());
        const int block = error->sizes().fittingDownsample;
        QCOMPARE(error->sizes().size, (Size3{width, width, depth}));
        QVERIFY(QString(error->what()).contains("--crop"));
        QVERIFY(QString(error->what()).endsWith(QString("--downsample %1").arg(block)));
        const OpenedFile reduced = temp.load({}, {.downsample = block});
        QCOMPARE(reduced.report.stored.size, error->sizes().size);
        QCOMPARE(reduced.size().z, ceilDivide(depth, block));
        QVERIFY(std::ranges::all_of(reduced.voxels.as<float>(), [](float value) { return value == 7; }));
        QCOMPARE(temp.load({}, {.crop = Box{{5, 9}, {0, width}, {0, depth}}}).size(), (Size3{4, width, depth}));
    }

    void findsTheTightestLimitOnMemory() {
        const auto freeWith = [](const Files& files) {
            return freeMemoryBytes(
                TempFiles(files + Files{{"proc/meminfo", "MemFree: 1 kB\nMemAvailable:  9 kB\n"}}).path({}));
        };
        QCOMPARE(freeWith({}), 9216);
        QCOMPARE(freeWith({{"proc/self/cgroup", "0::/a/b\n"},
                           {"sys/fs/cgroup/a/b/memory.max", "max\n"},
                           {"sys/fs/cgroup/a/memory.max", "5000\n"},
                           {"sys/fs/cgroup/a/memory.current", "4000\n"},
                           {"sys/fs/cgroup/a/memory.stat", "inactive_file 200\nactive_file 30\n"}}),
                 1230);
        QCOMPARE(freeWith({{"proc/self/cgroup", "4:memory:/docker/1\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n"},
                           {"sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n"}}),
                 600);
    }
};

QTEST_GUILESS_MAIN(VolumeLoaderTest)
#include "VolumeLoaderTest.moc"
