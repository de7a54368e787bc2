#include "ui/dialogs/ProjectionsDialog.h"

#include "io/AngleFile.h"
#include "operations/reconstruction/ReconstructInMemory.h"
#include "operations/reconstruction/ScanPlan.h"
#include "ui/dialogs/Thumbnail.h"
#include "ui/widgets/Controls.h"

#include <QFileDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>

namespace raysum {
namespace {

constexpr int slicePreviewSide = 360;

enum class ScanValues : std::uint8_t { WithFlats, WithAir, Transmission, Attenuation };

ScanValues valuesOf(const MeasuredSettings& measured) {
    if (measured.signal) {
        return measured.signal == Signal::Transmission ? ScanValues::Transmission : ScanValues::Attenuation;
    }
    return measured.airColumns ? ScanValues::WithAir : ScanValues::WithFlats;
}

class ProjectionsDialog : public QDialog {
public:
    ProjectionsDialog(QWidget& parent, ViewerState state, QString folder)
        : QDialog(&parent), m_state(std::move(state)), m_folder(std::move(folder)),
          m_offersAll(!m_state.source.path.empty()) {
        setWindowTitle(tr("Open Projections"));
        m_state.measured.isProjections = true;
        addSource();
        addValues();
        addAngles();
        addBeam();
        m_status->setObjectName("scanStatus");
        m_status->setWordWrap(true);
        m_status->setAlignment(Qt::AlignTop);
        applyLabels(*m_preview, {"scanPreview", tr("The middle slice")});
        m_preview->setFixedSize(slicePreviewSide, slicePreviewSide);
        m_preview->setFrameShape(QFrame::StyledPanel);

        auto* fields = new QVBoxLayout;
        fields->addLayout(m_form);
        fields->addWidget(m_status, 1);
        fields->addWidget(m_buttons);
        auto* row = new QHBoxLayout(this);
        row->addWidget(m_preview, 0, Qt::AlignTop);
        row->addLayout(fields, 1);
        resize(880, 480);

        connect(&m_jobs, &JobRunner::failed, this, [this](int, const QString& message) {
            m_preview->clear();
            m_status->setText(message);
            m_opensWhenChecked = false;
            m_buttons->button(QDialogButtonBox::Open)->setEnabled(false);
            m_offersAll = m_offersAll || (m_stated && m_stated->anglesDeg); // What the files say may be the cause.
            showFields();
        });
        readAgain();
    }

    [[nodiscard]] const ViewerState& state() const { return m_state; }

    /// A click on Open also ends the typing in a field, and so comes before the preview that checks it.
    void accept() override {
        m_opensWhenChecked = true;
        if (m_isChecked) {
            QDialog::accept();
        }
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (m_isChecked || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) {
            QDialog::keyPressEvent(event); // Enter in a field only asks for its preview.
        }
    }

private:
    template <typename Change>
    auto editor(const Change& change) {
        return [this, change](const auto& value) {
            change(value);
            // The axis is searched for again, and the rows may be others.
            m_state.measured.axisColumn.reset();
            m_state.scan.slice.reset();
            m_state.cursor = {};
            readAgain();
        };
    }

    /// `show` gives the path that the state has.
    QHBoxLayout* addPath(const WidgetLabels& labels, bool takesFolder, const std::function<std::string()>& show,
                         const std::function<void(const std::string&)>& put) {
        auto* line = new QLineEdit;
        applyLabels(*line, labels);
        line->setPlaceholderText(labels.tip);
        const auto take = [show, edit = editor(put)](const QString& path) {
            if (path.toStdString() != show()) {
                edit(path.toStdString());
            }
        };
        connect(line, &QLineEdit::editingFinished, this, [=] { take(line->text()); });
        QHBoxLayout* row = rowOf({line});
        const auto addButton = [&](const QString& text, bool isFolder) {
            auto* button = new QToolButton;
            button->setText(text);
            connect(button, &QToolButton::clicked, this, [=, this, title = labels.name] {
                const QString path = isFolder ? QFileDialog::getExistingDirectory(this, title, m_folder)
                                              : QFileDialog::getOpenFileName(this, title, m_folder);
                if (!path.isEmpty()) {
                    m_folder = QFileInfo(path).path();
                    take(path);
                }
            });
            row->addWidget(button);
        };
        addButton(tr("File…"), false);
        if (takesFolder) {
            addButton(tr("Folder…"), true);
        }
        m_form->addRow(labels.name, row);
        m_shows.emplace_back([line, show] {
            if (!line->hasFocus() || !line->isModified()) {
                line->setText(QString::fromStdString(show()));
            }
        });
        return row;
    }

