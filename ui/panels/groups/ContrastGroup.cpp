#include "ui/panels/groups/ContrastGroup.h"

#include "core/NumberText.h"
#include "operations/display/XrayWindow.h"
#include "ui/model/ScanActions.h"
#include "ui/views/View.h"

#include <cmath>

namespace raysum {

ContrastGroup::ContrastGroup(Session& session) : PanelGroup(tr("Contrast")), m_session(session) {
    addTargets();
    addWindow();
    addAutomatics();
    addColorMapping();
    observe(session, this, [this] { showWindow(); });
    connect(&session.images(), &ImageScheduler::changed, this, &ContrastGroup::showWindow);
}

Interval ContrastGroup::shownWindow() const {
    return display().window.value_or(displayImage() != nullptr ? displayImage()->valueSample->autoWindow()
                                                               : Interval{0, 1});
}

bool ContrastGroup::showsLogOfValues() const {
    return displayImage() != nullptr &&
           resolveColorMapping(display(), *displayImage()->valueSample, displayImage()->request, m_session.volume())
               .colors.logOfValues;
}

void ContrastGroup::setWindow(const Interval& window) {
    if (window.width() > 0) {
        edit::changeDisplay(m_session, target(), [&](DisplaySettings& display) { display.window = window; });
    } else {
        showWindow();
    }
}

void ContrastGroup::setLogarithmic(bool on) {
    const bool ofValues = showsXray(m_session.state().scan.mode, target());
    edit::changeDisplay(m_session, target(), [&](DisplaySettings& display) {
        display.colors.logOfValues = on && ofValues;
        display.colors.logarithmic = on && !ofValues;
    });
}

void ContrastGroup::addTargets() {
    std::vector<QWidget*> buttons;
    for (const ViewName view : imageViews) {
        constexpr std::array ids{"ofProjection", "ofSlice", "ofSinogram"};
        const QString name = tr("Contrast of the %1").arg(viewTitle(view).toLower());
        auto* button = makeStateButton({ids.at(buttons.size()), name, name}, viewTitle(view),
                                       [this, view] { m_session.setActiveView(view); });
        observe(m_session, button, [=, this] { button->setChecked(target() == view); });
        buttons.push_back(button);
    }
    form().addRow(rowOf(buttons));
}

void ContrastGroup::addWindow() {
    const auto dragged = [this](const Interval& chosen) {
        if (!showsLogOfValues()) {
            edit::setWindow(m_session, target(), chosen);
            return;
        }
        const Interval window{std::pow(10.0, chosen.low), std::pow(10.0, chosen.high)};
        setWindow(
            {roundedFor(window.low, std::min(window.low, window.width())), roundedFor(window.high, window.width())});
    };
    m_histogram =
        new RangeSlider({"histogram", tr("Histogram"), tr("Drag an end of the window, or all of it")}, 48, dragged);
    m_level = new NumberBox(
        {"level", tr("Level"), tr("The value in the middle of the colours (right-drag up or down)")},
        NumberBox::significant, {}, [this](double level) { setWindow(centeredOn(level, m_width->value())); });
    m_width = new NumberBox(
        {"window", tr("Window"), tr("The span of values that the colours cover (right-drag sideways)")},
        NumberBox::significant, {}, [this](double width) { setWindow(centeredOn(m_level->value(), width)); });
    m_low = new NumberBox({"windowLow", tr("Low end"), tr("The lowest value that the colours cover")},
                          NumberBox::significant, {}, [this](double low) { setWindow({low, shownWindow().high}); });
    m_high = new NumberBox({"windowHigh", tr("High end"), tr("The highest value that the colours cover")},
                           NumberBox::significant, {}, [this](double high) { setWindow({shownWindow().low, high}); });
    for (NumberBox* box : {m_level, m_width, m_low, m_high}) {
        box->setButtonSymbols(NumberBox::NoButtons);
    }
    m_levelRow = rowOf({m_width, m_level});
    m_endsRow = rowOf({m_low, m_high});
    form().addRow(m_histogram);
    form().addRow(tr("Window, level"), m_levelRow);
    form().addRow(tr("Low, high"), m_endsRow);
    showRow(m_endsRow, false);
}

void ContrastGroup::showWindow() {
    const Interval window = shownWindow();
    const QColor color = palette().color(QPalette::Highlight);
    const bool ofLogarithms = showsLogOfValues();
    showRow(m_levelRow, !ofLogarithms);
    showRow(m_endsRow, ofLogarithms);
    if (ofLogarithms) {
        m_low->showValue(roundedFor(window.low, std::min(window.low, window.width())), {0, 1e30});
        m_high->showValue(roundedFor(window.high, window.width()), {0, 1e30});
        m_histogramUpdater.showLogarithms(*m_histogram, *displayImage(), window, color);
        return;
    }
    m_level->showValue(roundedFor(window.middle(), window.width() / 10), {-1e30, 1e30});
    m_width->showValue(roundedFor(window.width(), window.width() / 10), {0, 1e30});
    m_histogramUpdater.show(m_session, *m_histogram, imageRoleOf(target()), window, color,
                            ImageScheduler::Channel::Contrast);
}

void ContrastGroup::applyCtPreset(const Interval& window) {
    // A sum is not in Hounsfield units, but the slice always is.
    if (displayImage() == nullptr || !showsVoxelValues(displayImage()->request)) {
        m_session.setActiveView(ViewName::Slice);
    }
    edit::setWindow(m_session, target(), window);
}

void ContrastGroup::addAutomatics() {
    auto* automatic =
        makeStateButton({"auto", tr("Automatic contrast"), tr("Fit the window to each image")}, tr("Auto"), [this] {
            edit::changeDisplay(m_session, target(), [](DisplaySettings& display) {
                display.window.reset();
                display.locked = false;
            });
        });
    auto* lock = makeStateButton({"lock", tr("Lock the contrast"), tr("Keep this window, whatever else changes")},
                                 tr("Lock"), [this] {
                                     edit::changeDisplay(m_session, target(), [this](DisplaySettings& display) {
                                         display.window = shownWindow();
                                         display.locked = !display.locked;
                                     });
                                 });
    std::vector<QWidget*> buttons{automatic, lock};
    struct Preset {
        const char* id;
        QString name;
        Interval window;
    };
    for (const Preset& each :
         {Preset{"lung", tr("Lung"), centeredOn(-600, 1500)}, Preset{"softTissue", tr("Soft"), centeredOn(40, 400)},
          Preset{"bone", tr("Bone"), centeredOn(400, 1800)}}) {
        const Interval window = each.window;
        const QString tip = tr("CT preset: window %1, level %2 HU").arg(window.width()).arg(window.middle());
        auto* preset = makeStateButton({each.id, each.name, tip}, each.name, [this, window] { applyCtPreset(window); });
        observe(m_session, preset, [=, this] {
            preset->setVisible(m_session.volume().hounsfield);
            preset->setChecked(display().window == window);
        });
        buttons.push_back(preset);
    }
    form().addRow(rowOf(buttons));
    observe(m_session, this, [=, this] {
        automatic->setChecked(!display().window);
        lock->setChecked(display().locked);
    });
}

void ContrastGroup::addColorMapping() {
    const auto setter = [this]<typename T>(T ColorMapping::* member) {
        return [this, member](auto value) {
            edit::changeDisplay(m_session, target(),
                                [&](DisplaySettings& display) { display.colors.*member = static_cast<T>(value); });
        };
    };
    auto* map = makeChoice({"colorMap", tr("Colour map"), tr("The colour map")},
                           {tr("Gray"), tr("Viridis"), tr("Magma"), tr("Bone"), tr("Diverging"), tr("Hot")},
                           setter(&ColorMapping::colorMap));
    auto* gamma = new NumberBox({"gamma", tr("Gamma"), tr("Gamma: below 1 brightens the dark values")}, 2, {},
                                setter(&ColorMapping::gamma));
    gamma->setSingleStep(0.1);
    auto* invert =
        makeCheckBox({"invert", tr("Invert"), tr("Reverse the colour map")}, setter(&ColorMapping::inverted));
    auto* log =
        makeCheckBox({"log", tr("Log"),
                      tr("Spread the colours over three decades of the window, or an X-ray's over its attenuation")},
                     [this](bool on) { setLogarithmic(on); });
    form().addRow(tr("Colours"), rowOf({map, invert}));
    form().addRow(tr("Gamma"), rowOf({gamma, log}));
    log->setMinimumWidth(invert->sizeHint().width());
    observe(m_session, this, [=, this] {
        const ColorMapping& colors = display().colors;
        map->setCurrentIndex(static_cast<int>(colors.colorMap));
        gamma->showValue(colors.gamma, {0.1, 10});
        invert->setChecked(colors.inverted);
        const bool isXray = showsXray(m_session.state().scan.mode, target());
        log->setChecked(isLogarithmic(display(), isXray));
        log->setEnabled(!isXray || display().window.has_value());
    });
}

} // namespace raysum
