#include "operations/settings/SessionFile.h"
#include "core/Error.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <filesystem>

using namespace raysum;

namespace {

std::string write(const QString& path, const QByteArray& contents) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size()) {
        throw std::runtime_error("cannot write");
    }
    return path.toStdString();
}

} // namespace

class SessionFileTest : public QObject {
    Q_OBJECT

private slots:
    void versionOneOpensWhole() {
        const QTemporaryDir folder;
        const std::string path = write(folder.filePath("v.json"), R"({"format": "raysum-view", "version": 1,
            "source": "phantom:head", "options": {"angle": "12.5", "depth": "-3:9", "mode": "max", "slice": 7,
            "slice-window": "-160:240", "invert": true, "log": false, "point": "1,2.5,7", "maximise": "slice"}})");
        ViewerState expected{
            .source = {.path = "phantom:head"},
            .scan = {.direction = Orbit{12.5, Interval{-3, 9}}, .mode = ProjectionMode::Max, .slice = 7},
            .cursor = {.point = Vec3{1, 2.5, 7}},
            .views = {.maximized = ViewName::Slice},
            .sessionFile = path};
        expected.views.slice.window = {-160, 240};
        expected.views.projection.colors.inverted = true;
        QVERIFY(loadSession(path) == expected);
    }

    // The first release wrote the angle beside an axis, and the even angles beside a list.
    void versionOneAlongAnAxisOpensWhole() {
        const QTemporaryDir folder;
        const ViewerState state =
            loadSession(write(folder.filePath("v.json"), R"({"format": "raysum-view", "version": 1,
            "source": "phantom:head", "options": {"from": "inferior", "angle": "30", "slab": "4:9", "about": "z",
            "angles": "7", "angle-list": "1,2", "beam": "cone", "source-distance": "900", "units": "mu"}})"));
        QVERIFY(state.scan.direction == Direction(AlongAxis{AnatomicalDirection::Inferior, IndexRange{4, 9}, 30}));
        QCOMPARE(anglesDegOf(state.scan.angles), (std::vector<double>{1, 2}));
        QVERIFY(state.scan.beam == BeamSettings(BeamKind::Cone, 900) &&
                state.scan.xray == XraySettings(Units::Attenuation));
    }

    void sourceIsFoundWhenBothHaveMoved() {
        const QTemporaryDir folder;
        QDir root(folder.path());
        QVERIFY(root.mkpath("old/views"));
        saveSession(folder.filePath("old/views/v.json").toStdString(),
                    {.source = {.path = write(folder.filePath("old/scan.nii"), "x")}});
        QVERIFY(root.rename("old", "new"));
        const ViewerState state = loadSession(folder.filePath("new/views/v.json").toStdString());
        QCOMPARE(state.source.path, folder.filePath("new/scan.nii").toStdString());
    }

    void filesBesideTheViewComeFirst_data() {
        QTest::addColumn<QByteArray>("view");
        const QByteArray start = R"({"format": "raysum-view", "version": 1, )";
        QTest::newRow("as it is saved") << QByteArray();
        QTest::newRow("as released, with the relative place of the source alone")
            << start + R"("source": "OLD/scan.nii", "relative_source": "../scan.nii", )" +
                   R"("options": {"mask": "OLD/masks/m.nii"}})";
        QTest::newRow("written by hand")
            << start + R"("source": "../scan.nii", "options": {"mask": "../masks/m.nii", "angle-file": "a.txt"}})";
    }

    void filesBesideTheViewComeFirst() {
        QFETCH(QByteArray, view);
        const QTemporaryDir folder;
        const QString old = folder.filePath("old");
        QVERIFY(QDir().mkpath(old + "/views") && QDir().mkpath(old + "/masks"));
        saveSession((old + "/views/v.json").toStdString(),
                    {.source = {.path = write(old + "/scan.nii", "x")},
                     .selection = {.maskPath = write(old + "/masks/m.nii", "x")}});
        write(old + "/views/a.txt", "5\n");
        if (!view.isEmpty()) {
            write(old + "/views/v.json", view.replace("OLD", old.toUtf8()));
        }
        const std::string copy = folder.filePath("copy").toStdString();
        std::filesystem::copy(old.toStdString(), copy, std::filesystem::copy_options::recursive);
        const ViewerState state = loadSession(copy + "/views/v.json");
        QCOMPARE(state.source.path, copy + "/scan.nii");
        QCOMPARE(state.selection.maskPath, copy + "/masks/m.nii");
    }

    void viewThatMovesAloneFindsItsFilesWhereTheyWere() {
        const QTemporaryDir folder;
        const QTemporaryDir elsewhere;
        ViewerState state{.source = {.path = write(folder.filePath("scan.nii"), "x")},
                          .selection = {.maskPath = write(folder.filePath("m.nii"), "x")},
                          .sessionFile = elsewhere.filePath("v.json").toStdString()};
        saveSession(folder.filePath("v.json").toStdString(), state);
        QVERIFY(QFile::copy(folder.filePath("v.json"), elsewhere.filePath("v.json")));
        QVERIFY(loadSession(state.sessionFile) == state);
    }

    void editedSourceBeatsItsOldRelativePlace() {
        const QTemporaryDir folder;
        write(folder.filePath("old.nii"), "x");
        const std::string source = write(folder.filePath("new.nii"), "x");
        QByteArray view = R"({"format": "raysum-view", "version": 1, "options": {}, )"
                          R"("relative_source": "old.nii", "source": "NEW"})";
        QCOMPARE(loadSession(write(folder.filePath("v.json"), view.replace("NEW", source.c_str()))).source.path,
                 source);
    }

    void nameThatIsNotUtf8IsNotSaved() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("v.json").toStdString();
        QVERIFY_THROWS_EXCEPTION(Error, saveSession(path, {.source = {.path = "\xf6.nii"}}));
        QVERIFY_THROWS_EXCEPTION(Error, saveSession(path, {.selection = {.maskPath = "\xf6.nii"}}));
    }

    void badFileNamesItsCause_data() {
        QTest::addColumn<QByteArray>("contents");
        QTest::addColumn<QString>("cause");
        const QByteArray start = R"({"format": "raysum-view", "source": "phantom:bead", "version": )";
        QTest::newRow("cut short") << start << "not valid JSON";
        QTest::newRow("empty") << QByteArray() << "not valid JSON";
        QTest::newRow("zeros, as after a crash") << QByteArray(512, '\0') << "not valid JSON";
        QTest::newRow("nested without end") << QByteArray(100'000, '[') << "not valid JSON";
        QTest::newRow("no value") << start + R"(1, "options": {"invert": null}})" << "invert";
        QTest::newRow("another program's") << QByteArray(R"({"EchoTime": 3})") << "not a view";
        QTest::newRow("newer") << start + R"(2, "options": {}})" << "newer Raysum";
        QTest::newRow("bad value") << start + R"(1, "options": {"mode": "best"}})" << "--mode";
        QTest::newRow("a depth along an axis") << start + R"(1, "options": {"axis": "x", "depth": "1:2"}})" << "depth";
        QTest::newRow("a name in Latin-1") << start + "1, \"options\": {\"mask\": \"\xf6.nii\"}}" << "UTF-8";
        QTest::newRow("such a name from Python") << start + R"(1, "options": {"mask": "\udcf6.nii"}})" << "UTF-8";
        QTest::newRow("names an output") << start + R"(1, "options": {"output": "a.png"}})" << "--output";
    }

    void badFileNamesItsCause() {
        QFETCH(QByteArray, contents);
        QFETCH(QString, cause);
        const QTemporaryDir folder;
        try {
            (void)loadSession(write(folder.filePath("bad.json"), contents));
            QFAIL("accepted");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains("bad.json") && QString(error.what()).contains(cause), error.what());
        }
    }
};

QTEST_APPLESS_MAIN(SessionFileTest)
#include "SessionFileTest.moc"
