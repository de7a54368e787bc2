#include "io/AngleFile.h"

#include "core/Error.h"
#include "core/NumberText.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>

#include <format>

namespace raysum {

std::vector<double> readAngleFile(const std::string& path) {
    constexpr qint64 largestFile = 64 << 20;
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(std::format("cannot read the angles in {}: {}", path, file.errorString().toStdString()));
    }
    if (file.size() > largestFile) {
        throw Error(std::format("{} is too large to be a list of angles", path));
    }
    // QTextStream reads byte-order marks, and with them the UTF-16 that Windows tools save.
    const QStringList lines = QTextStream(&file).read(largestFile).split(QRegularExpression("\r\n|\r|\n"));
    std::vector<double> anglesDeg;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QString text = lines[index].section('#', 0, 0).trimmed();
        if (text.isEmpty()) {
            continue;
        }
        const auto angleDeg = parseFiniteNumber(QString(text).replace(',', '.').replace(u'−', '-').toStdString());
        if (!angleDeg) {
            throw Error(std::format("{}, line {}: '{}' is not an angle; give one number of degrees on each line", path,
                                    index + 1, text.left(40).toStdString()));
        }
        anglesDeg.push_back(*angleDeg);
    }
    if (anglesDeg.empty()) {
        throw Error(std::format("{} holds no angles", path));
    }
    return anglesDeg;
}

} // namespace raysum
