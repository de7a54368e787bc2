// OME-Zarr's axes, transformations, levels and collections.

#include "core/Error.h"
#include "io/LoadMask.h"
#include "io/Pyramid.h"
#include "io/SeriesList.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/ZarrFiles.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

/// Such as "t c z y x". Those in space get the unit.
QByteArray axes(const QByteArray& names, const QByteArray& unit = "millimeter") {
    QByteArrayList list;
    for (const QByteArray& name : names.split(' ')) {
        const QByteArray type = name == "t" ? "time" : (name == "c" ? "channel" : "space");
        const QByteArray more = type == "space" && !unit.isEmpty() ? ", 'unit':'" + unit + "'" : QByteArray();
        list << "{'name':'" + name + "', 'type':'" + type + "'" + more + '}';
    }
    return "'axes':[" + list.join(',') + ']';
}

QByteArray steps(const QByteArray& scale, const QByteArray& translation = {}) {
    return "'coordinateTransformations':[{'type':'scale', 'scale':[" + scale + "]}" +
           (translation.isEmpty() ? QByteArray() : ", {'type':'translation', 'translation':[" + translation + "]}") +
           ']';
}

/// The arrays are named "0", "1" and so on.
QByteArray multiscales(const QByteArray& fields, const QByteArrayList& ofLevels) {
    QByteArrayList datasets;
    for (const QByteArray& level : ofLevels) {
        datasets << "{'path':'" + QByteArray::number(datasets.size()) + "'" + (level.isEmpty() ? "" : ",") + level +
                        '}';
    }
    return json("{'multiscales':[{" + fields + ", 'datasets':[" + datasets.join(',') + "]}]}");
}

Files image(const QByteArray& fields, const QByteArray& ofLevel, const Shape& shape = {2, 1, 2},
            const QString& folder = ".") {
    return countingArray(folder + "/0", shape, shape) + Files{{folder + "/.zattrs", multiscales(fields, {ofLevel})}};
}

/// A row of 8 voxels, of 4 and of 2, which all span the same 8 units.
Files pyramid(const QString& folder, const QByteArray& unit = "millimeter") {
    return countingArray(folder + "/0", {1, 8}, {1, 3}) + countingArray(folder + "/1", {1, 4}, {1, 3}) +
           countingArray(folder + "/2", {1, 2}, {1, 3}) +
           Files{{folder + "/.zattrs",
                  multiscales(axes("y x", unit), {steps("1,1"), steps("1,2", "0,0.5"), steps("1,4", "0,1.5")})}};
}

} // namespace

