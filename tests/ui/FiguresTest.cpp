#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"

#include <QImageReader>
#include <QRegularExpression>

using namespace raysum;

namespace {

QImage screenshot(const QString& arguments, const QString& extension = "png") {
    const QTemporaryDir folder;
    const test::Outcome outcome =
        test::runLine(folder, "raysum screenshot phantom:head:32 -o figure." + extension + ' ' + arguments);
    if (outcome.status != 0) {
        throw std::runtime_error(outcome.errors.toStdString());
    }
    return QImage(folder.filePath("figure." + extension));
}

QString fileOf(const QString& arguments, const QString& name) {
    const QTemporaryDir folder;
    (void)test::runLine(folder, "raysum screenshot phantom:head:32 -o " + name + ' ' + arguments);
    return QString::fromLatin1(test::contentsOf(folder.filePath(name)));
}

} // namespace

class FiguresTest : public QObject {
    Q_OBJECT

private slots:
    void widthAndResolutionGiveThePixels() {
        for (const char* extension : {"png", "tif", "jpg"}) {
            const QImage figure = screenshot("--view slice --width 2in --dpi 200", extension);
            QCOMPARE(figure.width(), 400);
            QCOMPARE(qRound(figure.dotsPerMeterX() * 0.0254), 200);
        }
    }

    void textKeepsItsSizeAtAnyResolution() {
        const QImage coarse = screenshot("--view slice --width 8.5cm --dpi 150");
        const QImage fine = screenshot("--view slice --width 8.5cm --dpi 450");
        const QImage larger = screenshot("--view slice --width 8.5cm --dpi 450 --font-size 11");
        const auto from = [&](const QImage& other) {
            return test::meanDifference(coarse,
                                        other.scaled(coarse.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        };
        QCOMPARE_LT(3 * from(fine), from(larger));
    }

    void backgroundLiesAroundTheImage() {
        const QString slice = "--view slice --size 300x200 --background-color ";
        QCOMPARE(screenshot(slice + "white").pixelColor(0, 0), QColor(Qt::white));
        const QImage clear = screenshot(slice + "clear");
        QCOMPARE(clear.pixelColor(0, 0).alpha(), 0);
        QCOMPARE(clear.pixelColor(120, 100).alpha(), 255);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, screenshot(slice + "clear", "jpg"));
    }

    void eachAnnotationIsDrawnOnlyIfNamed() {
        const QString projection = "--view projection --plain --size 300x300";
        const QImage bare = screenshot(projection);
        QCOMPARE(test::meanDifference(screenshot(projection + " --annotations none"), bare), 0);
        for (const char* name : {"scale-bar", "color-bar", "orientation", "title", "marks"}) {
            QVERIFY2(test::meanDifference(screenshot(projection + " --annotations " + name), bare) > 0, name);
        }
    }

    void vectorFiguresHaveTheirSizeAndTheirText() {
        const QString slice = "--view slice --width 8.5cm --annotations scale-bar";
        const QString svg = fileOf(slice, "a.svg");
        QVERIFY(svg.contains("<image") && svg.contains(QRegularExpression(R"(>\d+ mm</text>)")));
        QCOMPARE(qRound(QRegularExpression(R"( width=.([\d.]+)mm)").match(svg).captured(1).toDouble()), 85);
        const QString pdf = fileOf(slice, "a.pdf");
        QVERIFY(pdf.contains("/FontFile"));
        QCOMPARE(qRound(QRegularExpression(R"(/MediaBox \[0 0 ([\d.]+))").match(pdf).captured(1).toDouble()), 241);
    }

    void sheetHasACaptionForEachPanelAndOneScaleBar() {
        const QString svg = fileOf("--view slice --sheet 3 --over slice --annotations title,scale-bar", "a.svg");
        QCOMPARE(svg.count("<image"), 3);
        QCOMPARE(svg.count(QRegularExpression(R"(>Z \d+[^<]*</text>)")), 3);
        QCOMPARE(svg.count(" mm</text>"), 1);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, screenshot("--view slice --sheet 3 --over angle"));
    }

    void movieLastsAsLongAsTheSweepAndLoops() {
        const QTemporaryDir folder;
        const QString movie =
            "raysum movie phantom:bead:32 --view projection --plain --size 64x48 --angles 24 -o a.gif";
        QCOMPARE(test::runLine(folder, movie).errors, "");
        QImageReader reader(folder.filePath("a.gif"));
        QList<QImage> frames;
        int milliseconds = 0;
        for (QImage frame; reader.read(&frame); milliseconds += reader.nextImageDelay()) {
            frames << frame.copy();
        }
        QCOMPARE(milliseconds, 6000);
        QCOMPARE(frames.size(), 24);
        // Half a turn on, the bead is at the mirrored place.
        QCOMPARE_LT(5 * test::meanDifference(frames[12].flipped(Qt::Horizontal), frames[0]),
                    test::meanDifference(frames[12], frames[0]));
    }
};

QTEST_GUILESS_MAIN(FiguresTest)
#include "FiguresTest.moc"
