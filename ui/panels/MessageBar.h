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
    void add(Severity severity, const QString& message);

    QLabel* m_text;
    QStringList m_messages;
    bool m_hasError = false;
};

} // namespace raysum
