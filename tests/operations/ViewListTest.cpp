// --geometry and --save-geometry, and the files that they read and write.

#include "core/Error.h"
#include "io/GeometryFile.h"
#include "io/LoadVolume.h"
#include "operations/Project.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"

#include <QFile>
#include <QTemporaryDir>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

class ViewListTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] std::string path(const QString& name) const { return m_folder.filePath(name).toStdString(); }

    std::string written(const QByteArray& text) {
        QFile file(m_folder.filePath("written.txt"));
        return file.open(QIODevice::WriteOnly) && file.write(text) == text.size() ? path("written.txt") : "";
    }

    Array project(const QString& words) {
        auto settings = parse<ProjectSettings>(Command::Project, words);
        settings.source.path = path("volume.nrrd");
        settings.output.path = path("result.npy");
        writeProjection(Command::Project, settings, {.warn = [](const std::string& /*warning*/) {}});
        return loadVolume({.path = settings.output.path}, ignoreProgress).volume.voxels;
    }

private slots:
    void initTestCase() {
        Volume volume = withSpacing(noiseVolume({17, 14, 11}, ScalarType::Int16), {0.8, 1, 1.5});
        volume.geometry.originMm = {10, 20, 30};
        volume.geometry.direction = {{0, 0.6, 0.8}, {-1, 0, 0}, {0, -0.8, 0.6}};
        volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
        writeImage(path("volume.nrrd"), volume.voxels, {volume.geometry});
    }

    void savedViewGivesItsProjectionAgain_data() {
        QTest::addColumn<QString>("view");
        QTest::addColumn<QString>("common");
        QTest::newRow("a C-arm") << "c-arm=30,20" << "beam=cone";
        QTest::newRow("parallel rays in a slab") << "angle=70 elevation=-25 roll=10 isocentre=5,6,7" << "depth=-2:3";
        QTest::newRow("rows that are slices") << "angle=33 centre=1.5" << "mode=integral";
    }

    void savedViewGivesItsProjectionAgain() {
        QFETCH(const QString, view);
        QFETCH(const QString, common);
        const QString file = m_folder.filePath("view.txt");
        const Array expected = project(view + ' ' + common + " save-geometry=" + file);
        const Array found = project(
            common +
            QString(" geometry=%1 rows=%2 bins=%3").arg(file).arg(expected.shape()[1]).arg(expected.shape()[2]));
        QCOMPARE_LE(errorOfPeak(asDoubles(found), asDoubles(expected)), 1e-5);
    }

    void savedViewIsInTheWorld() {
        project("c-arm=0,0 beam=cone source-distance=100 detector-distance=50 pitch=2 isocentre=0,0,0 save-geometry=" +
                m_folder.filePath("view.txt"));
        const ViewGeometry view = readGeometryFile(path("view.txt"), BeamKind::Cone).at(0);
        QCOMPARE_LE(length(view.sourceOrDirection - Vec3{10, 120, 30}) +
                        length(view.detectorCenter - Vec3{10, -30, 30}) + length(view.u - Vec3{2, 0, 0}) +
                        length(view.v - Vec3{0, 0, -2}),
                    1e-9);
    }

    void viewsComeFirstInTheResult() {
        const std::string file = written("0 1 0 3 20 41 1 0 0 0 0 1\n0 1 0 900 0 0 1 0 0 0 0 1\n");
        const Array values = project("rows=3 bins=4 geometry=" + QString::fromStdString(file));
        QCOMPARE(values.shape(), (Shape{2, 3, 4}));
        QCOMPARE(std::ranges::count(values.as<float>().first(12), 0), 0);
        QCOMPARE(std::ranges::count(values.as<float>().last(12), 0), 12);
    }

    void readsWhatPeopleSave_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("NumPy") << QByteArray("# poses\n0.0e+00 1.5e+00 0 4 5 6 1 0 0 0 0 1 # the first\n");
        QTest::newRow("a spreadsheet") << QByteArray(
            "\xef\xbb\xbf"
            "a,b,c,d,e,f,g,h,i,j,k,l\r\n0,1.5,0,4,5,6,1,0,0,0,0,1,\r\n,,,\r\n");
        QTest::newRow("named axes") << QByteArray("ray X,ray Y,ray Z,dx,dy,dz,ux,uy,uz,vx,vy,vz\n"
                                                  "0,1.5,0,4,5,6,1,0,0,0,0,1");
        QTest::newRow("decimal commas") << QByteArray("0;1,5;0;4;5;6;1;0;0;0;0;1");
        QTest::newRow("tabs") << QByteArray("0\t1.5\t0\t4\t5\t6\t1\t0\t0\t0\t0\t1\n\n");
    }

    void readsWhatPeopleSave() {
        QFETCH(const QByteArray, text);
        const std::vector<ViewGeometry> expected{{BeamKind::Parallel, {0, 1.5, 0}, {4, 5, 6}, {1, 0, 0}, {0, 0, 1}}};
        QVERIFY(readGeometryFile(written(text), BeamKind::Parallel) == expected);
    }

    void namesWhatIsWrong_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("too few") << QByteArray("0 1 0 0 0 0 1 0 0 0 0 1\n1 2 3\n") << "line 2: it has 3 numbers";
        QTest::newRow("no number") << QByteArray("0 1 0 0 nan 0 1 0 0 0 0 1") << "not a length";
        QTest::newRow("no plane") << QByteArray("0 1 0 0 0 0 1 0 0 2 0 0") << "span no plane";
        QTest::newRow("no direction") << QByteArray("0 0 0 0 0 0 1 0 0 0 0 1") << "do not cross";
        QTest::newRow("thousands") << QByteArray("0;1;0;1,200;0;0;1;0;0;0;0;1") << "thousands";
        QTest::newRow("z first") << QByteArray("rz,ry,rx,dz,dy,dx,uz,uy,ux,vz,vy,vx\n0,1,0,0,0,0,0,0,1,1,0,0")
                                 << "another order";
        QTest::newRow("empty") << QByteArray("# nothing\n") << "no views";
    }

    void namesWhatIsWrong() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, cause);
        try {
            (void)readGeometryFile(written(text), BeamKind::Parallel);
            QFAIL("accepted");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains(cause), error.what());
        }
    }
};

QTEST_GUILESS_MAIN(ViewListTest)
#include "ViewListTest.moc"
