#include "tests/io/support/TempFiles.h"

#include "core/Error.h"
#include "io/support/AtomicFile.h"

#include <QDir>
#include <QFile>

#include <bzlib.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace raysum::test {

OpenedFile openWhole(const SourceSettings& source) {
    const LoadedVolume loaded = loadVolume(source, ignoreProgress);
    return {loaded.volume, loaded.report};
}

TempFiles::TempFiles(const Files& files) {
    // The fuzzer starts from what the tests leave.
    m_folder.setAutoRemove(!qEnvironmentVariableIsSet("RAYSUM_KEEP_SCRATCH"));
    for (const auto& [name, bytes] : files) {
        QFile file(m_folder.filePath(name));
        if (!QFileInfo(file).dir().mkpath(".") || !file.open(QIODevice::WriteOnly) ||
            file.write(bytes) != bytes.size()) {
            throw std::runtime_error("cannot write " + path(name));
        }
    }
}

std::string TempFiles::path(const QString& name) const {
    return m_folder.filePath(name).toStdString();
}

OpenedFile TempFiles::load(const QString& name, SourceSettings options) const {
    options.path = path(name);
    return openWhole(options);
}

QString TempFiles::validationError(const QString& name, const SourceSettings& options) const {
    try {
        static_cast<void>(load(name, options));
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

bool readsFile(const std::string& source, const std::string& file) {
    try {
        requireOtherThan(source, file);
    } catch (const Error&) {
        return true;
    }
    return false;
}

QString describe(const Volume& volume) {
    const Size3 size = volume.size();
    QString text =
        QString("%1x%2x%3 %4,").arg(size.x).arg(size.y).arg(size.z).arg(typeName(volume.voxels.type()).data());
    for (const Axis axis : allAxes) {
        const std::optional<double> spacing = volume.geometry.statedSpacingMm(axis);
        text += ' ' + (spacing ? QString::number(*spacing, 'g', 5) : "?");
    }
    text += " mm:";
    for (std::int64_t index = 0; index < volume.voxels.count(); ++index) {
        text += ' ' + QString::number(volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept,
                                      'g', 13);
    }
    return text;
}

QString describePosition(const ImageGeometry& geometry) {
    const auto text = [](const Vec3& vector, double precision) {
        const auto number = [=](double value) {
            return QString::number(std::round(value / precision) * precision + 0.0);
        };
        return number(vector.x) + ' ' + number(vector.y) + ' ' + number(vector.z);
    };
    QString description = geometry.positionKnown ? "at " + text(geometry.originMm, 1e-12) : "nowhere";
    for (const Axis axis : allAxes) {
        description += QString(", %1 %2").arg(axisLetter(axis)).arg(text(geometry.direction[axis], 1e-4));
    }
    return geometry.relatesToPatient ? description + ", in a patient" : description;
}

QString orientationLetters(const Volume& volume) {
    QString letters;
    for (const Axis axis : allAxes) {
        const Vec3 direction = volume.orientation().value_or(Orientation{})[axis];
        for (const Axis patient : allAxes) {
            if (std::abs(direction[patient]) > 0.75) {
                letters += QString(direction[patient] > 0 ? "LPS" : "RAI").at(static_cast<int>(patient));
            }
        }
    }
    return letters;
}

bool warnsOf(const LoadReport& report, const QString& subject) {
    if (subject.isEmpty()) {
        return report.warnings.empty();
    }
    return std::ranges::any_of(
        report.warnings, [&](const std::string& warning) { return QString::fromStdString(warning).contains(subject); });
}

ImageMetadata metadataWith(const ShapeSpacingMm& spacingMm) {
    ImageMetadata metadata;
    for (std::size_t index = 0; index < spacingMm.size(); ++index) {
        metadata.geometry.setSpacing(allAxes.at(index), spacingMm[spacingMm.size() - 1 - index]);
    }
    return metadata;
}

QByteArray gzip(const QByteArray& bytes) {
    // Qt puts a length and zlib's two bytes before the deflated data, and a checksum after them.
    const QByteArray deflated = qCompress(bytes).sliced(6).chopped(4);
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return QByteArray::fromHex("1f8b0800000000000003") + deflated +
           bytesOf<std::uint32_t>({static_cast<std::uint32_t>(checksum), static_cast<std::uint32_t>(bytes.size())});
}

QByteArray bzip2(QByteArray bytes) {
    QByteArray packed(2 * bytes.size() + 600, '\0');
    auto size = static_cast<unsigned>(packed.size());
    BZ2_bzBuffToBuffCompress(packed.data(), &size, bytes.data(), bytes.size(), 1, 0, 0);
    return packed.first(size);
}

} // namespace raysum::test
