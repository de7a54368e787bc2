#pragma once

#include "core/Error.h"
#include "io/scans/ScanReader.h"

#include <QStringList>

namespace raysum::test {

inline QString listOfValues(const Array& values) {
    QStringList texts;
    for (std::int64_t index = 0; index < values.count(); ++index) {
        texts << QString::number(values.valueAt(index));
    }
    return texts.join(' ');
}

/// Rows, views and columns, and all that is known, such as "1x2x2: 0 1 2 3; flat 7 8; angles 0 90; pitch 0.5 ?".
inline QString describe(ScanReader& scan) {
    const ScanInfo& info = scan.info();
    QString text = QString("%1x%2x%3: ").arg(info.rowCount).arg(info.viewCount).arg(info.columnCount) +
                   listOfValues(scan.read({0, info.rowCount}, {0, info.viewCount}, ignoreProgress));
    const FlatField field = scan.readFlatField(ignoreProgress);
    text += info.hasFlats ? "; flat " + listOfValues(field.flat.value()) : QString();
    text += info.hasDarks ? "; dark " + listOfValues(field.dark.value()) : QString();
    text += info.anglesDeg ? "; angles" : "";
    for (const double angle : info.anglesDeg.value_or(std::vector<double>())) {
        text += ' ' + QString::number(angle);
    }
    const auto number = [](std::optional<double> mm) { return mm ? QString::number(*mm) : QString("?"); };
    return info.pitchMm || info.rowPitchMm ? text + "; pitch " + number(info.pitchMm) + ' ' + number(info.rowPitchMm)
                                           : text;
}

/// The description, or "error: " or "usage: " and the message. Each warning follows on a line of its own.
inline QString outcomeOf(const ScanFiles& files) {
    try {
        const std::unique_ptr<ScanReader> scan = openScan(files, ignoreProgress);
        QString text = describe(*scan);
        for (const std::string& warning : scan->info().warnings) {
            text += '\n' + QString::fromStdString(warning);
        }
        return text;
    } catch (const UsageError& error) {
        return QString("usage: ") + error.what();
    } catch (const Error& error) {
        return QString("error: ") + error.what();
    }
}

/// Whether each line is as in the pattern, where * stands for anything.
inline bool fitsPattern(const QString& text, const QString& pattern) {
    const auto fits = [](const QString& line, const QString& wanted) {
        const QStringList parts = wanted.split('*');
        qsizetype at = 0;
        for (const QString& part : parts) {
            at = line.indexOf(part, at);
            if (at < 0) {
                return false;
            }
            at += part.size();
        }
        return parts.size() == 1 ? line == wanted : line.startsWith(parts.front()) && line.endsWith(parts.back());
    };
    return std::ranges::equal(text.split('\n'), pattern.split('\n'), fits);
}

} // namespace raysum::test
