#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/dialogs/ManualWindow.h"

#include <QDir>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

using namespace raysum;
using test::WindowFixture;

namespace {

QString textOf(const QString& path) {
    return QString::fromUtf8(test::contentsOf(path));
}

QStringList commandsIn(const QString& page) {
    static const QRegularExpression block("```sh\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
    QStringList commands;
    for (const QRegularExpressionMatch& match : block.globalMatch(textOf(test::sourcePath(page)))) {
        commands << match.captured(1).remove("\\\n").split('\n', Qt::SkipEmptyParts);
    }
    return commands;
}

QStringList anchorsIn(const QString& path) {
    static const QRegularExpression heading("^#+ (.*)", QRegularExpression::MultilineOption);
    static const QRegularExpression punctuation(R"([^\w -])");
    QStringList anchors;
    for (const QRegularExpressionMatch& match : heading.globalMatch(textOf(path))) {
        anchors << match.captured(1).toLower().remove(punctuation).replace(' ', '-');
    }
    return anchors;
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void commandsRun_data() {
        QTest::addColumn<QString>("page");
        for (const char* page : {"README.md", "docs/README.md", "docs/figures.md", "docs/teaching.md"}) {
            QTest::newRow(page) << page;
        }
    }

    void commandsRun() {
        QFETCH(QString, page);
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "raysum convert phantom:head:32 -o scan.nii.gz").status, 0);
        const QStringList commands = commandsIn(page);
        QVERIFY(!commands.isEmpty());
        for (const QString& written : commands) {
            QString command = written.section('#', 0, 0).trimmed().replace("./run", "raysum");
            if (command == "raysum test") {
                continue;
            }
            if (!command.contains(" -o ")) { // The viewer, as ./run starts it without a display.
                command.replace("raysum", "raysum screenshot -o window.png");
            }
            const test::Outcome outcome = test::runLine(folder, command);
            QVERIFY2(outcome.status == 0 && outcome.errors.isEmpty(), qPrintable(command + '\n' + outcome.errors));
            QVERIFY(QFile::exists(folder.filePath(command.section(" -o ", 1).section(' ', 0, 0))));
        }
    }

    void linksLeadSomewhere() {
        static const QRegularExpression link(R"(\]\((?!https?:)([^)#]*)#?([^)]*)\))");
        QFileInfoList pages = QDir(test::sourcePath("docs")).entryInfoList({"*.md"});
        pages << QDir(test::sourcePath({})).entryInfoList({"*.md"});
        QVERIFY(pages.size() > 10);
        for (const QFileInfo& page : std::as_const(pages)) {
            for (const QRegularExpressionMatch& match : link.globalMatch(textOf(page.filePath()))) {
                const QString target =
                    match.captured(1).isEmpty() ? page.filePath() : page.dir().filePath(match.captured(1));
                QVERIFY2(QFile::exists(target) &&
                             (match.captured(2).isEmpty() || anchorsIn(target).contains(match.captured(2))),
                         qPrintable(page.fileName() + ": " + match.captured()));
            }
        }
    }

    void helpOpensTheManualAndFollowsALinkToItsHeading() {
        WindowFixture fixture("phantom:bead:16");
        showManual(fixture.window);
        auto& pages = fixture.find<QTextBrowser>("manualPages");
        QVERIFY(pages.toPlainText().contains("digitally reconstructed radiograph"));
        QVERIFY(!pages.loadResource(QTextDocument::ImageResource, QUrl("images/mip.png")).value<QImage>().isNull());
        pages.setSource(QUrl("commands.md#x-rays"));
        QTRY_VERIFY(pages.verticalScrollBar()->value() > 0);
        QCOMPARE(pages.cursorForPosition({20, 12}).block().text(), "X-rays");
        QVERIFY(pages.toPlainText().contains("--method fbp|sirt"));
    }

    void helpOfTheViewerFitsOneScreenAndNamesEveryOption() {
        static const QRegularExpression option("^  (--[a-z-]+)", QRegularExpression::MultilineOption);
        const QTemporaryDir folder;
        const QString overview = test::runLine(folder, "raysum --help").output;
        QCOMPARE_LE(overview.count('\n'), 40);
        const QString whole = test::runLine(folder, "raysum --help-all").output;
        QCOMPARE_GT(whole.count(option), 80);
        for (const QRegularExpressionMatch& match : option.globalMatch(whole)) {
            QVERIFY2(overview.simplified().split(' ').contains(match.captured(1)), qPrintable(match.captured()));
        }
    }
};

QTEST_MAIN(ManualTest)
#include "ManualTest.moc"
