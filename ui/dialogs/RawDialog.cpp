#include "io/LoadVolume.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/OptionParser.h"
#include "ui/dialogs/OpenDialogs.h"
#include "ui/dialogs/Thumbnail.h"
#include "ui/display/Formatting.h"
#include "ui/widgets/Controls.h"

#include <QDialog>
#include <QFileInfo>
#include <QPushButton>

namespace raysum {
namespace {

constexpr int previewSide = 280;
constexpr std::int64_t longestPreviewedSide = 4096;

class RawDialog : public QDialog {
public:
    RawDialog(QWidget& parent, SourceSettings source, const std::vector<RawLayout>& guesses)
        : QDialog(&parent), m_source(std::move(source)), m_file(QString::fromStdString(m_source.path)) {
        setWindowTitle(tr("Open a File Without a Header"));
        auto* form = new QFormLayout;
        QLabel* introduction =
            makePlainLabel(tr("%1 is in no format that Raysum knows. If it holds bare voxels, say how they lie.")
                               .arg(m_file.fileName()));
        introduction->setWordWrap(true);
        form->addRow(introduction);
        addFields(*form, guesses);
        m_status->setObjectName("rawStatus");
        m_status->setWordWrap(true);
        form->addRow(m_status);
        form->addRow(m_buttons);

        applyLabels(*m_preview, {"rawPreview", tr("The middle slice")});
        m_preview->setFixedSize(previewSide, previewSide);
        auto* row = new QHBoxLayout(this);
        row->addWidget(m_preview);
        row->addLayout(form);
        resize(660, heightForWidth(660));
        connect(&m_jobs, &JobRunner::failed, this, [this](int, const QString& message) { m_status->setText(message); });
        showLayout(guesses.front());
    }

    [[nodiscard]] const SourceSettings& source() const { return m_source; }

private:
    template <typename Change>
    auto editor(Change change) {
        return [this, change](auto value) {
            RawLayout layout = *m_source.raw;
            change(layout, value);
            showLayout(layout);
        };
    }

    void addFields(QFormLayout& form, const std::vector<RawLayout>& guesses) {
        QStringList guessNames;
        for (const RawLayout& guess : guesses) {
            guessNames << QString::fromStdString(parser::rawLayout().format(guess));
        }
        QStringList typeNames;
        for (int type = 0; type <= static_cast<int>(ScalarType::Float64); ++type) {
            typeNames << QString::fromUtf8(typeName(static_cast<ScalarType>(type)));
        }
        for (const Axis axis : allAxes) {
            const QString name = tr("Voxels along %1").arg(axisText(axis));
            m_size[axis] =
                new NumberBox({PerAxis<const char*>{"rawX", "rawY", "rawZ"}[axis], name, name}, 0, {},
                              editor([axis](RawLayout& layout, double count) { layout.size[axis] = qRound64(count); }));
        }
        m_type = makeChoice({"rawType", tr("Voxel type")}, typeNames,
                            editor([](RawLayout& layout, int type) { layout.type = static_cast<ScalarType>(type); }));
        m_offset = new NumberBox({"rawOffset", tr("Bytes before the first voxel")}, 0, {},
                                 editor([](RawLayout& layout, double bytes) { layout.offsetBytes = qRound64(bytes); }));
        m_bigEndian = makeCheckBox({"rawBigEndian", tr("Big-endian")},
                                   editor([](RawLayout& layout, bool on) { layout.bigEndian = on; }));
        form.addRow(tr("Guess"), makeChoice({"rawGuess", tr("Guess")}, guessNames,
                                            [this, guesses](int index) { showLayout(guesses.at(index)); }));
        form.addRow(tr("Size"), rowOf({m_size.x, m_size.y, m_size.z}));
        form.addRow(tr("Type"), rowOf({m_type, m_bigEndian}));
        form.addRow(tr("Skip bytes"), m_offset);
    }

    void showLayout(const RawLayout& layout) {
        m_source.raw = layout;
        for (const Axis axis : allAxes) {
            m_size[axis]->showValue(static_cast<double>(layout.size[axis]), {1, 0x1p31 - 1});
        }
        m_type->setCurrentIndex(static_cast<int>(layout.type));
        m_offset->showValue(static_cast<double>(layout.offsetBytes), {0, static_cast<double>(m_file.size())});
        m_bigEndian->setChecked(layout.bigEndian);

        const double spare = static_cast<double>(m_file.size() - layout.offsetBytes) - layout.byteCount();
        const QString bytes = valueText(std::abs(spare), ScalarType::Int64);
        m_status->setText(
            spare == 0 ? tr("This fits the file exactly.")
                       : (spare > 0 ? tr("%1 bytes are left over.") : tr("The file is %1 bytes too short for this."))
                             .arg(bytes));
        m_buttons->button(QDialogButtonBox::Open)->setEnabled(spare >= 0);
        m_jobs.cancelAll();
        m_preview->clear();
        if (spare >= 0) {
            showPreview(layout.size);
        }
    }

    void showPreview(const Size3& size) {
        const auto middle = [](std::int64_t count, std::int64_t most) { return rangeAround(count / 2, most, count); };
        const SourceSettings slice{
            .path = m_source.path,
            .raw = m_source.raw,
            .crop = Box{middle(size.x, longestPreviewedSide), middle(size.y, longestPreviewedSide), middle(size.z, 1)}};
        m_jobs.submit(0, Priority::Interactive, tr("The preview"), [this, slice](const Progress& progress) {
            return [this, image = thumbnailOf(loadVolume(slice, progress).volume, previewSide)] {
                m_preview->setPixmap(QPixmap::fromImage(image));
            };
        });
    }

    SourceSettings m_source;
    QFileInfo m_file;
    PerAxis<NumberBox*> m_size;
    QComboBox* m_type = nullptr;
    NumberBox* m_offset = nullptr;
    QCheckBox* m_bigEndian = nullptr;
    QLabel* m_status = makePlainLabel();
    QLabel* m_preview = makePlainLabel();
    QDialogButtonBox* m_buttons = makeOpenButtons(*this);
    JobRunner m_jobs;
};

} // namespace

std::optional<SourceSettings> askForRawLayout(QWidget& parent, const SourceSettings& source,
                                              const std::vector<RawLayout>& guesses) {
    RawDialog dialog(parent, source, guesses);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.source()) : std::nullopt;
}

} // namespace raysum
