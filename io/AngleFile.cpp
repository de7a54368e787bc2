#include "io/AngleFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/formats/points/Fields.h"
#include "io/support/TextHeader.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace raysum {
namespace {

QStringList readLines(const std::string& path) {
    constexpr qint64 largestFile = 64 << 20;
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(formatted("cannot read the angles in {}: {}", path, file.errorString().toStdString()));
    }
    if (file.size() > largestFile) {
        throw Error(formatted("{} is too large to be a list of angles", path));
    }
    return decodeText(file.read(largestFile).toStdString()).split(QRegularExpression("\r\n|\r|\n"));
}

/// Without a comment, quotes or empty columns. A spreadsheet's error, such as #DIV/0!, is no comment.
QString cellOf(const QString& line) {
    static const QRegularExpression spreadsheetError(R"(^\s*"?#(N/A|[A-Z/0]+[!?])[\s",;]*$)");
    if (line.contains(spreadsheetError)) {
        return line;
    }
    // A comment may have taken the closing quote with it.
    const std::string row = line.section('#', 0, 0).replace('"', ' ').simplified().toStdString();
    points::Fields columns = points::split(row, ';');
    std::erase_if(columns, points::isEmptyRow);
    if (columns.size() != 1) {
        return columns.empty() ? QString() : QString::fromStdString(row);
    }
    // Any comma before the empty columns is left as a decimal comma.
    const points::Fields fields = points::split(columns.front(), ',');
    const std::string_view last = fields[std::max<std::size_t>(points::filledCount(fields), 1) - 1];
    return QString::fromUtf8(QByteArrayView(std::to_address(columns.front().begin()), std::to_address(last.end())));
}

/// Whether lines such as "0,0", "1,30" and "2,60" are as likely two columns as numbers with a decimal comma.
bool mayBeColumns(const QStringList& cells) {
    const qint64 first = cells.first().section(',', 0, 0).toInt();
    for (int index = 0; index < cells.size(); ++index) {
        if (!cells[index].startsWith(QString::number(first + index) + ',')) {
            return false;
        }
    }
    const auto differs = [&](const QString& cell) { return cell.section(',', 1) != cells.first().section(',', 1); };
    return cells.size() == 1 || ((first == 0 || first == 1) && std::ranges::any_of(cells, differs));
}

} // namespace

std::vector<double> readAngleFile(const std::string& path) {
    const QStringList lines = readLines(path);
    QStringList cells;
    std::vector<double> anglesDeg;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QString cell = cellOf(lines[index]);
        if (cell.isEmpty()) {
            continue;
        }
        const auto angleDeg = parseFiniteNumber(QString(cell).replace(',', '.').replace(u'−', '-').toStdString());
        if (!angleDeg) {
            throw Error(formatted("{}, line {}: '{}' is not an angle; give one number of degrees on each line", path,
                                  index + 1, cell.left(40).toStdString()));
        }
        cells << cell;
        anglesDeg.push_back(*angleDeg);
    }
    if (anglesDeg.empty()) {
        throw Error(formatted("{} holds no angles", path));
    }
    if (mayBeColumns(cells)) {
        throw Error(
            formatted("{}: '{}' could be two columns or one angle; give one number on each line, with a decimal point",
                      path, cells.last().toStdString()));
    }
    return anglesDeg;
}

} // namespace raysum
