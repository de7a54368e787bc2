#include "io/media/MovieWriter.h"

#include "core/Error.h"
#include "io/media/RasterWriter.h"
#include "tests/io/support/TempFiles.h"

#include <QImage>
#include <QProcess>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr QSize oddSize{65, 33};

/// A square that moves over a background of one colour, and stands still between frames 2 and 3.
QImage frameAt(int index) {
    QImage frame(oddSize, QImage::Format_RGB32);
    frame.fill(qRgb(200, 40, 90));
    for (int pixel = 0; pixel < 64; ++pixel) {
        frame.setPixel(4 * (index == 3 ? 2 : index) + pixel % 8, pixel / 8, qRgb(10, 250, 30));
    }
    return frame;
}

void writeMovie(const std::string& path, int frameCount, double framesPerSecond = 30) {
    MovieWriter writer(path, oddSize, framesPerSecond);
    for (int index = 0; index < frameCount; ++index) {
        writer.add(frameAt(index));
    }
    writer.finish();
}

QByteArray outputOf(const QString& program, const std::string& path, const QString& options) {
    QProcess process;
    process.start(FFMPEG_FOLDER "/" + program,
                  QStringList{"-v", "error", "-i", QString::fromStdString(path)} + options.split(' '));
    process.waitForFinished();
    return process.readAllStandardOutput() + process.readAllStandardError();
}

std::vector<QImage> framesOf(const std::string& path, QSize size) {
    const QByteArray bytes = outputOf("ffmpeg", path, "-fps_mode passthrough -f rawvideo -pix_fmt rgba -");
    const qsizetype frameBytes = qsizetype{4} * size.width() * size.height();
    std::vector<QImage> frames;
    for (qsizetype first = 0; first + frameBytes <= bytes.size(); first += frameBytes) {
        frames.push_back(QImage(reinterpret_cast<const uchar*>(bytes.constData() + first), size.width(), size.height(),
                                QImage::Format_RGBA8888)
                             .convertToFormat(QImage::Format_RGB32));
    }
    return frames;
}

