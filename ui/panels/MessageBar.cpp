#include "ui/panels/MessageBar.h"

#include "ui/panels/Controls.h"
#include "ui/window/Appearance.h"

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
    applyNaming(*close, {"dismiss", tr("Dismiss"), tr("Dismiss")});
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
    connect(&session, &Session::answered, this, &MessageBar::clear);
    connect(&session, &Session::reported, this, &MessageBar::add);
}

void MessageBar::clear() {
    m_messages.clear();
    m_hasError = false;
    m_text->clear();
    hide();
}

void MessageBar::add(Severity severity, const QString& message) {
    if (severity == Severity::Note) {
        return;
    }
    const QString line = (severity == Severity::Error ? tr("Error: %1") : tr("Warning: %1")).arg(message);
    m_messages.removeAll(line.left(longestMessage));
    m_messages.append(line.left(longestMessage));
    m_text->setText(m_messages.last(std::min(m_messages.size(), mostMessages)).join('\n'));
    m_hasError = m_hasError || severity == Severity::Error;
    setProperty("error", m_hasError);
    style()->polish(this);
    show();
}

} // namespace raysum
