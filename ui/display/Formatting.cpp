#include "ui/display/Formatting.h"

#include "core/geometry/ImagePlane.h"
#include "ui/model/ViewPose.h"

#include <QLocale>
#include <QObject>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

QString withMinusSign(QString text) {
    return text.startsWith('-') ? text.replace(0, 1, "−") : text;
}

QString shortNumber(double value, int digits = 6) {
    return withMinusSign(QString::number(value == 0 ? 0 : value, 'g', digits));
}

QString beamText(const Beam& beam) {
    return QStringList{{}, QObject::tr(", fan"), QObject::tr(", cone")}.at(static_cast<int>(beam.kind));
}

QString poseText(const CircularGeometry& projection, const ImageGeometry& volume) {
    const auto [angleDeg, elevationDeg, inPatientTerms] = poseOf(projection, volume);
    const auto named = [](const QStringList& senses, double valueDeg) {
        return senses.at(valueDeg < 0 ? 1 : 0) + ' ' + angleText(std::abs(valueDeg));
    };
    QString text = inPatientTerms
                       ? named(angleSenses(), angleDeg)
                       : QObject::tr("%1 about %2").arg(angleText(angleDeg), axisText(projection.rotationAxis));
    if (elevationDeg != 0) {
        text += ", " + (inPatientTerms ? named(elevationSenses(), elevationDeg).toLower()
                                       : QObject::tr("elevation %1").arg(angleText(elevationDeg)));
    }
    if (projection.freeView && projection.freeView->rollDeg != 0) {
        text += QObject::tr(", roll %1").arg(angleText(projection.freeView->rollDeg));
    }
    // A C-arm's angles are those of its detector.
    const bool ofSource = inPatientTerms && !projection.isCArm() && projection.beam.kind != BeamKind::Parallel;
    return ofSource ? QObject::tr("source at %1").arg(text) : text;
}

} // namespace

double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * decade >= least * (1 - 1e-9)) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

std::vector<double> roundValues(const Interval& range, int mostCount) {
    const double step = roundStep(range.width() / std::max(1, mostCount));
    const double first = std::ceil(range.low / step - 1e-9);
    std::vector<double> values;
    for (int index = 0; index <= mostCount && (first + index) * step <= range.high + step * 1e-9; ++index) {
        values.push_back((first + index) * step);
    }
    return values;
}

