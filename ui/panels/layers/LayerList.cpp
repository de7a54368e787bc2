#include "ui/panels/layers/LayerList.h"

#include "operations/display/LookupTable.h"
#include "ui/display/LayerReadout.h"
#include "ui/model/LayerActions.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/ShownLayers.h"

namespace raysum {
namespace {

constexpr int swatchSide = 14;

/// `colorAt` goes from 0 at the left to 1 at the right.
QIcon swatchIcon(const std::function<Rgb(double)>& colorAt) {
    QImage image(swatchSide, swatchSide, QImage::Format_RGB32);
    for (int y = 0; y < swatchSide; ++y) {
        for (int x = 0; x < swatchSide; ++x) {
            image.setPixel(x, y, colorAt((x + 0.5) / swatchSide));
        }
    }
    QIcon icon(QPixmap::fromImage(image));
    icon.addPixmap(QPixmap::fromImage(image), QIcon::Selected); // Or the highlight would tint it.
    return icon;
}

/// Stripes of the first labels' colours.
QIcon swatchOfSegments(const std::vector<Segment>& segments) {
    return swatchIcon([&](double at) {
        const auto count = static_cast<double>(std::min<std::size_t>(segments.size(), 3));
        return segments.empty() ? qRgb(0, 0, 0) : segments[static_cast<std::size_t>(at * count)].color.value_or(0);
    });
}

Qt::CheckState checkState(bool checked) {
    return checked ? Qt::Checked : Qt::Unchecked;
}

} // namespace

CheckList::CheckList(const WidgetLabels& labels, int mostRows) : m_mostRows(mostRows) {
    applyLabels(*this, labels);
    setFocusPolicy(Qt::TabFocus);
    setUniformItemSizes(true);
    setIconSize({swatchSide, swatchSide});
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void CheckList::setRowCount(int rowCount) {
    while (count() > rowCount) {
        const std::unique_ptr<QListWidgetItem> removed(takeItem(count() - 1));
    }
    const int rowHeight = fontMetrics().height() + 6;
    while (count() < rowCount) {
        addItem(QString());
        item(count() - 1)->setSizeHint({0, rowHeight});
    }
    setFixedHeight(std::min(rowCount, m_mostRows) * rowHeight + 2 * frameWidth());
}

void observeLayers(Session& session, QWidget* owner, std::function<void()> show) {
    const auto shown = std::make_shared<std::optional<LayerListState>>();
    QObject::connect(&session, &Session::volumeChanged, owner, [shown] { *shown = std::nullopt; });
    observe(session, owner, [&session, shown, show = std::move(show)] {
        LayerListState now{.settings = session.state().layers,
                           .selected = session.selectedLayer().id,
                           .plainColors = session.state().views[session.activeImageView()].colors};
        std::ranges::transform(session.document().layers(), std::back_inserter(now.layers), &Layer::id);
        if (*shown != now) {
            *shown = std::move(now);
            show();
        }
    });
}

QIcon swatchOf(const ColorMapping& colors) {
    if (colors.tint) {
        return swatchIcon([&](double) { return *colors.tint; });
    }
    const LookupTable table({.colorMap = colors.colorMap});
    return swatchIcon([&](double at) { return table.at(at); });
}

QListWidget* makeLayerList(Session& session) {
    auto* list = new CheckList(
        {"layers", QObject::tr("Layers"), QObject::tr("Tick a layer to show it, and select it to change or export it")},
        6);
    const auto layerAt = [&session](int row) { return session.document().layers().at(row).id; };
    QObject::connect(list, &QListWidget::currentRowChanged, list, [=, &session](int row) {
        if (row >= 0) {
            session.selectLayer(layerAt(row));
        }
    });
    QObject::connect(list, &QListWidget::itemChanged, list, [=, &session](const QListWidgetItem* item) {
        edit::setHidden(session, layerAt(list->row(item)), item->checkState() == Qt::Unchecked);
    });
    observeLayers(session, list, [list, &session] {
        const QSignalBlocker blocker(list);
        const std::vector<Layer>& layers = session.document().layers();
        list->setRowCount(static_cast<int>(layers.size()));
        for (int row = 0; row < list->count(); ++row) {
            const Layer& layer = layers[row];
            const LayerAppearance appearance = appearanceOf(session, layer);
            QListWidgetItem& item = *list->item(row);
            item.setText(QString::fromStdString(appearance.name));
            item.setIcon(layer.id == labelsLayer ? swatchOfSegments(session.document().added().segments())
                                                 : swatchOf(appearance.colors));
            item.setCheckState(checkState(!isHidden(session.state().layers, layer.id)));
            if (layer.id == session.selectedLayer().id) {
                list->setCurrentRow(row);
            }
        }
    });
    return list;
}

QListWidget* makeLabelList(Session& session, const char* id) {
    auto* list = new CheckList(
        {id, QObject::tr("Labels"), QObject::tr("Tick labels to project and measure only their voxels")}, 6);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    QObject::connect(list, &QListWidget::itemChanged, list, [list, &session](const QListWidgetItem* item) {
        const std::int64_t label = session.document().added().segments().at(list->row(item)).label;
        std::vector<std::int64_t> picked = session.state().layers.labels.picked;
        std::erase(picked, label);
        if (item->checkState() == Qt::Checked) {
            picked.push_back(label);
        }
        edit::pickLabels(session, picked);
    });
    observeLayers(session, list, [list, &session] {
        const QSignalBlocker blocker(list);
        const std::vector<Segment>& segments = session.document().added().segments();
        const std::vector<std::int64_t>& picked = session.state().layers.labels.picked;
        list->setRowCount(static_cast<int>(segments.size()));
        for (int row = 0; row < list->count(); ++row) {
            QListWidgetItem& item = *list->item(row);
            item.setText(segmentText(segments[row]));
            item.setData(Qt::DecorationRole, QColor(segments[row].color.value_or(0)));
            item.setCheckState(checkState(std::ranges::count(picked, segments[row].label) > 0));
        }
    });
    return list;
}

} // namespace raysum
