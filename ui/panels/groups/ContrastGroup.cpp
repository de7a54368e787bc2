#include "ui/panels/groups/ContrastGroup.h"

#include "core/NumberText.h"
#include "operations/display/XrayWindow.h"
#include "ui/display/Formatting.h"
#include "ui/model/LayerActions.h"
#include "ui/model/LayerExports.h"
#include "ui/model/ShownLayers.h"
#include "ui/model/ViewActions.h"
#include "ui/views/View.h"

#include <cmath>

namespace raysum {

ContrastGroup::ContrastGroup(Session& session) : PanelGroup(tr("Contrast")), m_session(session) {
    addLayerName();
    addTargets();
    addWindow();
    addAutomatics();
    addColorMapping();
    observe(session, this, [this] { showWindow(); });
    connect(&session.images(), &ImageScheduler::changed, this, &ContrastGroup::showWindow);
}

const Layer& ContrastGroup::layer() const {
    return contrastLayer(m_session, target());
}

const DisplayImage* ContrastGroup::displayImage() const {
    return imageOf(m_session, target(), layer());
}

Interval ContrastGroup::shownWindow() const {
    const DisplayImage* image = displayImage();
    return image != nullptr ? colorMappingOf(m_session, target(), layer(), *image).window
                            : givenWindow(m_session, target()).value_or(Interval{0, 1});
}

bool ContrastGroup::showsLogOfValues() const {
    const DisplayImage* image = displayImage();
    return image != nullptr && colorMappingOf(m_session, target(), layer(), *image).colors.logOfValues;
}

void ContrastGroup::setWindow(const Interval& window) {
    if (window.width() > 0 && std::isfinite(window.width())) {
        edit::setLayerWindow(m_session, target(), window);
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

void ContrastGroup::addLayerName() {
    observe(m_session, this, [this, heading = findChild<QLabel*>()] {
        if (m_session.document().layers().size() == 1) {
            heading->setText(tr("Contrast"));
            return;
        }
        const QString name = QString::fromStdString(appearanceOf(m_session, layer()).name);
        constexpr qsizetype mostLetters = 22;
        heading->setText(tr("Contrast of %1").arg(name.size() > mostLetters ? name.left(mostLetters - 1) + "…" : name));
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
    m_histogramUpdater.show(m_session, *m_histogram, target(), layer(), window, color,
                            ImageScheduler::JobKey::Contrast);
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
            m_session.change([this](ViewerState& state) { m_session.heldContrast().releaseFrom(state); });
            edit::setLayerWindow(m_session, target(), std::nullopt);
            edit::changeDisplay(m_session, target(), [](DisplaySettings& display) { display.locked = false; });
        });
    auto* lock = makeStateButton({"lock", tr("Lock the contrast"), tr("Keep this window, whatever else changes")},
                                 tr("Lock"), [this] {
                                     m_session.change([this](ViewerState& state) {
                                         fixWindows(m_session, target(), state);
                                         state.views[target()].locked = !display().locked;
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
            preset->setVisible(layer().volume->hounsfield);
            preset->setChecked(givenWindow(m_session, target()) == window);
        });
        buttons.push_back(preset);
    }
    form().addRow(rowOf(buttons));
    observe(m_session, this, [=, this] {
        automatic->setChecked(!givenWindow(m_session, target()));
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
    auto* map = makeChoice({"colorMap", tr("Colour map"), tr("The colour map")}, colorMapNames(),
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
    QHBoxLayout* colorsRow = rowOf({map, invert});
    QHBoxLayout* gammaRow = rowOf({gamma, log});
    form().addRow(tr("Colours"), colorsRow);
    form().addRow(tr("Gamma"), gammaRow);
    log->setMinimumWidth(invert->sizeHint().width());
    observe(m_session, this, [=, this] {
        const ColorMapping& colors = display().colors;
        // Channels and overlays have their colours in the list of layers. All channels share the rest.
        const bool isOfStyle = contrastIsOfStyle(m_session, target());
        const bool isChannel = layer().id.kind == LayerKind::Channel;
        showRow(colorsRow, !isOfStyle || (isChannel && colors.inverted));
        showRow(gammaRow, isChannel);
        map->setEnabled(!isOfStyle);
        map->setCurrentIndex(static_cast<int>(colors.colorMap));
        gamma->showValue(colors.gamma, {0.1, 10});
        invert->setChecked(colors.inverted);
        const bool isXray = showsXray(m_session.state().scan.mode, target());
        log->setChecked(isLogarithmic(display(), isXray));
        log->setEnabled(!isXray || display().window.has_value());
    });
}

} // namespace raysum
