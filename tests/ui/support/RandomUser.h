#pragma once

#include "tests/ui/support/WindowFixture.h"

#include <QRandomGenerator>
#include <QTimer>

namespace raysum::test {

/// Uses a window at random, and answers its dialogs. The seed fixes the choices, but not when the window's jobs end.
class RandomUser {
public:
    /// It opens `sources`, and saves into `folder`.
    RandomUser(WindowFixture& fixture, quint32 seed, QStringList sources, const QTemporaryDir& folder);

    void act();

    /// The last actions, for a failure's report.
    [[nodiscard]] QString history() const { return m_history.join("; "); }

private:
    void useView();
    void useControl();
    void useMenu();
    void useKey();
    void open();
    void save();
    void resize();
    void cancel();
    void wait();

    void operate(QWidget& control);
    void answerDialog();
    void note(const QString& action);

    [[nodiscard]] bool oneIn(int count) { return m_random.bounded(count) == 0; }
    [[nodiscard]] QPointF placeIn(const QWidget& widget);

    template <typename List>
    [[nodiscard]] auto anyOf(const List& choices) {
        return choices.at(m_random.bounded(static_cast<int>(choices.size())));
    }

    WindowFixture& m_fixture;
    QRandomGenerator m_random;
    QStringList m_sources;
    const QTemporaryDir& m_folder;
    QStringList m_history;
    QTimer m_dialogWatch;
};

} // namespace raysum::test
