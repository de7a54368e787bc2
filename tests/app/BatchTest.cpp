// Commands with several sources, run as the real program.

#include "operations/Batch.h"

#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"

#include <QDir>
#include <QImage>
#include <QJsonDocument>
#include <QTest>

using namespace raysum;

namespace {

/// a.nrrd holds 24 ones and c.nrrd 24 threes, each 4 deep. b.nrrd is no volume.
void writeSources(const QTemporaryDir& folder) {
    test::writeVolume(folder, "a.nrrd", test::constantVolume({2, 3, 4}, ScalarType::UInt8, 1));
    test::writeFile(folder.filePath("b.nrrd"), "not a volume");
    test::writeVolume(folder, "c.nrrd", test::constantVolume({2, 3, 4}, ScalarType::UInt8, 3));
}

QList<QJsonObject> jsonLines(const QString& output) {
    QList<QJsonObject> objects;
    for (const QString& line : output.split('\n', Qt::SkipEmptyParts)) {
        objects << QJsonDocument::fromJson(line.toUtf8()).object();
    }
    return objects;
}

} // namespace

class BatchTest : public QObject {
    Q_OBJECT

private slots:
    void nameHasNoExtensions_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("name");
        QTest::newRow("nor a folder") << "scans/a.npy" << "a";
        QTest::newRow("a compressed file has two") << "a.NII.gz" << "a";
        QTest::newRow("so has an OME-TIFF") << "a.ome.tiff" << "a";
        QTest::newRow("a folder's, before its slash") << "scans/a.ome.zarr/" << "a";
        QTest::newRow("one of no known format") << "a.vol" << "a";
        QTest::newRow("a decimal point is none") << "a_0.5mm.nii.gz" << "a_0.5mm";
        QTest::newRow("nor is a version") << "a.v2.nrrd" << "a.v2";
        QTest::newRow("nor a DICOM UID's end") << "1.2.840.17" << "1.2.840.17";
        QTest::newRow("a phantom keeps its size") << "phantom:head:64" << "head-64";
    }

    void nameHasNoExtensions() {
        QFETCH(const QString, source);
        QTEST(QString::fromStdString(sourceName(source.toStdString())), "name");
    }

    void othersGoOnAfterAFailure() {
        const QTemporaryDir folder;
        writeSources(folder);
        const test::Outcome done = test::runLine(folder, "raysum project ?.nrrd --axis z -o {name}-sum.csv --json");
        QCOMPARE(done.status, 1);
        QVERIFY2(done.errors.startsWith("raysum: b.nrrd") && done.errors.count('\n') == 1, qPrintable(done.errors));
        QCOMPARE(test::contentsOf(folder.filePath("a-sum.csv")), "4,4\n4,4\n4,4\n");
        QCOMPARE(test::contentsOf(folder.filePath("c-sum.csv")), "12,12\n12,12\n12,12\n");
        QVERIFY(!QFile::exists(folder.filePath("b-sum.csv")));
        const QList<QJsonObject> lines = jsonLines(done.output);
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines[1]["source"] == "b.nrrd" && lines[1].contains("error"));
        QVERIFY(lines[2]["source"] == "c.nrrd" && lines[2]["output"] == "c-sum.csv");
    }

    void optionThatFitsOneSourceFailsOnlyTheOther() {
        const QTemporaryDir folder;
        writeSources(folder);
        const test::Outcome done =
            test::runLine(folder, "raysum sinogram a.nrrd phantom:bead:8 --slice 6 -o {name}.npy");
        QVERIFY2(done.status == 1 && done.errors.startsWith("raysum: a.nrrd: --slice"), qPrintable(done.errors));
        QVERIFY(QFile::exists(folder.filePath("bead-8.npy")));
    }

    void statisticsNameTheirSourceAndTakeItsOwnMask() {
        const QTemporaryDir folder;
        writeSources(folder);
        test::writeVolume(folder, "a-mask.nrrd", test::constantVolume({2, 3, 4}, ScalarType::UInt8, 0));
        test::writeVolume(folder, "c-mask.nrrd", test::constantVolume({2, 3, 4}, ScalarType::UInt8, 1));
        const QString line = "raysum stats a.nrrd c.nrrd --mask {name}-mask.nrrd";
        const QList<QJsonObject> lines = jsonLines(test::runLine(folder, line + " --json").output);
        QCOMPARE(lines.size(), 2);
        QCOMPARE(lines[0]["sum"], 0);
        QCOMPARE(lines[1]["sum"], 72);
        QVERIFY(test::runLine(folder, line).output.contains("==> c.nrrd <==\ncount               24\n"));
    }

    void oneSourceIsNamedToo() {
        const QTemporaryDir folder;
        writeSources(folder);
        QCOMPARE(test::runLine(folder, "raysum project a.nrrd --axis z -o {name}-{name}.npy").status, 0);
        QVERIFY(QFile::exists(folder.filePath("a-a.npy")));
    }

    void eachScreenshotIsOfItsSource() {
        const QTemporaryDir folder;
        writeSources(folder);
        const QString options = " --view slice --plain --window 0:3 --size 20x30 -o {name}.png";
        QCOMPARE(test::runLine(folder, "raysum screenshot ?.nrrd" + options).status, 1);
        QCOMPARE(qGray(QImage(folder.filePath("a.png")).pixel(10, 15)), 85);
        QCOMPARE(qGray(QImage(folder.filePath("c.png")).pixel(10, 15)), 255);
    }

    void refusalComesBeforeAnyWork_data() {
        QTest::addColumn<QString>("make");
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QString& line, const char* cause, const QString& make = "true") {
            QTest::newRow(name) << make << "raysum " + line << cause;
        };
        const QString project = "project --axis z a.nrrd c.nrrd ";
        row("an output without the name", project + "-o out.npy", "-o needs {name}");
        row("a list without the name", "stats a.nrrd c.nrrd --points p.csv", "--points needs {name}");
        row("one name in two folders", project + "f/c.nrrd -o {name}.npy", "both be written", "mkdir f; cp c.nrrd f");
        row("one name in two formats", project + "c.tif -o {name}.npy", "both be written");
        row("two links to one output", project + "-o {name}.npy", "both be written", "ln -s a.npy c.npy");
        row("a later source", project + "c2.nrrd -o {name}2.nrrd", "one of the sources", "cp c.nrrd c2.nrrd");
        row("one that is not there yet", project + "c2.nrrd -o {name}2.nrrd", "one of the sources");
        row("a hard link to another source", project + "-o {name}2.nrrd", "the source a.nrrd", "ln a.nrrd c2.nrrd");
        row("a slice of another source", project + "f -o f/{name}.png", "a part of the source f",
            "mkdir f; raysum project a.nrrd --axis z -o f/c.png");
        row("the mask", project + "--mask c2.nrrd -o {name}2.nrrd", "the mask", "cp c.nrrd c2.nrrd");
        row("a wrong value", project + "--mode most -o {name}.npy", "--mode takes");
        row("a wrong extension", project + "-o {name}.doc", "ends in");
        row("a command for one source", "convert a.nrrd c.nrrd -o {name}.npy", "one source too many");
    }

    void refusalComesBeforeAnyWork() {
        QFETCH(const QString, make);
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        const QTemporaryDir folder;
        writeSources(folder);
        QCOMPARE(test::runLine(folder, make).status, 0);
        const QString listing = "find . -type f -exec cksum {} + | sort";
        const QString before = test::runLine(folder, listing).output;
        const test::Outcome done = test::runLine(folder, line);
        QVERIFY2(done.status > 0 && done.errors.contains(cause) && done.errors.count('\n') == 1,
                 qPrintable(done.errors));
        QCOMPARE(test::runLine(folder, listing).output, before);
    }
};

QTEST_GUILESS_MAIN(BatchTest)
#include "BatchTest.moc"
