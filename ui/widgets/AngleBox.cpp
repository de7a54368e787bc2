#include "ui/widgets/AngleBox.h"

#include <QRegularExpression>

#include <cmath>

namespace raysum {

void AngleBox::setSenses(const QStringList& names) {
    if (std::exchange(m_senses, names) != names) {
        const QSignalBlocker blocker(this);
        setSuffix(suffix()); // Writes the text anew, and has the size looked at again.
    }
}

QString AngleBox::textFromValue(double value) const {
    return m_senses.isEmpty() ? NumberBox::textFromValue(value)
                              : m_senses.at(value < 0 ? 1 : 0) + ' ' + NumberBox::textFromValue(std::abs(value));
}

QString AngleBox::withoutSense(const QString& text) const {
    static const QRegularExpression named(R"(^\s*(\p{L}+)\s*(.*)$)");
    const QRegularExpressionMatch match = named.match(text);
    const auto names = [&](int sense) { return m_senses.at(sense).startsWith(match.captured(1), Qt::CaseInsensitive); };
    if (m_senses.isEmpty() || !match.hasMatch() || names(0) == names(1)) {
        return text;
    }
    return (names(1) ? "-" : "") + match.captured(2);
}

double AngleBox::valueFromText(const QString& text) const {
    return NumberBox::valueFromText(withoutSense(text));
}

QValidator::State AngleBox::validate(QString& text, int& position) const {
    QString number = withoutSense(text);
    return NumberBox::validate(number, position);
}

QSize AngleBox::sizeHint() const {
    return NumberBox::sizeHint() + QSize(fontMetrics().horizontalAdvance(m_senses.value(0)), 0);
}

} // namespace raysum
