#include "tests/ui/model/support/TestFiles.h"

#include <QDir>
#include <QFile>

#include <stdexcept>

namespace raysum::test {

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void writeFile(const QString& path, const QByteArray& contents) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size()) {
        throw std::runtime_error("cannot write " + path.toStdString());
    }
}

QStringList namesIn(const QTemporaryDir& folder) {
    return QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

QString writeVolume(const QTemporaryDir& folder, const QString& name, const Volume& volume) {
    const ImageGeometry& geometry = volume.geometry;
    const auto vectorText = [](const Vec3& mm) { return QString(" (%1,%2,%3)").arg(mm.x).arg(mm.y).arg(mm.z); };
    QString type = QString::fromUtf8(typeName(volume.type));
    type.replace("float32", "float").replace("float64", "double");
    QString header = QString("NRRD0004\ntype: %1\ndimension: 3\nsizes: %2 %3 %4\nendian: little\nencoding: raw\n")
                         .arg(type)
                         .arg(geometry.size.x)
                         .arg(geometry.size.y)
                         .arg(geometry.size.z);
    if (geometry.relatesToPatient) {
        header += "space: left-posterior-superior\nspace directions:";
        for (const Axis axis : allAxes) {
            header += vectorText(geometry.spacingMm[axis] * geometry.direction[axis]);
        }
        header += geometry.positionKnown ? "\nspace origin:" + vectorText(geometry.originMm) + '\n' : QString("\n");
    } else if (geometry.spacingKnown != PerAxis<bool>()) {
        const auto spacing = [&](Axis axis) { return geometry.statedSpacingMm(axis).value_or(NAN); };
        header += QString("spacings: %1 %2 %3\n").arg(spacing(Axis::X)).arg(spacing(Axis::Y)).arg(spacing(Axis::Z));
    }
    const QByteArrayView voxels(volume.voxels.bytes(), static_cast<qsizetype>(volume.voxels.byteCount()));
    writeFile(folder.filePath(name), (header + '\n').toLatin1().append(voxels));
    return folder.filePath(name);
}

QString writeSeries(const QTemporaryDir& folder, const QString& name, const std::vector<Volume>& timePoints) {
    const auto [x, y, z] = timePoints.front().size();
    const QString sizes = QString("%1 %2 %3 %4").arg(x).arg(y).arg(z).arg(timePoints.size());
    QByteArray contents =
        "NRRD0004\ntype: uint16\ndimension: 4\nendian: little\nencoding: raw\nsizes: " + sizes.toLatin1() + "\n\n";
    for (const Volume& volume : timePoints) {
        contents.append(QByteArrayView(volume.voxels.bytes(), static_cast<qsizetype>(volume.voxels.byteCount())));
    }
    writeFile(folder.filePath(name), contents);
    return folder.filePath(name);
}

} // namespace raysum::test
