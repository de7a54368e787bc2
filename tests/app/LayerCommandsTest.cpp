#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"

#include <QImage>
#include <QJsonArray>
#include <QTest>

using namespace raysum;

namespace {

constexpr Size3 frameSize{5, 4, 3};
constexpr ImageGeometry frameGrid{frameSize,          {0.5, 1, 2}, {10, 20, 30}, identityOrientation,
                                  {true, true, true}, true,        true};

double voxelOf(std::int64_t time, std::int64_t channel, const Size3& at) {
    return static_cast<double>(10000 * time + 1000 * channel + 100 * at.z + 10 * at.y + at.x);
}

Size3 voxelAt(std::int64_t index) {
    return {index % frameSize.x, index / frameSize.x % frameSize.y, index / frameSize.x / frameSize.y % frameSize.z};
}

} // namespace

class LayerCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] test::Outcome run(const QString& line) const { return test::runLine(m_folder, "raysum " + line); }
    [[nodiscard]] std::string pathOf(const QString& name) const { return m_folder.filePath(name).toStdString(); }

    [[nodiscard]] QString textOf(const QString& line) const {
        const test::Outcome outcome = run(line + " -o out.csv");
        return outcome.errors + QString::fromUtf8(test::contentsOf(m_folder.filePath("out.csv"))).simplified();
    }

