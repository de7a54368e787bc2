// RAYSUM_MONKEY_SEED and RAYSUM_MONKEY_ACTIONS ask for another run, or a longer one.

#include "tests/ui/support/RandomUser.h"
#include "tests/support/Volumes.h"
#include "ui/model/ViewPose.h"

#include <QComboBox>
#include <QDoubleSpinBox>

using namespace raysum;
using test::WindowFixture;

namespace {

constexpr int actionsPerCheck = 100;
constexpr int checksPerWindow = 3;

int setting(const char* name, int otherwise) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

bool hasSameValues(const DisplayImage& shown, const DisplayImage& fresh) {
    const Array a = shown.result->values();
    const Array b = fresh.result->values();
    return a.shape() == b.shape() && a.type() == b.type() && std::memcmp(a.bytes(), b.bytes(), a.byteCount()) == 0;
}

/// A lesson starts to play once its volume has opened, and a movie once its images are there, so one pause is not
/// enough.
bool comesToRest(WindowFixture& fixture) {
    const auto rests = [&] {
        fixture.session.runWhenUpToDate([] {}); // Pauses, and asks again for what was cancelled.
        QTest::qWait(100);
        return fixture.session.isSettled() && !fixture.session.isPlaying();
    };
    const QDeadlineTimer deadline(120000);
    while (!rests()) {
        if (deadline.hasExpired()) {
            return false;
        }
    }
    fixture.settle();
    return true;
}

} // namespace

class RandomUserTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QStringList m_sources{"phantom:head:48", "phantom:bead:33", "phantom:shepp-logan:40"};

    static void checkControls(WindowFixture& fixture) {
        const ResolvedScan& scan = fixture.session.scan();
        QCOMPARE(fixture.find<QComboBox>("mode").currentIndex(), static_cast<int>(scan.reduction.mode));
        QCOMPARE(fixture.find<QDoubleSpinBox>("slice").value(), static_cast<double>(scan.slice));
        const ViewPose pose = poseOf(scan, fixture.session.geometry());
        QCOMPARE_LE(std::abs(std::remainder(fixture.find<QDoubleSpinBox>("angle").value() - pose.angleDeg, 360)),
                    0.051);
        QCOMPARE_LE(std::abs(fixture.find<QDoubleSpinBox>("elevation").value() - pose.elevationDeg), 0.051);
    }

    /// Against a session that has the same state and no history.
    static void checkImages(WindowFixture& fixture) {
        Session fresh(test::bestBackend());
        if (fixture.session.showsScan()) {
            fresh.open(fixture.session.state());
        } else {
            fresh.setVolume(fixture.session.volume(), fixture.session.state());
        }
        QVERIFY(QTest::qWaitFor([&] { return fresh.isSettled(); }, 60000));
        for (const ImageRole role : allImageRoles) {
            const DisplayImage* shown = fixture.session.images().displayImage(role);
            const DisplayImage* expected = fresh.images().displayImage(role);
            QCOMPARE(shown != nullptr, expected != nullptr);
            QVERIFY2(shown == nullptr || (shown->request == expected->request && hasSameValues(*shown, *expected)),
                     qPrintable(QString("image %1 differs").arg(static_cast<int>(role))));
        }
    }

    /// The screen against the same views drawn anew. An export lacks only the marks of the active view.
    static void checkScreen(WindowFixture& fixture) {
        if (auto* manual = fixture.window.findChild<QDialog*>("manual"); manual != nullptr && manual->isVisible()) {
            manual->close();
            fixture.window.update();
            fixture.settle();
        }
        for (const ViewName name : imageViews) {
            if (View& view = fixture.view(name); view.isVisible() && view.width() > 200 && view.height() > 200) {
                const QImage seen = fixture.onScreen(view);
                const QImage drawn = view.renderImage(view.size(), view.presentationScale(), false);
                const QRect middle = seen.rect().marginsRemoved({4, 40, 4, 4});
                QCOMPARE_LT(test::meanDifference(seen.copy(middle), drawn.copy(middle)), 2.0);
            }
        }
    }

public:
    static void initMain() {
        qputenv("QTEST_FUNCTION_TIMEOUT", "86400000"); // Qt would end a long run after five minutes.
        WindowFixture::prepare();
    }

private slots:
    void initTestCase() {
        const Volume missing = test::withMissing(test::noiseVolume({31, 17, 9}, ScalarType::Float32));
        m_sources << test::writeVolume(m_folder, "missing.nrrd", test::withSpacing(missing, {0.5, 1, 3}))
                  << test::writeVolume(m_folder, "plane.nrrd", test::noiseVolume({40, 25, 1}, ScalarType::UInt8))
                  << test::writeVolume(m_folder, "voxel.nrrd", test::constantVolume({1, 1, 1}, ScalarType::Int32, 7))
                  << m_folder.filePath("points.csv") << m_folder.filePath("cut.nrrd") << m_folder.filePath("gone.nii");
        test::writeFile(m_folder.filePath("points.csv"), "x,y,z\n0,0,0\n9,4,2\n9,4,2\n3,8,5\n");
        test::writeFile(m_folder.filePath("cut.nrrd"), test::contentsOf(m_folder.filePath("missing.nrrd")).left(900));
    }

    void imagesMatchTheControlsAfterRandomUse() {
        const int seed = setting("RAYSUM_MONKEY_SEED", 1);
        const int actionCount = setting("RAYSUM_MONKEY_ACTIONS", 300);
        QVERIFY2(actionCount > 0, "RAYSUM_MONKEY_ACTIONS takes a number above 0");
        const int checkCount = (actionCount + actionsPerCheck - 1) / actionsPerCheck;
        for (int first = 0; first < checkCount; first += checksPerWindow) {
            WindowFixture fixture(m_sources.first());
            test::RandomUser user(fixture, 1000 * seed + first, m_sources, m_folder);
            const auto play = [&](int count) {
                for (int action = 0; action < count; ++action) {
                    user.act();
                }
            };
            for (int check = first; check < std::min(first + checksPerWindow, checkCount); ++check) {
                play(std::min(actionsPerCheck, actionCount - check * actionsPerCheck));
                QVERIFY2(comesToRest(fixture), qPrintable("no rest after: " + user.history()));
                checkControls(fixture);
                checkImages(fixture);
                checkScreen(fixture);
                if (QTest::currentTestFailed()) {
                    QFAIL(qPrintable(QString("at check %1, after: %2").arg(check).arg(user.history())));
                }
            }
            play(10); // So that the window closes with work in hand.
            fixture.window.close();
            QVERIFY(QTest::qWaitFor([&] { return !fixture.window.isVisible(); }, 60000));
        }
        const QStringList left = test::namesIn(m_folder);
        const QRegularExpression whole(R"(^(saved\d(\.[a-z0-9]{3,4})?|[a-z]+\.(nrrd|csv))$)");
        QCOMPARE(left.filter(whole), left);
    }
};

QTEST_MAIN(RandomUserTest)
#include "RandomUserTest.moc"
