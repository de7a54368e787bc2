#include "ui/lessons/LessonBar.h"

#include "ui/widgets/Controls.h"

#include <QStyle>

namespace raysum {
namespace {

constexpr double leastReadingSeconds = 14;

} // namespace

LessonBar::LessonBar(Session& session) : m_session(session), m_title(makePlainLabel()), m_text(makePlainLabel()) {
    setObjectName("lessonBar");
    m_title->setObjectName("lessonTitle");
    m_text->setObjectName("lessonText");
    m_text->setWordWrap(true);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(m_title);
    words->addWidget(m_text);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 10, 6);
    row->addLayout(words, 1);
    const auto addButton = [&](const WidgetLabels& labels, std::function<void()> clicked) {
        QToolButton* button = makeStateButton(labels, labels.name, std::move(clicked));
        button->setFixedWidth(button->minimumWidth() + 16);
        row->addWidget(button);
    };
    addButton({"previousLesson", tr("Back"), tr("The lesson before (Page Up)")}, [this] { step(-1); });
    addButton({"resetLesson", tr("Reset"), tr("Set this lesson up again")}, [this] { step(0); });
    addButton({"nextLesson", tr("Next"), tr("The next lesson (Page Down)")}, [this] { step(1); });
    addButton({"endLesson", tr("Close"), tr("Close the lesson, and keep the scene")}, [this] { end(); });
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();

    m_demo.setSingleShot(true);
    connect(&m_demo, &QTimer::timeout, this, [this] {
        if (m_session.appearance().demo) {
            step(1);
        }
    });
    connect(&session, &Session::volumeChanged, this, &LessonBar::followVolume, Qt::QueuedConnection);
    connect(&session, &Session::changed, this, [this] {
        if (const bool large = m_session.appearance().presenting; m_title->property("large").toBool() != large) {
            for (QLabel* label : {m_title, m_text}) {
                label->setProperty("large", large);
                style()->polish(label);
            }
        }
    });
}

void LessonBar::start(int index) {
    const auto count = static_cast<int>(m_lessons.size());
    m_index = (index % count + count) % count;
    m_opening = true;
    const Lesson& lesson = m_lessons.at(*m_index);
    m_title->setText(tr("%1 of %2: %3").arg(*m_index + 1).arg(count).arg(lesson.title));
    m_text->setText(lesson.text);
    show();
    emit pageWanted(lesson.page);
    m_session.open(lesson.state);
}

void LessonBar::followVolume() {
    if (!m_index) {
        return;
    }
    if (const Lesson& lesson = m_lessons.at(*m_index); m_session.state().source.path == lesson.state.source.path) {
        if (std::exchange(m_opening, false)) {
            m_session.setPlaying(lesson.plays || m_session.appearance().presenting);
            m_demo.start(qRound(1000 * std::max(leastReadingSeconds, m_session.state().views.sweepSeconds)));
        }
    } else if (!m_opening) {
        end();
    }
}

void LessonBar::end() {
    m_index.reset();
    m_demo.stop();
    hide();
}

} // namespace raysum
