#include "gpu/Cuda.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>

using namespace raysum;

class CommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] test::Outcome run(const QString& line) const { return test::runLine(m_folder, line); }

    /// The last values of a .npy file.
    template <typename T>
    [[nodiscard]] std::vector<T> tailOf(const QString& name, std::size_t count) const {
        const QByteArray bytes = test::contentsOf(m_folder.filePath(name)).right(count * sizeof(T));
        std::vector<T> values(count);
        std::memcpy(values.data(), bytes.constData(), bytes.size());
        return values;
    }

private slots:
    void initTestCase() {
        // 4 x 2 x 3 voxels of x + 10 y, with y twice as wide as x.
        const Volume ramp = test::makeVolume({4, 2, 3}, ScalarType::Int16,
                                             [](const Size3& at) { return static_cast<double>(at.x + 10 * at.y); });
        test::writeVolume(m_folder, "ramp.nrrd", test::withSpacing(ramp, {0.5, 1, 2}));
    }

    void infoDescribesTheVolume() {
        const QJsonObject info = run("raysum info ramp.nrrd --json").json();
        QCOMPARE(info["size"].toArray(), (QJsonArray{4, 2, 3}));
        QCOMPARE(info["spacing_mm"].toArray(), (QJsonArray{0.5, 1, 2}));
        QCOMPARE(info["type"].toString(), "int16");
        QCOMPARE(info["max"].toDouble(), 13);
        QCOMPARE(info["sum"].toDouble(), 156);
    }

    void infoListsLevelsAndReadsTheOneAskedFor() {
        const QByteArray array = R"({"zarr_format":2, "shape":[N,N,N], "chunks":[2,2,2], "dtype":"|u1", "order":"C",
                                     "compressor":null, "fill_value":1})";
        QVERIFY(QDir(m_folder.path()).mkpath("p.zarr/0") && QDir(m_folder.path()).mkpath("p.zarr/1"));
        const auto write = [&](const QString& name, const QByteArray& text) {
            QFile file(m_folder.filePath("p.zarr/" + name));
            return file.open(QIODevice::WriteOnly) && file.write(text) == text.size();
        };
        QVERIFY(write(".zattrs", R"({"multiscales":[{"datasets":[{"path":"0"}, {"path":"1"}]}]})"));
        QVERIFY(write("0/.zarray", QByteArray(array).replace('N', "4")));
        QVERIFY(write("1/.zarray", QByteArray(array).replace('N', "2")));

        const QJsonObject info = run("raysum info p.zarr --json").json();
        QCOMPARE(info["level_sizes"].toArray(), (QJsonArray{QJsonArray{4, 4, 4}, QJsonArray{2, 2, 2}}));
        QCOMPARE(info["sum"].toInt(), 64);
        QCOMPARE(run("raysum info p.zarr --level 1 --json").json()["sum"].toInt(), 8);
        QVERIFY(run("raysum info p.zarr --level 2").errors.contains("no --level 2"));
    }

    void fileAndResultMayBothBeLargerThanMemory() {
        QFile file(m_folder.filePath("big.raw"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.seek((1000LL << 20) - 1) && file.putChar(7) && file.flush());
        const auto runCapped = [&](const QString& command, const QString& options) {
            return run(QString("ulimit -d 500000; raysum %1 big.raw --raw 1024x1024x1000:uint8 --backend cpu %2")
                           .arg(command, options));
        };
        QCOMPARE(runCapped("info", "--json").json()["sum"].toDouble(), 7);
        QCOMPARE(runCapped("project", "--axis z -o z.npy").errors, "");
        QCOMPARE(tailOf<std::int64_t>("z.npy", 2), (std::vector<std::int64_t>{0, 7}));
        QCOMPARE(
            runCapped("sinogram", "--crop 1023:1024,1023:1024,0:1000 --all --angles 250 --bins 1000 -o all.npy").errors,
            "");
        QCOMPARE(QFileInfo(m_folder.filePath("all.npy")).size() / 1'000'000, 1000);
        QVERIFY(QFile::remove(m_folder.filePath("all.npy")));
    }

    void remapAndGridCountWhatTheyPlace() {
        const QJsonObject binned = run("raysum remap ramp.nrrd --bin 3 -o binned.npy --json").json();
        QCOMPARE(binned["backend"].toString(), cudaUnavailableReason() ? "cpu" : "cuda");
        QCOMPARE(binned["collisions"].toInt(), 22);
        QCOMPARE(tailOf<std::int32_t>("binned.npy", 2), (std::vector<std::int32_t>{108, 48}));
        QCOMPARE(run("raysum project ramp.nrrd --bin 3 --collisions max --axis z -o z.npy").errors, "");
        QCOMPARE(tailOf<std::int64_t>("z.npy", 2), (std::vector<std::int64_t>{12, 13}));

        const QJsonObject grid =
            run(R"(printf '0 0 0\n0 0 0\n5 0 0\n' > p.csv; raysum grid p.csv --size 3,1,1 -o p.npy --json)").json();
        QCOMPARE((QJsonArray{grid["placed"], grid["outside"], grid["empty"], grid["collisions"]}),
                 (QJsonArray{2, 1, 2, 1}));
        QVERIFY(!run("raysum grid p.csv -o p.csv").errors.isEmpty());
        QCOMPARE(run("raysum info p.csv --json").json()["sum"].toInt(), 3);
    }

    void convertKeepsACropInItsPlace() {
        test::writeFile(m_folder.filePath("placed.mha"),
                        "NDims = 3\nDimSize = 2 1 1\nElementSpacing = 3 1 1\nOffset = 10 20 30\n"
                        "TransformMatrix = 0 1 0 -1 0 0 0 0 1\nElementType = MET_UCHAR\nElementDataFile = LOCAL\nAB");
        QCOMPARE(run("raysum convert placed.mha --crop 1:2,0:1,0:1 -o crop.nii.gz").errors, "");
        const QJsonObject info = run("raysum info crop.nii.gz --json").json();
        QCOMPARE(info["origin_mm"].toArray(), (QJsonArray{10, 23, 30}));
        QCOMPARE(info["sum"].toInt(), 'B');
    }

    void convertWritesADrawing() {
        const test::Outcome outcome = run("raysum convert phantom:blank:16 --draw 3,100,8,8 -o drawn.nrrd --json");
        QCOMPARE(outcome.json()["backend"].toString(), "cpu");
        QCOMPARE(run("raysum info drawn.nrrd --json").json()["sum"].toInt(), 3 * 16 * 16);
    }

    void americanSpellingsAreAccepted() {
        const auto written = [&](const QString& options) {
            QFile::remove(m_folder.filePath("fan.npy"));
            (void)run("raysum project ramp.nrrd --angle 30 --beam fan -o fan.npy " + options);
            return test::contentsOf(m_folder.filePath("fan.npy"));
        };
        const QByteArray shifted = written("--centre 1 --isocentre 1,0,1");
        QCOMPARE(written("--center 1 --isocenter 1,0,1"), shifted);
        QVERIFY(written("") != shifted);
    }

    void projectNeedsNoDisplay() {
        const test::Outcome done = run("DISPLAY= raysum project ramp.nrrd --axis y --background -1 -o y.npy --json");
        QCOMPARE(done.json()["backend"].toString(), cudaUnavailableReason() ? "cpu" : "cuda");
        QCOMPARE(tailOf<std::int64_t>("y.npy", 4), (std::vector<std::int64_t>{12, 14, 16, 18}));
    }

    void sinogramReadsAnAngleFile_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("plain") << QByteArray("0\n180\n");
        QTest::newRow("saved on Windows") << QByteArray("\xef\xbb\xbf 0,0\r\n\r\n+180,0 # back\r\n");
    }

    void sinogramReadsAnAngleFile() {
        QFETCH(QByteArray, text);
        test::writeFile(m_folder.filePath("angles.txt"), text);
        QCOMPARE(run("raysum sinogram ramp.nrrd --angle-file angles.txt --bins 4 -o s.npy").status, 0);
        QCOMPARE(tailOf<float>("s.npy", 8), (std::vector<float>{10, 12, 14, 16, 16, 14, 12, 10}));
    }

    void pngHasTheTrueAspect() {
        QCOMPARE(run("DISPLAY= raysum project ramp.nrrd --axis z --window 0:51 -o z.png").status, 0);
        const QImage image(m_folder.filePath("z.png"));
        QCOMPARE(image.size(), QSize(4, 4));
        QCOMPARE(qGray(image.pixel(3, 0)), 3 * 3 * 5);
        QCOMPARE(qGray(image.pixel(3, 3)), 13 * 3 * 5);
    }

    void widePngKeepsEveryColumn() {
        test::writeFile(m_folder.filePath("stripes.raw"), QByteArray("\0\1", 2).repeated(10'000));
        QCOMPARE(run("raysum project stripes.raw --raw 20000x1x1:uint8 --axis z --window 0:1 -o wide.png").errors, "");
        const QImage image(m_folder.filePath("wide.png"));
        QCOMPARE(image.width(), 20'000);
        for (int x = 0; x < image.width(); ++x) {
            QCOMPARE(qGray(image.pixel(x, 0)), x % 2 * 255);
        }
    }

    void screenshotHasItsSizeAndValues() {
        const test::Outcome done =
            run("QT_SCALE_FACTOR=1.5 raysum screenshot ramp.nrrd --view projection --axis z --plain "
                "--nearest --window 0:51 --size 101x101 -o shot.png --json");
        QVERIFY2(done.json().contains("display"), qPrintable(done.errors));
        const QImage image(m_folder.filePath("shot.png"));
        QCOMPARE(image.size(), QSize(101, 101));
        QCOMPARE(qGray(image.pixel(90, 10)), 3 * 3 * 5);
        QCOMPARE(qGray(image.pixel(10, 90)), 10 * 3 * 5);
    }

    void errorsNameTheirCause_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("missing source") << "raysum project gone.nii --axis z -o out.npy" << 1 << "gone.nii";
        QTest::newRow("missing folder") << "raysum project ramp.nrrd --axis z -o no/out.npy" << 1 << "no/";
        QTest::newRow("no direction") << "raysum project ramp.nrrd -o out.npy" << 2 << "--axis";
        QTest::newRow("two directions") << "raysum project ramp.nrrd --axis z --angle 3 -o out.npy" << 2 << "--angle";
        QTest::newRow("no output") << "raysum sinogram ramp.nrrd" << 2 << "-o";
        QTest::newRow("unknown format") << "raysum sinogram ramp.nrrd -o out.doc" << 2 << ".npy";
        QTest::newRow("unknown option") << "raysum info ramp.nrrd --fast" << 2 << "--fast";
        QTest::newRow("value left out") << "raysum sinogram ramp.nrrd --slice -o out.npy" << 2 << "--slice";
        QTest::newRow("slice outside") << "raysum screenshot ramp.nrrd --slice 3 -o out.png" << 2 << "--slice 3";
        QTest::newRow("bad angle file") << "raysum sinogram ramp.nrrd --angle-file ramp.nrrd -o out.npy" << 1
                                        << "angles in ramp.nrrd";
        QTest::newRow("no display") << "DISPLAY= WAYLAND_DISPLAY= raysum" << 1 << "display";
        QTest::newRow("no device") << "CUDA_VISIBLE_DEVICES= raysum sinogram ramp.nrrd --backend cuda -o out.npy" << 1
                                   << "--backend cuda";
        QTest::newRow("terminal codes in a name") << "raysum info 'a\033[2J.nii'" << 1 << "a?[2J.nii";
    }

    void errorsNameTheirCause() {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const test::Outcome done = run(line);
        QVERIFY2(done.errors.contains(cause) && done.errors.count('\n') == 1, qPrintable(done.errors));
        QCOMPARE(done.status, status);
        QCOMPARE(QDir(m_folder.path()).entryList({"out*"}), QStringList());
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "CommandsTest.moc"
