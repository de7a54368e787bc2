#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// A box for an angle that can name its two senses, as in "LAO 30.0°" and "RAO 30.0°". A typed name may be cut short,
/// and a number without one counts in the positive sense.
class AngleBox : public NumberBox {
public:
    AngleBox(const WidgetLabels& labels, std::function<void(double)> edited)
        : NumberBox(labels, 1, "°", std::move(edited)) {}

    /// The positive sense and the negative one, or none for a plain number.
    void setSenses(const QStringList& names);

    [[nodiscard]] QString textFromValue(double value) const override;
    [[nodiscard]] double valueFromText(const QString& text) const override;
    [[nodiscard]] QValidator::State validate(QString& text, int& position) const override;
    [[nodiscard]] QSize sizeHint() const override;

private:
    /// With a sign for the name, if it begins with one.
    [[nodiscard]] QString withoutSense(const QString& text) const;

    QStringList m_senses;
};

} // namespace raysum
