// Files that change while they are read, and writers that are stopped in the middle of a file.

#include "core/Error.h"
#include "io/ImageWriter.h"
#include "io/VolumeLoader.h"
#include "io/media/MovieWriter.h"
#include "io/support/OutputTransaction.h"
#include "operations/settings/SessionFile.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TempFiles.h"
#include "tests/support/Volumes.h"

#include <QDirIterator>
#include <QImage>
#include <QTest>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

using namespace raysum;
using namespace raysum::test;
namespace fs = std::filesystem;

namespace {

enum class Change : std::uint8_t { Rewritten, Replaced, Shrunk, Deleted };

void inflict(Change change, const fs::path& path) {
    if (change == Change::Rewritten) {
        std::fstream(path).seekp(-1, std::ios::end).put('9');
    } else if (change == Change::Replaced) {
        fs::copy_file(path, fs::path(path) += ".new");
        fs::rename(fs::path(path) += ".new", path);
    } else if (change == Change::Shrunk) {
        fs::resize_file(path, fs::file_size(path) - 1);
    } else {
        fs::remove(path);
    }
}

/// The clock that dates files ticks slowly.
void backdate(const fs::path& path) {
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
}

QString refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

/// Every file and folder below one, hidden or not, with its contents.
QMap<QString, QByteArray> everythingIn(const TempFiles& temp) {
    QMap<QString, QByteArray> found;
    QDirIterator entries(QString::fromStdString(temp.path({})), QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot,
                         QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        QFile file(entries.next());
        found[file.fileName()] = entries.fileInfo().isFile() && file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    }
    return found;
}

/// Writes what the name's extension stands for, and calls `beforeSaving` when nothing but the file is left to make.
void save(const std::string& path, const std::function<void()>& beforeSaving) {
    const Volume noise = noiseVolume({96, 96, 1}, ScalarType::Int32);
    if (path.ends_with(".json")) {
        beforeSaving();
        saveSession(path, {.source = {.path = "phantom:head"}});
    } else if (path.ends_with(".mp4") || path.ends_with(".gif") || path.ends_with("frames")) {
        const QImage frame(reinterpret_cast<const uchar*>(noise.voxels.bytes()), 96, 96, QImage::Format_RGB32);
        MovieWriter writer(path, frame.size(), 30);
        writer.add(frame);
        beforeSaving();
        writer.finish();
    } else {
        beforeSaving();
        writeImage(path, noiseVolume(noise.size(), ScalarType::Float32).voxels, {});
    }
}

rlimit limitFilesTo(rlim_t byteCount) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limit{byteCount, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    return before;
}

volatile std::sig_atomic_t fatalSignal = 0;

/// In a child, which gets the signal in the middle of the file. Returns the signal that ended it.
int saveUntilKilled(const std::string& path, int signal) {
    const pid_t child = fork();
    if (child == 0) {
        fatalSignal = signal;
        (void)std::signal(signal, SIG_DFL);
        (void)std::signal(SIGXFSZ, [](int) { (void)std::raise(fatalSignal); });
        refusalOf([&] { save(path, [] { limitFilesTo(50); }); });
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void addOutputRows() {
    QTest::addColumn<QString>("name");
    for (const auto& extensions : {valueFileExtensions(), movieFileExtensions(), {".json"}}) {
        for (const std::string& extension : extensions) {
            QTest::newRow(extension.c_str()) << QString::fromStdString("out" + extension);
        }
    }
    QTest::newRow("a folder of frames") << "frames";
    QTest::newRow("a folder of slices") << "slices/";
}

Files earlier(const QString& name) {
    if (name == "slices/") {
        return {{"slices/slice-0000.tif", "earlier"}, {"slices/slice-0001.tif", "earlier"}};
    }
    return name == "frames" ? Files{{"frames/frame-0000.png", "earlier"}, {"frames/frame-0001.png", "earlier"}}
                            : Files{{name, "earlier"}};
}

} // namespace

class FileFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void killLeavesTheEarlierFileAndNoOther_data() { addOutputRows(); }

    void killLeavesTheEarlierFileAndNoOther() {
        QFETCH(const QString, name);
        const TempFiles temp(earlier(name));
        const auto before = everythingIn(temp);
        for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
            QCOMPARE(saveUntilKilled(temp.path(name), signal), signal);
            auto after = everythingIn(temp);
            if (name == "slices/" || (name == "frames" && signal == SIGKILL)) { // The hidden staging folder stays.
                after.removeIf([](const auto& entry) { return entry.key().contains("/.raysum-"); });
            }
            QCOMPARE(after.keys(), before.keys());
            QCOMPARE(after, before);
        }
    }