QByteArray contentsOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QStringList namesIn(const std::string& folder) {
    return QDir(QString::fromStdString(folder)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

} // namespace

class MovieWriterTest : public QObject {
    Q_OBJECT

private slots:
    void mp4PlaysInBrowsers() {
        const TempFiles temp({});
        const std::string path = temp.path("a: b.MP4");
        writeMovie(path, 12, 24);
        QCOMPARE(outputOf("ffprobe", path,
                          "-of csv=p=0 -show_entries "
                          "stream=codec_name,width,height,pix_fmt,color_range,color_space,duration,nb_frames"),
                 "h264,66,34,yuv420p,tv,bt709,0.500000,12\n");
        QCOMPARE_LT(contentsOf(path).indexOf("moov"), contentsOf(path).indexOf("mdat"));
        const std::vector<QImage> frames = framesOf(path, {66, 34});
        QCOMPARE(frames.size(), 12U);
        const QRgb color = frames.back().pixel(20, 20);
        QCOMPARE_LE(std::abs(qRed(color) - 200) + std::abs(qGreen(color) - 40) + std::abs(qBlue(color) - 90), 8);
        QCOMPARE(namesIn(temp.path("")), {"a: b.MP4"});
    }

    void gifKeepsEveryFrame_data() {
        QTest::addColumn<int>("frameCount");
        QTest::addColumn<double>("framesPerSecond");
        QTest::addColumn<double>("seconds");
        QTest::newRow("hundredths that add up to the rate") << 12 << 30.0 << 0.4;
        QTest::newRow("no faster than browsers play") << 12 << 240.0 << 0.24;
        QTest::newRow("one frame") << 1 << 2.0 << 0.5;
    }

    void gifKeepsEveryFrame() {
        QFETCH(const int, frameCount);
        QFETCH(const double, framesPerSecond);
        QFETCH(const double, seconds);
        const TempFiles temp({});
        const std::string path = temp.path("a.gif");
        writeMovie(path, frameCount, framesPerSecond);
        const std::vector<QImage> frames = framesOf(path, oddSize);
        QCOMPARE(std::ssize(frames), frameCount);
        for (int index = 0; index < frameCount; ++index) {
            QCOMPARE(frames[index], frameAt(index));
        }
        QCOMPARE(outputOf("ffprobe", path, "-of csv=p=0 -show_entries format=duration").toDouble(), seconds);
        QVERIFY2(contentsOf(path).contains("NETSCAPE2.0"), "it does not loop");
    }

    void rasterFileNotesItsCommand() {
        const TempFiles temp({});
        saveImage(temp.path("a.PNG"), frameAt(1), "raysum project größe.nii");
        const QImage saved(QString::fromStdString(temp.path("a.PNG")));
        QCOMPARE(saved, frameAt(1));
        QCOMPARE(saved.text("raysum-command"), "raysum project größe.nii");
    }

    void tiffNotesItsCommand() {
        const TempFiles temp({});
        saveImage(temp.path("a.tif"), frameAt(1), "raysum project größe.nii");
        QCOMPARE(framesOf(temp.path("a.tif"), oddSize), std::vector{frameAt(1)});
        QVERIFY(contentsOf(temp.path("a.tif")).contains("raysum-command=raysum project größe.nii\n"));
    }

    void sizeIsTakenOrRefusedAtOnce_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QSize>("size");
        QTest::newRow("less than a macroblock") << "a.mp4" << QSize(14, 40);
        QTest::newRow("few enough pixels, in too many macroblocks") << "a.mp4" << QSize(4100, 2300);
        QTest::newRow("a side past 16 bits") << "a.gif" << QSize(65536, 2);
        QTest::newRow("more than a frame of FFmpeg holds") << "a.gif" << QSize(16384, 16384);
    }

    /// The limits of an MP4 depend on the encoder that FFmpeg was built with.
    void sizeIsTakenOrRefusedAtOnce() {
        QFETCH(const QString, name);
        QFETCH(const QSize, size);
        const TempFiles temp({});
        try {
            requireRecordable(temp.path(name), size, 30, 1);
        } catch (const Error& error) {
            const QString message = error.what();
            QVERIFY2(message.contains(name) && message.contains(QString("%1x%2").arg(size.width()).arg(size.height())),
                     error.what());
            return;
        }
        MovieWriter writer(temp.path(name), size, 30);
        writer.add(frameAt(0).scaled(size));
        writer.finish();
        QCOMPARE(framesOf(temp.path(name), size).size(), 1U);
    }

    void movieLargerThanTheDiskIsRefused() {
        const TempFiles temp({});
        for (const char* name : {"a.mp4", "a.gif", "frames"}) {
            requireRecordable(temp.path(name), oddSize, 30, 100);
            QVERIFY_THROWS_EXCEPTION(Error, requireRecordable(temp.path(name), oddSize, 30, std::int64_t{1} << 56U));
        }
    }

    void folderKeepsOtherFiles() {
        const TempFiles temp({});
        writeMovie(temp.path("frames/"), 3);
        QVERIFY(frameAt(0).save(QString::fromStdString(temp.path("frames/mine.png"))));
        writeMovie(temp.path("frames"), 2);
        QCOMPARE(namesIn(temp.path("frames")), QStringList({"frame-0000.png", "frame-0001.png", "mine.png"}));
        QCOMPARE(QImage(QString::fromStdString(temp.path("frames/frame-0001.png"))), frameAt(1));
        QCOMPARE(namesIn(temp.path("")), {"frames"});
    }

    void unfinishedMovieLeavesNothing() {
        const TempFiles temp({{"a.gif", "earlier"}, {"a.mp4", "earlier"}});
        for (const char* name : {"a.gif", "a.mp4", "b.gif", "b.mp4", "frames"}) {
            MovieWriter(temp.path(name), oddSize, 30).add(frameAt(0));
            QVERIFY_THROWS_EXCEPTION(Error, writeMovie(temp.path(name), 0));
        }
        QCOMPARE(namesIn(temp.path("")), QStringList({"a.gif", "a.mp4"}));
        QCOMPARE(contentsOf(temp.path("a.gif")) + contentsOf(temp.path("a.mp4")), "earlierearlier");
    }

    void refusesWhatCannotBeWritten() {
        const TempFiles temp({{"file", "earlier"}, {"other", ""}});
        for (const char* name : {"a.avi", "file", "missing/a.mp4", "missing/a.gif", "missing/frames"}) {
            QVERIFY_THROWS_EXCEPTION(Error, MovieWriter(temp.path(name), oddSize, 30));
        }
        QVERIFY_THROWS_EXCEPTION(Error, MovieWriter(temp.path("a.gif"), oddSize, 0));
        QVERIFY_THROWS_EXCEPTION(Error, MovieWriter(temp.path("a.gif"), {8, 8}, 30).add(frameAt(0)));
    }
};

QTEST_GUILESS_MAIN(MovieWriterTest)
#include "MovieWriterTest.moc"
