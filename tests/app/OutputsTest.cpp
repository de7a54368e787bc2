// What the real program, and the window's exports, refuse to write over.

#include "core/Error.h"
#include "operations/settings/CommandSettings.h"
#include "operations/settings/FilesOf.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/support/Program.h"

#include <QRegularExpression>
#include <QTest>

using namespace raysum;

namespace {

constexpr const char* makeInputs = R"(set -e
    raysum project phantom:bead:8 --axis z -o a.png; raysum convert phantom:bead:8 -o v.tif; cp v.tif m.tif
    seq 0 30 60 > a.csv; printf 'x,y,z\n0,0,0\n' > p.csv; mkdir f; cp a.png f/frame-0003.png; cp a.png f/frame-0004.png
    echo '{"format": "raysum-view", "version": 1, "source": "v.tif", "options": {"mask": "m.tif"}}' > view.json)";

/// The names, links and checksums of all that is in a folder.
QString listingOf(const QTemporaryDir& folder) {
    return test::runLine(folder, "find . -type f -exec cksum {} + -o -printf '%p %l\\n' | sort").output;
}

template <typename Settings>
void verifyFileOptionsAreMarked(std::initializer_list<Command> commands) {
    for (const Command command : commands) {
        Settings settings;
        const OptionList list = optionsOf(command, settings);
        for (const Option& option : list.options()) {
            const bool namesFile =
                QString::fromStdString(option.placeholder).contains(QRegularExpression("FILE|OUT|DIR|FOLDER"));
            QVERIFY2(namesFile == static_cast<bool>(option.path), option.name.c_str());
        }
    }
}

} // namespace

class OutputsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_inputs;

