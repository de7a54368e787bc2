#include "ui/display/CursorProbe.h"

#include "core/Error.h"
#include "ui/display/Formatting.h"

#include <cmath>

namespace raysum {
namespace {

QString indexText(Axis axis, std::int64_t index) {
    return slicesText(axis, {index, index + 1});
}

QString placeText(const DisplayImage& displayImage, std::int64_t column, std::int64_t row) {
    const ImagePlane& layout = displayImage.layout;
    const auto offset = [](const ImageAxis& axis, std::int64_t index) {
        return lengthText(axis.mmAt(static_cast<double>(index)), axis.calibrated, axis.lengthMm() / 2);
    };
    if (const auto* along = std::get_if<AxisProjectionRequest>(&displayImage.request)) {
        const auto [u, v] = planeAxes(along->axis);
        const QString indices = indexText(u, column) + ", " + indexText(v, row);
        return layout.columns.calibrated && layout.rows.calibrated
                   ? QString("%1 (%2, %3)").arg(indices, offset(layout.columns, column), offset(layout.rows, row))
                   : indices;
    }
    const auto* view = asProjection(displayImage.request);
    return QString("t %1, %2")
        .arg(offset(layout.columns, column),
             view != nullptr ? (view->beam.kind == BeamKind::Cone ? QObject::tr("row %1").arg(row)
                                                                  : indexText(view->rotationAxis, row))
                             : angleText(std::get<SinogramRequest>(displayImage.request).anglesDeg.at(row)));
}

std::int64_t nearestIndex(double position) {
    return static_cast<std::int64_t>(std::floor(position + 0.5));
}

} // namespace

std::optional<double> valueAt(const DisplayImage& displayImage, const QPointF& data) {
    const std::int64_t column = nearestIndex(data.x());
    const std::int64_t row = nearestIndex(data.y());
    const std::int64_t columnCount = displayImage.layout.columns.count;
    if (column < 0 || column >= columnCount || row < 0 || row >= displayImage.layout.rows.count) {
        return std::nullopt;
    }
    try {
        return displayImage.result->valueAt(row * columnCount + column);
    } catch (const DeviceError&) {
        return std::nullopt; // The next projection reports it.
    }
}

QString readoutText(const Volume& volume, const DisplayImage& displayImage, const QPointF& data) {
    const std::optional<double> value = valueAt(displayImage, data);
    if (!value || displayImage.preview) {
        return {};
    }
    const bool asStored = showsVoxelValues(displayImage.request) && volume.voxels.type() == ScalarType::Float32;
    const bool inHounsfield = volume.hounsfield && showsVoxelValues(displayImage.request) && !std::isnan(*value);
    return QString("%1: %2%3")
        .arg(placeText(displayImage, nearestIndex(data.x()), nearestIndex(data.y())),
             valueText(*value, asStored ? ScalarType::Float32 : displayImage.result->type()),
             inHounsfield ? " HU" : "");
}

QString distanceText(const DisplayImage& displayImage, const QPointF& from, const QPointF& to) {
    const ImagePlane& layout = displayImage.layout;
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
