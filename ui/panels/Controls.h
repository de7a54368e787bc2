#pragma once

#include "ui/model/Session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QToolButton>

namespace raysum {

/// Runs `show` whenever the session changes while it has a volume. It should only set widgets; controls made by the
/// functions below do not report that as the user's doing.
void observe(Session& session, QWidget* owner, const std::function<void()>& show);

/// Sets the object name that tests find a widget by, the name that a screen reader speaks, and the tooltip.
struct Naming {
    const char* id;
    QString name;
    QString tip;
};

void applyNaming(QWidget& widget, const Naming& naming);

/// Reports a number when typing ends, or at each step.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(const Naming& naming, int decimals, const QString& suffix, std::function<void(double)> edited);

    /// Leaves the text alone if nothing changed, since the user may be typing.
    void showValue(double value, const Interval& limits);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
};

QComboBox* makeChoice(const Naming& naming, const QStringList& items, std::function<void(int)> chosen);
QCheckBox* makeCheckBox(const Naming& naming, std::function<void(bool)> clicked);

/// A button that shows a state, which only setChecked() changes.
QToolButton* makeStateButton(const Naming& naming, const QString& text, std::function<void()> clicked);

/// A label that never reads its text as markup, as text from a file may look like.
QLabel* makePlainLabel(const QString& text = {});

QHBoxLayout* rowOf(const std::vector<QWidget*>& widgets);

/// A titled group of controls in the side panel.
class Section : public QWidget {
public:
    explicit Section(const QString& title);

protected:
    [[nodiscard]] QFormLayout& form() const { return *m_form; }

private:
    QFormLayout* m_form;
};

} // namespace raysum
