#include "ui/panels/MessageBar.h"

#include "ui/widgets/Controls.h"
#include "ui/window/Theme.h"

#include <QStyle>

namespace raysum {
namespace {

constexpr qsizetype mostMessages = 3;
constexpr qsizetype longestMessage = 600;

} // namespace

MessageBar::MessageBar(Session& session) : m_text(makePlainLabel()) {
    setObjectName("messageBar");
    m_text->setObjectName("message");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* close = new QToolButton;
    applyLabels(*close, {"dismiss", tr("Dismiss"), tr("Dismiss")});
    close->setIcon(themedIcon("close"));
    close->setAutoRaise(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 6, 4);
    row->addWidget(m_text, 1);
    row->addWidget(close);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();

    connect(close, &QToolButton::clicked, this, &MessageBar::clear);
    connect(&session, &Session::volumeChanged, this, &MessageBar::clear);
    connect(&session, &Session::messagesResolved, this, &MessageBar::clear);
    connect(&session, &Session::reported, this, &MessageBar::add);
    connect(&session, &Session::errorCleared, this, &MessageBar::removeError);
}

void MessageBar::clear() {
    m_messages.clear();
    showMessages();
}

void MessageBar::add(Severity severity, const QString& message) {
    if (severity != Severity::Note) {
        m_messages.removeAll(Message{severity, message});
        m_messages.append({severity, message});
        showMessages();
    }
}

void MessageBar::removeError(const QString& error) {
    if (m_messages.removeAll(Message{Severity::Error, error}) > 0) {
        showMessages();
    }
}

void MessageBar::showMessages() {
    QStringList lines;
    for (const auto& [severity, message] : m_messages.last(std::min(m_messages.size(), mostMessages))) {
        lines.append(
            (severity == Severity::Error ? tr("Error: %1") : tr("Warning: %1")).arg(message).left(longestMessage));
    }
    m_text->setText(lines.join('\n'));
    setProperty("error", std::ranges::count(m_messages, Severity::Error, &Message::first) > 0);
    style()->polish(this);
    setVisible(!m_messages.isEmpty());
}

} // namespace raysum
