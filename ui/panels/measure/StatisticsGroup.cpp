#include "ui/panels/measure/StatisticsGroup.h"

#include "core/Error.h"
#include "core/NumberText.h"
#include "core/statistics/RayVariance.h"
#include "io/support/AtomicFile.h"
#include "operations/Statistics.h"
#include "operations/scan/Slab.h"
#include "ui/dialogs/SaveDialog.h"
#include "ui/display/Formatting.h"
#include "ui/model/ShownLayers.h"

#include <QApplication>
#include <QClipboard>
#include <QPointer>

#include <cmath>

namespace raysum {
namespace {

Selection selectionInRegion(const Session& session) {
    Selection selection = session.selection();
    if (session.state().selection.region == Region::Box) {
        selection.box = session.state().selection.box.value_or(Box()); // Until one is drawn, nothing is in it.
    }
    return session.state().selection.region == Region::Slab
               ? withinSlab(selection, session.scan(), session.volume().size())
               : selection;
}

/// Nothing where the copy that it needs does not fit, since the other statistics still count.
std::optional<double> rayVarianceIfItFits(Backend& backend, const UploadedVolume& volume, const Selection& selection,
                                          Axis axis, const Progress& progress) {
    try {
        return rayVarianceTotal(backend, volume, selection, axis, progress);
    } catch (const DeviceError&) {
        throw;
    } catch (const Error&) {
        return std::nullopt;
    }
}

QString statisticText(const std::optional<double>& value) {
    return value ? valueText(*value, ScalarType::Float32) : "–";
}

QString volumeText(const Volume& volume, double mm3) {
    if (volume.geometry.spacingKnown != PerAxis<bool>{true, true, true}) {
        return QObject::tr("unknown spacing");
    }
    const LengthUnit unit = lengthUnit(std::cbrt(mm3), true);
    return QString("%1 %2³").arg(roughText(mm3 / std::pow(unit.mm, 3)), unit.name);
}

} // namespace

StatisticsGroup::StatisticsGroup(Session& session) : PanelGroup(tr("Statistics")), m_session(session) {
    QLabel* layer = makePlainLabel();
    layer->setObjectName("measuredLayer");
    layer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    form().addRow(tr("Of"), layer);
    observe(session, this, [=, this, &session] {
        layer->setText(QString::fromStdString(appearanceOf(session, session.document().activeLayer()).name));
        showRow(layer, session.document().layers().size() > 1);
    });
    addRegion();
    for (const auto& [id, name] : {std::pair("count", tr("Voxels")),
                                   {"volume", tr("Volume")},
                                   {"sum", tr("Sum")},
                                   {"mean", tr("Mean")},
                                   {"variance", tr("Variance")},
                                   {"min", tr("Minimum")},
                                   {"max", tr("Maximum")},
                                   {"centroid", tr("Centroid")},
                                   {"rayVariance", tr("Ray variance")}}) {
        QLabel* label = m_labels.emplace_back(makePlainLabel());
        applyLabels(*label, {id, name});
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        form().addRow(name, label);
    }
    m_labels.back()->setToolTip(tr("Along an axis: the total of the variances of the rays whose sum is above 0"));
    addButtons();
    observe(session, this, [this] { measure(); });
}

void StatisticsGroup::addRegion() {
    const auto askForBox = [this] {
        m_session.setTool(Tool::Box);
        m_session.report(Severity::Note, tr("Drag a box in the slice"));
    };
    auto* region = makeChoice({"region", tr("Region"), tr("Where the selected voxels are counted")},
                              {tr("The volume"), tr("The slab"), tr("The box")}, [=, this](int index) {
                                  m_session.change(
                                      [=](ViewerState& state) { state.selection.region = static_cast<Region>(index); });
                                  if (m_session.state().selection.region == Region::Box) {
                                      askForBox();
                                  }
                              });
    auto* draw =
        makeStateButton({"drawBox", tr("Draw the box"), tr("Drag a box in the slice (B)")}, tr("Draw"), askForBox);
    QLabel* noBox = makeHint("noBox", tr("There is no box yet: draw one in the slice."));
    QLabel* noSlab = makeHint("noSlab", tr("There is no slab, so this is the volume."));
    form().addRow(tr("Within"), rowOf({region, draw}));
    form().addRow(noBox);
    form().addRow(noSlab);
    observe(m_session, this, [=, this] {
        const ViewerState& state = m_session.state();
        region->setCurrentIndex(static_cast<int>(state.selection.region));
        draw->setVisible(state.selection.region == Region::Box);
        draw->setChecked(m_session.tool() == Tool::Box);
        showRow(noBox, state.selection.region == Region::Box && !state.selection.box);
        showRow(noSlab, state.selection.region == Region::Slab && !hasSlab(state.scan.direction));
    });
}

void StatisticsGroup::addButtons() {
    form().addRow(rowOf(
        {makeStateButton({"copyTable", tr("Copy the table"), tr("Copy the statistics, for a spreadsheet")}, tr("Copy"),
                         [this] { runWhenMeasured([this] { QApplication::clipboard()->setText(tableText('\t')); }); }),
         makeStateButton({"exportTable", tr("Export the table"), tr("Save the statistics as CSV")}, tr("Export CSV…"),
                         [this] { exportTable(); })}));
}

void StatisticsGroup::showEvent(QShowEvent* /*event*/) {
    measure();
}

void StatisticsGroup::measure() {
    if (!isVisible() || !m_session.hasVolume()) {
        m_requested = {}; // They would keep a closed volume in memory.
        m_measured = {};
        return;
    }
    const Query query{m_session.document().volume(), selectionInRegion(m_session), m_session.scan().axis};
    const bool wasCancelled =
        m_measured != m_requested && !m_session.images().isPending(ImageScheduler::JobKey::Statistics);
    if (std::exchange(m_requested, query) == query) {
        for (QLabel* label : m_labels) {
            label->setEnabled(!wasCancelled);
        }
        return;
    }
    m_session.images().measure(
        ImageScheduler::JobKey::Statistics,
        [query, self = QPointer(this)](Backend& backend, const UploadedVolume& volume, const Progress& progress) {
            Result result{backend.statistics(volume, query.selection, progress)};
            if (query.axis) {
                result.rayVarianceTotal = rayVarianceIfItFits(backend, volume, query.selection, *query.axis, progress);
            }
            return [=] {
                if (self) {
                    self->showResult(query, result);
                }
            };
        });
}

void StatisticsGroup::runWhenMeasured(std::function<void()> action) {
    if (m_measured != m_requested) { // It may have been cancelled.
        m_requested = {};
        measure();
    }
    m_session.runWhenUpToDate(std::move(action));
}

void StatisticsGroup::showResult(const Query& query, const Result& result) {
    m_measured = query;
    m_result = result;
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = result.statistics;
    const QStringList texts{
        statisticText(static_cast<double>(count)),
        volumeText(*query.volume, volumeMm3),
        statisticText(sum),
        statisticText(mean),
        statisticText(variance),
        range ? statisticText(range->low) : statisticText({}),
        range ? statisticText(range->high) : statisticText({}),
        centroid ? QString("%1, %2, %3").arg(roughText(centroid->x), roughText(centroid->y), roughText(centroid->z))
                 : statisticText({}),
        statisticText(result.rayVarianceTotal)};
    for (int row = 0; QLabel* label : m_labels) {
        label->setText(texts.at(row++));
        label->setEnabled(true);
    }
}

QString StatisticsGroup::tableText(QChar separator) const {
    QString text = QString("figure%1value\n").arg(separator);
    const auto add = [&](const QString& name, const std::optional<double>& value) {
        text += name + separator + (value && m_measured == m_requested ? formatNumber(*value).c_str() : "") + '\n';
    };
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = m_result.statistics;
    add("count", static_cast<double>(count));
    add("volume_mm3", volumeMm3);
    add("sum", sum);
    add("mean", mean);
    add("variance", variance);
    add("min", range ? std::optional(range->low) : std::nullopt);
    add("max", range ? std::optional(range->high) : std::nullopt);
    for (const Axis axis : allAxes) {
        add(QString("centroid_%1").arg(axisLetter(axis)), centroid ? std::optional((*centroid)[axis]) : std::nullopt);
    }
    add("ray_variance_total", m_result.rayVarianceTotal);
    return text;
}

void StatisticsGroup::exportTable() {
    const std::string path = askWhereToSave(*this, tr("Export the Statistics"), "statistics", {".csv"}).toStdString();
    if (!path.empty()) {
        runWhenMeasured([this, path] {
            m_session.save(path, [path, text = tableText(',').toUtf8()](const Progress&) {
                writeAtomically(path, [&](QIODevice& file) { file.write(text); });
            });
        });
    }
}

} // namespace raysum
