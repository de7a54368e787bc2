#include "app/ProgressBar.h"

#include <QSemaphore>
#include <QTest>

#include <sstream>

using namespace raysum;
using namespace std::chrono_literals;

namespace {

/// Signals each flush, as a terminal would show it.
class Terminal : public std::stringbuf {
public:
    QSemaphore flushes;

protected:
    int sync() override {
        flushes.release();
        return 0;
    }
};

} // namespace

class ProgressTest : public QObject {
    Q_OBJECT

private slots:
    void textHasTheTimeLeft() {
        QCOMPARE(progressText("Reading", 0.25, 3s), "Reading [#####               ]  25%  9 s left");
        QCOMPARE(progressText("Reading", 0.1, 60s), "Reading [##                  ]  10%  9 min left");
        QCOMPARE(progressText("Reading", 0, 60s), "Reading [                    ]   0%");
    }

    void barAppearsAndLeavesAnEmptyLine() {
        Terminal terminal;
        std::ostream stream(&terminal);
        {
            ProgressBar bar(&stream);
            bar.step("Name\033[2J")(0.5);
            QVERIFY(terminal.flushes.tryAcquire(1, 60s));
        }
        const QString text = QString::fromStdString(terminal.str());
        QVERIFY(text.startsWith("\rName?[2J [##########          ]  50%") && text.contains("s left"));
        QVERIFY(text.endsWith("\r\033[K"));
    }
};

QTEST_APPLESS_MAIN(ProgressTest)
#include "ProgressTest.moc"
