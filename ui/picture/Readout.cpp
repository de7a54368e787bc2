#include "ui/picture/Readout.h"

#include "core/Error.h"
#include "ui/picture/Wording.h"

#include <cmath>

namespace raysum {
namespace {

QString indexText(Axis axis, std::int64_t index) {
    return slicesText(axis, {index, index + 1});
}

QString placeText(const Picture& picture, std::int64_t column, std::int64_t row) {
    const PictureLayout& layout = picture.layout;
    const auto offset = [](const PictureAxis& axis, std::int64_t index) {
        return lengthText(axis.mmAt(static_cast<double>(index)), axis.calibrated, axis.lengthMm() / 2);
    };
    if (const auto* along = std::get_if<AxisRequest>(&picture.request)) {
        const auto [u, v] = planeAxes(along->axis);
        const QString indices = indexText(u, column) + ", " + indexText(v, row);
        return layout.columns.calibrated && layout.rows.calibrated
                   ? QString("%1 (%2, %3)").arg(indices, offset(layout.columns, column), offset(layout.rows, row))
                   : indices;
    }
    const auto* view = std::get_if<ViewRequest>(&picture.request);
    return QString("t %1, %2")
        .arg(offset(layout.columns, column),
             view != nullptr
                 ? (view->beam.kind == BeamKind::Cone ? QObject::tr("row %1").arg(row) : indexText(view->about, row))
                 : angleText(std::get<SinogramRequest>(picture.request).anglesDeg.at(row)));
}

std::int64_t nearestIndex(double position) {
    return static_cast<std::int64_t>(std::floor(position + 0.5));
}

} // namespace

std::optional<double> valueAt(const Picture& picture, const QPointF& data) {
    const std::int64_t column = nearestIndex(data.x());
    const std::int64_t row = nearestIndex(data.y());
    const std::int64_t columnCount = picture.layout.columns.count;
    if (column < 0 || column >= columnCount || row < 0 || row >= picture.layout.rows.count) {
        return std::nullopt;
    }
    try {
        return picture.result->valueAt(row * columnCount + column);
    } catch (const DeviceError&) {
        return std::nullopt; // The next projection reports it.
    }
}

QString readoutText(const Volume& volume, const Picture& picture, const QPointF& data) {
    const std::optional<double> value = valueAt(picture, data);
    if (!value || picture.preview) {
        return {};
    }
    const bool asStored = showsVoxelValues(picture.request) && volume.voxels.type() == ValueType::Float32;
    const bool inHounsfield = volume.hounsfield && showsVoxelValues(picture.request) && !std::isnan(*value);
    return QString("%1: %2%3")
        .arg(placeText(picture, nearestIndex(data.x()), nearestIndex(data.y())),
             valueText(*value, asStored ? ValueType::Float32 : picture.result->type()), inHounsfield ? " HU" : "");
}

QString distanceText(const Picture& picture, const QPointF& from, const QPointF& to) {
    const PictureLayout& layout = picture.layout;
    const QPointF steps = to - from;
    if (!layout.spatial) {
        return QObject::tr("%1, %2 rows")
            .arg(lengthText(std::abs(steps.x()) * layout.columns.stepMm, layout.columns.calibrated))
            .arg(qRound(std::abs(steps.y())));
    }
    if (!layout.columns.calibrated || !layout.rows.calibrated) {
        return lengthText(std::hypot(steps.x(), steps.y()), false);
    }
    return lengthText(std::hypot(steps.x() * layout.columns.stepMm, steps.y() * layout.rows.stepMm), true);
}

} // namespace raysum