    void addSource() {
        addPath(
            {"scanPath", tr("Projections"), tr("A file, or a folder of pictures")}, true,
            [this] { return m_state.source.path; },
            [this](const std::string& path) {
                m_state = {.source = {.path = path}, .measured = {.isProjections = true}};
                m_stated.reset();
                m_offersAll = false;
            });
        QComboBox* about =
            makeChoice({"scanAbout", tr("Rotation axis")},
                       {tr("Runs down the pictures"), tr("Runs across the pictures")}, editor([this](int index) {
                           m_state.scan.rotationAxis = index == 1 ? std::optional(Axis::X) : std::nullopt;
                       }));
        m_form->addRow(tr("Rotation axis"), about);
        m_shows.emplace_back([=, this] {
            about->setCurrentIndex(m_state.scan.rotationAxis == Axis::X ? 1 : 0);
            m_form->setRowVisible(about, m_stated && !m_stated->sinogram);
        });
    }

    void setValues(ScanValues values) {
        MeasuredSettings& measured = m_state.measured;
        measured.flatsPath.clear();
        measured.airColumns.reset();
        measured.signal.reset();
        if (values == ScanValues::WithAir) {
            measured.airColumns = IndexRange{0, ceilDivide(m_stated->columnCount, 20)};
        } else if (values != ScanValues::WithFlats) {
            measured.darksPath.clear();
            measured.signal = values == ScanValues::Transmission ? Signal::Transmission : Signal::Attenuation;
        }
    }

    void addValues() {
        MeasuredSettings& measured = m_state.measured;
        QComboBox* values = makeChoice(
            {"scanValues", tr("What the values are")},
            {tr("Counts, with flats"), tr("Counts, with columns that see air"), tr("Transmission"), tr("Attenuation")},
            editor([this](int index) { setValues(static_cast<ScanValues>(index)); }));
        m_form->addRow(tr("Values"), values);
        const auto addPictures = [this](const WidgetLabels& labels, std::string& path) {
            return addPath(labels, true, [&path] { return path; }, [&path](const std::string& given) { path = given; });
        };
        QHBoxLayout* flats =
            addPictures({"scanFlats", tr("Flats"), tr("Pictures without the sample")}, measured.flatsPath);
        auto* first =
            new NumberBox({"scanAirFirst", tr("First column of air")}, 0, {},
                          editor([&measured](double column) { measured.airColumns->begin = qRound64(column); }));
        auto* last =
            new NumberBox({"scanAirLast", tr("Last column of air")}, 0, {},
                          editor([&measured](double column) { measured.airColumns->end = qRound64(column) + 1; }));
        QHBoxLayout* air = rowOf({first, makePlainLabel(tr("to")), last});
        m_form->addRow(tr("Air in columns"), air);
        QHBoxLayout* darks =
            addPictures({"scanDarks", tr("Darks"), tr("Pictures without the beam")}, measured.darksPath);

        m_shows.emplace_back([=, this, &measured] {
            const bool asksFlats = m_stated && (m_offersAll || (!m_stated->hasFlats && !m_stated->sinogram));
            const bool asksDarks = m_stated && (m_offersAll || (!m_stated->hasDarks && !m_stated->sinogram));
            values->setCurrentIndex(static_cast<int>(valuesOf(measured)));
            m_form->setRowVisible(values, asksFlats);
            m_form->setRowVisible(flats, asksFlats && valuesOf(measured) == ScanValues::WithFlats);
            m_form->setRowVisible(air, asksFlats && measured.airColumns);
            m_form->setRowVisible(darks, asksDarks && !measured.signal);
            if (const std::optional<IndexRange>& columns = measured.airColumns) {
                const auto lastColumn = static_cast<double>(columns->end - 1);
                first->showValue(static_cast<double>(columns->begin), {0, lastColumn});
                last->showValue(lastColumn, {first->value(), 1e6});
            }
        });
    }

