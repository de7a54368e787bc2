#include "ui/lessons/LessonBar.h"

#include "ui/lessons/LessonControls.h"
#include "ui/widgets/Controls.h"

#include <QStyle>

namespace raysum {
namespace {

constexpr double leastReadingSeconds = 14;

} // namespace

LessonBar::LessonBar(Session& session)
    : m_session(session), m_title(makePlainLabel()), m_text(makePlainLabel()), m_controlsRow(new QHBoxLayout) {
    setObjectName("lessonBar");
    m_title->setObjectName("lessonTitle");
    m_text->setObjectName("lessonText");
    m_text->setWordWrap(true);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->addWidget(m_title, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 4, 10, 5);
    column->setSpacing(2);
    column->addLayout(row);
    column->addWidget(m_text);
    column->addLayout(m_controlsRow);
    const auto addButton = [&](const WidgetLabels& labels, std::function<void()> clicked) {
        QToolButton* button = makeStateButton(labels, labels.name, std::move(clicked));
        button->setFixedWidth(button->minimumWidth() + 16);
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button);
        return button;
    };
    m_panelButton = addButton({"lessonPanel", tr("All controls"), tr("Show the side panel too")}, [this] {
        m_showsPanel = !m_showsPanel;
        m_panelButton->setChecked(m_showsPanel);
        emit hidesPanelChanged();
    });
    addButton({"previousLesson", tr("Back"), tr("The lesson before (Page Up)")}, [this] { step(-1); });
    addButton({"resetLesson", tr("Reset"), tr("Set this lesson up again")}, [this] { step(0); });
    addButton({"nextLesson", tr("Next"), tr("The next lesson (Page Down)")}, [this] { step(1); });
    addButton({"endLesson", tr("Close"), tr("Close the lessons, and go back to what was open before")},
              [this] { end(); });
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();

    m_demo.setSingleShot(true);
    connect(&m_demo, &QTimer::timeout, this, [this] {
        if (m_session.appearance().demo) {
            step(1);
        }
    });
    m_work = session.snapshot();
    connect(&session, &Session::edited, this, &LessonBar::followSnapshot);
    connect(&session, &Session::changed, this, &LessonBar::followSnapshot);
    connect(&session, &Session::openFailed, this, &LessonBar::followSnapshot);
    connect(&session, &Session::volumeChanged, this, &LessonBar::followVolume, Qt::QueuedConnection);
    connect(&session, &Session::changed, this, &LessonBar::followPresentation);
}

void LessonBar::followPresentation() {
    if (const bool large = m_session.appearance().presenting; property("large").toBool() != large) {
        setProperty("large", large);
        m_panelButton->setHidden(large);
        for (QWidget* part : findChildren<QWidget*>()) {
            style()->unpolish(part);
            style()->polish(part);
        }
    }
}

void LessonBar::start(int index) {
    const auto count = static_cast<int>(m_lessons.size());
    const Lesson& lesson = m_lessons.at((index % count + count) % count);
    emit pageWanted(lesson.page);
    ViewerState state = lesson.state;
    state.views.sweepSeconds = m_work.state.views.sweepSeconds;
    m_session.setTool(Tool::Pick);
    m_session.open(state);
    m_opening = true;
}

void LessonBar::step(int by) {
    if (m_index) {
        start(*m_index + by);
    }
}

void LessonBar::followSnapshot() {
    SessionSnapshot now = m_session.snapshot();
    if (std::exchange(m_index, now.state.lesson) != now.state.lesson) {
        m_opening = false;
        m_demo.stop();
        if (m_index) {
            const Lesson& lesson = m_lessons.at(*m_index);
            m_title->setText(tr("%1 of %2: %3").arg(*m_index + 1).arg(m_lessons.size()).arg(lesson.title));
            m_text->setText(lesson.text);
            delete std::exchange(m_controls, new LessonControls(m_session, lesson.controls));
            m_controlsRow->addWidget(m_controls);
        }
        setVisible(m_index.has_value());
        emit openChanged(m_index.has_value());
        emit hidesPanelChanged();
    }
    if (!m_index) {
        m_work = std::move(now);
    }
}

void LessonBar::followVolume() {
    if (m_index && m_session.state().lesson == m_index && std::exchange(m_opening, false)) {
        m_session.setPlaying(m_lessons.at(*m_index).plays || m_session.appearance().demo);
        m_demo.start(qRound(1000 * std::max(leastReadingSeconds, m_session.state().views.sweepSeconds)));
    }
}

void LessonBar::end() {
    const SessionSnapshot work = m_work;
    m_session.change([](ViewerState& state) { state.lesson.reset(); }); // Even if the work cannot be read again.
    if (!work.state.source.path.empty()) {
        m_session.restore(work);
    }
}

} // namespace raysum