class OmeZarrTest : public QObject {
    Q_OBJECT

private slots:
    void readsAxes_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<int>("frame");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("position");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const Files& files, const char* expected, const char* position,
                            const char* warning = "", int frame = 0) {
            QTest::newRow(name) << files << frame << expected << position << warning;
        };
        row("micrometres", image(axes("z y x", "micrometer"), steps("3,2,1", "30,20,10")),
            "2x1x2 int16, 0.001 0.002 0.003 mm: 0 1 2 3", "at 0.01 0.02 0.03");
        row("the multiscale's steps come last",
            image(axes("z y x") + ',' + steps("2,2,2", "1,1,1"), steps("3,2,1", "30,20,10")),
            "2x1x2 int16, 2 4 6 mm: 0 1 2 3", "at 21 41 61");
        row("a negative scale turns an axis", image(axes("z y x"), steps("1,1,-2")), "2x1x2 int16, 2 1 1 mm: 0 1 2 3",
            "at 0 0 0, x -1 0 0");
        row("no unit", image(axes("z y x", ""), steps("3,2,1")), "2x1x2 int16, ? ? ? mm: 0 1 2 3", "nowhere");
        row("an unknown unit", image(axes("z y x", "parsec"), steps("3,2,1")), "2x1x2 int16, ? ? ? mm: 0 1 2 3",
            "nowhere", "parsec");
        row("a scale of another length", image(axes("z y x"), steps("2,1")), "2x1x2 int16, ? ? ? mm: 0 1 2 3",
            "nowhere", "transformations");
        row("x first", image(axes("x y z"), steps("1,2,3")), "2x1x2 int16, 1 2 3 mm: 0 2 1 3", "at 0 0 0");
        row("other names", image(axes("k j i"), steps("3,2,1")), "2x1x2 int16, 1 2 3 mm: 0 1 2 3", "at 0 0 0");
        row("channels of a picture", image(axes("c y x"), steps("1,2,1")), "2x1x1 int16, 1 2 ? mm: 2 3", "at 0 0 0",
            "single slice", 1);
        row("channels run faster than times", image(axes("t c z y x"), steps("9,1,1,1,1"), {2, 3, 2, 1, 1}),
            "1x1x2 int16, 1 1 1 mm: 8 9", "at 0 0 0", "", 4);
        row("also where they come first", image(axes("c t z y x"), steps("1,9,1,1,1"), {3, 2, 2, 1, 1}),
            "1x1x2 int16, 1 1 1 mm: 4 5", "at 0 0 0", "", 1);
        row("version 0.3", image("'axes':['c','y','x']", ""), "2x1x1 int16, ? ? ? mm: 0 1", "nowhere", "single slice");
        row("version 0.1", image("'version':'0.1'", "", {1, 2, 2, 1, 1}), "1x1x2 int16, ? ? ? mm: 2 3", "nowhere", "",
            1);
        row("version 0.5",
            {{"zarr.json", json("{'zarr_format':3, 'node_type':'group', 'attributes':{'ome':" +
                                multiscales(axes("z y x"), {steps("3,2,1")}) + "}}")},
             {"0/zarr.json", zarrJson("'fill_value':7")}},
            "2x1x2 int16, 1 2 3 mm: 7 7 7 7", "at 0 0 0");
    }

    void readsAxes() {
        QFETCH(Files, files);
        QFETCH(int, frame);
        QFETCH(QString, position);
        QFETCH(QString, warning);
        const OpenedFile opened = TempFiles(files).load("", {.frame = frame});
        QTEST(describe(opened), "expected");
        QCOMPARE(describePosition(opened.geometry).left(position.size()), position);
        QVERIFY(warnsOf(opened.report, warning));
    }

    void pathsStayInTheStore_data() {
        QTest::addColumn<QByteArray>("attributes");
        QTest::newRow("a level above") << json("{'multiscales':[{'datasets':[{'path':'0/../../out'}]}]}");
        QTest::newRow("an absolute level") << json("{'multiscales':[{'datasets':[{'path':'/out'}]}]}");
        QTest::newRow("a well") << json("{'plate':{'wells':[{'path':'..'}]}}");
        QTest::newRow("a well's image") << json("{'well':{'images':[{'path':'../out'}]}}");
    }

    void pathsStayInTheStore() {
        QFETCH(QByteArray, attributes);
        const TempFiles temp({{"in/.zattrs", attributes}, {"out/.zarray", zarray()}});
        QVERIFY(temp.validationError("in").contains("not inside the store"));
    }

    void collectionsAreSeries_data() {
        QTest::addColumn<Files>("files");
        const auto two = [](const QString& first, const QString& second) {
            return image(axes("y x"), steps("1,1"), {1, 2}, first) + image(axes("y x"), steps("1,1"), {1, 3}, second);
        };
        const NamedFile layout{".zattrs", json("{'bioformats2raw.layout':3}")};
        const QByteArray well = json("{'well':{'images':[{'path':'0'}]}}");
        QTest::newRow("numbered by bioformats2raw") << two("0", "1") + Files{layout};
        QTest::newRow("listed by bioformats2raw")
            << two("b", "a") + Files{layout, {"OME/.zattrs", json("{'series':['b','a']}")}};
        QTest::newRow("a well") << two("0", "7") +
                                       Files{{".zattrs", json("{'well':{'images':[{'path':'0'}, {'path':'7'}]}}")}};
        QTest::newRow("a plate that lacks a well")
            << two("A/1/0", "B/2/0") +
                   Files{{".zattrs", json("{'plate':{'wells':[{'path':'A/1'}, {'path':'A/2'}, {'path':'B/2'}]}}")},
                         {"A/1/.zattrs", well},
                         {"B/2/.zattrs", well}};
    }

    void collectionsAreSeries() {
        QFETCH(Files, files);
        const TempFiles temp(files);
        QVERIFY(warnsOf(temp.load("").report, "--series"));
        QCOMPARE(describe(temp.load("", {.series = 1})), "3x1x1 int16, 1 1 ? mm: 0 1 2");
        QVERIFY_THROWS_EXCEPTION(UsageError, static_cast<void>(temp.load("", {.series = 2})));
        const std::vector<SeriesInfo> listed = listSeries({.path = temp.path("")}, ignoreProgress);
        QCOMPARE(listed.size(), 2U);
        QCOMPARE(listed[1].size.x, 3);
    }

    void levelIsPicked() {
        const TempFiles temp(pyramid("p") + Files{{"a.npy", npyFile("'|u1'", "1, 1, 2", "ab")}});
        QCOMPARE(temp.load("p").size().x, 8);
        const OpenedFile coarse = temp.load("p", {.level = 1, .crop = Box{{1, 3}, {0, 1}, {0, 1}}});
        QCOMPARE(describe(coarse), "2x1x1 int16, 2 1 ? mm: 1 2");
        QCOMPARE(coarse.geometry.originMm.x, 2.5);
        QCOMPARE(coarse.report.levels.size(), 3U);
        QVERIFY_THROWS_EXCEPTION(UsageError, static_cast<void>(temp.load("p", {.level = 3})));
        QVERIFY_THROWS_EXCEPTION(UsageError, static_cast<void>(temp.load("p/0", {.level = 1})));
        QVERIFY_THROWS_EXCEPTION(UsageError, static_cast<void>(temp.load("a.npy", {.level = 1})));
    }

    void damagedLevelLeavesTheFinerOnes() {
        const TempFiles temp(pyramid("p") + Files{{"p/2/.zarray", "{"}});
        QVERIFY(warnsOf(temp.load("p", {.level = 1}).report, "levels from 2"));
        QVERIFY(temp.validationError("p", {.level = 2}).contains("JSON"));
    }

    void tooLargeNamesALevelThatFits() {
        const TempFiles temp({{".zattrs", multiscales(axes("z y x"), {steps("1,1,1"), steps("1000,1000,1000")})},
                              {"0/.zarray", zarray("'shape':[30000,30000,30000], 'chunks':[64,64,64]")},
                              {"1/.zarray", zarray("'shape':[30,30,30], 'chunks':[30,30,30]")}});
        QVERIFY(temp.validationError("").endsWith("--level 1 fits"));
        QVERIFY(temp.validationError("", {.crop = Box{{5000, 30000}, {0, 20000}, {0, 30000}}})
                    .endsWith("--level 1 with --crop 5:30,0:20,0:30 fits"));
    }

    void cropAndSpacingFollowTheLevel() {
        const std::vector<ImageGeometry> levels = TempFiles(pyramid("p", "")).load("p").report.levels;
        const SourceSettings coarse{.level = 1, .spacingMm = Vec3{6, 1, 1}, .crop = Box{{1, 3}, {0, 1}, {0, 1}}};
        const SourceSettings fine = atLevel(coarse, levels, 0);
        QVERIFY(fine == SourceSettings({.level = 0, .spacingMm = Vec3{3, 1, 1}, .crop = Box{{2, 6}, {0, 1}, {0, 1}}}));
        QVERIFY(atLevel(fine, levels, 1) == coarse);
        QCOMPARE(finestLevelWithin(coarse, levels, 4), 0);
        QCOMPARE(finestLevelWithin(coarse, levels, 3), 1);
    }

    void masksMatchEveryLevel_data() {
        QTest::addColumn<QByteArray>("unit");
        QTest::addColumn<QString>("mask");
        QTest::addColumn<int>("level");
        QTest::addColumn<QString>("selected");
        for (const QByteArray& unit : QByteArrayList{"millimeter", ""}) {
            QTest::addRow("of the finest level's size, unit '%s'", unit.data()) << unit << "fine.npy" << 1 << "0110";
            QTest::addRow("of a coarser level's size, unit '%s'", unit.data())
                << unit << "coarse.npy" << 0 << "00001111";
            QTest::addRow("a pyramid gives that level, unit '%s'", unit.data()) << unit << "labels" << 2 << "01";
        }
    }

    void masksMatchEveryLevel() {
        QFETCH(QByteArray, unit);
        QFETCH(QString, mask);
        QFETCH(int, level);
        const TempFiles temp(
            pyramid("p", unit) + pyramid("labels", unit) +
            Files{{"labels/0/0.0", "damaged"},
                  {"fine.npy", npyFile("'|u1'", "1, 8", bytesOf<std::uint8_t>({0, 0, 1, 1, 1, 1, 0, 0}))},
                  {"coarse.npy", npyFile("'|u1'", "1, 2", bytesOf<std::uint8_t>({0, 1}))}});
        const SourceSettings source{.path = temp.path("p"), .level = level};
        const Array voxels = loadMask(temp.path(mask), source, openWhole(source).report, ignoreProgress).mask->voxels;
        QString selected;
        for (std::int64_t index = 0; index < voxels.count(); ++index) {
            selected += voxels.valueAt(index) > 0 ? '1' : '0';
        }
        QTEST(selected, "selected");
    }
};

QTEST_GUILESS_MAIN(OmeZarrTest)
#include "OmeZarrTest.moc"
