#include "ui/panels/layers/LayersGroup.h"

#include "ui/display/Formatting.h"
#include "ui/model/LayerActions.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/ShownLayers.h"
#include "ui/panels/layers/LayerList.h"

#include <QColorDialog>

namespace raysum {
namespace {

struct ColorChoice {
    QString name;
    ColorMapping colors;
};

std::vector<ColorChoice> colorChoices() {
    std::vector<ColorChoice> choices{{LayersGroup::tr("Red"), {.tint = qRgb(255, 0, 0)}},
                                     {LayersGroup::tr("Green"), {.tint = qRgb(0, 255, 0)}},
                                     {LayersGroup::tr("Blue"), {.tint = qRgb(0, 0, 255)}},
                                     {LayersGroup::tr("Cyan"), {.tint = qRgb(0, 255, 255)}},
                                     {LayersGroup::tr("Magenta"), {.tint = qRgb(255, 0, 255)}},
                                     {LayersGroup::tr("Yellow"), {.tint = qRgb(255, 255, 0)}},
                                     {LayersGroup::tr("White"), {.tint = qRgb(255, 255, 255)}}};
    const QStringList maps = colorMapNames();
    for (int index = 0; index < maps.size(); ++index) {
        choices.push_back({maps[index], {.colorMap = static_cast<ColorMap>(index)}});
    }
    return choices;
}

void showGroup(QWidget& group, bool visible) {
    if (visible && group.isWindow()) { // It is still being built, and would open on its own.
        QMetaObject::invokeMethod(&group, &QWidget::show, Qt::QueuedConnection);
    } else {
        group.setVisible(visible);
    }
}

} // namespace

LayersGroup::LayersGroup(Session& session) : PanelGroup(tr("Layers")), m_session(session) {
    form().addRow(makeLayerList(session));
    addColor();
    addMode();
    addOpacity();
    QListWidget* labels = makeLabelList(session, "labels");
    form().addRow(labels);
    addButtons();
    hide();
    observeLayers(session, this, [this, labels] {
        showRow(labels, selected() == labelsLayer);
        showGroup(*this, m_session.document().layers().size() > 1 || m_session.state().layers.baseHidden);
    });
}

void LayersGroup::addColor() {
    auto* color = makeChoice({"layerColor", tr("Layer's colour"), tr("The selected layer's colour or colour map")}, {},
                             [this](int index) { chooseColor(index); });
    for (const auto& [name, colors] : colorChoices()) {
        color->addItem(swatchOf(colors), name);
    }
    color->addItem(tr("Other…"));
    color->setMaxVisibleItems(color->count());
    form().addRow(tr("Colour"), color);
    const auto show = [this, color] {
        const ColorMapping colors = appearanceOf(m_session, m_session.selectedLayer()).colors;
        const std::vector<ColorChoice> choices = colorChoices();
        const auto found = std::ranges::find(choices, colors, &ColorChoice::colors);
        color->setItemIcon(color->count() - 1, found == choices.end() ? swatchOf(colors) : QIcon());
        color->setCurrentIndex(static_cast<int>(found - choices.begin()));
        showRow(color, hasStyle(m_session.state().layers, selected()));
    };
    observeLayers(m_session, color, show);
    connect(color, &QComboBox::activated, color, show); // The dialog may have been cancelled.
}

void LayersGroup::chooseColor(int index) {
    const std::vector<ColorChoice> choices = colorChoices();
    ColorMapping colors = appearanceOf(m_session, m_session.selectedLayer()).colors;
    if (index < std::ssize(choices)) {
        colors = choices[index].colors;
    } else if (const QColor other = QColorDialog::getColor(colors.tint.value_or(qRgb(255, 255, 255)), this);
               other.isValid()) {
        colors.tint = other.rgb();
    } else {
        return;
    }
    edit::changeStyle(m_session, selected(), [&](LayerStyle& style) {
        style.color = colors.tint;
        style.colorMap = colors.tint ? std::nullopt : std::optional(colors.colorMap);
    });
}

void LayersGroup::addMode() {
    auto* mode =
        makeChoice({"layerMode", tr("Layer's mode"), tr("How the selected layer's values along a ray become one")}, {},
                   [](int) {});
    connect(mode, &QComboBox::activated, this, [this, mode](int index) {
        const QVariant chosen = mode->itemData(index);
        edit::setLayerMode(m_session, selected(),
                           chosen.isValid() ? std::optional(static_cast<ProjectionMode>(chosen.toInt()))
                                            : std::nullopt);
    });
    form().addRow(tr("Mode"), mode);
    observeLayers(m_session, mode, [this, mode] {
        std::optional<ProjectionMode> own = styleOf(m_session.state().layers, selected()).mode;
        mode->clear();
        if (selected().kind == LayerKind::Channel) {
            mode->addItem(tr("As the projection"));
        } else {
            own = own.value_or(ProjectionMode::Max);
        }
        const QStringList names = modeNames();
        for (int index = 0; index < names.size(); ++index) {
            // There is no median at an angle, and depth has hues of its own.
            if (const auto each = static_cast<ProjectionMode>(index);
                each == own || (each != ProjectionMode::Median && each != ProjectionMode::Depth)) {
                mode->addItem(names[index], index);
            }
        }
        mode->setCurrentIndex(own ? mode->findData(static_cast<int>(*own)) : 0);
        showRow(mode, hasStyle(m_session.state().layers, selected()));
    });
}

void LayersGroup::addOpacity() {
    auto* opacity =
        new NumberBox({"layerOpacity", tr("Layer's opacity"), tr("How strongly the selected layer shows")}, 0, " %",
                      [this](double percent) { edit::setOpacity(m_session, selected(), percent / 100); });
    opacity->setSingleStep(10);
    auto* filled = makeCheckBox(
        {"labelsFilled", tr("Filled"), tr("Colour the labels' areas, and not their outlines")},
        [this](bool on) { m_session.change([=](ViewerState& state) { state.layers.labels.filled = on; }); });
    QHBoxLayout* row = rowOf({opacity, filled});
    form().addRow(tr("Opacity"), row);
    observeLayers(m_session, opacity, [=, this] {
        const LayerSettings& layers = m_session.state().layers;
        showRow(row, selected() == labelsLayer || hasStyle(layers, selected()));
        opacity->showValue(100 * appearanceOf(m_session, m_session.selectedLayer()).opacity, {0, 100});
        filled->setVisible(selected() == labelsLayer);
        filled->setChecked(layers.labels.filled);
    });
}

void LayersGroup::addButtons() {
    auto* switchKind = makeStateButton(
        {"switchLayerKind", tr("Overlay or labels"), tr("Take this file's values as intensities, or as labels")},
        tr("Show as overlay"), [this] { edit::switchLayerKind(m_session, selected()); });
    auto* remove = makeStateButton({"removeLayer", tr("Remove layer"), tr("Close the selected layer's file")},
                                   tr("Remove"), [this] { edit::removeLayer(m_session, selected()); });
    QHBoxLayout* row = rowOf({switchKind, remove});
    form().addRow(row);
    observeLayers(m_session, remove, [=, this] {
        showRow(row, selected().kind != LayerKind::Channel);
        switchKind->setText(selected() == labelsLayer ? tr("Show as overlay") : tr("Show as labels"));
    });
}

MeasuredLayersGroup::MeasuredLayersGroup(Session& session) : PanelGroup(tr("Layers")) {
    auto* channel = makeChoice({"measuredChannel", tr("Channel"), tr("The channel that is measured")}, {},
                               [&session](int index) { session.selectLayer({.index = index}); });
    QListWidget* labels = makeLabelList(session, "measuredLabels");
    form().addRow(tr("Channel"), channel);
    form().addRow(labels);
    hide();
    observeLayers(session, this, [=, this, &session] {
        const Document& document = session.document();
        channel->clear();
        for (int index = 0; index < document.channelCount(); ++index) {
            const LayerAppearance appearance = appearanceOf(session, document.layers()[index]);
            channel->addItem(swatchOf(appearance.colors), QString::fromStdString(appearance.name));
        }
        channel->setCurrentIndex(document.activeChannel());
        const bool hasLabels = document.layer(labelsLayer) != nullptr;
        showRow(channel, document.channelCount() > 1);
        showRow(labels, hasLabels);
        showGroup(*this, document.channelCount() > 1 || hasLabels);
    });
}

} // namespace raysum
