// The real program meets a full disk, a read-only folder, a kill and damaged settings.

#include "tests/ui/support/Permissions.h"
#include "tests/ui/support/Program.h"

#include <QDir>
#include <QProcess>
#include <QTest>

#include <csignal>
#include <future>

using namespace raysum;

namespace {

/// A folder `out`, which holds one earlier file.
class Outputs {
public:
    explicit Outputs(QString name) : m_name(std::move(name)) {
        QDir(folder.path()).mkdir("out");
        test::writeFile(folder.filePath("out/" + m_name), "earlier");
    }

    void verifyUntouched() const {
        QCOMPARE(QDir(folder.filePath("out")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
                 {m_name});
        QCOMPARE(test::contentsOf(folder.filePath("out/" + m_name)), "earlier");
    }

    QTemporaryDir folder;

private:
    QString m_name;
};

void addCommandRows() {
    QTest::addColumn<QString>("command");
    QTest::addColumn<QString>("name");
    QTest::newRow("values") << "sinogram phantom:head:32 -o" << "a.npy";
    QTest::newRow("a projection's picture") << "sinogram phantom:head:32 -o" << "a.png";
    QTest::newRow("a list of voxels") << "stats phantom:head:32 --points" << "a.csv";
    QTest::newRow("a screenshot") << "screenshot phantom:head:16 --view slice --size 300x200 -o" << "a.jpg";
    QTest::newRow("a movie") << "movie phantom:head:16 --view slice --size 300x200 --angles 2 -o" << "a.gif";
}

/// Whether a program has begun to write a file in a folder, be it one without a name.
bool writesInto(const QProcess& program, const QString& folder) {
    std::error_code gone;
    for (std::filesystem::directory_iterator each("/proc/" + std::to_string(program.processId()) + "/fd", gone), end;
         each != end; each.increment(gone)) {
        if (read_symlink(*each, gone).string().starts_with(QDir(folder).canonicalPath().toStdString()) &&
            file_size(*each, gone) > 0 && !gone) {
            return true;
        }
    }
    return false;
}

} // namespace

class CommandFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void fullDiskIsNamed_data() { addCommandRows(); }

    void fullDiskIsNamed() {
        QFETCH(const QString, command);
        QFETCH(const QString, name);
        const Outputs outputs(name);
        const test::Outcome done =
            test::runLine(outputs.folder, QString("ulimit -f 1; raysum %1 out/%2 --backend cpu").arg(command, name));
        QCOMPARE(done.errors, QString("raysum: cannot write out/%1: File too large\n").arg(name));
        QCOMPARE(done.status, 1);
        outputs.verifyUntouched();
    }

    void readOnlyFolderIsNamed_data() {
        addCommandRows();
        QTest::newRow("frames") << "movie phantom:head:16 --view slice --angles 2 -o" << "";
    }

    void readOnlyFolderIsNamed() {
        QFETCH(const QString, command);
        QFETCH(const QString, name);
        const Outputs outputs(name.isEmpty() ? "frame-0000.png" : name);
        const QString line =
            QString("chmod a-w out; trap 'chmod u+w out' EXIT; raysum %1 out/%2 --backend cpu").arg(command, name);
        const auto run = [&] {
            return test::heedPermissions() ? std::optional(test::runLine(outputs.folder, line)) : std::nullopt;
        };
        const auto done = std::async(std::launch::async, run).get();
        if (!done) {
            QSKIP("root cannot give up its right to write everywhere");
        }
        QCOMPARE(done->errors, QString("raysum: cannot write out/%1: Permission denied\n").arg(name));
        QCOMPARE(done->status, 1);
        outputs.verifyUntouched();
    }

    void fullStandardOutputIsAnError() {
        const test::Outcome done = test::runLine(QTemporaryDir(), "raysum info phantom:bead:8 --json >/dev/full");
        QCOMPARE(done.errors, "raysum: cannot write to standard output\n");
        QCOMPARE(done.status, 1);
    }

    void threadThatCannotStartIsOutOfMemory_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("name");
        QTest::newRow("a screenshot") << "screenshot phantom:head:16 --size 300x200 -o" << "a.png";
        QTest::newRow("a movie") << "movie phantom:head:16 --view slice --size 64x64 --angles 2 -o" << "a.mp4";
    }

    /// Each thread's stack is larger than all else, so the limit says how many threads start.
    void threadThatCannotStartIsOutOfMemory() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("a sanitizer needs terabytes of address space");
#endif
        QFETCH(const QString, command);
        QFETCH(const QString, name);
        constexpr int stackKib = 2 << 20;
        for (int threadCount = 0; threadCount < 16; ++threadCount) {
            const Outputs outputs(name);
            const test::Outcome done =
                test::runLine(outputs.folder, QString("ulimit -s %1; ulimit -v %2; exec raysum %3 out/%4 --backend cpu")
                                                  .arg(stackKib)
                                                  .arg((threadCount + 1) * stackKib)
                                                  .arg(command, name));
            if (done.status == 0 && threadCount > 0) {
                QVERIFY(test::contentsOf(outputs.folder.filePath("out/" + name)) != "earlier");
                return;
            }
            QVERIFY2(done.errors.contains("raysum: this needs more memory than is free"), qPrintable(done.errors));
            QCOMPARE(done.status, 1);
            outputs.verifyUntouched();
        }
    }

    void killDuringAnExportLeavesNoTrace_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("Ctrl+C") << SIGINT;
        QTest::newRow("asked to end") << SIGTERM;
        QTest::newRow("killed") << SIGKILL;
    }

    void killDuringAnExportLeavesNoTrace() {
        QFETCH(const int, signal);
        const Outputs outputs("a.csv");
        QProcess program;
        // A background job of a shell would hand on its deafness to Ctrl+C.
        program.setUnixProcessParameters(QProcess::UnixProcessFlag::ResetSignalHandlers);
        program.start(RAYSUM_PROGRAM,
                      QString("sinogram phantom:head:64 --all --angles 3000 --backend cpu -o").split(' ')
                          << outputs.folder.filePath("out/a.csv"));
        QVERIFY(program.waitForStarted());
        QVERIFY(QTest::qWaitFor([&] { return writesInto(program, outputs.folder.filePath("out")); }, 60000));
        QCOMPARE(kill(static_cast<pid_t>(program.processId()), signal), 0);
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitStatus(), QProcess::CrashExit);
        outputs.verifyUntouched();
    }
};

QTEST_GUILESS_MAIN(CommandFaultsTest)
#include "CommandFaultsTest.moc"