private slots:
    void initTestCase() {
        Array series({4, 2, frameSize.z, frameSize.y, frameSize.x}, ScalarType::UInt16);
        for (std::int64_t index = 0; std::uint16_t& value : series.as<std::uint16_t>()) {
            value = static_cast<std::uint16_t>(voxelOf(index / 120, index / 60 % 2, voxelAt(index)));
            ++index;
        }
        const FrameDimensions frames{4, 2.5, {{"Kern ü", 0xFF0000FF}, {"<GFP>", 0xFF00FF00}}};
        writeImage(pathOf("series.nrrd"), series, {.geometry = frameGrid, .frames = frames});
        writeImage(pathOf("series.tif"), series, {.geometry = frameGrid, .keepsType = true, .frames = frames});

        // 7 where x is 4, and else 2 in the last slice.
        const Volume labels = test::makeVolume(frameSize, ScalarType::UInt8,
                                               [](const Size3& at) { return at.x == 4 ? 7 : (at.z == 2 ? 2 : 0); });
        writeImage(pathOf("labels.nrrd"), labels.voxels, {frameGrid});

        // Two voxels of 1 x 1 x 10 mm, stored backwards, over x = 2 and 3 and then 0 and 1 of the row y = 1.
        const Volume pet =
            test::makeVolume({2, 1, 1}, ScalarType::Float32, [](const Size3& at) { return 8 - 4 * at.x; });
        ImageGeometry grid = frameGrid;
        grid.spacingMm = {1, 1, 10};
        grid.originMm = {11.25, 21, 32};
        grid.direction.x = {-1, 0, 0};
        writeImage(pathOf("pet.nrrd"), pet.voxels, {grid});
    }

    void allFramesOpenAgain_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("extension");
        QTest::addColumn<QJsonArray>("shape");
        const std::vector<std::pair<QString, QJsonArray>> lines{
            {"convert --channel all --time all", {4, 2, 3, 4, 5}},
            {"convert --channel 1 --time all", {4, 3, 4, 5}},
            {"project --axis z --mode max --channel all --time all", {4, 2, 4, 5}},
            {"project --axis z --mode max --channel all --time 3", {2, 4, 5}},
            {"project --axis z --mode max --channel 1 --time all --keep-dims", {4, 1, 4, 5}}};
        for (const QString extension : {"tif", "nrrd", "nii.gz"}) {
            for (const auto& [line, shape] : lines) {
                QTest::newRow(qPrintable(line + ", " + extension)) << line << extension << shape;
            }
        }
    }

    void allFramesOpenAgain() {
        QFETCH(const QString, line);
        QFETCH(const QString, extension);
        QFETCH(const QJsonArray, shape);
        QCOMPARE(run(line + " series.nrrd --json -o out." + extension).json()["shape"].toArray(), shape);
        const int channelCount = line.contains("--channel all") ? 2 : 1;
        const int timeCount = line.contains("--time all") ? 4 : 1;
        for (int frame = 0; frame < channelCount * timeCount; ++frame) {
            const int channel = frame % channelCount;
            const int time = frame / channelCount;
            const auto [volume, report] =
                loadVolume({.path = pathOf("out." + extension), .channel = channel, .time = time}, ignoreProgress);
            QCOMPARE(std::pair(report.frameAxes.channelCount, report.frameAxes.timeCount),
                     std::pair(channelCount, timeCount));
            QCOMPARE(report.frameAxes.timesS,
                     (timeCount > 1 ? std::vector<double>{0, 2.5, 5, 7.5} : std::vector<double>()));
            QCOMPARE(volume.spacingMm().x, 0.5);
            const std::int64_t first = line.startsWith("project") ? 40 : 0; // The last slice holds the maxima.
            QCOMPARE(volume.voxels.count(), 60 - first);
            for (std::int64_t index = first; index < 60; ++index) {
                QCOMPARE(volume.voxels.valueAt(index - first),
                         voxelOf(timeCount > 1 ? time : 3, channelCount > 1 ? channel : 1, voxelAt(index)));
            }
        }
    }

    void tiffKeepsNamesAndColors_data() {
        QTest::addColumn<QString>("line");
        QTest::newRow("volumes, in OME-XML") << "convert";
        QTest::newRow("images, for ImageJ") << "project --axis x";
    }

    void tiffKeepsNamesAndColors() {
        QFETCH(const QString, line);
        QCOMPARE(run(line + " series.tif --channel all --time all -o out.tif").errors, "");
        QVERIFY(loadVolume({.path = pathOf("out.tif")}, ignoreProgress).report.frameAxes.channels ==
                (std::vector<ChannelInfo>{{"Kern ü", 0xFF0000FF}, {"<GFP>", 0xFF00FF00}}));
    }

    void valuesOfALayer_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("expected");
        const QString row = "--crop 0:5,1:2,0:3 --axis z ";
        QTest::newRow("each channel in its mode")
            << row + "--channel-modes auto,min" << "330,333,336,339,342 1010,1011,1012,1013,1014";
        QTest::newRow("a label selects in every channel")
            << row + "--channel all --labels labels.nrrd --label 2" << "210,211,212,213,0 1210,1211,1212,1213,0";
        QTest::newRow("with a threshold") << row + "--labels labels.nrrd --label 7,2 --below 212" << "210,211,0,0,128";
        QTest::newRow("the labels") << row + "--labels labels.nrrd --layer labels" << "2,2,2,2,7";
        QTest::newRow("the overlay") << row + "--overlay pet.nrrd --layer overlay" << "4,5,7,8,nan";
        QTest::newRow("the second overlay")
            << row + "--overlay pet.nrrd --overlay2 labels.nrrd --overlay2-mode min --layer overlay2" << "0,0,0,0,7";
    }

    void valuesOfALayer() {
        QFETCH(const QString, options);
        QFETCH(const QString, expected);
        QCOMPARE(textOf("project series.nrrd " + options), expected);
    }

    void stacksOfAllChannelsAreThoseOfEach() {
        const QString line = "sinogram series.nrrd --all --angles 3 --time 2 --channel ";
        QCOMPARE(textOf(line + "all"), textOf(line + "0") + ' ' + textOf(line + "1"));
    }

    void eachLabelIsMeasuredWithinTheSelection() {
        QStringList found;
        for (const QJsonValue label : run("stats series.nrrd --channel 1 --labels labels.nrrd --box 0:5,0:1,0:3 --json")
                                          .json()["labels"]
                                          .toArray()) {
            for (const char* key : {"label", "count", "mean", "min", "max", "volume_mm3"}) {
                found << QString::number(label[key].toDouble());
            }
        }
        QCOMPARE(found.join(' '), "2 4 1201.5 1200 1203 4 7 3 1104 1004 1204 3");
        const QJsonObject picked = run("stats series.nrrd --labels labels.nrrd --label 7,9 --json").json();
        QCOMPARE(picked["count"].toInt(), 12);
        QCOMPARE(picked["labels"].toArray().size(), 1);
        QVERIFY(picked["warnings"].toArray().first().toString().contains("label 9"));
    }

    void pictureBlendsTheLayers_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QColor>("color"); // Of the one voxel, which is 11 and 1011, with 5 in the overlay.
        const QString channels = "--window 0:55,0:1685 ";
        QTest::newRow("the file's colours") << "series.tif " + channels << QColor(0, 153, 51);
        QTest::newRow("colours add up") << "series.nrrd --colors red,yellow " + channels << QColor(204, 153, 0);
        QTest::newRow("a hidden channel") << "series.tif --hide-channels 1 " + channels << QColor(0, 0, 51);
        const QString overlay = "series.nrrd --window 0:55 --overlay pet.nrrd --overlay-colormap red --overlay-window ";
        QTest::newRow("an overlay") << overlay + "0:5 --overlay-opacity 0.5" << QColor(153, 25, 25);
        QTest::newRow("clear at its low end") << overlay + "5:9" << QColor(51, 51, 51);
    }

    void pictureBlendsTheLayers() {
        QFETCH(const QString, options);
        QFETCH(const QColor, color);
        QCOMPARE(run("project --axis z --crop 1:2,1:2,0:1 -o out.png " + options).errors, "");
        const QColor found = QImage(m_folder.filePath("out.png")).pixelColor(0, 0);
        QVERIFY2(std::max({std::abs(found.red() - color.red()), std::abs(found.green() - color.green()),
                           std::abs(found.blue() - color.blue())}) <= 1,
                 qPrintable(found.name()));
    }

    void wrongCallNamesItsCause_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a series as a picture") << "--time all -o no.png" << "--time all";
        QTest::newRow("too many colours") << "--colors red,green,blue -o no.png" << "3 channels";
        QTest::newRow("nothing to draw") << "--hide-channels 0,1 -o no.png" << "hidden";
        QTest::newRow("an overlay's channels")
            << "--overlay pet.nrrd --layer overlay --channel all -o no.npy" << "--layer";
        QTest::newRow("an overlay's selection")
            << "--overlay pet.nrrd --layer overlay --above 1 -o no.npy" << "--layer";
        QTest::newRow("over an overlay") << "--overlay labels.nrrd --overlay2 pet.nrrd -o pet.nrrd" << "is an overlay";
        QTest::newRow("over the labels") << "--labels labels.nrrd -o labels.nrrd" << "is the labels";
    }

    void wrongCallNamesItsCause() {
        QFETCH(const QString, options);
        QFETCH(const QString, cause);
        const test::Outcome outcome = run("project series.nrrd --axis z " + options);
        QCOMPARE(outcome.status, cause.startsWith("is ") ? 1 : 2); // An unsafe output is a job that cannot be done.
        QVERIFY2(outcome.errors.contains(cause), qPrintable(outcome.errors));
    }
};

QTEST_GUILESS_MAIN(LayerCommandsTest)
#include "LayerCommandsTest.moc"