    void nextResultRemovesAnAbandonedStagingFolder() {
        const TempFiles temp(earlier("slices/"));
        const auto die = [](const ChunkedImage::Take&) { _exit(0); };
        if (fork() == 0) {
            refusalOf([&] { writeImage(temp.path("slices/"), {{2, 2}, ScalarType::UInt8, die}, {}); });
            _exit(1);
        }
        wait(nullptr);
        QVERIFY(everythingIn(temp).keys().join(' ').contains("/.raysum-"));
        save(temp.path("slices/"), [] {});
        QCOMPARE(everythingIn(temp).size(), 2);
    }

    void fullDiskLeavesTheEarlierFileAndNoOther_data() { addOutputRows(); }

    void fullDiskLeavesTheEarlierFileAndNoOther() {
        QFETCH(const QString, name);
        (void)std::signal(SIGXFSZ, SIG_IGN);
        const TempFiles roomy({});
        save(roomy.path(name), [] {});
        const std::uintmax_t wholeBytes = fs::file_size(roomy.path(earlier(name).front().name));

        const TempFiles temp(earlier(name));
        const auto before = everythingIn(temp);
        for (const std::uintmax_t roomBytes : {std::uintmax_t{0}, wholeBytes / 2, wholeBytes - 1}) {
            rlimit usual{};
            const QString message = refusalOf([&] { save(temp.path(name), [&] { usual = limitFilesTo(roomBytes); }); });
            setrlimit(RLIMIT_FSIZE, &usual);
            QCOMPARE(message.toStdString(), "cannot write " + temp.path(name) + ": File too large");
            QCOMPARE(everythingIn(temp), before);
        }
    }

    void firstOutputWaitsForTheSecond_data() { addOutputRows(); }

    void firstOutputWaitsForTheSecond() {
        QFETCH(const QString, name);
        const TempFiles temp(earlier(name));
        const auto before = everythingIn(temp);
        const auto saveBoth = [&](const QString& second) {
            OutputTransaction outputs;
            save(temp.path(name), [] {});
            save(temp.path(second), [] {});
            outputs.commit();
        };
        QVERIFY_THROWS_EXCEPTION(Error, saveBoth("gone/b.npy"));
        QCOMPARE(everythingIn(temp), before);
        saveBoth("b.npy");
        QVERIFY(fs::exists(temp.path("b.npy")) && !everythingIn(temp).values().contains("earlier"));
    }

    void frameThatCannotGetItsNameLeavesTheEarlierMovie() {
        const TempFiles temp({{"frames/frame-0000.png/in the way", ""}, {"frames/frame-0001.png", "earlier"}});
        const auto before = everythingIn(temp);
        QVERIFY_THROWS_EXCEPTION(Error, save(temp.path("frames"), [] {}));
        QCOMPARE(everythingIn(temp), before);
    }

