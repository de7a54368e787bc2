#include "ui/lessons/LessonControls.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Throttle.h"

namespace raysum {

LessonControls::LessonControls(Session& session, const std::vector<LessonControl>& controls) {
    setObjectName("lessonControls");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(3);
    std::vector<std::vector<QToolButton*>> buttons;
    for (const LessonControl& control : controls) {
        row->addWidget(makePlainLabel(control.label));
        row->addSpacing(4);
        std::vector<QToolButton*>& ofControl = buttons.emplace_back();
        for (std::size_t choice = 0; choice < control.choices.size(); ++choice) {
            const QString& text = control.choices[choice].text;
            QToolButton* button =
                makeStateButton({"lessonChoice", control.label + ": " + text}, text, [&session, control, choice] {
                    session.change([&](ViewerState& state) { state = control.withChoice(state, choice); });
                });
            button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
            button->setFocusPolicy(Qt::TabFocus); // After a click, Space still pauses the sweep.
            row->addWidget(button);
            ofControl.push_back(button);
        }
        row->addSpacing(18);
    }
    row->addStretch();

    const auto showChoices = [&session, controls, buttons] {
        const std::vector<OptionText> options = formatOptions(Command::Viewer, ViewerSettings{session.state()});
        for (std::size_t control = 0; control < controls.size(); ++control) {
            const std::optional<std::size_t> chosen = controls[control].chosenIn(options);
            for (std::size_t choice = 0; QToolButton* button : buttons[control]) {
                button->setChecked(chosen == choice++);
            }
        }
    };
    observe(session, this, [showChoices, throttle = new Throttle(this)] { throttle->run(showChoices); });
    showChoices();
}

} // namespace raysum
