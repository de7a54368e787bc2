#include "ui/dialogs/OpenDialogs.h"
#include "ui/display/Formatting.h"
#include "ui/widgets/Controls.h"

#include <QDialog>
#include <QFileInfo>
#include <QPushButton>

namespace raysum {
namespace {

class CropDownsampleDialog : public QDialog {
public:
    CropDownsampleDialog(QWidget& parent, SourceSettings source, const VolumeTooLarge::Sizes& sizes)
        : QDialog(&parent), m_source(std::move(source)), m_sizes(sizes) {
        setWindowTitle(tr("Too Large to Open Whole"));
        m_source.crop = m_source.crop.value_or(wholeBox(sizes.size));
        m_source.downsample = sizes.fittingDownsample;

        auto* form = new QFormLayout(this);
        QLabel* introduction =
            makePlainLabel(tr("%1 has %2 voxels, which do not fit in the %3 of memory that is free. Open a part of it, "
                              "or a coarser copy. "
                              "In a coarse copy you can draw a box, and open that in full.")
                               .arg(QFileInfo(QString::fromStdString(m_source.path)).fileName(), sizeText(sizes.size),
                                    bytesText(static_cast<double>(sizes.availableBytes))));
        introduction->setWordWrap(true);
        form->addRow(introduction);
        for (const Axis axis : allAxes) {
            addRange(*form, axis);
        }
        auto* factor =
            new NumberBox({"downsample", tr("Downsample"), tr("Read the means of blocks this many voxels wide")}, 0,
                          "×", [this](double value) {
                              m_source.downsample = qRound(value);
                              showStatus();
                          });
        factor->showValue(m_source.downsample, {1, 4096});
        form->addRow(tr("Downsample"), factor);
        form->addRow(m_status);
        form->addRow(m_buttons);
        showStatus();
        resize(440, heightForWidth(440));
    }

    [[nodiscard]] const SourceSettings& source() const { return m_source; }

private:
    void addRange(QFormLayout& form, Axis axis) {
        const auto boxFor = [&](const char* id, const QString& name, std::int64_t& index) {
            auto* box = new NumberBox({id, name, name}, 0, {}, [this, &index](double value) {
                index = qRound64(value);
                showStatus();
            });
            box->showValue(static_cast<double>(index), {0, static_cast<double>(m_sizes.size[axis])});
            return box;
        };
        IndexRange& range = (*m_source.crop)[axis];
        form.addRow(tr("%1 from").arg(axisText(axis)),
                    rowOf({boxFor("cropBegin", tr("First index along %1").arg(axisText(axis)), range.begin),
                           makePlainLabel(tr("up to")),
                           boxFor("cropEnd", tr("Index after the last along %1").arg(axisText(axis)), range.end)}));
    }

    void showStatus() {
        Size3 size;
        double bytes = m_source.downsample > 1 ? m_sizes.bytesPerDownsampledVoxel : m_sizes.bytesPerVoxel;
        for (const Axis axis : allAxes) {
            size[axis] = ceilDivide(std::max<std::int64_t>(0, (*m_source.crop)[axis].count()), m_source.downsample);
            bytes *= static_cast<double>(size[axis]);
        }
        const bool fits = bytes <= static_cast<double>(m_sizes.availableBytes);
        m_status->setText(
            (fits ? tr("%1 voxels, %2") : tr("%1 voxels, %2: still too large")).arg(sizeText(size), bytesText(bytes)));
        m_buttons->button(QDialogButtonBox::Open)->setEnabled(fits && bytes > 0);
    }

    SourceSettings m_source;
    VolumeTooLarge::Sizes m_sizes;
    QLabel* m_status = makePlainLabel();
    QDialogButtonBox* m_buttons = makeOpenButtons(*this);
};

} // namespace

std::optional<SourceSettings> askForCropOrDownsample(QWidget& parent, const SourceSettings& source,
                                                     const VolumeTooLarge::Sizes& sizes) {
    CropDownsampleDialog dialog(parent, source, sizes);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.source()) : std::nullopt;
}

} // namespace raysum
