#include "ui/display/CursorProbe.h"

#include "core/Error.h"
#include "ui/display/Formatting.h"
#include "ui/display/Magnification.h"

#include <cmath>

#include <QObject>
#include <QStringList>

namespace raysum {
namespace {

QString indexText(Axis axis, std::int64_t index) {
    return slicesText(axis, {index, index + 1});
}

/// Such as "R 12.3, P 4.5, S 100.2 mm". It leaves out what changes along `ray`.
QString worldText(const ImageGeometry& volume, const Vec3& positionMm, const Vec3& ray) {
    const Vec3 worldMm = volume.indexToWorld(volume.volumeToIndex(positionMm));
    const double finestMm = std::min({volume.spacingMm.x, volume.spacingMm.y, volume.spacingMm.z});
    const LengthUnit unit = positionUnit(volume);
    const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(finestMm / unit.mm) + 0.5)), 1, 9);
    QStringList parts;
    for (const Axis axis : allAxes) {
        if (std::abs(volume.directionToWorld(ray)[axis]) < finestMm / 2) {
            const double mm = worldMm[axis];
            const std::string side = directionLetters(std::copysign(1.0, mm) * unitVector(axis));
            parts << (volume.relatesToPatient ? QString::fromStdString(side) : QString(QChar(axisLetter(axis)))) + ' ' +
                         QString::number((volume.relatesToPatient ? std::abs(mm) : mm) / unit.mm, 'f', decimals);
        }
    }
    return parts.isEmpty() ? QString() : parts.join(", ") + ' ' + unit.name;
}

QString placeText(const ImageGeometry& volume, const DisplayImage& image, std::int64_t column, std::int64_t row) {
    const ImagePlane& layout = image.layout;
    const auto offset = [](const ImageAxis& axis, std::int64_t index) {
        return lengthText(axis.mmAt(static_cast<double>(index)), axis.calibrated, axis.lengthMm() / 2);
    };
    if (const auto* along = std::get_if<AxisProjectionRequest>(&image.request)) {
        const auto [u, v] = planeAxes(along->axis);
        const ImageAxis depth = voxelAxis(volume, along->axis);
        const Vec3 firstMm = layout.positionMm(static_cast<double>(column), static_cast<double>(row)) +
                             depth.mmAt(static_cast<double>(along->slab.begin)) * depth.direction;
        const Vec3 ray = static_cast<double>(along->slab.count() - 1) * depth.stepMm * depth.direction;
        QString position = volume.positionKnown ? worldText(volume, firstMm + 0.5 * ray, ray) : QString();
        if (position.isEmpty() && layout.columns.calibrated && layout.rows.calibrated) {
            position = offset(layout.columns, column) + ", " + offset(layout.rows, row);
        }
        const QString indices = indexText(u, column) + ", " + indexText(v, row);
        return position.isEmpty() ? indices : QString("%1 (%2)").arg(indices, position);
    }
    const auto& rays = std::get<RayProjectionRequest>(image.request);
    QString rowText =
        rays.rowsAreSlices() ? indexText(rays.circular().rotationAxis, row) : QObject::tr("row %1").arg(row);
    if (rays.layout != RayLayout::Projection) {
        rowText = angleText(rays.circular().anglesDeg.at(row));
    }
    QString tText = offset(layout.columns, column);
    if (const std::optional<QPointF> magnification = magnificationOf(image)) {
        ImageAxis atIsocenter = layout.columns;
        atIsocenter.stepMm /= magnification->x();
        tText = QObject::tr("%1 (%2 at the isocentre)").arg(tText, offset(atIsocenter, column));
    }
    return QString("t %1, %2").arg(tText, rowText);
}

std::int64_t pixelHolding(double position) {
    return static_cast<std::int64_t>(std::floor(position + 0.5));
}

std::optional<double> valueIn(const Image& values, const ImagePlane& layout, const QPointF& data) {
    const std::int64_t column = pixelHolding(data.x());
    const std::int64_t row = pixelHolding(data.y());
    if (column < 0 || column >= layout.columns.count || row < 0 || row >= layout.rows.count) {
        return std::nullopt;
    }
    try {
        return values.valueAt(row * layout.columns.count + column);
    } catch (const DeviceError&) {
        return std::nullopt; // The next projection reports it.
    }
}

QString depthOfMaximumText(const DisplayImage& image, const QPointF& data) {
    const double depth =
        image.depthCoding ? valueIn(*image.depthCoding->depths, image.layout, data).value_or(NAN) : NAN;
    if (std::isnan(depth)) {
        return {};
    }
    const auto* along = std::get_if<AxisProjectionRequest>(&image.request);
    return QObject::tr(" at %1").arg(along != nullptr ? indexText(along->axis, std::llround(depth))
                                                      : "d " + lengthText(depth, image.layout.columns.calibrated,
                                                                          image.depthCoding->rangeMm.width()));
}

QString measuredText(const Volume& volume, const DisplayImage& image, const QPointF& data, double value) {
    const bool asStored = showsVoxelValues(image.request) && volume.voxels.type() == ScalarType::Float32;
    const bool inHounsfield = volume.hounsfield && showsVoxelValues(image.request) && !std::isnan(value);
    return valueText(value, asStored ? ScalarType::Float32 : image.result->type()) + (inHounsfield ? " HU" : "") +
           depthOfMaximumText(image, data);
}

} // namespace

std::optional<double> valueAt(const DisplayImage& image, const QPointF& data) {
    return valueIn(*image.result, image.layout, data);
}

QString probedPlaceText(const ImageGeometry& volume, const DisplayImage& image, const QPointF& data) {
    return placeText(volume, image, pixelHolding(data.x()), pixelHolding(data.y()));
}

QString probedValueText(const Volume& volume, const DisplayImage& image, const QPointF& data) {
    return measuredText(volume, image, data, valueAt(image, data).value_or(NAN));
}

QString readoutText(const Volume& volume, const DisplayImage& image, const QPointF& data) {
    const std::optional<double> value = valueAt(image, data);
    if (!value || image.preview) {
        return {};
    }
    return probedPlaceText(volume.geometry, image, data) + ": " + measuredText(volume, image, data, *value);
}

QString spectrumReadoutText(const ImageGeometry& volume, const DisplayImage& spectrum, const QPointF& data) {
    const std::optional<double> decibels = valueAt(spectrum, data);
    if (!decibels) {
        return {};
    }
    const auto frequency = [&](Axis axis, const ImageAxis& along, double index) {
        const double perVoxel = along.mmAt(static_cast<double>(pixelHolding(index))) * volume.spacingMm[axis];
        return QString("%1 %2").arg(QChar(axisLetter(axis))).arg(perVoxel, 0, 'f', 3);
    };
    const auto [u, v] = planeAxes(std::get<AxisProjectionRequest>(spectrum.request).axis);
    return QObject::tr("%1, %2 cycles a voxel: %3 dB")
        .arg(frequency(u, spectrum.layout.columns, data.x()), frequency(v, spectrum.layout.rows, data.y()))
        .arg(*decibels, 0, 'f', 1);
}

QString distanceText(const DisplayImage& image, const QPointF& from, const QPointF& to) {
    const ImagePlane& layout = image.layout;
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
