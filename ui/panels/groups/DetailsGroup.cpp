#include "core/image/VolumeStatistics.h"
#include "operations/settings/OptionParser.h"
#include "ui/display/Formatting.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {
namespace {

QString spacingText(const ImageGeometry& volume, const ImageGeometry& stored) {
    double longestMm = 0;
    for (const Axis axis : allAxes) {
        longestMm = std::max(longestMm, volume.statedSpacingMm(axis).value_or(0));
    }
    if (longestMm == 0) {
        return QObject::tr("unknown");
    }
    const LengthUnit unit = spacingUnit(longestMm);
    QStringList parts;
    QStringList unstated;
    for (const Axis axis : allAxes) {
        parts << (volume.spacingKnown[axis] ? roughText(volume.spacingMm[axis] / unit.mm) : "?");
        if (!stored.spacingKnown[axis]) {
            unstated << axisText(axis);
        }
    }
    return parts.join(" × ") + ' ' + unit.name +
           (unstated.isEmpty() ? QString() : QObject::tr("\nthe file states none along %1").arg(unstated.join(", ")));
}

QString rangeText(const Volume& volume, const VolumeStatistics& summary) {
    if (!summary.range) {
        return QObject::tr("none is finite");
    }
    const auto text = [&](double value) { return valueText(value, volume.voxels.type()); };
    const QString range = QObject::tr("%1 to %2").arg(text(summary.range->low), text(summary.range->high)) +
                          (volume.hounsfield ? " HU" : "");
    return summary.nanCount == 0
               ? range
               : QObject::tr("%1, and %2 NaN").arg(range, text(static_cast<double>(summary.nanCount)));
}

QString readingText(const LoadReport& report, const SourceSettings& source) {
    QStringList parts;
    if (report.levels.size() > 1) {
        parts << QObject::tr("pyramid level %1").arg(source.level.value_or(0));
    }
    if (source.crop || source.downsample > 1) {
        parts << (source.downsample > 1 ? QObject::tr("downsampled %1× from %2").arg(source.downsample)
                                        : QObject::tr("cropped from %1"))
                     .arg(sizeText(report.stored.size));
    }
    if (source.crop) {
        parts << QObject::tr("at %1").arg(parser::box().format(*source.crop).c_str());
    }
    if (report.frameAxes.channelCount > 1) {
        parts << QObject::tr("%1 channels").arg(report.frameAxes.channelCount);
    }
    if (report.frameAxes.timeCount > 1) {
        parts << QObject::tr("%1 time points").arg(report.frameAxes.timeCount);
    }
    return parts.isEmpty() ? QString() : '\n' + parts.join(", ");
}

} // namespace

DetailsGroup::DetailsGroup(Session& session) : PanelGroup(tr("Details")), m_session(session) {
    const auto addRow = [&](const char* id, const QString& name, std::function<QString(const Volume&)> text) {
        QLabel* label = makePlainLabel();
        label->setObjectName(id);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        label->setAlignment(Qt::AlignTop);
        form().addRow(name, label);
        if (text) {
            observe(session, label,
                    [label, &session, text = std::move(text)] { label->setText(text(session.volume())); });
        }
        return label;
    };
    addRow("detailName", tr("Name"), [](const Volume& volume) { return QString::fromStdString(volume.name); });
    addRow("detailSize", tr("Size"), [&session](const Volume& volume) {
        return sizeText(volume.size()) + readingText(session.document().report(), session.state().source);
    });
    addRow("detailSpacing", tr("Spacing"), [&session](const Volume& volume) {
        return spacingText(volume.geometry, session.document().report().stored);
    });
    addRow("detailType", tr("Type"), [](const Volume& volume) {
        return QString("%1, %2").arg(typeName(volume.voxels.type()).data(),
                                     bytesText(static_cast<double>(volume.voxels.byteCount())));
    });
    m_range = addRow("detailRange", tr("Values"), nullptr);
    addRow("detailOrientation", tr("Orientation"), [](const Volume& volume) {
        return volume.orientation() ? tr("X, Y, Z point to %1").arg(axisCodes(*volume.orientation()).c_str())
                                    : tr("none");
    });
    addRow("detailOrigin", tr("Origin"), [](const Volume& volume) {
        const LengthUnit unit = positionUnit(volume.geometry);
        const auto [x, y, z] = 1 / unit.mm * volume.geometry.originMm + Vec3();
        return volume.geometry.positionKnown
                   ? QString("%1, %2, %3 %4").arg(roughText(x), roughText(y), roughText(z), unit.name)
                   : tr("none");
    });
    addRow("detailWarnings", tr("Warnings"), [&session](const Volume&) {
        QStringList lines;
        for (const std::string& warning : session.document().report().warnings) {
            lines << QString::fromStdString(warning);
        }
        return lines.isEmpty() ? tr("none") : lines.join("\n\n");
    });
    observe(session, this, [this] { measureRange(); });
    connect(&m_jobs, &JobRunner::failed, m_range, [this](int, const QString& message) { m_range->setText(message); });
}

void DetailsGroup::showEvent(QShowEvent* /*event*/) {
    measureRange();
}

void DetailsGroup::measureRange() {
    // It reads every voxel, so it waits until the group is visible.
    if (!isVisible() || !m_session.hasVolume() || m_session.showsScan() ||
        m_measured.lock() == m_session.document().volume()) {
        return;
    }
    if (m_session.isPlayingTime()) {
        m_jobs.cancelAll();
        m_range->setText("…");
        return;
    }
    m_measured = m_session.document().volume();
    m_range->setText("…");
    m_jobs.cancelAll();
    m_jobs.submit(0, Priority::Interactive, tr("Finding the range"),
                  [this, volume = m_session.volume()](const Progress&) {
                      return [this, text = rangeText(volume, volumeStatistics(volume))] { m_range->setText(text); };
                  });
}

} // namespace raysum
