#include "ui/display/LayerReadout.h"

#include "ui/display/CursorProbe.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/ShownLayers.h"

#include <QStringList>

namespace raysum {

QString layersReadoutText(const Session& session, ViewName view, const QPointF& data) {
    const DisplayImage& base = *session.images().displayImage(imageRoleOf(view));
    if (view == ViewName::Fourier) {
        return spectrumReadoutText(session.geometry(), base, data);
    }
    if (session.showsScan() && view != ViewName::Slice && valueAt(base, data)) {
        return QObject::tr("column %1, %2")
            .arg(std::floor(data.x() + 0.5))
            .arg(readoutText(session.volume(), base, data));
    }
    if (session.document().layers().size() == 1 || isDerivedFromSlice(view)) {
        return readoutText(session.volume(), base, data);
    }
    if (base.preview || !valueAt(base, data)) {
        return {};
    }
    QStringList parts;
    for (const Layer& layer : session.document().layers()) {
        const DisplayImage* image = imageOf(session, view, layer);
        if (image == nullptr || isHidden(session.state().layers, layer.id)) {
            continue;
        }
        if (layer.id != labelsLayer) {
            parts << QString::fromStdString(appearanceOf(session, layer).name) + " = " +
                         probedValueText(*layer.volume, *image, data);
        } else if (const auto label = static_cast<std::int64_t>(valueAt(*image, data).value_or(0)); label != 0) {
            const std::vector<Segment>& segments = session.document().added().segments();
            const auto found = std::ranges::lower_bound(segments, label, {}, &Segment::label);
            parts << segmentText(found != segments.end() && found->label == label ? *found : Segment{label});
        }
    }
    const QString place = probedPlaceText(session.geometry(), base, data);
    return parts.isEmpty() ? place : place + ": " + parts.join("; ");
}

QString segmentText(const Segment& segment) {
    return segment.name.empty()
               ? QObject::tr("Label %1").arg(segment.label)
               : QString("%1 (%2)").arg(QString::fromStdString(segment.name), QString::number(segment.label));
}

} // namespace raysum
