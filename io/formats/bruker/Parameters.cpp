#include "io/formats/bruker/Parameters.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/TextHeader.h"

#include <QRegularExpression>

#include <cmath>

namespace raysum::bruker {

Parameters::Parameters(const Path& path) {
    constexpr std::size_t mostBytes = 64 << 20;
    const FilePrefix file = readFilePrefix(path, mostBytes);
    if (file.bytes.size() == mostBytes) {
        throw Error(formatted("{} passes the limit of 64 MiB", nameOf(path)));
    }
    HeaderLines lines(file);
    QString name;
    while (const std::optional<QString> line = lines.next()) {
        if (line->startsWith("##")) {
            name = line->section('=', 0, 0).mid(3);
            const QString value = line->section('=', 1);
            m_values[name] = matches(value, R"(\( [\d, ]+ \))") ? QString() : value;
        } else if (!line->startsWith("$$")) {
            m_values[name] += ' ' + *line;
        }
    }
    for (QString& value : m_values) {
        value = value.simplified();
    }
}

std::vector<double> Parameters::numbers(const QString& name) const {
    constexpr std::size_t most = 1 << 23;
    // ParaVision 360 writes a run of equal values as @3*(0).
    static const QRegularExpression run(R"(^@(\d{1,7})\*\((.*)\)$)");
    std::vector<double> values;
    const QString all = text(name);
    for (const QStringView word : all.tokenize(u' ', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch repeated = run.matchView(word);
        const std::size_t count = repeated.hasMatch() ? repeated.captured(1).toUInt() : 1;
        const std::optional<double> value =
            parseFiniteNumber((repeated.hasMatch() ? repeated.captured(2) : word.toString()).toStdString());
        if (!value || values.size() + count > most) {
            refuse(name);
        }
        values.insert(values.end(), count, *value);
    }
    return values;
}

std::vector<std::int64_t> Parameters::sizes(const QString& name, std::size_t count) const {
    std::vector<std::int64_t> found;
    for (const double value : numbers(name)) {
        if (value < 1 || value > INT32_MAX || value != std::floor(value)) {
            refuse(name);
        }
        found.push_back(static_cast<std::int64_t>(value));
    }
    if (found.size() != count) {
        refuse(name);
    }
    return found;
}

void Parameters::refuse(const QString& name) {
    throw Error(formatted("in its visu_pars, {} is missing or wrong", name.toStdString()));
}

} // namespace raysum::bruker