private slots:
    void initTestCase() { QCOMPARE(test::runLine(m_inputs, makeInputs).errors, ""); }

    void refusalChangesNothing_data() {
        QTest::addColumn<QString>("make");
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QString& line, const char* cause, const QString& make = {}) {
            QTest::newRow(name) << make << "raysum " + line << cause;
        };
        const QString movie = "movie --angles 2 --view slice --size 99x99 ";
        row("the source, spelled otherwise", "convert v.tif -o f/../v.tif", "is the source");
        row("a hard link", "convert v.tif -o h.tif", "is the source", "ln v.tif h.tif");
        row("a symbolic link", "convert v.tif -o s.tif", "is the source", "ln -s v.tif s.tif");
        row("a slice", "project f --axis z -o f/frame-0004.png", "a part of the source");
        row("a detached data file", "stats h.nhdr --points a.csv", "a part of the source",
            R"(printf 'NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\ndata file: a.csv\n' > h.nhdr)");
        row("a point list", "grid p.csv -o p.csv", "is the source");
        row("the mask", "project v.tif --axis z --mask m.tif -o m.tif", "is the mask");
        row("the angle file", "sinogram v.tif --angle-file a.csv -o ./a.csv", "is the angle file");
        row("one that was replaced", "reconstruct v.tif --angle-file a.csv --angle-file b.csv -o a.csv",
            "is the angle file", "cp a.csv b.csv");
        row("a view's source", "screenshot view.json -o v.tif", "is the source");
        row("a view's mask, though replaced", "screenshot view.json --mask v.tif -o m.tif", "the saved view names");
        row("the view itself", "screenshot view.json -o s.png", "is the saved view", "ln view.json s.png");
        row("a frame", movie + "f/frame-0004.png -o f", "is the source");
        row("a folder of frames", movie + "f -o f", "is the source");
        row("a slice that is a later frame", movie + "g -o f", "a part of the source",
            "mkdir g; cp a.png g/s1.png; ln -s ../f/frame-0004.png g/s2.png");
        row("another format", "stats v.tif --points m.tif", "not named as a .csv");
        row("a format that is not written", "stats v.tif --points view.json", "not named as a .csv");
        row("another format behind a link", "project v.tif --axis z -o s.png", "not named as a .png",
            "ln -s m.tif s.png");
        row("both outputs in one file", "stats v.tif --points a.csv >> a.csv", "standard output");
        row("a full standard output", "stats v.tif --points a.csv > /dev/full", "standard output");
        row("a closed one", "project v.tif --axis z -o a.png --json >&-", "standard output");
        row("frames, and a full one", movie + "v.tif -o f --json > /dev/full", "standard output");
        row("a result of petabytes", "sinogram v.tif --all --angles 1000000 --bins 16000000 -o o.npy",
            "o.npy: it needs at least");
        row("a grid of petabytes", "grid p.csv --size 200000,200000,200000 -o o.npy", "o.npy: it needs at least");
        row("a movie's size, before the source", "movie gone.nii --size 16384x16384 -o o.gif", "16384x16384");
        row("a name in Latin-1", R"(convert v.tif -o $(printf '\366').npy)", R"(\xf6.npy is not UTF-8)");
        row("a link to such a name", "convert v.tif -o s.npy", "not UTF-8", R"(ln -s $(printf '\366').npy s.npy)");
    }

    void refusalChangesNothing() {
        QFETCH(const QString, make);
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "cp -r '" + m_inputs.path() + "'/* .; " + make).errors, "");
        const QString before = listingOf(folder);
        const test::Outcome done = test::runLine(folder, line);
        QVERIFY2(done.status > 0 && done.errors.contains(cause), qPrintable(done.errors));
        QCOMPARE(listingOf(folder), before);
    }

    void listOfAnyNameReplacesAnEarlierList() {
        const QTemporaryDir folder;
        const QString line = "raysum stats phantom:bead:8 --points list.xyz --box 0:%1,0:1,0:1";
        QCOMPARE(test::runLine(folder, line.arg(2) + " && " + line.arg(1)).status, 0);
        QCOMPARE(test::contentsOf(folder.filePath("list.xyz")), "x,y,z,value\n0,0,0,0\n");
    }

    void inputNamedInLatin1IsReadAndNotedAsItIs() {
        const QTemporaryDir folder;
        const QString make =
            QString(R"(export LC_ALL=C; n=$(printf '\366'); cp '%1' $n.tif; )").arg(m_inputs.filePath("v.tif"));
        QCOMPARE(test::runLine(folder, make + "raysum project $n.tif --axis z -o a.png").errors, "");
        const QByteArray first = test::contentsOf(folder.filePath("a.png"));
        const QString noted = test::pngText(folder.filePath("a.png"), "raysum-command");
        QCOMPARE(test::runLine(folder, "rm a.png; " + noted + "; rm ./*.tif").errors, "");
        QCOMPARE(test::contentsOf(folder.filePath("a.png")), first);
    }

    void windowSparesItsAngleFileButSavesItsView() {
        ViewerSettings settings{loadSession(m_inputs.filePath("view.json").toStdString())};
        optionsOf(Command::Viewer, settings).apply({{"angle-file", m_inputs.filePath("a.csv").toStdString()}});
        test::SessionFixture fixture(settings.state);
        QStringList written;
        for (const char* name : {"a.csv", "m.tif", "v.tif", "view.json", "p.csv"}) {
            fixture.session.save(m_inputs.filePath(name).toStdString(),
                                 [&, name](const Progress&) { written << name; });
        }
        QCOMPARE(fixture.takeMessages().filter("would be overwritten").size(), 3);
        QCOMPARE(written, QStringList({"view.json", "p.csv"}));
    }

    void twoOutputsAreTwoFiles() {
        const auto output = [&](const char* name) { return OutputFile{m_inputs.filePath(name).toStdString()}; };
        requireSafeOutputs({{}, {output("new.npy"), output("f/new.npy")}});
        QVERIFY_THROWS_EXCEPTION(UsageError, requireSafeOutputs({{}, {output("new.npy"), output("f/../new.npy")}}));
    }

    void everyOptionThatNamesAFileIsMarked() {
        using enum Command;
        verifyFileOptionsAreMarked<VolumeSettings>({Info, Convert, Remap, Grid});
        verifyFileOptionsAreMarked<ProjectSettings>({Project, Sinogram});
        verifyFileOptionsAreMarked<ReconstructSettings>({Reconstruct});
        verifyFileOptionsAreMarked<StatisticsSettings>({Stats});
        verifyFileOptionsAreMarked<ViewerSettings>({Viewer, Screenshot, Movie});
        verifyFileOptionsAreMarked<BenchSettings>({Bench});
    }
};

QTEST_GUILESS_MAIN(OutputsTest)
#include "OutputsTest.moc"
