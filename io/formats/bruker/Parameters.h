#pragma once

#include "io/support/bytes/Files.h"

#include <QMap>

namespace raysum::bruker {

/// A parameter file of ParaVision, in its dialect of JCAMP-DX.
class Parameters {
public:
    explicit Parameters(const Path& path);

    /// Without the sizes before an array. Empty if there is no such parameter.
    [[nodiscard]] QString text(const QString& name) const { return m_values.value(name); }

    /// Empty if there is no such parameter. Throws Error if it holds anything else.
    [[nodiscard]] std::vector<double> numbers(const QString& name) const;

    /// Throws Error unless there are so many, and all are whole and positive.
    [[nodiscard]] std::vector<std::int64_t> sizes(const QString& name, std::size_t count) const;

    /// Throws Error: the parameter is missing or wrong.
    [[noreturn]] static void refuse(const QString& name);

private:
    QMap<QString, QString> m_values;
};

} // namespace raysum::bruker
