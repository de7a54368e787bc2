#pragma once

#include "ui/model/Session.h"

#include <QFrame>

class QLabel;

namespace raysum {

/// Shows errors and warnings above the views, without blocking them.
class MessageBar : public QFrame {
    Q_OBJECT

public:
    explicit MessageBar(Session& session);

    void clear();

private:
    using Message = std::pair<Severity, QString>;

    void add(Severity severity, const QString& message);
    void removeError(const QString& error);
    void showMessages();

    QLabel* m_text;
    QList<Message> m_messages;
};

} // namespace raysum