QString tickText(double value, double step) {
    for (const auto& [unit, suffix] : {std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")}) {
        if (value != 0 && step >= (unit == 1e3 ? 2e3 : unit / 5) && std::abs(value) < 1e12) {
            return shortNumber(value / unit) + suffix;
        }
    }
    return shortNumber(value, 8);
}

QString valueText(double value, ScalarType type) {
    if (std::isnan(value)) {
        return QObject::tr("no value");
    }
    const QLocale grouped(QLocale::English);
    const bool whole = value == std::trunc(value) && std::abs(value) < 1e15;
    return withMinusSign(whole ? grouped.toString(static_cast<qint64>(value))
                               : grouped.toString(value, 'g', type == ScalarType::Float32 ? 7 : 10));
}

QString roughText(double value) {
    return std::abs(value) >= 1e4 && std::abs(value) < 1e12 ? valueText(std::round(value), ScalarType::Int64)
                                                            : shortNumber(value, 4);
}

LengthUnit lengthUnit(double lengthMm, bool calibrated) {
    if (!calibrated) {
        return {1, QObject::tr("voxels")};
    }
    for (const LengthUnit& unit : {LengthUnit{1e3, "m"}, LengthUnit{1, "mm"}, LengthUnit{1e-3, "µm"}}) {
        if (std::abs(lengthMm) >= unit.mm * (1 - 1e-9)) {
            return unit;
        }
    }
    return lengthMm == 0 ? LengthUnit{1, "mm"} : LengthUnit{1e-6, "nm"};
}

QString lengthText(double lengthMm, bool calibrated) {
    return lengthText(lengthMm, calibrated, lengthMm);
}

QString lengthText(double lengthMm, bool calibrated, double typicalMm) {
    const LengthUnit unit = lengthUnit(typicalMm, calibrated);
    return roughText(lengthMm / unit.mm) + ' ' + unit.name;
}

LengthUnit positionUnit(const ImageGeometry& volume) {
    double longestMm = 0;
    for (const Axis axis : allAxes) {
        if (volume.spacingKnown[axis]) {
            longestMm = std::max(longestMm, voxelAxis(volume, axis).lengthMm());
        }
    }
    return lengthUnit(std::min(1.0, longestMm / 4), true);
}

LengthUnit spacingUnit(double longestMm) {
    return lengthUnit(std::min(1.0, 10 * longestMm), true);
}

double inUnit(double length, double unit) {
    return QString::number(length / unit, 'g', 15).toDouble();
}

QString sizeText(const Size3& size) {
    return QString("%1 × %2 × %3").arg(size.x).arg(size.y).arg(size.z);
}

QString bytesText(double bytes) {
    return QLocale(QLocale::English).formattedDataSize(static_cast<qint64>(std::min(bytes, 1e18)), 1);
}

QString angleText(double angleDeg) {
    return withMinusSign(QString::number(angleDeg, 'f', 1)) + "°";
}

QString timeText(const FrameAxes& axes, int time) {
    const std::vector<double>& timesS = axes.timesS;
    if (timesS.size() < 2 || time >= std::ssize(timesS)) {
        return QObject::tr("time point %1").arg(time);
    }
    // One unit for the whole series, and enough digits to tell its neighbours apart.
    const double stepS = (timesS.back() - timesS.front()) / static_cast<double>(timesS.size() - 1);
    std::pair unit(1e-3, "ms");
    for (const auto& larger : {std::pair(1.0, "s"), std::pair(60.0, "min"), std::pair(3600.0, "h")}) {
        if (stepS >= (larger.first == 1 ? 0.1 : larger.first) * (1 - 1e-6)) {
            unit = larger;
        }
    }
    return shortNumber(std::round(timesS[time] / unit.first * 100) / 100, 9) + ' ' + unit.second;
}

QString axisText(Axis axis) {
    return QChar(axisLetter(axis)).toUpper();
}

QStringList modeNames() {
    QStringList names;
    for (const ModeTraits& mode : allModes) {
        names << QString::fromUtf8(mode.title);
    }
    return names;
}

QString modeText(ProjectionMode mode) {
    return QString::fromUtf8(traitsOf(mode).title);
}

QStringList colorMapNames() {
    return {QObject::tr("Gray"), QObject::tr("Viridis"),   QObject::tr("Magma"),
            QObject::tr("Bone"), QObject::tr("Diverging"), QObject::tr("Hot")};
}

QStringList filterNames() {
    return {QObject::tr("Ramp filter"), QObject::tr("Shepp-Logan filter"), QObject::tr("Hann filter"),
            QObject::tr("No filter")};
}

QStringList sideNames() {
    return {QObject::tr("Front"), QObject::tr("Back"), QObject::tr("Left"),
            QObject::tr("Right"), QObject::tr("Top"),  QObject::tr("Bottom")};
}

QStringList angleSenses() {
    return {QObject::tr("LAO"), QObject::tr("RAO")};
}

QStringList elevationSenses() {
    return {QObject::tr("Cranial"), QObject::tr("Caudal")};
}

QString quantityText(const Volume& volume, const ProjectionRequest& request) {
    const Reduction& reduction = reductionOf(request);
    if (reduction.mode == ProjectionMode::Xray) {
        return QObject::tr("Transmission");
    }
    const auto* sinogram = asSinogram(request);
    if (sinogram != nullptr && sinogram->rows.count() > 1 && !isAdditive(reduction.mode)) {
        return QObject::tr("%1 of %2 summed slices").arg(modeText(reduction.mode)).arg(sinogram->rows.count());
    }
    QString unit = volume.hounsfield ? QString("HU") : QObject::tr("value");
    if (integrates(reduction.mode)) {
        unit += "·mm";
    }
    if (reduction.background) {
        unit = QObject::tr("%1 above %2").arg(unit, shortNumber(*reduction.background));
    }
    return QString("%1 (%2)").arg(modeText(reduction.mode), unit);
}

QString directionText(const Volume& volume, const ProjectionRequest& request) {
    if (const auto* view = asProjection(request)) {
        const QString turn = poseText(view->circular(), volume.geometry) + beamText(view->circular().beam);
        const bool calibrated = imagePlane(volume.geometry, request).columns.calibrated;
        return view->depthMm ? QObject::tr("%1, slab of %2").arg(turn, lengthText(view->depthMm->width(), calibrated))
                             : turn;
    }
    const auto& along = std::get<AxisProjectionRequest>(request);
    QString text = along.slab.count() == volume.size()[along.axis] ? QObject::tr("along %1").arg(axisText(along.axis))
                                                                   : slicesText(along.axis, along.slab);
    if (volume.orientation()) {
        text += ", " + QString::fromUtf8(planeName(*volume.orientation(), along.axis));
    }
    return text;
}

QString slicesText(Axis axis, const IndexRange& slices) {
    const QString first = QString("%1 %2").arg(axisText(axis)).arg(slices.begin);
    return slices.count() == 1 ? first : QString("%1–%2").arg(first).arg(slices.end - 1);
}

} // namespace raysum
