#include "ui/dialogs/OpenDialogs.h"
#include "ui/dialogs/Thumbnail.h"
#include "ui/display/Formatting.h"
#include "ui/widgets/Controls.h"

#include <QDialog>
#include <QListWidget>
#include <QVBoxLayout>

namespace raysum {
namespace {

constexpr int thumbnailSide = 96;

QIcon iconOf(const SeriesInfo& each, double pixelRatio) {
    QPixmap pixmap(thumbnailSide, thumbnailSide);
    pixmap.fill(Qt::black);
    if (each.thumbnail) {
        pixmap = QPixmap::fromImage(thumbnailOf(*each.thumbnail, qRound(thumbnailSide * pixelRatio)));
    }
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected); // Or Qt would tint it.
    return icon;
}

} // namespace

std::optional<SourceSettings> askForSeries(QWidget& parent, const std::vector<SeriesInfo>& series,
                                           const SourceSettings& current) {
    QDialog dialog(&parent);
    dialog.setWindowTitle(QObject::tr("Choose What to Open"));
    auto* list = new QListWidget;
    applyLabels(*list, {"series", QObject::tr("Series and datasets")});
    list->setIconSize({thumbnailSide, thumbnailSide});
    list->setSpacing(2);
    list->setWordWrap(true);
    for (const SeriesInfo& each : series) {
        list->addItem(new QListWidgetItem(iconOf(each, parent.devicePixelRatio()),
                                          QString::fromStdString(each.description).simplified().left(200) + '\n' +
                                              sizeText(each.size) +
                                              (each.thumbnail ? QString() : QObject::tr(", cannot be read"))));
        if (list->count() == 1 || (each.source.series == current.series && each.source.dataset == current.dataset)) {
            list->setCurrentRow(list->count() - 1);
        }
    }
    QObject::connect(list, &QListWidget::itemDoubleClicked, &dialog, &QDialog::accept);

    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(makePlainLabel(QObject::tr("This source holds several volumes. Which one do you want?")));
    column->addWidget(list);
    column->addWidget(makeOpenButtons(dialog));
    dialog.resize(520, std::min(560, 96 + (thumbnailSide + 8) * list->count()));
    if (dialog.exec() != QDialog::Accepted || list->currentRow() < 0) {
        return std::nullopt;
    }
    return series.at(list->currentRow()).source;
}

} // namespace raysum
