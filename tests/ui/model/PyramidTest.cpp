// Which level of a pyramid the window opens, crops and returns to.

#include "operations/settings/SessionFile.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/SourceActions.h"

#include <QDir>

using namespace raysum;
using test::SessionFixture;

namespace {

/// 8192³ voxels of 1 mm in level 0, and 64 times fewer along each axis in each of two more. Each level holds its own
/// number, except for the chunk of level 0 that starts at 4096, 8, 16, which holds 9.
QString writePyramid(const QTemporaryDir& folder) {
    QStringList datasets;
    for (int level = 0, step = 1; level < 3; ++level, step *= 64) {
        QDir(folder.path()).mkdir(QString::number(level));
        test::writeFile(folder.filePath(QString("%1/.zarray").arg(level)),
                        QString(R"({"zarr_format":2, "shape":[%1,%1,%1], "chunks":[8,8,8], "dtype":"|u1", "order":"C",
                                    "compressor":null, "fill_value":%2})")
                            .arg(8192 / step)
                            .arg(level)
                            .toUtf8());
        datasets << QString(R"({"path":"%1", "coordinateTransformations":[{"type":"scale", "scale":[%2,%2,%2]},
                                {"type":"translation", "translation":[%3,%3,%3]}]})")
                        .arg(level)
                        .arg(step)
                        .arg((step - 1) / 2.0);
    }
    test::writeFile(folder.filePath("0/2.1.512"), QByteArray(512, 9));
    test::writeFile(folder.filePath(".zattrs"),
                    QString(R"({"multiscales":[{"datasets":[%1], "axes":[{"name":"z", "unit":"millimeter"},
                                {"name":"y", "unit":"millimeter"}, {"name":"x", "unit":"millimeter"}]}]})")
                        .arg(datasets.join(','))
                        .toUtf8());
    return folder.path();
}

void cropTo(SessionFixture& fixture, const Box& box) {
    fixture.session.change([&](ViewerState& state) { state.selection.box = box; });
    edit::cropToBox(fixture.session);
    fixture.settle();
}

} // namespace

class PyramidTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_path = writePyramid(m_folder);

private slots:
    void opensTheFinestLevelThatFitsAndSaysSo() {
        SessionFixture fixture(m_path);
        QCOMPARE(fixture.session.state().source.level, 1);
        QVERIFY(fixture.session.volume().size() == Size3(128, 128, 128));
        QVERIFY(fixture.takeMessages().join(' ').contains("level 1 of the pyramid"));

        const QTemporaryDir views;
        saveSession(views.filePath("view.json").toStdString(), fixture.session.state());
        QCOMPARE(loadSession(views.filePath("view.json").toStdString()).source.level, 1);
    }

    void levelThatIsGivenIsKept() {
        SessionFixture fixture(ViewerState{.source = {.path = m_path.toStdString(), .level = 2}});
        QCOMPARE(fixture.session.volume().voxels.valueAt(0), 2.0);
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void cropReadsTheFinestLevelThatFitsAndIsUndone() {
        SessionFixture fixture(m_path);
        const Session& session = fixture.session;
        cropTo(fixture, {{32, 128}, {0, 100}, {0, 64}});
        QCOMPARE(session.state().source.level, 1);
        QVERIFY(session.volume().size() == Size3(96, 100, 64));

        cropTo(fixture, {{32, 33}, {0, 1}, {0, 2}});
        QCOMPARE(session.state().source.level, 0);
        QVERIFY(session.volume().size() == Size3(64, 64, 128));
        QVERIFY(session.geometry().originMm == Vec3(4096, 0, 0));
        QCOMPARE(session.volume().voxels.valueAt((16 * 64 + 8) * std::int64_t{64}), 9.0);

        edit::openWhole(fixture.session);
        fixture.settle();
        QCOMPARE(session.state().source.level, 1);
        QVERIFY(session.volume().size() == Size3(128, 128, 128));
    }

    void metadataAreNoSavedView() { QVERIFY(!isSessionFile("scan.zarr/zarr.json")); }
};

QTEST_GUILESS_MAIN(PyramidTest)
#include "PyramidTest.moc"