    /// The one that holds while none is given.
    [[nodiscard]] Interval statedRangeDeg() const {
        if (!m_stated || !m_stated->anglesDeg || m_stated->anglesDeg->size() < 2) {
            return EvenAngles::defaultRangeDeg;
        }
        const std::vector<double>& stated = *m_stated->anglesDeg;
        const auto count = static_cast<double>(stated.size());
        return {stated.front(), stated.front() + (stated.back() - stated.front()) * count / (count - 1)};
    }

    void addAngles() {
        AngleSettings& angles = m_state.scan.angles;
        const auto rangeBox = [&](const WidgetLabels& labels, double Interval::* end) {
            return new NumberBox(labels, 3, "°", editor([this, &angles, end](double angleDeg) {
                                     std::optional<Interval>& rangeDeg = makeEven(angles).rangeDeg;
                                     rangeDeg = rangeDeg.value_or(statedRangeDeg());
                                     (*rangeDeg).*end = angleDeg;
                                 }));
        };
        NumberBox* first = rangeBox({"scanFirstAngle", tr("First angle")}, &Interval::low);
        NumberBox* end = rangeBox({"scanEndAngle", tr("End angle"), tr("The last projection is one step before this")},
                                  &Interval::high);
        QHBoxLayout* range = rowOf({first, makePlainLabel(tr("up to")), end});
        m_form->addRow(tr("Angles"), range);
        QHBoxLayout* file = addPath(
            {"scanAngleFile", tr("Angle file"), tr("In place of the range")}, false,
            [&angles] {
                const auto* listed = std::get_if<ListedAngles>(&angles);
                return listed != nullptr ? listed->path : std::string();
            },
            [&angles](const std::string& path) {
                angles = path.empty() ? AngleSettings() : AngleSettings(ListedAngles{{}, path});
            });

        m_shows.emplace_back([=, this, &angles] {
            const auto* even = std::get_if<EvenAngles>(&angles);
            const bool asks = m_stated && (m_offersAll || !m_stated->anglesDeg);
            m_form->setRowVisible(range, asks && (even != nullptr || std::get<ListedAngles>(angles).path.empty()));
            m_form->setRowVisible(file, asks);
            const Interval rangeDeg = even != nullptr && even->rangeDeg ? *even->rangeDeg : statedRangeDeg();
            first->showValue(rangeDeg.low, {-1e4, 1e4});
            end->showValue(rangeDeg.high, {-1e4, 1e4});
        });
    }

    void addBeam() {
        ScanSettings& scan = m_state.scan;
        const auto addLength = [this](const WidgetLabels& labels, std::optional<double>& mm) {
            auto* box =
                new NumberBox(labels, NumberBox::significant, " mm",
                              editor([&mm](double given) { mm = given > 0 ? std::optional(given) : std::nullopt; }));
            box->setUnitMm(1);
            box->setSpecialValueText("?");
            m_form->addRow(labels.name, box);
            m_shows.emplace_back([box, &mm] { box->showValue(mm.value_or(0), {0, 1e9}); });
            return box;
        };
        NumberBox* pitch =
            addLength({"scanPixel", tr("Pixel pitch"), tr("A unit may follow, as in 6.5 um")}, scan.detector.pitchMm);
        QComboBox* beam = makeChoice({"scanRays", tr("Beam")}, {tr("Parallel"), tr("Fan"), tr("Cone")},
                                     editor([&scan](int index) { scan.beam.kind = static_cast<BeamKind>(index); }));
        m_form->addRow(tr("Beam"), beam);
        NumberBox* source = addLength({"scanSourceToAxis", tr("Source to axis")}, scan.beam.sourceDistanceMm);
        NumberBox* detector = addLength({"scanAxisToDetector", tr("Axis to detector")}, scan.beam.detectorDistanceMm);

        m_shows.emplace_back([=, this, &scan] {
            beam->setCurrentIndex(static_cast<int>(scan.beam.kind));
            if (m_stated && m_stated->pitchMm && !scan.detector.pitchMm) {
                pitch->showValue(*m_stated->pitchMm, {0, 1e9});
            }
            m_form->setRowVisible(pitch, m_stated && (m_offersAll || !m_stated->pitchMm));
            m_form->setRowVisible(beam, m_stated && (m_offersAll || !m_stated->sinogram));
            m_form->setRowVisible(source, m_stated && scan.beam.kind != BeamKind::Parallel);
            m_form->setRowVisible(detector, m_stated && scan.beam.kind != BeamKind::Parallel);
        });
    }