    void resultLargerThanTheDiskIsNotBegun_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("need");
        QTest::newRow("eight bytes a value") << "a.npy" << "8.0 PiB";
        QTest::newRow("TIFF may narrow them to four") << "a.tif" << "4.0 PiB";
        QTest::newRow("a digit and a comma") << "a.csv" << "2.0 PiB";
        QTest::newRow("gzip packs 1032 to 1 at best") << "a.nii.gz" << "7.9 TiB";
    }

    void resultLargerThanTheDiskIsNotBegun() {
        QFETCH(const QString, name);
        QFETCH(const QString, need);
        const TempFiles temp({});
        if (fs::space(temp.path({})).free > std::uintmax_t{7} << 40U) {
            QSKIP("this disk could hold the packed result");
        }
        const ChunkedImage values{{1 << 20, 1 << 15, 1 << 15}, ScalarType::Float64, [](const ChunkedImage::Take&) {
                                      throw Error("it was begun");
                                  }};
        const QString message = refusalOf([&] { writeImage(temp.path(name), values, {}); });
        QVERIFY2(message.contains(name + ": it needs at least " + need), qPrintable(message));
    }

    void laterSlabOfAnotherVersionIsRefused_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("source");
        const QByteArray header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 2\nencoding: raw\n";
        const QByteArray slice = pngFile(2, {"12"});
        QTest::newRow("one file") << Files{{"a.nrrd", header + "\n1234"}} << "a.nrrd";
        QTest::newRow("packed") << Files{{"a.nrrd.gz", gzip(header + "\n1234")}} << "a.nrrd.gz";
        QTest::newRow("a header's data") << Files{{"a.nhdr", header + "data file: a.raw\n"}, {"a.raw", "1234"}}
                                         << "a.nhdr";
        QTest::newRow("a slice of a folder") << Files{{"s1.png", slice}, {"s2.png", slice}} << "";
    }

    void laterSlabOfAnotherVersionIsRefused() {
        QFETCH(const Files, files);
        QFETCH(const QString, source);
        const QString victim = files.back().name;
        for (const Change change : {Change::Rewritten, Change::Replaced, Change::Shrunk, Change::Deleted}) {
            const TempFiles temp(files);
            backdate(temp.path(victim));
            VolumeLoader opened({.path = temp.path(source)}, ignoreProgress);
            QCOMPARE(opened.read({0, 1}, ignoreProgress).voxels.valueAt(0), '1');
            inflict(change, temp.path(victim));
            const QString message = refusalOf([&] { opened.read({1, 2}, ignoreProgress); });
            QVERIFY2(message.contains(victim + (change == Change::Deleted ? " has been moved" : " has changed")),
                     qPrintable(message));
        }
    }

    void changeInTheMiddleOfAReadIsRefused() {
        for (const Change change : {Change::Rewritten, Change::Replaced, Change::Shrunk, Change::Deleted}) {
            const TempFiles temp({{"a.raw", ""}});
            const std::string path = temp.path("a.raw");
            fs::resize_file(path, 20 << 20);
            backdate(path);
            int slabCount = 0;
            const auto meddle = [&](const Array&, std::int64_t) {
                if (++slabCount == 1) {
                    inflict(change, path);
                }
            };
            const QString message = refusalOf(
                [&] { loadVolume({.path = path, .raw = RawLayout{{256, 256, 320}}}, ignoreProgress, meddle); });
            QVERIFY2(message.contains("since it was opened"), qPrintable(message));
        }
    }

    void pictureThatShrinksWhileItIsDecodedEndsNothing() {
        const Volume noise = noiseVolume({2000, 2000, 1}, ScalarType::UInt8);
        QByteArrayList rows;
        for (std::int64_t y = 0; y < 2000; ++y) {
            rows << QByteArray(reinterpret_cast<const char*>(noise.voxels.bytes()) + y * 2000, 2000);
        }
        const QByteArray png = pngFile(2000, rows);
        for (int delayMs = 0; delayMs < 8; ++delayMs) {
            const TempFiles temp({{"a.png", png}});
            VolumeLoader opened({.path = temp.path("a.png")}, ignoreProgress);
            const std::jthread shrinking([&] {
                std::this_thread::sleep_for(std::chrono::milliseconds(delayMs));
                fs::resize_file(temp.path("a.png"), 100);
            });
            double last = -1;
            const QString message =
                refusalOf([&] { last = opened.read({0, 1}, ignoreProgress).voxels.valueAt(3'999'999); });
            QVERIFY2(last == noise.voxels.valueAt(3'999'999) || message.contains("a.png has changed"),
                     qPrintable(message));
        }
    }

    void pictureWithALongHeaderOpens() {
        const QByteArray comment = QByteArray::fromHex("fffeea62") + QByteArray(60'000, 'c');
        const TempFiles temp({{"a.jpg", flatJpegFile("A").insert(2, comment + comment)}});
        QCOMPARE(temp.load("a.jpg").voxels.valueAt(255), 'A');
    }
};

QTEST_GUILESS_MAIN(FileFaultsTest)
#include "FileFaultsTest.moc"
