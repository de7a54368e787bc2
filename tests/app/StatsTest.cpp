#include "gpu/Cuda.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"

#include <QJsonArray>

using namespace raysum;

class StatsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] test::Outcome run(const QString& line) const { return test::runLine(m_folder, line); }
    [[nodiscard]] QByteArray contents(const QString& name) const { return test::contentsOf(m_folder.filePath(name)); }

private slots:
    void initTestCase() {
        // 4 x 2 x 3 voxels of x + 10 y, each of 3 mm³. The mask keeps x = 3.
        const Volume ramp = test::makeVolume({4, 2, 3}, ScalarType::Int16,
                                             [](const Size3& at) { return static_cast<double>(at.x + 10 * at.y); });
        test::writeVolume(m_folder, "ramp.nrrd", test::withSpacing(ramp, {0.5, 2, 3}));
        test::writeVolume(m_folder, "mask.nrrd", test::makeVolume({4, 2, 3}, ScalarType::UInt8, [](const Size3& at) {
                              return at.x == 3 ? 1 : 0;
                          }));
        test::writeVolume(m_folder, "other.nrrd", test::constantVolume({5, 2, 3}, ScalarType::UInt8, 1));
    }

    void givesEveryFigure() {
        QJsonObject found =
            run("DISPLAY= raysum stats ramp.nrrd --mask mask.nrrd --histogram 2 --axis y --json").json();
        QCOMPARE(found.take("backend").toString(), cudaUnavailableReason() ? "cpu" : "cuda");
        QCOMPARE(found.take("ray_variance_total").toDouble(), 3 * 25.0);
        QCOMPARE(found.take("variance").toDouble(), 30.0);
        found.remove("peak_device_bytes");
        const QJsonObject histogram{{"edges", QJsonArray{3, 8, 13}}, {"counts", QJsonArray{3, 3}}};
        QCOMPARE(found, (QJsonObject{{"count", 6},
                                     {"sum", 48},
                                     {"mean", 8},
                                     {"min", 3},
                                     {"max", 13},
                                     {"centroid", QJsonArray{3, 0.5, 1}},
                                     {"volume_mm3", 18},
                                     {"histogram", histogram},
                                     {"warnings", QJsonArray()}}));
        const QString text = run("raysum stats ramp.nrrd --histogram 1").output.simplified();
        QVERIFY2(text.startsWith("count 24 sum 156 mean 6.5 ") && text.endsWith(" 72 from to count 0 13 24"),
                 qPrintable(text));
    }

    void leavesUndefinedStatisticsNull() {
        const QJsonObject found = run("raysum stats ramp.nrrd --above 13 --histogram 2 --json").json();
        for (const char* name : {"mean", "variance", "min", "max", "centroid"}) {
            QVERIFY2(found[name].isNull(), name);
        }
        QCOMPARE(found["histogram"]["edges"].toArray(), (QJsonArray{0, 0.5, 1}));
    }

    void selects_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("sum");
        QTest::newRow("between thresholds") << "--above 2 --below 11" << 3 * (3 + 10.0);
        QTest::newRow("a box") << "--box 1:3,1:2,0:1" << 11 + 12.0;
        QTest::newRow("a slab") << "--axis x --slab 3:4" << 3 * (3 + 13.0);
        QTest::newRow("a slab of a box") << "--box 1:3,1:2,0:1 --axis x --slab 2:4" << 12.0;
        QTest::newRow("a depth at 0 degrees runs along y") << "--depth 0:5" << 3 * 46.0;
        QTest::newRow("and at 90 along x") << "--angle 90 --depth 0.75:5" << 3 * (3 + 13.0);
        QTest::newRow("the mask is cropped too") << "--mask mask.nrrd --crop 2:4,0:1,0:3" << 3 * 3.0;
        QTest::newRow("and downsampled") << "--mask mask.nrrd --downsample 2" << 2 * 7.5;
        QTest::newRow("and binned") << "--mask mask.nrrd --bin 2" << 3 * 30.0;
    }

    void selects() {
        QFETCH(QString, options);
        QTEST(run("raysum stats ramp.nrrd --json " + options).json()["sum"].toDouble(), "sum");
    }

    void listsPointsInStorageOrder() {
        QCOMPARE(run("raysum stats ramp.nrrd --above 11 --axis z --slab 1:3 --points p.csv").status, 0);
        QCOMPARE(contents("p.csv"), "x,y,z,value\n2,1,1,12\n3,1,1,13\n2,1,2,12\n3,1,2,13\n");
    }

    void restrictsProjectionsAndSinograms() {
        QCOMPARE(run("raysum project ramp.nrrd --axis z --above 2 --below 12 -o z.csv").errors, "");
        QCOMPARE(contents("z.csv"), "0,0,0,9\n30,33,0,0\n");
        QCOMPARE(run("raysum sinogram ramp.nrrd --mask mask.nrrd --angles 1 --bins 4 -o s.csv").errors, "");
        QCOMPARE(contents("s.csv"), "0,0,0,16\n");
        QCOMPARE(run("raysum project ramp.nrrd --axis z --below 13 --window 0:51 -o z.png").errors, "");
        const QImage image(m_folder.filePath("z.png"));
        QCOMPARE(qGray(image.pixel(2, image.height() - 1)), 12 * 3 * 5);
        QCOMPARE(qGray(image.pixel(3, image.height() - 1)), 0);
    }

    void errorsNameTheirCause_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        const QString stats = "raysum stats ramp.nrrd ";
        const QString sizes = "other.nrrd: the mask has 5×2×3 voxels, but the volume has 4×2×3";
        QTest::newRow("another size") << stats + "--mask other.nrrd --points out.csv" << 1 << sizes;
        QTest::newRow("which a crop would hide") << stats + "--mask other.nrrd --crop 0:2,0:2,0:2" << 1 << sizes;
        QTest::newRow("missing mask") << stats + "--mask gone.nii" << 1 << "gone.nii";
        QTest::newRow("points over the source") << stats + "--points ./ramp.nrrd" << 1 << "ramp.nrrd";
        QTest::newRow("points over the mask") << stats + "--mask mask.nrrd --points mask.nrrd" << 1 << "mask.nrrd";
        QTest::newRow("a result over the mask")
            << "raysum project ramp.nrrd --axis z --mask mask.nrrd -o mask.nrrd" << 1 << "mask.nrrd";
        QTest::newRow("no bins") << stats + "--histogram 0" << 2 << "--histogram";
        QTest::newRow("box outside") << stats + "--box 0:5,0:1,0:1" << 2 << "--box";
        QTest::newRow("slab without an axis") << stats + "--slab 0:1" << 2 << "--axis";
        QTest::newRow("angle without a depth") << stats + "--angle 30" << 2 << "--depth";
        QTest::newRow("larger than memory")
            << "truncate -s 500M big.raw; ulimit -d 900000; raysum project big.raw --raw 1024x1024x500:uint8 "
               "--backend cpu --axis z --above 1 -o out.npy"
            << 1 << "--downsample";
    }

    void errorsNameTheirCause() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const QByteArray inputs = contents("ramp.nrrd") + contents("mask.nrrd");
        const test::Outcome done = run(line);
        QVERIFY2(done.errors.contains(cause), qPrintable(done.errors));
        QTEST(done.status, "status");
        QCOMPARE(contents("ramp.nrrd") + contents("mask.nrrd"), inputs);
        QCOMPARE(QDir(m_folder.path()).entryList({"out*"}), QStringList());
    }
};

QTEST_GUILESS_MAIN(StatsTest)
#include "StatsTest.moc"