    void showFields() const {
        for (const std::function<void()>& show : m_shows) {
            show();
        }
    }

    void readAgain() {
        m_jobs.cancelAll();
        m_isChecked = m_opensWhenChecked = false;
        m_buttons->button(QDialogButtonBox::Open)->setEnabled(m_stated.has_value());
        showFields();
        if (m_state.source.path.empty()) {
            m_preview->clear();
            m_status->setText(tr("Choose the projections: a folder of pictures, one file with all, or one sinogram."));
            return;
        }
        m_status->setText(tr("Reading…"));
        if (m_stated) {
            showPreview();
            return;
        }
        m_jobs.submit(0, Priority::Interactive, tr("Reading"),
                      [this, source = m_state.source](const Progress& progress) {
                          return [this, stated = openScan({source}, progress)->info()] {
                              m_stated = stated;
                              readAgain();
                          };
                      });
    }

    void showPreview() {
        // The fields show the default range, so it needs no warning.
        if (auto* even = std::get_if<EvenAngles>(&m_state.scan.angles); even != nullptr && !m_stated->anglesDeg) {
            even->rangeDeg = even->rangeDeg.value_or(EvenAngles::defaultRangeDeg);
        }
        m_jobs.submit(0, Priority::Interactive, tr("The preview"), [this, given = m_state](const Progress& progress) {
            ViewerState state = given;
            if (auto* listed = std::get_if<ListedAngles>(&state.scan.angles);
                listed != nullptr && !listed->path.empty()) {
                listed->anglesDeg = readAngleFile(listed->path);
            }
            const OpenedScan scan = openViewedScan(state, {}, progress);
            const QImage image = thumbnailOf(previewSlice(scan, slicePreviewSide, progress), slicePreviewSide);
            return [=, this] {
                m_state.scan.angles = state.scan.angles;
                m_preview->setPixmap(QPixmap::fromImage(image));
                showFindings(*scan.plan);
            };
        });
    }

    void showFindings(const ScanPlan& plan) {
        const ScanGeometry& geometry = plan.geometry;
        QStringList lines{tr("%1 views of %2 × %3 pixels, from %4° to %5°, with the axis in column %6.")
                              .arg(geometry.viewCount())
                              .arg(geometry.detector.columnCount)
                              .arg(geometry.rowCount)
                              .arg(geometry.anglesDeg.front(), 0, 'f', 1)
                              .arg(geometry.anglesDeg.back(), 0, 'f', 1)
                              .arg(geometry.detector.axisColumn(), 0, 'f', 1)};
        if (valuesOf(m_state.measured) == ScanValues::WithFlats && !plan.correction.takesLogarithm &&
            !m_stated->sinogram) {
            lines << tr(
                "Give the flats, or choose under Values what the pictures hold. Until then they count as attenuation.");
        }
        for (const std::string& warning : plan.warnings) {
            lines << tr("Warning: %1").arg(QString::fromStdString(warning));
        }
        m_status->setText(lines.join("\n\n"));
        m_isChecked = true;
        if (m_opensWhenChecked) {
            accept();
        }
    }

    ViewerState m_state;
    QString m_folder;
    bool m_offersAll;
    bool m_isChecked = false; ///< The preview of the present state has been made.
    bool m_opensWhenChecked = false;
    std::optional<ScanInfo> m_stated; ///< What the source says alone, once it has been read.
    std::vector<std::function<void()>> m_shows;
    QFormLayout* m_form = new QFormLayout;
    QLabel* m_status = makePlainLabel();
    QLabel* m_preview = makePlainLabel();
    QDialogButtonBox* m_buttons = makeOpenButtons(*this);
    JobRunner m_jobs;
};

} // namespace

std::optional<ViewerState> askForScan(QWidget& parent, const ViewerState& state, const QString& folder) {
    ProjectionsDialog dialog(parent, state, folder);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.state()) : std::nullopt;
}

} // namespace raysum
